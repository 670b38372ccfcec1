//! The rule for what may be passed over: a line of words that holds no piece of a board.
//!
//! Anything else is a board, however damaged. So is a line that starts as the boards around it do.

use std::collections::BTreeSet;

use super::token::{is_closing, is_digits, is_empty_row, is_opening, is_quote, permuted_digits, whole_number};
use crate::{
    board::ChessName,
    read::marks::{Mark, is_mark, usual},
};

/// The smallest board with a solution to speak of. Fewer values than this among words are no board.
pub const LEAST_BOARD: usize = 4;

pub const MAY_HOLD_BOARD: &str =
    "this may hold a board, but in no known notation; if it is only text, start it with //";

pub fn is_text(line: &str) -> bool {
    let is_heading = line.trim().strip_suffix([':', ')', '.']).is_some_and(is_digits);
    is_heading || is_words(line) && !holds_board(line)
}

/// Whether a line goes on after starting with a board's `label`, whatever their numbers.
pub fn starts_like(line: &str, label: &str) -> bool {
    let shape = |text: &str| {
        let mut shape: Vec<char> = text.trim_start().chars().map(|c| if c.is_numeric() { '0' } else { c }).collect();
        shape.dedup_by(|next, last| *next == ' ' || [*next, *last] == ['0'; 2]);
        shape
    };
    !label.is_empty() && shape(line).strip_prefix(&shape(label)[..]).is_some_and(|rest| !rest.is_empty())
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|next: char| next.is_whitespace() || ",;|".contains(next)).filter(|word| !word.is_empty())
}

/// A letter that is no mark, as `Q` and `x` are.
pub fn is_word_letter(character: char) -> bool {
    character.is_alphabetic() && !is_mark(character)
}

/// Whether words outnumber marks and numbers.
pub fn is_words(text: &str) -> bool {
    let text = text.trim();
    // The frame of `--- Solution 1 ---` does not count.
    let frame = text.split(' ').next().filter(|frame| frame.len() > 1 && frame.chars().all(is_mark));
    let text = frame.and_then(|frame| text.strip_prefix(frame)?.strip_suffix(frame)).unwrap_or(text);
    let is_word = |word: &&str| {
        let letters = word.chars().filter(|&character| is_word_letter(character)).count();
        letters >= 2 && 3 * letters >= word.chars().count() && !word.starts_with('.')
    };
    let real = words(text).filter(is_word).count();
    let data = words(text).filter(|word| word.chars().all(|next| is_mark(next) || next.is_ascii_digit())).count();
    let is_label = text.trim_start().starts_with(is_word_letter) && text.contains(['=', ':']);
    let has_queen = words(text).any(|word| matches!(word, "Q" | "q" | "♛" | "♕"));
    // Such as `8x8` and `8 x 8 board`.
    let is_dimensions = text.split_once(['x', '×']).is_some_and(|(height, rest)| {
        is_digits(height.trim())
            && words(rest).next() == Some(height.trim())
            && words(rest).skip(1).all(|word| word.len() > 1 && word.contains(is_word_letter))
    });
    (real > usize::from(has_queen) || is_label) && data <= real.max(2) || is_dimensions
}

/// Whether a piece of a board may be in there: a run of its values, one of its rows, or the place of a queen.
pub fn holds_board(text: &str) -> bool {
    let is_separator = |character: char| is_quote(character) || is_opening(character) || is_closing(character);
    let values = words(text).flat_map(|word| word.split(is_separator)).filter(|value| !value.is_empty());
    let values: Vec<&str> = values.take(1000).collect();
    let is_name = |value: &&&str| ChessName::parse(value.split('=').next().unwrap_or("")).is_some();
    let names = values.iter().filter(is_name).count();
    let others = values.iter().filter(|value| !is_column(value)).count();
    // As in `empty queen empty empty`.
    let has_few_kinds = values.iter().collect::<BTreeSet<_>>().len() <= 2;
    values.len() >= LEAST_BOARD && (has_few_kinds || others == 1)
        || values.len() > 2 && values[..2].iter().all(|value| is_column(value))
        || has_run_of_numbers(&values)
        || values.iter().any(|value| could_be_row(value) || value.len() > 5 && permuted_digits(value).is_some())
        || names >= LEAST_BOARD
        || names > 1 && values.iter().all(|value| value.contains(char::is_numeric))
        || places_a_queen(text)
}

fn is_column(value: &str) -> bool {
    whole_number(value).is_some() || value.len() > 1 && is_empty_row(value)
}

/// Numbers with only punctuation between them. Dates, times, versions and fractions are something else.
fn has_run_of_numbers(values: &[&str]) -> bool {
    let mut run = 0;
    values.iter().filter(|&&value| value != "and").any(|value| {
        let mut numbers = value.split(|next: char| !next.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let count = numbers.clone().count();
        let is_date =
            count > 1 && numbers.any(|digits| digits.len() > 3 || digits.len() > 1 && digits.starts_with('0'));
        run = match value.contains(char::is_alphabetic) {
            _ if is_column(value) => run + 1,
            _ if is_date || (2..LEAST_BOARD).contains(&count) && value.contains(['.', ':']) => 0,
            false => run + count,
            true if count >= LEAST_BOARD && !value.contains(['.', ':', '_']) => count,
            true => 0,
        };
        run >= LEAST_BOARD
    })
}

/// A string of few different characters, such as `Qooo`. A rule such as `-----` is none.
fn could_be_row(value: &str) -> bool {
    let different: BTreeSet<char> = value.chars().collect();
    let unknown = different.iter().filter(|&&character| !is_mark(character)).count();
    let has_queen = different.iter().any(|&character| usual(character) == Some(Mark::Queen));
    let is_abbreviation = value.starts_with(char::is_alphabetic) && value.ends_with("...") && !has_queen;
    value.chars().count() >= LEAST_BOARD
        && !value.contains(|character: char| character.is_ascii_digit())
        && (has_queen || value.contains(char::is_alphabetic) && !is_abbreviation)
        && (unknown <= 1 || different.len() <= 2 + usize::from(has_queen))
}

/// As in `row 2, column 3`, `Queen 2 -> 3`, `q[2] = 3` and `at(2,3).`
fn places_a_queen(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_numbered = |word: &str| {
        let after = lower.split(word).skip(1).map(|after| after.trim_start_matches("umn"));
        after.into_iter().any(|after| after.trim_start_matches([' ', ':', '=']).starts_with(char::is_numeric))
    };
    let parts = lower.split(|next: char| !next.is_alphanumeric()).filter(|part| !part.is_empty());
    let is_two_numbers = matches!(parts.take(4).collect::<Vec<_>>()[..],
        ["row" | "col" | "column" | "queen", row, column] if is_column(row) && is_column(column));
    let indexed = |bracket: char| text.split(bracket).skip(1).filter(|rest| rest.starts_with(char::is_numeric)).count();
    let is_element = indexed('[') > 0 && (text.contains("] =") || text.contains("]="));
    let is_fact = text.contains(char::is_numeric) && !text.trim().contains(' ') && text.contains(").");
    is_numbered("row") && is_numbered("col") || is_two_numbers || is_element || is_fact || indexed('(') >= LEAST_BOARD
}

/// The latest lines of one width that were passed over. Each may be a word or a rule, and all together a grid.
#[derive(Default)]
pub struct PassedLines {
    width: usize,
    pub height: usize,
    characters: BTreeSet<char>,
}

impl PassedLines {
    /// Returns whether the lines are now a square of no more characters than there are kinds of mark.
    pub fn add(&mut self, line: &str) -> bool {
        let characters = line.chars().filter(|character| !character.is_whitespace());
        let width = characters.clone().count();
        if width != self.width {
            *self = PassedLines { width, ..PassedLines::default() };
        }
        self.height += 1;
        self.characters.extend(characters);
        self.height == width && width > 2 && self.characters.len() <= 3
    }
}
