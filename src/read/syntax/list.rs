//! Values in brackets, as JSON, Python, NumPy, Prolog, MiniZinc and Essence write them.

use winnow::{
    Parser, Result as Parsed,
    ascii::multispace0,
    combinator::{alt, delimited, opt, preceded, repeat, terminated},
    token::{one_of, take_till, take_while},
};

use super::{
    run::Run,
    token::{
        MIXED, is_closing, is_digits, is_opening, is_quote, outermost, starts_list, whole_number, without_array_call,
    },
};
use crate::{
    board::MAX_BOARD,
    read::fault::{Fault, quoted},
};

pub enum List<'a> {
    Flat(Run<'a>),
    /// Its rows, as MiniZinc writes them.
    Matrix(Vec<Run<'a>>),
    /// A list of lists that is yet to be cut into records.
    Nested(&'a str),
    /// Lists side by side, and what follows the last of them.
    Several(Vec<&'a str>, &'a str),
}

pub fn starts(text: &str) -> bool {
    let text = text.trim_start_matches(is_quote);
    starts_list(text) || text.starts_with("array1d(") || text.starts_with("array2d(")
}

pub fn parse(text: &str) -> Result<List<'_>, Fault> {
    let mut rest = without_array_call(text.trim_start_matches(is_quote));
    if let Some(call) = rest.strip_prefix("array1d").or(rest.strip_prefix("array2d")) {
        return array(call).ok_or_else(|| "this array does not have the values that its ranges call for".into());
    }
    let mut groups = Vec::new();
    while let Some((group, after)) = split_group(rest) {
        groups.push(group);
        rest = after.trim_start_matches(|next| is_separator(next) || is_quote(next));
    }
    // Prolog ends an answer with a full stop.
    let rest = if rest.trim() == "." { "" } else { rest };
    let is_cell = |value: &str| value.chars().count() <= 1 || value.len() == 2 && is_digits(value) && groups.len() > 2;
    match (&groups[..], rest) {
        ([], _) => Err("a list has no closing bracket".into()),
        ([group], "") if starts_list(inside(group)) => Ok(List::Nested(group)),
        ([group], "") if is_matrix(&group[1..group.len() - 1]) => matrix(inside(group)),
        ([group], "") => flat(&group[1..group.len() - 1], text).map(List::Flat),
        // Each value has brackets of its own, as in `[ ][Q][ ][ ]`.
        (_, "") if groups.iter().all(|group| is_cell(inside(group))) => {
            Ok(List::Flat(Run::closed(groups.into_iter().map(inside).collect(), text)))
        }
        _ => Ok(List::Several(groups, rest)),
    }
}

/// The brackets that `text` starts with, with all that is in them, and what follows.
fn split_group(text: &str) -> Option<(&str, &str)> {
    let (end, _) = outermost(text).nth(1).filter(|_| text.starts_with(is_opening))?;
    Some(text.split_at(end + 1))
}

fn inside(group: &str) -> &str {
    group[1..group.len() - 1].trim()
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

fn word<'a>(text: &mut &'a str) -> Parsed<&'a str> {
    let ends_word = |next| is_separator(next) || is_quote(next) || is_opening(next) || is_closing(next) || next == ':';
    (take_till(1.., ends_word), opt(('(', take_till(0.., ['(', ')']), ')'))).take().parse_next(text)
}

/// A string, a word such as `3` or `np.int64(3)`, or a key with its value.
fn value<'a>(text: &mut &'a str) -> Parsed<&'a str> {
    let string = delimited(one_of(is_quote), take_till(0.., is_quote), one_of(is_quote));
    alt((string, (word, opt((':', multispace0, word))).take())).parse_next(text)
}

/// The values between a pair of brackets in `text`.
fn flat<'a>(values: &'a str, text: &'a str) -> Result<Run<'a>, Fault> {
    // Essence ends a list with its indexes, and MiniZinc may start one with its first, as in `[0: 1, 3, 0, 2]`.
    let values = values.rsplit_once(';').filter(|cut| cut.1.trim().starts_with("int(")).map_or(values, |cut| cut.0);
    let is_index =
        |cut: &(&str, &str)| whole_number(cut.0.trim()).is_some() && cut.1.contains(',') && !cut.1.contains(':');
    let mut rest = values.split_once(':').filter(is_index).map_or(values, |cut| cut.1);
    let has_blank = rest.split(',').rev().skip(1).any(|value| value.trim().is_empty());
    if (has_blank || rest.contains('|')) && !rest.contains(is_quote) {
        return Ok(Run::split(rest));
    }
    let gap = || take_while(0.., is_separator);
    match preceded(gap(), repeat(0..=MAX_BOARD + 1, terminated(value, gap()))).parse_next(&mut rest) {
        Ok::<Vec<&str>, _>(values) if rest.is_empty() || values.len() > MAX_BOARD => Ok(Run::closed(values, text)),
        _ if rest.starts_with(is_opening) => Err(MIXED.into()),
        _ if rest.starts_with(is_quote) => Err("a string has no closing quote".into()),
        _ => Err(format!("{} is no value of a list", quoted(rest)).into()),
    }
}

/// `[| 0, 1 | 1, 0 |]` is a matrix, and `[|Q| | |]` one row between bars.
fn is_matrix(inside: &str) -> bool {
    let has_values = || inside.contains(|character: char| character.is_alphanumeric() && character != 'Q');
    inside.starts_with('|') && inside.ends_with('|') && (inside.len() < 4 || has_values())
}

/// Indexes end in a colon. Those of the columns are a row of their own, and each row may start with its own.
fn matrix(rows: &str) -> Result<List<'_>, Fault> {
    let rows = rows.split('|').map(|row| row.rsplit(':').next().unwrap_or(row)).filter(|row| !row.trim().is_empty());
    rows.map(|row| flat(row, row)).collect::<Result<_, _>>().map(List::Matrix)
}

/// The arguments of `array1d(1..8, [...])` or `array2d(1..8, 1..8, [...])`.
fn array(call: &str) -> Option<List<'_>> {
    let length = |range: &str| {
        let (first, last) = range.split_once("..")?;
        usize::try_from(whole_number(last.trim())?.checked_sub(whole_number(first.trim())?)?.checked_add(1)?).ok()
    };
    let arguments = inside(split_group(call).filter(|(_, after)| after.trim_matches(is_separator).is_empty())?.0);
    let (ranges, list) = arguments.split_at(arguments.find('[')?);
    let run = flat(inside(split_group(list)?.0), list).ok()?;
    match ranges.trim().trim_end_matches(',').split(',').map(length).collect::<Option<Vec<_>>>()?[..] {
        [length] if length == run.values.len() => Some(List::Flat(run)),
        [height, width] if width > 0 && height.checked_mul(width) == Some(run.values.len()) => {
            Some(List::Matrix(run.values.chunks(width).map(|row| Run::closed(row.to_vec(), "")).collect()))
        }
        _ => None,
    }
}
