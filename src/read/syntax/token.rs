//! Brackets, quotes and numbers, as other programs spell them.

/// How far lists may nest.
pub const DEEPEST: usize = 32;

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„' | '\'' | '‘' | '’')
}

pub fn is_opening(character: char) -> bool {
    matches!(character, '[' | '(' | '{')
}

pub fn is_closing(character: char) -> bool {
    matches!(character, ']' | ')' | '}')
}

/// The characters that are inside no brackets, with their offsets. The outermost brackets are among them.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth: usize = 0;
    text.char_indices().filter(move |&(_, character)| {
        depth = depth.saturating_sub(is_closing(character).into());
        let is_outside = depth == 0;
        depth += usize::from(is_opening(character));
        is_outside
    })
}

/// The parts of `text` between the characters that `ends` gives with their offsets, without the empty ones.
pub fn split_where(text: &str, ends: impl Iterator<Item = (usize, char)>) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let part = move |(end, sign): (usize, char)| &text[std::mem::replace(&mut start, end + sign.len_utf8())..end];
    ends.chain([(text.len(), ' ')]).map(part).filter(|part| !part.is_empty())
}

/// Spreadsheets and NumPy write 1 as `1.0`, `1.` or `1.000e+00`, and solvers write 0 as `-0.`
pub fn whole_number(token: &str) -> Option<i64> {
    if !token.strip_prefix('-').unwrap_or(token).starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    token.parse().ok().or_else(|| token.parse().ok().filter(is_whole).map(|number| number as i64))
}

pub fn is_digits(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is one of the `names`, which have spaces between them, in any case.
pub fn is_among(name: &str, names: &str) -> bool {
    names.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(name.as_bytes()))
}

/// Whether it holds each number from 0, or from 1, just once.
pub fn is_permutation(numbers: impl Iterator<Item = u32>) -> bool {
    let mut sorted: Vec<u32> = numbers.collect();
    sorted.sort_unstable();
    sorted.first().is_some_and(|&base| base <= 1 && (base..).zip(&sorted).all(|(next, &number)| next == number))
}

/// The lengths at which digits without separators may be a column list.
pub const DIGIT_LISTS: std::ops::RangeInclusive<usize> = 4..=10;

/// Such as `15863724`. Only a permutation is told from a mere number.
pub fn is_digit_list(token: &str) -> bool {
    let digits = token.chars().filter_map(|digit| digit.to_digit(10));
    DIGIT_LISTS.contains(&token.len()) && is_digits(token) && is_permutation(digits)
}

/// Whether it has two letters in a row.
pub fn has_word(text: &str) -> bool {
    text.split(|character| !is_letter(character)).any(|word| word.chars().nth(1).is_some())
}

/// A byte that is no UTF-8 counts as a letter, so that a title may be in any encoding.
pub fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER
}
