//! Brackets, quotes and numbers, as other programs spell them.

/// How far lists may nest.
pub const DEEPEST: usize = 8;
pub const MIXED: &str = "a list holds both lists and other values";

pub fn is_quote(character: char) -> bool {
    is_double_quote(character) || matches!(character, '\'' | '‘' | '’')
}

pub fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

pub fn is_opening(character: char) -> bool {
    matches!(character, '[' | '(' | '{')
}

pub fn is_closing(character: char) -> bool {
    matches!(character, ']' | ')' | '}')
}

/// A line end or a closing bracket, where a record may end, or a sign of binary input.
pub fn is_stop(character: char) -> bool {
    is_closing(character) || character < ' ' && character != '\t'
}

pub fn closing(opening: char) -> Option<char> {
    [('[', ']'), ('(', ')'), ('{', '}')].into_iter().find(|pair| pair.0 == opening).map(|pair| pair.1)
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

/// Whether it closes more brackets than it opens.
pub fn has_stray_closing(text: &str) -> bool {
    text.matches(is_closing).count() > text.matches(is_opening).count()
}

/// The text from the bracket on, if it starts with a call that makes an array, as NumPy and PyTorch print them.
pub fn without_array_call(text: &str) -> &str {
    let call = text.strip_prefix("np.").unwrap_or(text);
    let arguments = ["array", "matrix", "tensor"].into_iter().find_map(|name| call.strip_prefix(name));
    arguments.filter(|arguments| arguments.starts_with('(')).unwrap_or(text)
}

pub fn starts_list(text: &str) -> bool {
    without_array_call(text).starts_with(is_opening)
}

/// The `2` of `np.int64(2)`, and the `True` of `np.True_`.
pub fn without_numpy_type(token: &str) -> &str {
    let Some(value) = token.strip_prefix("np.") else { return token };
    let inside = value.strip_suffix(')').and_then(|call| call.split_once('('));
    inside.map_or(value.trim_end_matches('_'), |(_, inside)| inside.trim_matches(is_quote))
}

/// Spreadsheets and NumPy write 1 as `1.0`, `1.` or `1.000e+00`, and solvers write 0 as `-0.`
pub fn whole_number(token: &str) -> Option<i64> {
    let token = without_numpy_type(token);
    if !token.strip_prefix('-').unwrap_or(token).starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    token.parse().ok().or_else(|| token.parse().ok().filter(is_whole).map(|number| number as i64))
}

pub fn is_digits(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_null(token: &str) -> bool {
    ["null", "none", "nil"].iter().any(|word| token.eq_ignore_ascii_case(word))
}

/// What stands in a column list for a row without a queen, other than -1.
pub fn is_empty_row(token: &str) -> bool {
    let token = without_numpy_type(token);
    matches!(token, "_" | "<>" | "NA") || is_null(token) || token.eq_ignore_ascii_case("nan")
}

/// Whether it holds each number from 0, or from 1, just once.
pub fn is_permutation(values: &[Option<u32>]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    counts_up(&sorted)
}

/// `0 1 2 3` or `1 2 3 4`.
pub fn counts_up(values: &[Option<u32>]) -> bool {
    [0, 1].into_iter().any(|base| values.iter().copied().eq((base..).map(Some).take(values.len())))
}

/// The digits of `15863724`. Only a permutation is told from a mere number.
pub fn permuted_digits(token: &str) -> Option<Vec<Option<u32>>> {
    let digits: Vec<Option<u32>> = token.chars().take(11).map(|digit| digit.to_digit(10)).collect();
    (digits.len() > 3 && is_permutation(&digits)).then_some(digits)
}
