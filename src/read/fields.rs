//! The values of a line, and how other programs spell them.

use super::{
    brackets::is_quote,
    marks::{Mark, Marks},
    notation::row::{self, Cell},
};
use crate::board::MAX_BOARD;

/// Values, without the spaces and quotes around them. Past the limit of a board's size, one more is kept.
pub struct Fields<'a> {
    pub values: Vec<&'a str>,
    /// Bars part them, so a blank at either end may be a border.
    pub has_bars: bool,
}

impl<'a> Fields<'a> {
    pub fn new(values: impl Iterator<Item = &'a str>, has_bars: bool) -> Fields<'a> {
        Fields { values: values.take(MAX_BOARD + 1).collect(), has_bars }
    }

    pub fn split(text: &'a str, marks: &Marks) -> Fields<'a> {
        let Some(separator) = ['|', ';', ',', '\t'].into_iter().find(|&separator| text.contains(separator)) else {
            return Fields::new(text.split_whitespace().map(|field| field.trim_matches(is_quote)), false);
        };
        let all = Fields::new(text.split(separator).map(|field| field.trim().trim_matches(is_quote)), separator == '|');
        let inside = without_blank_ends(&all.values);
        let trimmed = text.trim();
        if all.has_bars && row::is_labelled(&all.values, marks) {
            return all;
        } else if let [only] = inside
            && !only.parse().is_ok_and(|character| marks.has(character))
        {
            // The whole row may sit in one cell of a table, or after an indenting tab.
            return Fields::split(only, marks);
        } else if trimmed.starts_with(is_quote) && trimmed.ends_with(is_quote) && text.matches(is_quote).count() == 2 {
            return Fields::split(trimmed.trim_matches(is_quote), marks);
        }
        // Blanks at the ends are squares only in a row that could leave its free squares blank.
        let is_square = |field: &&str| match row::cell(field, marks) {
            Ok(Cell::Marked(Mark::Free)) => all.has_bars,
            cell => cell.is_ok(),
        };
        if all.values.iter().all(is_square) || inside.contains(&"") && !all.has_bars {
            return all;
        }
        Fields { values: inside.to_vec(), has_bars: false }
    }
}

pub fn without_blank_ends<'a, 'b>(mut values: &'b [&'a str]) -> &'b [&'a str] {
    while let ["", rest @ ..] | [rest @ .., ""] = values {
        values = rest;
    }
    values
}

/// The `2` of `np.int64(2)`, and the `True` of `np.True_`.
pub fn without_numpy_type(field: &str) -> &str {
    let Some(value) = field.strip_prefix("np.") else { return field };
    let inside = value.strip_suffix(')').and_then(|call| call.split_once('('));
    inside.map_or(value.trim_end_matches('_'), |(_, inside)| inside.trim_matches(is_quote))
}

/// Spreadsheets and NumPy write 1 as `1.0`, `1.` or `1.000e+00`, and solvers write 0 as `-0.`
pub fn whole_number(field: &str) -> Option<i64> {
    let field = without_numpy_type(field);
    if !field.strip_prefix('-').unwrap_or(field).starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    field.parse().ok().or_else(|| field.parse().ok().filter(is_whole).map(|number| number as i64))
}

pub fn is_null(field: &str) -> bool {
    ["null", "none", "nil"].iter().any(|word| field.eq_ignore_ascii_case(word))
}

/// What stands in a column list for a row without a queen.
pub fn is_empty_row(field: &str) -> bool {
    let field = without_numpy_type(field);
    matches!(field, "_" | "<>" | "NA")
        || is_null(field)
        || field.eq_ignore_ascii_case("nan")
        || whole_number(field) == Some(-1)
}

/// Such as `#N/A` and `#REF!`, which are no comments.
pub fn is_spreadsheet_error(text: &str) -> bool {
    let Some(name) = text.strip_prefix('#') else { return false };
    let after = name.trim_start_matches(char::is_uppercase);
    after.len() < name.len() && after.starts_with(['/', '!', '?'])
}
