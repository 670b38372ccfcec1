//! What a piece of the input is, taken by itself.

use super::{
    label::Name,
    notation::{columns::Columns, facts::Facts, pairs::Pair, row::Row},
};
use crate::{
    base::Error,
    board::{Board, ChessName},
};

pub enum Item {
    Row(Row),
    Columns(Columns),
    Pairs(Vec<Pair>),
    Squares(Vec<ChessName>),
    Facts(Facts),
    /// Whole in one piece.
    Board(Board),
    /// Alone on its line: a size, a total, or columns without separators.
    Number(usize),
    /// As in `n = 8`.
    Size(usize),
    /// Text that holds boards in other notations, and is to be read in this piece's place.
    Inner(String),
    Damaged(Fault),
    /// A title or a footer. No board goes on past it.
    Text,
    /// A list of lists opens or closes.
    Bracket,
    Comment,
    /// A border, or the labels of a grid's columns.
    Decoration,
    /// An empty line, or a rule that parts boards.
    Gap,
}

/// Why a piece cannot be read.
pub struct Fault {
    pub cause: String,
    /// From the piece's first line.
    pub lines_down: u64,
}

impl From<String> for Fault {
    fn from(cause: String) -> Fault {
        Fault { cause, lines_down: 0 }
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Fault {
        cause.to_string().into()
    }
}

/// An item in its place.
pub struct Entry {
    pub item: Item,
    pub text: String,
    pub line: u64,
    /// What it is called, as in `blocks = ...`.
    pub name: Option<Name>,
    /// It is inside a list of lists.
    pub nested: bool,
    pub after_gap: bool,
}

impl Item {
    pub fn damaged(cause: impl Into<Fault>) -> Item {
        Item::Damaged(cause.into())
    }

    /// The size of the board that it is, or begins, where it shows that.
    pub fn size(&self) -> Option<usize> {
        match self {
            Item::Row(row) => Some(row.squares()),
            Item::Board(board) => Some(board.size()),
            Item::Columns(columns) => Some(columns.len()),
            Item::Squares(names) => Some(names.len()),
            Item::Pairs(pairs) => Some(pairs.len()),
            _ => None,
        }
    }
}

impl Entry {
    pub fn row(&self) -> Option<&Row> {
        if let Item::Row(row) = &self.item { Some(row) } else { None }
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        syntax(self.line, cause)
    }

    /// What is wrong with it, or else `cause`.
    pub fn fault_or(&self, cause: &str) -> Error {
        match &self.item {
            Item::Damaged(fault) => syntax(self.line + fault.lines_down, &fault.cause),
            _ => self.error(cause),
        }
    }
}

pub fn syntax(line: u64, cause: impl Into<String>) -> Error {
    Error::Syntax { line, cause: cause.into(), setting: None }
}

/// For a message, and never long.
pub fn quoted(field: &str) -> String {
    let start: String = field.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < field.len() { "..." } else { "" })
}
