//! The one step that tells which notation a piece is in, and hands it to that notation's module.
//!
//! A piece is a value, a value after a label, or text. It is text only if it cannot be a board, whole or damaged.

use super::{
    comment,
    fields::{Fields, is_empty_row, whole_number},
    item::{Fault, Item},
    label::{self, Name},
    labelled,
    marks::Marks,
    notation::{columns, facts, fen, grid, json, list, pairs, row, squares},
    settings::{InputFormat, Settings},
    title::{self, LEAST_BOARD},
};
use crate::board::MAX_BOARD;

const INNER_BORDERS: [char; 3] = ['│', '┃', '║'];

pub struct Recognised {
    pub item: Item,
    pub name: Option<Name>,
}

impl From<Item> for Recognised {
    fn from(item: Item) -> Recognised {
        Recognised { item, name: None }
    }
}

pub fn recognise(text: &str, settings: &Settings) -> Recognised {
    let recognised = any_notation(text, settings);
    let notation = match &recognised.item {
        Item::Row(_) => InputFormat::Grid,
        Item::Board(_) if fen::is_fen(text.trim()) => InputFormat::Fen,
        Item::Board(_) if settings.format != InputFormat::Fen => InputFormat::Grid,
        Item::Columns(_) => InputFormat::Columns,
        Item::Pairs(pairs) if !pairs.is_empty() => InputFormat::Pairs,
        Item::Squares(_) => InputFormat::Squares,
        Item::Facts(_) => InputFormat::Asp,
        _ => return recognised,
    };
    match settings.format {
        // These hold values in the other notations.
        InputFormat::Auto | InputFormat::Csv | InputFormat::Json | InputFormat::Dzn | InputFormat::Param => recognised,
        format if format == notation => recognised,
        _ if grid::is_rule(text) => Item::Gap.into(),
        format => Item::damaged(format!("this reads as {notation}, but --input-format is {format}")).into(),
    }
}

fn any_notation(text: &str, settings: &Settings) -> Recognised {
    // Listings have millions of these two.
    if let Some(item) = row::plain(text, &settings.marks).or_else(|| columns::plain(text, settings)) {
        item.into()
    } else if json::is_object(text) {
        json::parse(text, settings).unwrap_or_else(Item::Damaged).into()
    } else if text.trim_start().starts_with("//") {
        Item::Comment.into()
    } else if text.contains(INNER_BORDERS) {
        line(&text.replace(INNER_BORDERS, "|"), settings)
    } else {
        line(comment::without_trailing(text), settings)
    }
}

fn line(text: &str, settings: &Settings) -> Recognised {
    let trimmed = text.trim();
    // Tabs alone are a row of blank squares.
    let is_empty = trimmed.is_empty() && !text.contains('\t');
    if is_empty || trimmed.len() > 1 && trimmed.bytes().all(|byte| byte == b'=') {
        return Item::Gap.into();
    } else if title::is_decoration(text) && !settings.marks.any_given_in(text) {
        return Item::Decoration.into();
    }
    let numbered = label::after_ordinal(text).and_then(|rest| value(rest, settings).ok());
    if let Some(item) = numbered.filter(|item| item.size().is_some_and(|size| size >= LEAST_BOARD)) {
        return item.into();
    }
    match value(text, settings) {
        Ok(Item::Row(row)) if row.fault.is_some() => with_words(text, settings, Item::Row(row)),
        Ok(item) => item.into(),
        Err(fault) if fen::is_fen(trimmed) || facts::are_facts(trimmed) => Item::Damaged(fault).into(),
        Err(fault) => with_words(text, settings, Item::Damaged(fault)),
    }
}

/// A line that is no value by itself. If its words do not explain that, it stays `unread`.
fn with_words(text: &str, settings: &Settings, unread: Item) -> Recognised {
    let is_comment = comment::is_comment(text);
    if let Some(statements) = label::statements(text).filter(|_| !is_comment) {
        return Item::Inner(statements).into();
    }
    let name = Name::of(text, "");
    let trimmed = text.trim();
    match labelled::recognise(text, settings) {
        // ASP's `#const n = 8.` only looks like a comment.
        Some(Recognised { item: Item::Size(size), .. }) if !trimmed.starts_with(['%', '$']) => Item::Size(size).into(),
        _ if is_comment && comment::is_heading(text) => Item::Text.into(),
        _ if is_comment => Item::Comment.into(),
        Some(recognised) => recognised,
        None if title::is_title(text) || name.is_some() && trimmed.ends_with('=') && !trimmed.ends_with("==") => {
            let awaits_value = trimmed.ends_with([':', '=']) || trimmed.ends_with(" be");
            Recognised { item: Item::Text, name: name.filter(|_| awaits_value) }
        }
        None if title::is_sentence(text) => {
            Item::damaged("this may hold a board, but in no known notation; if it is only text, start it with //")
                .into()
        }
        None => unread.into(),
    }
}

/// A line, or what follows its label, as a value in any notation.
pub fn value(text: &str, settings: &Settings) -> Result<Item, Fault> {
    let trimmed = text.trim();
    if list::is_list(trimmed) {
        list::parse(trimmed, settings, values)
    } else if facts::are_facts(trimmed) {
        facts::parse(trimmed)
    } else if fen::is_fen(trimmed) {
        fen::parse(trimmed, &settings.marks)
    } else if let Some(pairs) = pairs::between_spaces(trimmed) {
        Ok(Item::Pairs(pairs))
    } else {
        let item = values(&Fields::split(text, &settings.marks), text, settings)?;
        Ok(if let Item::Columns(columns) = item { Item::Columns(columns.spaced_as(trimmed)) } else { item })
    }
}

/// The notations that are a run of values, with or without brackets. The first that fits is taken.
fn values(fields: &Fields, text: &str, settings: &Settings) -> Result<Item, Fault> {
    let values = &fields.values[..];
    let marks = &settings.marks;
    let Some(&first) = values.first() else { return Ok(Item::Decoration) };
    let are_several = values.len() > 1;
    if values.len() > MAX_BOARD {
        Err(format!("a board is larger than the limit of {MAX_BOARD}").into())
    } else if squares::are_names(values, marks) {
        squares::parse(values)
    } else if settings.format == InputFormat::Pairs && are_several && values.iter().all(|value| is_number(value)) {
        pairs::flat(values)
    } else if settings.format == InputFormat::Columns && are_several {
        columns::parse(values)
    } else if pairs::are_pairs(values, marks) {
        pairs::parse(values)
    } else if !are_several && row::is_unseparated(first, marks) {
        Ok(row::unseparated(first, settings))
    } else if row::is_row(values, marks) {
        Ok(Item::Row(row::separated(fields, marks)))
    } else if row::are_binary_strings(values) && !pairs::is_written_plainly(values, text) {
        grid::from_strings(values, text, marks)
    } else if values.iter().all(|value| is_number(value) || is_empty_row(value)) {
        columns::parse(values)
    } else if row::is_labelled(values, marks) {
        Ok(Item::Row(row::separated(fields, marks)))
    } else {
        nearest(fields, text, marks)
    }
}

/// Row strings, or else a damaged board, for which the nearest notation names the fault.
fn nearest(fields: &Fields, text: &str, marks: &Marks) -> Result<Item, Fault> {
    let values = &fields.values[..];
    let has_column = values.iter().any(|value| whole_number(value).is_some_and(|number| !matches!(number, 0 | 1)));
    let has_lone_mark = values.iter().any(|&value| value.trim().chars().count() == 1 && value != "…");
    if has_column && !values.iter().all(|value| row::is_string(value, marks)) {
        columns::parse(values)
    } else if !has_lone_mark && !values[0].trim().is_empty() {
        grid::from_strings(values, text, marks)
    } else {
        Ok(Item::Row(row::separated(fields, marks)))
    }
}

fn is_number(value: &str) -> bool {
    whole_number(value).is_some()
}
