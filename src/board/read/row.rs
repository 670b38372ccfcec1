//! Rows of squares, and the grid that they make.

use super::{Star, syntax};
use crate::{
    board::{Board, Square, format::MAX_GRID, position::MAX_BOARD},
    error::Error,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Queen,
    Blocked,
    Free,
    /// Nothing between two separators. It is a free square, or only padding around the row.
    Blank,
}

impl Cell {
    pub fn is_mark(character: char) -> bool {
        Cell::parse(character, Some(Star::Free)).is_ok()
    }

    pub fn parse(character: char, star: Option<Star>) -> Result<Cell, String> {
        match (character, star) {
            ('Q' | 'q' | '1' | '♛' | '♕', _) | ('*', Some(Star::Queen)) => Ok(Cell::Queen),
            ('.' | '_' | '-' | '0' | '·' | '∙' | '⋅' | '・', _) | ('*', Some(Star::Free)) => Ok(Cell::Free),
            ('x' | 'X' | '#', _) | ('*', Some(Star::Blocked)) => Ok(Cell::Blocked),
            ('*', None) => Err("* may mean a blocked square, a free one or a queen; say which with --star".into()),
            ('…', _) => Err("an ellipsis can fill only a row in a list of row strings, and only one a row".into()),
            _ => Err(format!("{character:?} is no square; use Q for a queen, . for free and x for blocked")),
        }
    }
}

pub struct Row {
    pub cells: Vec<Cell>,
    /// It starts and ends with a bar, which may be a border or may follow a blank square.
    pub barred: bool,
    pub digits: Digits,
}

/// A row of only 0 and 1 may be something else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Digits {
    No,
    /// Such as `10`: the size of the board below.
    Bare(usize),
    /// Such as `1 1 0`: a column list, if it stands alone.
    Separated,
}

impl Row {
    pub fn new(cells: impl Iterator<Item = Result<Cell, String>>) -> Result<Row, String> {
        // Two more, for a border.
        let cells: Vec<Cell> = cells.take(MAX_GRID + 3).collect::<Result<_, _>>()?;
        if cells.len() > MAX_GRID + 2 {
            return Err(too_wide());
        }
        Ok(Row { cells, barred: false, digits: Digits::No })
    }

    pub fn width(&self) -> usize {
        self.cells.len() - if self.barred { 2 } else { 0 }
    }

    /// A free row, or just an empty line of a spreadsheet.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|&cell| cell == Cell::Blank)
    }
}

fn too_wide() -> String {
    format!("a grid is wider than the limit of {MAX_GRID} squares")
}

/// A grid so far.
pub struct Rows {
    rows: Vec<Row>,
    /// The lines of the first and the last.
    pub lines: (u64, u64),
    barred: bool,
}

impl Rows {
    pub fn new(first: Row, line: u64) -> Rows {
        Rows { barred: first.barred, rows: vec![first], lines: (line, line) }
    }

    fn width(&self) -> usize {
        self.rows[0].cells.len() - if self.barred { 2 } else { 0 }
    }

    pub fn is_complete(&self) -> bool {
        self.rows.len() >= self.width()
    }

    pub fn is_blank(&self) -> bool {
        self.rows.iter().all(Row::is_blank)
    }

    pub fn push(&mut self, row: Row, line: u64) -> Result<(), Error> {
        let fits = row.cells.len() == self.rows[0].cells.len();
        let marks_free = |row: &Row| row.cells.contains(&Cell::Free);
        // Where free squares have a mark, or its width is wrong, a blank row is no row.
        if row.is_blank() && (!fits || self.rows.iter().any(marks_free)) {
            return Ok(());
        } else if self.is_blank() && (!fits || marks_free(&row)) {
            *self = Rows::new(row, line);
            return Ok(());
        } else if !fits {
            let (width, first) = (self.width(), self.lines.0);
            return Err(syntax(
                line,
                format!("this row has {} squares, but that on line {first} has {width}", row.width()),
            ));
        }
        (self.barred, self.lines.1) = (self.barred && row.barred, line);
        self.rows.push(row);
        Ok(())
    }

    /// Whether `next` might be this grid's last row, and one of its own blank rows only an empty line.
    pub fn may_go_on_with(&self, next: &Row) -> bool {
        next.is_blank() && next.cells.len() == self.rows[0].cells.len()
    }

    pub fn has_blank_row(&self) -> bool {
        self.rows.iter().any(Row::is_blank)
    }

    /// One row of 0 and 1 by itself, read as a column list.
    pub fn lone_columns(&self) -> Option<Vec<u32>> {
        let [Row { cells, digits: Digits::Separated, .. }] = &self.rows[..] else { return None };
        Some(cells.iter().map(|&cell| u32::from(cell == Cell::Queen)).collect())
    }

    pub fn into_board(self) -> Result<Board, Error> {
        let (n, height, (first, last)) = (self.width(), self.rows.len(), self.lines);
        if n > MAX_GRID {
            return Err(syntax(first, too_wide()));
        } else if height != n {
            let cause =
                format!("the grid that starts on line {first} is not square: it has {height} row(s) of {n} squares");
            return Err(syntax(last, cause));
        }
        let squares = |wanted: Cell| -> Result<Vec<Square>, Error> {
            let rows = (0..).zip(&self.rows).flat_map(|(row, Row { cells, .. })| {
                let columns = (0..).zip(&cells[usize::from(self.barred)..]);
                columns.filter(move |&(_, &cell)| cell == wanted).map(move |(column, _)| Square { row, column })
            });
            let squares: Vec<Square> = rows.take(MAX_BOARD + 1).collect();
            let too_many = || syntax(first, format!("a grid has more than the limit of {MAX_BOARD} marked squares"));
            if squares.len() > MAX_BOARD { Err(too_many()) } else { Ok(squares) }
        };
        Ok(Board::from_squares(n, squares(Cell::Queen)?, squares(Cell::Blocked)?))
    }
}
