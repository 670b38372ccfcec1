//! A run of values: what a row, a column list and most other notations are made of.

use super::token::is_quote;
use crate::board::MAX_BOARD;

#[derive(Default)]
pub struct Run<'a> {
    /// Without the spaces and quotes around them. Past the limit of a board's size, one more is kept.
    pub values: Vec<&'a str>,
    /// The record that the values are slices of, if they are.
    pub text: &'a str,
    /// Bars part them, so a blank at either end may be a border.
    pub has_bars: bool,
    pub is_quoted: bool,
    /// Brackets or the fields of a table show where it ends.
    pub is_closed: bool,
    /// How many blanks have been cut off its ends.
    pub padding: usize,
}

impl<'a> Run<'a> {
    pub fn closed(values: Vec<&'a str>, text: &'a str) -> Run<'a> {
        Run { values, text, is_quoted: text.contains(is_quote), is_closed: true, ..Run::default() }
    }

    /// Cuts at the first kind of separator that the text has. Blanks are kept.
    pub fn split(text: &'a str) -> Run<'a> {
        let separator = ['|', ';', ',', '\t'].into_iter().find(|&separator| text.contains(separator));
        let bare = |value: &'a str| value.trim().trim_matches(is_quote);
        let values = match separator {
            Some(separator) => text.split(separator).map(bare).take(MAX_BOARD + 1).collect(),
            None => text.split_whitespace().map(bare).take(MAX_BOARD + 1).collect(),
        };
        Run { has_bars: separator == Some('|'), is_closed: false, ..Run::closed(values, text) }
    }
}

pub fn without_blank_ends<'a, 'b>(mut values: &'b [&'a str]) -> &'b [&'a str] {
    while let ["", rest @ ..] | [rest @ .., ""] = values {
        values = rest;
    }
    values
}
