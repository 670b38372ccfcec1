//! A value after a label, as in `Solution 2: 1 3 0 2`. The label must not hide a board, nor make one of a statistic.

use super::{
    brackets::{is_opening, is_quote},
    fields::whole_number,
    item::{Fault, Item},
    label::{self, Name, Role},
    lookalike::could_be_board,
    notation::{columns, pairs},
    recognise::{Recognised, value},
    settings::Settings,
    title::{LEAST_BOARD, is_title},
};

/// What one way of cutting a line into a label and a value gives.
enum Reading {
    Found(Item),
    /// It should have been a board.
    Damaged(Fault),
    Nothing,
}

/// `None` if the line has no label, or nothing of a board after it.
pub fn recognise(line: &str, settings: &Settings) -> Option<Recognised> {
    let mut first_fault = None;
    for (label, rest) in label::cuts(line).filter(|(label, _)| label.ends_with('=') || !could_be_board(label)) {
        let name = Name::of(label, line);
        match figure(label, name, rest).unwrap_or_else(|| data(label, name, rest, settings)) {
            Reading::Found(item) => return Some(Recognised { item, name }),
            Reading::Damaged(fault) => first_fault = first_fault.or(Some(fault)),
            Reading::Nothing => {}
        }
    }
    let (label, _) = label::cuts(line).next()?;
    let must_be_read = !is_title(line) || label.ends_with('=') && label::role(label) != Role::Unknown;
    let fault = first_fault.filter(|_| must_be_read)?;
    Some(Recognised { item: Item::Damaged(fault), name: Name::of(label, line) })
}

/// A single number is a size, a time or a total, however much `0.0010` looks like a row. `None` for anything else.
fn figure(label: &str, name: Option<Name>, rest: &str) -> Option<Reading> {
    let figure = rest.trim_end_matches([';', '.', ',']).trim_end();
    match whole_number(figure).and_then(|number| usize::try_from(number).ok()) {
        Some(size) if label::names_size(label) => return Some(Reading::Found(Item::Size(size))),
        Some(count) if name.is_some_and(|name| name.role == Role::DiagonalCount) => {
            return Some(Reading::Found(Item::Number(count)));
        }
        _ => {}
    }
    if has_thousands(figure) && !label::names_board(label) {
        return Some(Reading::Found(Item::Text));
    } else if figure.parse::<f64>().is_err() || is_row(label, figure) {
        return None;
    }
    let could_be_columns = (LEAST_BOARD..=10).contains(&figure.len()) && figure.bytes().all(|b| b.is_ascii_digit());
    Some(if could_be_columns && label::names_board(label) {
        let unclear = || Item::damaged(format!("{figure} may be a column list; if so, it needs separators"));
        Reading::Found(columns::from_digits(figure).map_or_else(unclear, Item::Columns))
    } else if name.is_some_and(|name| name.is_assigned) {
        Reading::Found(Item::Comment)
    } else {
        Reading::Nothing
    })
}

/// Such as `1,234,567`.
fn has_thousands(figure: &str) -> bool {
    let is_group = |group: &str| group.len() == 3 && whole_number(group).is_some();
    let Some((first, groups)) = figure.split_once(',') else { return false };
    whole_number(first).is_some() && groups.split(',').take(4).all(is_group) && figure.len() < 16
}

/// Such as `Row 2: 0100`.
fn is_row(label: &str, digits: &str) -> bool {
    let is_numbered = label.trim_end_matches([':', '=']).trim().parse::<u32>().is_ok();
    (is_numbered || label.to_lowercase().starts_with("row")) && digits.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

fn data(label: &str, name: Option<Name>, rest: &str, settings: &Settings) -> Reading {
    let is_list = rest.trim_start_matches(is_quote).starts_with(is_opening);
    let is_assigned = label.ends_with([':', '=']) || label.ends_with(" be");
    let item = match value(rest, settings) {
        Ok(Item::Row(row)) if row.fault.is_some() => return Reading::Nothing,
        Ok(item) => item,
        Err(fault) if is_list || could_be_board(rest) => return Reading::Damaged(fault),
        Err(_) => return Reading::Nothing,
    };
    let is_data = match &item {
        Item::Inner(_) => is_assigned || could_be_board(rest),
        Item::Facts(_) => true,
        _ if is_list && is_assigned => item.size().is_some(),
        Item::Squares(_) if names_a_square(label) => true,
        _ if pairs::single(&item).is_some() && names_a_square(label) => true,
        _ => item.size().is_some_and(|size| size >= LEAST_BOARD),
    };
    if is_data {
        Reading::Found(item)
    } else if is_list && settings.puzzles && name.is_some_and(|name| name.is_assigned) {
        // To pass over a part of a puzzle would change its count.
        Reading::Found(Item::damaged("this list is no part of a puzzle that is known: init, blocks or diags"))
    } else {
        Reading::Nothing
    }
}

/// Such as `Queen 3:` or `Blocked:`.
fn names_a_square(label: &str) -> bool {
    let lower = label.to_lowercase();
    lower.contains("queen") && !lower.contains("queens") || label::role(label) == Role::Blocks
}
