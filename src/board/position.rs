//! A board with queens and blocked squares.

use std::fmt::{self, Display, Write};

use super::{
    flaw::{Flaw, attacks},
    grid::{Grid, MAX_SIZE},
    solution::Solution,
    square::{ChessName, Square},
};
use crate::base::{Error, bits::first};

pub(crate) const MAX_BOARD: usize = 10_000_000;

/// A board of size 0 to 10,000,000 with some queens and blocked squares: a puzzle to solve, or an answer to check.
///
/// A square is named `b4`, with ranks from 1 at the bottom, or `ROW,COLUMN` from 0 at the top left; a [`Square`] will
/// do for a name. It prints as a grid, and parses from anything that [`BoardReader`](crate::BoardReader) reads.
///
/// ```
/// use nqueens::{Board, Flaw};
///
/// // .Q..
/// // ...Q
/// // x...
/// // ....
/// let board = Board::new(4)?.with_queen("b4")?.with_queen("1,3")?.with_block("a2")?;
/// assert!(matches!(board.flaw(), Some(Flaw::EmptyRow { row: 2, .. })));
/// assert_eq!(board.to_string(), ".Q..\n...Q\nx...\n....");
/// assert_eq!(board.to_string().parse::<Board>()?, board);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: usize,
    /// Both are sorted, without repeats.
    queens: Vec<Square>,
    blocked: Vec<Square>,
}

impl Board {
    /// An empty board.
    pub fn new(size: usize) -> Result<Board, Error> {
        if size > MAX_BOARD {
            return Err(Error::Invalid(format!("a board of size {size} is too large; the limit is {MAX_BOARD}")));
        }
        Ok(Board::from_squares(size, Vec::new(), Vec::new()))
    }

    /// The squares must be on the board.
    pub(crate) fn from_squares(size: usize, mut queens: Vec<Square>, mut blocked: Vec<Square>) -> Board {
        for squares in [&mut queens, &mut blocked] {
            squares.sort_unstable();
            squares.dedup();
        }
        Board { size, queens, blocked }
    }

    /// Fixes a queen. Queens may attack each other; such a puzzle has no solutions.
    pub fn with_queen(mut self, square: impl Display) -> Result<Board, Error> {
        let square = self.square(&square.to_string())?;
        insert(&mut self.queens, square);
        Ok(self)
    }

    /// Forbids a square.
    pub fn with_block(mut self, square: impl Display) -> Result<Board, Error> {
        let square = self.square(&square.to_string())?;
        insert(&mut self.blocked, square);
        Ok(self)
    }

    fn square(&self, name: &str) -> Result<Square, Error> {
        let n = self.size;
        let number = |text: &str| text.trim().parse::<i128>().ok();
        let numbers = name.split_once(',').and_then(|(row, column)| number(row).zip(number(column)));
        let line = |number: i128| (0..n as i128).contains(&number).then_some(number as u32);
        let square = match (numbers, ChessName::parse(name.trim())) {
            (Some((row, column)), _) => line(row).zip(line(column)).map(|(row, column)| Square { row, column }),
            (None, Some(chess)) => chess.on(n),
            (None, None) => {
                return Err(Error::Invalid(format!("{name:?} is no square; write b4, or ROW,COLUMN from 0")));
            }
        };
        square.ok_or_else(|| Error::Invalid(format!("square {name} is off the {n} x {n} board")))
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The queens, by row and then column.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The blocked squares, by row and then column.
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// Why this is not a solution, or `None` if it is one. It takes linear time.
    pub fn flaw(&self) -> Option<Flaw> {
        self.contradiction().or_else(|| {
            // No row has two queens, so they fill the rows in order up to the first gap.
            let row = (0..).zip(&self.queens).take_while(|(row, queen)| queen.row == *row).count();
            (row < self.size).then_some(Flaw::EmptyRow { row: row as u32 })
        })
    }

    /// A flaw that no further queen can mend.
    pub(crate) fn contradiction(&self) -> Option<Flaw> {
        let size = self.size;
        let attack = attacks(size, &self.queens).next().map(|(first, second)| Flaw::Attack { first, second, size });
        let blocked = || self.queens.iter().find(|queen| self.blocked.binary_search(queen).is_ok());
        attack.or_else(|| blocked().map(|&queen| Flaw::Blocked { queen, size }))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocked.is_empty()
    }

    /// For each row, the columns that its queen may take. For sizes up to 64.
    fn allowed_rows(&self) -> Vec<u64> {
        let mut rows = vec![first(self.size); self.size];
        self.queens.iter().for_each(|queen| rows[queen.row as usize] &= 1 << queen.column);
        self.blocked.iter().for_each(|square| rows[square.row as usize] &= !(1 << square.column));
        rows
    }

    pub(crate) fn grid(&self) -> Result<Grid, Error> {
        if self.size > MAX_SIZE {
            let n = self.size;
            return Err(Error::Invalid(format!("n={n} is too large to count or list; the limit is {MAX_SIZE}")));
        }
        Ok(Grid { rows: self.allowed_rows().into_iter().map(|row| row as u32).collect() })
    }
}

fn insert(squares: &mut Vec<Square>, square: Square) {
    if let Err(position) = squares.binary_search(&square) {
        squares.insert(position, square);
    }
}

/// Rows of `Q`, `x` for a blocked square, and `.`, with no line end after the last. A queen hides a block under her.
impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut queens = self.queens.iter().peekable();
        let mut blocked = self.blocked.iter().peekable();
        for row in 0..self.size as u32 {
            if row > 0 {
                f.write_char('\n')?;
            }
            for column in 0..self.size as u32 {
                let square = Square { row, column };
                f.write_char(match (queens.next_if_eq(&&square), blocked.next_if_eq(&&square)) {
                    (Some(_), _) => 'Q',
                    (None, Some(_)) => 'x',
                    (None, None) => '.',
                })?;
            }
        }
        Ok(())
    }
}

impl From<&Solution> for Board {
    fn from(solution: &Solution) -> Board {
        let queens = (0..).zip(solution.columns()).map(|(row, &column)| Square { row, column }).collect();
        Board::from_squares(solution.columns().len(), queens, Vec::new())
    }
}
