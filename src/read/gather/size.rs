//! A number alone on its line. What stands around it says what it is.

use std::io::Read;

use super::context::Context;
use crate::{
    board::MAX_BOARD,
    read::{
        entries::{Entries, Entry},
        item::Item,
        notation::columns::Columns,
        syntax::token::{is_opening, permuted_digits},
    },
};

/// How many titles may stand between a size and its board.
const MOST_TITLES: usize = 1000;

/// What a lone number is: a size, a column list, or the text of a footer. A row such as `10` may stay one.
pub fn resolve(entries: &mut Entries<impl Read>, entry: &Entry, context: &Context) -> Option<Item> {
    let (number, is_row) = match &entry.item {
        &Item::Number(number) if entry.name.is_none_or(|name| !name.is_assigned) || number > MAX_BOARD => {
            (number, false)
        }
        Item::Row(row) if !entry.text.starts_with(is_opening) => (row.number?, true),
        _ => return None,
    };
    let digits = number.to_string();
    // Below `15863724`, the total is far shorter than a list that has lost a digit.
    let is_like_last = digits.len() > 3 && context.last_size == Some(digits.len())
        || context.last.is_digits && Some(2 * digits.len()) > context.last_size;
    let next = if number > MAX_BOARD { None } else { next_data(entries) }.map(|next| &next.item);
    let ends_judges_input = number == 0 && context.was_sized;
    let is_total = context.boards > 0
        && !context.was_sized
        && (number > 1 || number == 1 && context.boards == 1 && context.last_size != Some(1));
    let size = Item::Size { size: number, is_data: false };
    Some(match (next, permuted_digits(&digits)) {
        (Some(Item::Row(next)), _) if number <= 1 && next.number.is_some() && !ends_judges_input => return None,
        (Some(next), _) if next.size() == Some(number) && number > 0 || number > 1 && next.is_squares() => size,
        (Some(Item::Row(_) | Item::Board(_) | Item::Number(_)), _) if number == 1 && context.boards == 0 => {
            Item::damaged(
                "1 alone may be the number of boards, or a board of size 1; remove it, or write that board as Q",
            )
        }
        (_, Some(columns)) => Item::Columns(Columns::new(columns)),
        _ if ends_judges_input || next.is_none() && is_total && !is_like_last && number <= MAX_BOARD => Item::Text,
        _ if is_row => return None,
        _ if is_like_last || number > MAX_BOARD => {
            Item::damaged(format!("{number} lacks a column or repeats one; only a solution needs no separators"))
        }
        _ => size,
    })
}

/// The next entry that is no title or bracket.
fn next_data(entries: &mut Entries<impl Read>) -> Option<&Entry> {
    let is_between = |next: &Entry| matches!(next.item, Item::Text | Item::Open | Item::Close | Item::Boundary);
    let skipped = (0..MOST_TITLES).take_while(|&at| entries.peek(at).is_some_and(is_between)).count();
    entries.peek(skipped)
}
