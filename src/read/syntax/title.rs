//! The grammar of titles and footers: words, with too few numbers, square names or marks to state a board.

use super::token::{has_word, is_closing, is_digits, is_letter, is_opening, is_quote, whole_number};
use crate::{board::ChessName, read::marks::is_mark};

pub const MAY_HOLD_BOARD: &str =
    "this may hold a board, but in no known notation; if it is only text, start it with //";

/// Every board has rows this low, so larger numbers are counts and times unless they stand side by side.
const HIGHEST_LINE: i64 = 32;
const SPELLED: [&str; 10] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

/// What some text has that could be a part of a board.
#[derive(Default)]
pub struct Contents {
    /// Without dates, times and fractions, and those that follow `n`, `x` or `of`.
    numbers: usize,
    low_numbers: usize,
    /// The most numbers, and low ones, with no word between them.
    longest_run: usize,
    longest_low_run: usize,
    /// It speaks of a row or a column.
    names_line: bool,
    has_square_name: bool,
    has_list_or_marks: bool,
    has_word: bool,
}

impl Contents {
    pub fn of(text: &str) -> Contents {
        let mut contents = Contents { has_list_or_marks: has_list(text) || has_marks(text), ..Contents::default() };
        let (mut run, mut low_run, mut is_size) = (0, 0, false);
        for token in tokens(text) {
            let word = token.to_lowercase();
            let name = ChessName::parse(token).filter(|name| name.on(HIGHEST_LINE as usize).is_some());
            let numbers = if is_size { Vec::new() } else { numbers_in(&word, name.is_some()) };
            let low = numbers.iter().filter(|&&number| number <= HIGHEST_LINE).count();
            let goes_on = !numbers.is_empty() && name.is_none() && !has_word(token) || word == "and";
            (run, low_run) = if goes_on { (run + numbers.len(), low_run + low) } else { (0, 0) };
            contents.longest_run = contents.longest_run.max(run);
            contents.longest_low_run = contents.longest_low_run.max(low_run);
            contents.numbers += numbers.len();
            contents.low_numbers += low;
            contents.names_line |=
                ["row", "col", "column", "rank", "q"].contains(&word.trim_end_matches(char::is_numeric));
            // Beyond the files of a chessboard, `v2` and `M1` are more often names of other things.
            contents.has_square_name |= name.is_some_and(|name| name.file() < 8);
            contents.has_word |= has_word(token);
            is_size = matches!(&word[..], "n" | "x" | "of") && !contents.names_line;
        }
        contents
    }

    /// In a puzzle's file one lost queen would change the count, so two numbers are too many.
    pub fn may_hold_board(&self, is_puzzle: bool) -> bool {
        let most = if is_puzzle { 1 } else { usize::MAX };
        let most = if self.names_line { usize::from(!is_puzzle) } else { most };
        let most_low = if self.longest_low_run > 1 { 2 } else { 3 };
        let has_many = self.numbers > most || self.low_numbers > most_low || self.longest_run > 2;
        has_many || self.has_square_name || self.has_list_or_marks || !self.has_word && self.longest_run > 1
    }

    /// Whether lines like it could together give a board, one queen each.
    pub fn may_place_queen(&self) -> bool {
        self.numbers > usize::from(self.has_word && !self.names_line)
    }
}

/// The contents of a line that is a title or a footer.
pub fn parse(line: &str, is_puzzle: bool) -> Option<Contents> {
    let is_heading = || line.contains(char::is_numeric) && !line.trim_start().starts_with('[') && !line.contains('Q');
    let is_text = (has_word(line) || is_heading()) && !line.contains(|sign: char| sign.is_control() && sign != '\t');
    is_text.then(|| Contents::of(line)).filter(|contents| !contents.may_hold_board(is_puzzle))
}

/// Runs of letters and digits. A sign between two digits belongs to their figure, as in `0.02` and `10:11:12`.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_inside = move |at: usize, sign| ".,:/-".contains(sign) && at > 0 && is_digit(at - 1) && is_digit(at + 1);
    let ends =
        text.char_indices().filter(move |&(at, sign)| !is_letter(sign) && !sign.is_numeric() && !is_inside(at, sign));
    let mut start = 0;
    let tokens = ends
        .chain([(text.len(), ' ')])
        .map(move |(end, sign)| &text[std::mem::replace(&mut start, end + sign.len_utf8())..end]);
    tokens.filter(|token| !token.is_empty())
}

/// The whole numbers in a token. A square name is two.
fn numbers_in(token: &str, is_square_name: bool) -> Vec<i64> {
    let is_figure = |part: &&str| part.starts_with(char::is_numeric);
    let figures = token.split(is_letter).filter(is_figure);
    let has_unit = is_figure(&token) && token.ends_with(is_letter) && figures.clone().count() == 1;
    let is_hash = token.len() > 3
        && token.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && token.contains(is_letter)
        && !token
            .as_bytes()
            .chunks(2)
            .all(|name| name[0].is_ascii_alphabetic() && name.last().is_some_and(u8::is_ascii_digit));
    match SPELLED.iter().position(|&word| word == token) {
        Some(number) => vec![number as i64],
        None if is_square_name => vec![0, 0],
        None if has_unit || is_hash => Vec::new(),
        None if token.split('x').count() == 2 && token.split('x').all(is_digits) => Vec::new(),
        None => figures.flat_map(numbers_in_figure).collect(),
    }
}

fn numbers_in_figure(figure: &str) -> Vec<i64> {
    let parts: Vec<&str> = figure.split(|sign: char| !sign.is_numeric()).collect();
    let later_have = |digits| parts[1..].iter().all(|part| part.len() == digits);
    let is_date = parts.len() == 3 && parts.iter().any(|part| part.len() == 4);
    let is_time = figure.contains(':') && parts.len() <= 3 && later_have(2);
    match whole_number(figure) {
        Some(number) => vec![number],
        None if figure.contains(',') && later_have(3) => vec![i64::MAX],
        None if is_date || is_time || figure.contains('.') && parts.len() <= 3 + usize::from(figure.contains(':')) => {
            Vec::new()
        }
        None => parts.iter().map(|part| part.parse().unwrap_or(0)).collect(),
    }
}

/// Square brackets or braces that hold a comma, or nothing.
fn has_list(text: &str) -> bool {
    let insides = text.split(['[', '{']).skip(1).map(|rest| rest.split(is_closing).next().unwrap_or(rest));
    insides.into_iter().any(|inside| {
        inside.trim().is_empty() || inside.contains(", ") || inside.contains(',') && !inside.contains(':')
    })
}

/// Four lone characters in a row, or a word that looks like a row of a grid, in marks that may be unknown.
pub fn has_marks(text: &str) -> bool {
    let is_separator = |sign: char| {
        sign.is_whitespace() || is_quote(sign) || is_opening(sign) || is_closing(sign) || ",;:|/<>=".contains(sign)
    };
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).take(1 << 16).collect();
    let is_row = |four: &[&str]| {
        let repeats = four[1..].iter().zip(four).any(|(word, before)| word == before);
        let are_lone = four.iter().all(|word| word.chars().count() == 1);
        are_lone
            && !four.iter().any(|word| matches!(*word, "n" | "N"))
            && four.concat().contains(|sign| !"-*#~".contains(sign))
            || repeats
                && four.iter().filter(|word| **word == four[0] || **word == four[3]).count() == 4
                && has_word(four[0])
            || four[1..].iter().all(|word| *word == four[1] && has_word(word))
    };
    words.windows(4).any(is_row) || words.iter().any(|word| is_row_of_marks(word))
}

fn is_row_of_marks(word: &str) -> bool {
    let mut distinct: Vec<char> = word.chars().collect();
    let length = distinct.len();
    distinct.sort_unstable();
    distinct.dedup();
    let has_queen = word.contains(['Q', '♛', '♕']);
    let is_drawn = word
        .contains(|sign: char| is_letter(sign) || !sign.is_ascii() && !is_mark(sign) && !('─'..='╿').contains(&sign));
    let is_all_marks = distinct.iter().all(|&sign| is_mark(sign));
    length >= 4 && (is_drawn || has_queen) && (distinct.len() <= 2 + usize::from(has_queen) || is_all_marks)
        || length >= 16 && is_digits(word) && is_all_marks
}
