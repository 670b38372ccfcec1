//! A number alone on its line. What stands around it says what it is.

use std::io::{self, Read};

use super::{
    brackets::is_opening,
    input::Input,
    item::{Entry, Item},
    notation::{columns, pairs},
};
use crate::board::MAX_BOARD;

/// How many titles may stand between a size and its board.
const MOST_TITLES: usize = 1000;

/// What has been read so far.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// Malformed ones too.
    pub boards: u64,
    pub last_size: Option<usize>,
    /// The last board had its size above it.
    pub was_sized: bool,
}

/// Makes a lone number a `Size`, a column list, or the `Text` of a footer. A row such as `10` may stay one.
pub fn resolve<R: Read>(input: &mut Input<R>, entry: &mut Entry, history: History) -> io::Result<()> {
    let number = match &entry.item {
        &Item::Number(number) if entry.name.is_none() => number,
        Item::Row(row) if !entry.text.contains(is_opening) => match row.number {
            Some(number) => number,
            None => return Ok(()),
        },
        _ => return Ok(()),
    };
    let digits = number.to_string();
    let as_columns = columns::from_digits(&digits).map(Item::Columns);
    let is_row = entry.row().is_some();
    let is_as_long_as_a_board = digits.len() > 3 && history.last_size == Some(digits.len());
    let next = if number > MAX_BOARD && !is_row { None } else { next_data(input)? };
    let is_last = next.is_none();
    let ends_judges_input = number == 0 && history.was_sized;
    let is_total = history.boards > 0
        && !history.was_sized
        && (number > 1 || number == 1 && history.boards == 1 && history.last_size != Some(1));
    entry.item = match next.map(|next| &next.item) {
        Some(Item::Row(next)) if number <= 1 && next.number.is_some() && !ends_judges_input => return Ok(()),
        Some(next) if next.size() == Some(number) && number > 0 => Item::Size(number),
        Some(next)
            if number > 1 && (matches!(next, Item::Squares(_) | Item::Pairs(_)) || pairs::single(next).is_some()) =>
        {
            Item::Size(number)
        }
        Some(Item::Row(_) | Item::Board(_) | Item::Number(_)) if number == 1 && history.boards == 0 => {
            let cause =
                "1 alone may be the number of boards, or a board of size 1; remove it, or write that board as Q";
            Item::damaged(cause)
        }
        _ => match as_columns {
            Some(columns) => columns,
            None if ends_judges_input || is_last && is_total && !is_as_long_as_a_board && number <= MAX_BOARD => {
                input.text_lines += 1;
                Item::Text
            }
            None if is_row => return Ok(()),
            None if is_as_long_as_a_board || number > MAX_BOARD => Item::damaged(no_board(number)),
            None => Item::Size(number),
        },
    };
    Ok(())
}

fn next_data<R: Read>(input: &mut Input<R>) -> io::Result<Option<&Entry>> {
    let mut skipped = 0;
    while skipped < MOST_TITLES
        && input.peek(skipped)?.is_some_and(|next| matches!(next.item, Item::Text | Item::Bracket))
    {
        skipped += 1;
    }
    input.peek(skipped)
}

pub fn no_board(size: usize) -> String {
    format!("{size} alone is the size of a board, but none follows; a column list needs separators")
}
