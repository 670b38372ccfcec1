//! The grammar of titles and footers: words, with too few numbers, square names or marks to state a board.

use super::token::{has_word, is_among, is_closing, is_digits, is_letter, is_quote, split_where, whole_number};
use crate::{board::ChessName, read::marks::is_mark};

pub const NO_TITLE: &str = "this may hold a board, but in no known notation; if it is only text, start it with //";
/// Every board has rows this low, so larger numbers are counts and times unless they stand side by side.
const HIGHEST_LINE: u32 = 32;
const QUEENS: [char; 3] = ['Q', '♛', '♕'];

/// What some text has that could be a part of a board.
#[derive(Default)]
pub struct Contents {
    /// Without dates, times and fractions, and those that follow `n`, `x` or `of`.
    numbers: usize,
    low_numbers: usize,
    /// The most numbers with no word between them.
    longest_run: usize,
    /// It speaks of a row or a column, or has no words that could say what else its numbers are.
    is_of_lines: bool,
    names_queen: bool,
    has_squares: bool,
}

impl Contents {
    pub fn of(text: &str) -> Contents {
        let is_list = |rest: &str| rest.split(is_closing).next().is_some_and(|it| it.is_empty() || it.contains(','));
        let has_squares = text.split(['[', '{']).skip(1).any(is_list) || has_marks(text);
        let mut contents = Contents { has_squares, is_of_lines: !text.contains(is_letter), ..Contents::default() };
        // A sign between two digits belongs to their figure, as in `0.02` and `10:11:12`.
        let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let is_inside = |at: usize, sign| ".,:/-".contains(sign) && at > 0 && is_digit(at - 1) && is_digit(at + 1);
        let ends = text.char_indices().filter(|&(at, it)| !is_letter(it) && !it.is_numeric() && !is_inside(at, it));
        let (mut run, mut is_size) = (0, false);
        for token in split_where(text, ends) {
            let numbers = if is_size { Vec::new() } else { numbers_in(token) };
            let is_name = token.contains(is_letter) && token.contains(char::is_numeric);
            let goes_on = !numbers.is_empty() && !is_name;
            run = if goes_on || token == "and" { run + numbers.len() } else { 0 };
            contents.longest_run = contents.longest_run.max(run);
            contents.numbers += numbers.len();
            contents.low_numbers += numbers.iter().filter(|&&number| number <= HIGHEST_LINE.into()).count();
            contents.is_of_lines |= is_among(token.split(char::is_numeric).next().unwrap_or(""), "row col column q");
            contents.names_queen |= is_among(token, "queen");
            // Beyond the files of a chessboard, `v2` and `M1` are more often names of other things.
            let name = ChessName::parse(token).filter(|name| name.file() < 8);
            contents.has_squares |= name.is_some_and(|name| name.on(HIGHEST_LINE as usize).is_some());
            is_size = is_among(token, "n x of") && !contents.is_of_lines;
        }
        contents
    }

    /// In a puzzle's file one lost queen would change the count, so whatever could place one is too much.
    pub fn may_hold_board(&self, is_puzzle: bool) -> bool {
        let has_many = self.longest_run > 2 || self.low_numbers + self.longest_run > 4;
        self.has_squares || has_many || self.numbers > 1 && (is_puzzle || self.is_of_lines)
    }

    /// Whether lines like it could together give a board, one queen each.
    pub fn may_place_queen(&self) -> bool {
        self.numbers > usize::from(!self.is_of_lines && !self.names_queen)
    }
}

/// The contents of a line that is a title, a footer or a numbered heading.
pub fn parse(line: &str, is_puzzle: bool) -> Option<Contents> {
    let is_heading = || line.contains(char::is_numeric) && !line.contains(['[', 'Q', '/']);
    let is_text = (has_word(line) || is_heading()) && !line.contains(|sign: char| sign.is_control() && sign != '\t');
    is_text.then(|| Contents::of(line)).filter(|contents| !contents.may_hold_board(is_puzzle))
}

/// The whole numbers in a token. A square name is two, and so is each name in `a1b2`.
fn numbers_in(token: &str) -> Vec<i64> {
    let parts: Vec<&str> = token.split(|sign: char| !sign.is_numeric()).collect();
    let later_have = |digits| parts[1..].iter().all(|part| part.len() == digits);
    let is_date = parts.len() == 3 && parts.iter().any(|part| part.len() == 4);
    let is_time = token.contains(':') && parts.len() <= 4 && (later_have(2) || token.contains('.'));
    let are_names = token.as_bytes().chunks(2).all(|name| matches!(name, [b'A'..=b'z', b'0'..=b'9']));
    match whole_number(token) {
        Some(number) => vec![number],
        None if is_among(token, "q zero one two three four five six seven eight") => vec![0],
        None if are_names => vec![0; token.len()],
        None if token.contains(is_letter) => parts.last().and_then(|last| last.parse().ok()).into_iter().collect(),
        None if token.contains(',') && later_have(3) => vec![i64::MAX],
        None if is_date || is_time || token.contains('.') && parts.len() <= 3 => Vec::new(),
        None => parts.iter().map(|part| part.parse().unwrap_or(0)).collect(),
    }
}

/// Whether some of it looks like a row of a grid, in marks that may be unknown.
pub fn has_marks(text: &str) -> bool {
    let is_separator = |sign: char| sign.is_whitespace() || is_quote(sign) || "[](){},;:|/<>=".contains(sign);
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).take(1 << 16).collect();
    let are_cells = |four: &[&str]| {
        let are_lone = four.iter().all(|word| word.chars().count() == 1 && !is_among(word, "n"));
        let is_thrice = |word: &&str| has_word(word) && four.iter().filter(|&other| other == word).count() > 2;
        (are_lone || four.iter().any(is_thrice)) && four.concat().contains(|sign| !"-*#~.".contains(sign))
    };
    let are_parted =
        text.matches(['/', '|']).count() > 2 && words.iter().any(|word| word.len() < 5 && word.contains(QUEENS));
    are_parted || words.windows(4).any(are_cells) || words.iter().any(|word| is_row(word))
}

fn is_row(word: &str) -> bool {
    let distinct: std::collections::BTreeSet<char> = word.chars().collect();
    let (length, has_queen) = (word.chars().count(), word.contains(QUEENS));
    let is_drawn = word.contains(|sign: char| is_letter(sign) || sign > '╿') || length >= 16 && is_digits(word);
    length >= 4 && is_drawn && (distinct.len() <= 2 + usize::from(has_queen) || word.chars().all(is_mark))
}
