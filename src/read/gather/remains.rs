//! What is left of a malformed board. It is taken with that board, so that the damage costs one result.

use std::io::Read;

use super::rows;
use crate::{
    base::Error,
    read::{
        entries::{Entries, Entry},
        item::Item,
        notation::row::Row,
    },
};

/// How far to look along a line for a bracket that does not match.
const MOST_PAIRS: usize = 1000;

/// Where a list of lists is one board, a fault in its brackets is that board's, even if it shows only further on.
pub fn bracket_fault(entries: &mut Entries<impl Read>) -> Option<Error> {
    let is_loose = |next: &Entry| matches!(next.item, Item::Open | Item::Close) || next.item.pair().is_some();
    let loose = (0..MOST_PAIRS).take_while(|&at| entries.peek_on_line(at).is_some_and(is_loose)).count();
    let entry = entries.peek_on_line(loose)?;
    let Item::Damaged(fault) = &entry.item else { return None };
    let error = fault.is_of_brackets.then(|| fault.clone().at(entry.line))?;
    entries.skip(loose + 1);
    Some(error)
}

/// Passes over the lines below it that can only go on with a board, up to an empty line, a title or a label.
pub fn skip(entries: &mut Entries<impl Read>, is_grid: bool) {
    let is_left = |next: &Entry| match &next.item {
        Item::Facts(facts) => facts.are_stated && !next.text.contains(".."),
        Item::Close => true,
        Item::Damaged(fault) => fault.is_of_brackets || next.text.starts_with("v "),
        item => item.pair().is_some() && next.name.is_none() && next.label.is_empty(),
    };
    while entries.next_if(false, is_left).is_some() {}
    // Rows that are too few for a grid of their own are the rest of a grid, or of a first row that is none.
    if let Some(width) = entries.peek_within(0, false).and_then(|next| next.item.row()).map(Row::squares) {
        let rows = rows::together(entries, width);
        entries.skip(if is_grid && rows < width || rows + 1 == width { rows } else { 0 });
    }
}
