//! Signs that what could not be read is still a board, in unknown marks or words. It is refused, never passed over.

use std::collections::BTreeSet;

use super::{
    brackets::{is_closing, is_opening, is_quote},
    fields::{is_empty_row, whole_number},
    marks::{Mark, is_mark, usual},
    notation::columns::from_digits,
    title::{LEAST_BOARD, tokens},
};
use crate::board::ChessName;

/// One each for a queen, a free square and a blocked one.
const MOST_MARKS: usize = 3;

/// The latest lines of one width that were passed over. Each may be a word or a rule, and all together a grid.
#[derive(Default)]
pub struct PassedLines {
    width: usize,
    height: usize,
    characters: BTreeSet<char>,
}

impl PassedLines {
    /// Returns whether the lines are now a square of few characters.
    pub fn add(&mut self, line: &str) -> bool {
        let characters = line.chars().filter(|character| !character.is_whitespace());
        let width = characters.clone().count();
        if width != self.width {
            *self = PassedLines { width, ..PassedLines::default() };
        }
        self.height += 1;
        self.characters.extend(characters);
        self.height == width && width > 2 && self.characters.len() <= MOST_MARKS
    }

    pub fn height(&self) -> usize {
        self.height
    }
}

/// Whether a board, or a part of one, may be in there, in a notation that is unknown or damaged.
pub fn could_be_board(text: &str) -> bool {
    let is_separator = |character: char| is_quote(character) || is_opening(character) || is_closing(character);
    let values = tokens(text).flat_map(|token| token.split(is_separator)).filter(|value| !value.is_empty());
    let different = values.clone().take(1000).collect::<BTreeSet<_>>().len();
    let count = values.clone().take(1000).count();
    // As in `empty queen empty empty`.
    let has_few_kinds = count >= LEAST_BOARD && different <= 2;
    let starts_with_numbers = count > 2 && values.clone().take(2).all(is_list_value);
    let is_numbers_but_one = count >= LEAST_BOARD && values.clone().filter(|value| !is_list_value(value)).count() == 1;
    has_few_kinds
        || starts_with_numbers
        || is_numbers_but_one
        || has_run_of_numbers(values.clone())
        || values.clone().any(could_be_row)
        || values.clone().any(|value| value.len() > 5 && from_digits(value).is_some())
        || values.filter(|value| ChessName::parse(value.split('=').next().unwrap_or("")).is_some()).count()
            >= LEAST_BOARD
        || places_a_queen(text)
}

fn is_list_value(value: &str) -> bool {
    whole_number(value).is_some() || value.len() > 1 && is_empty_row(value)
}

/// Numbers with only punctuation between them. Dates, times, versions and fractions are something else.
fn has_run_of_numbers<'a>(values: impl Iterator<Item = &'a str>) -> bool {
    let mut run = 0;
    for value in values.filter(|&value| value != "and") {
        let numbers = value.split(|character: char| !character.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let count = numbers.clone().count();
        let is_date =
            count > 1 && numbers.clone().any(|digits| digits.len() > 3 || digits.len() > 1 && digits.starts_with('0'));
        if is_list_value(value) {
            run += 1;
        } else if is_date || (2..LEAST_BOARD).contains(&count) && value.contains(['.', ':']) {
            run = 0;
        } else if !value.contains(char::is_alphabetic) {
            run += count;
        } else {
            run = if count >= LEAST_BOARD && !value.contains(['.', ':', '_']) { count } else { 0 };
        }
        if run >= LEAST_BOARD {
            return true;
        }
    }
    false
}

/// A string of few different characters, such as `Qooo`. A rule such as `-----` is none.
fn could_be_row(value: &str) -> bool {
    let different: BTreeSet<char> = value.chars().collect();
    let unknown = different.iter().filter(|&&character| !is_mark(character)).count();
    let has_queen = different.iter().any(|&character| usual(character) == Some(Mark::Queen));
    let has_letter = value.contains(char::is_alphabetic);
    let is_abbreviation = value.starts_with(char::is_alphabetic) && value.ends_with("...") && !has_queen;
    value.chars().count() >= LEAST_BOARD
        && !value.contains(|character: char| character.is_ascii_digit())
        && (has_letter || has_queen)
        && !is_abbreviation
        && (unknown <= 1 || different.len() <= 2 + usize::from(has_queen))
}

/// As in `row 2, column 3`, `Queen 2 -> 3`, `q[2] = 3` and `at(2,3)`.
fn places_a_queen(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_numbered = |word: &str| {
        lower.match_indices(word).any(|(at, _)| {
            let after = lower[at + word.len()..].trim_start_matches("umn").trim_start_matches([' ', ':', '=']);
            after.starts_with(|first: char| first.is_ascii_digit())
        })
    };
    let parts: Vec<&str> =
        lower.split(|character: char| !character.is_alphanumeric()).filter(|part| !part.is_empty()).take(4).collect();
    let is_two_numbers = matches!(parts[..], ["row" | "col" | "column" | "queen", row, column]
        if is_list_value(row) && is_list_value(column));
    let indexed = |bracket: char| text.split(bracket).skip(1).filter(|rest| rest.starts_with(char::is_numeric)).count();
    let is_element = indexed('[') > 0 && (text.contains("] =") || text.contains("]="));
    let is_fact = indexed('(') > 0 && !text.trim().contains(' ') && text.trim_end().ends_with(").");
    is_numbered("row") && is_numbered("col") || is_two_numbers || is_element || is_fact || indexed('(') >= LEAST_BOARD
}
