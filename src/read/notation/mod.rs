//! The notations, one a file.

pub mod columns;
pub mod facts;
pub mod fen;
pub mod grid;
pub mod json;
pub mod list;
pub mod margins;
pub mod pairs;
pub mod param;
pub mod row;
pub mod squares;
pub mod table;

use std::io::Read;

use super::{
    input::Input,
    item::{Entry, Item},
    label::Role,
    size::History,
};
use crate::{base::Error, board::Board};

/// What the boards above say about the next.
#[derive(Default)]
pub struct Context {
    /// Given by the user, or on a line above.
    pub size: Option<usize>,
    /// It was on a line above.
    pub is_sized: bool,
    pub history: History,
    /// The line right below the last grid.
    pub below_grid: Option<u64>,
    /// The rows of that grid had labels, so its columns may too.
    pub was_labelled: bool,
    /// The number in front of the last column list.
    pub ordinal: Option<u32>,
}

/// The board that starts with `first`. It is `None` if that turns out to be a heading or a rule.
///
/// A malformed board is read to its end too, so that the next one can follow.
pub fn read<R: Read>(input: &mut Input<R>, first: Entry, context: &mut Context) -> Result<Option<Board>, Error> {
    if param::starts_with(&first) {
        return param::read(input, first, context).map(Some);
    } else if pairs::starts_with(input, &first, context)? {
        return pairs::read(input, first, context).map(Some);
    }
    let misnamed = misnamed(&first);
    let board = match first.item {
        Item::Row(_) => grid::read(input, first, context)?,
        Item::Columns(_) => columns::read(input, first, context)?,
        Item::Squares(names) => Some(squares::read(input, names, first.line, context.size)?),
        Item::Facts(facts) => Some(facts::read(input, facts, first.line, context.size)?),
        Item::Board(board) => Some(board),
        Item::Damaged(_) => {
            grid::skip_rows_after(input, &first)?;
            return Err(first.fault_or(""));
        }
        _ => None,
    };
    match misnamed {
        Some(error) if board.as_ref().is_some_and(|board| !board.queens().is_empty()) => Err(error),
        _ => Ok(board),
    }
}

/// The error if what has this name turns out to hold queens. Above a grid, `Blocked queens:` is only a title.
fn misnamed(entry: &Entry) -> Option<Error> {
    let name = entry.name?;
    let is_its_name = name.is_assigned || name.line == entry.line || matches!(entry.item, Item::Squares(_));
    match name.role {
        Role::Blocks if is_its_name => Some(entry.error("blocked squares must be a list of (row, column) pairs")),
        Role::Diagonals if is_its_name => Some(entry.error(param::DIAGONALS)),
        _ => None,
    }
}
