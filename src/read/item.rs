//! What a record is, taken by itself.

use super::{
    fault::Fault,
    notation::{asp::Facts, columns::Columns, dimacs::Model, pairs::Pair, row::Row},
    syntax::label::Name,
};
use crate::board::{Board, ChessName};

pub enum Item {
    // A board, or a piece of one.
    Board(Board),
    Row(Row),
    Columns(Columns),
    Pairs(Vec<Pair>),
    Squares(Vec<ChessName>),
    Facts(Facts),
    Model(Model),
    Damaged(Fault),
    /// Alone: a size, a total, or columns without separators.
    Number(usize),
    /// As in `n = 8`. A data file that gives only this describes the empty board.
    Size {
        size: usize,
        is_data: bool,
    },

    // What stands between boards.
    /// A title or a footer.
    Text,
    /// Where a list of lists starts.
    Open,
    Close,
    /// A header, or the end of an object. No board goes on past it.
    Boundary,

    // What may stand inside a board.
    Comment,
    /// A figure that is no part of a puzzle, as in `seed = 3`.
    Figure,
    /// A border, or the labels of a grid's columns.
    Decoration,
    /// An empty line, or a rule that parts boards.
    Gap,

    // What holds other items.
    Fields(Vec<(Option<Name>, Item)>),
    /// Text with records of its own, such as a string in an object.
    Embedded(String),
}

impl Item {
    pub fn damaged(cause: impl Into<Fault>) -> Item {
        Item::Damaged(cause.into())
    }

    pub fn list(items: impl Iterator<Item = Item>) -> Item {
        Item::Fields([Item::Open].into_iter().chain(items).chain([Item::Close]).map(|item| (None, item)).collect())
    }

    /// The fields of an object, which join no board outside it.
    pub fn apart(fields: Vec<(Option<Name>, Item)>) -> Item {
        Item::Fields([(None, Item::Boundary)].into_iter().chain(fields).chain([(None, Item::Boundary)]).collect())
    }

    pub fn row(&self) -> Option<&Row> {
        if let Item::Row(row) = self { Some(row) } else { None }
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

    pub fn columns(&self) -> Option<&Columns> {
        if let Item::Columns(columns) = self { Some(columns) } else { self.row()?.as_columns.as_ref() }
    }

    /// Two numbers alone. They may also be a row, or a column list, of a board of size 2.
    pub fn pair(&self) -> Option<Pair> {
        match (self, self.columns().map(|columns| &columns.values[..])) {
            (Item::Pairs(pairs), _) if pairs.len() == 1 => Some(pairs[0]),
            (_, Some(&[Some(row), Some(column)])) => Some([row, column]),
            _ => None,
        }
    }

    /// Whether it names some squares one by one.
    pub fn is_squares(&self) -> bool {
        matches!(self, Item::Pairs(_) | Item::Squares(_)) || self.pair().is_some()
    }
}
