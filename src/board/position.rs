//! A board with queens and blocked squares.

use std::fmt::{self, Display, Write};

use super::{
    flaw::{Flaw, attacks},
    solution::Solution,
    square::{ChessName, Square},
};
use crate::base::Error;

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
    /// The puzzle beside which it was read as an answer, if it departs from that.
    unmet: Option<Box<Board>>,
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
        Board { size, queens, blocked, unmet: None }
    }

    /// From the queen's column in each row, which must be on the board.
    pub(crate) fn from_columns<T: Copy + Into<u32>>(columns: &[T]) -> Board {
        let queens = columns.iter().zip(0..).map(|(&column, row)| Square { row, column: column.into() }).collect();
        Board { size: columns.len(), queens, blocked: Vec::new(), unmet: None }
    }

    /// Makes it a flaw of this board to depart from `puzzle`.
    pub(crate) fn answering(self, puzzle: Board) -> Board {
        if self.departure(&puzzle).is_some() { Board { unmet: Some(Box::new(puzzle)), ..self } } else { self }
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

    /// Why this is not a solution, or `None` if it is one. It takes linear time. An answer that was read beside its
    /// own puzzle must be a solution of that.
    pub fn flaw(&self) -> Option<Flaw> {
        let own = self.contradiction().or_else(|| {
            // No row has two queens, so they fill the rows in order up to the first gap.
            let row = (0..).zip(&self.queens).take_while(|(row, queen)| queen.row == *row).count();
            (row < self.size).then_some(Flaw::EmptyRow { row: row as u32 })
        });
        own.or_else(|| self.departure(self.unmet.as_ref()?))
    }

    /// Why this is not a solution of `puzzle`, with its size and its queens and off its blocked squares.
    ///
    /// ```
    /// use nqueens::Board;
    ///
    /// let puzzle = Board::new(4)?.with_queen("b4")?;
    /// assert_eq!("1 3 0 2".parse::<Board>()?.flaw_against(&puzzle), None);
    /// assert!("2 0 3 1".parse::<Board>()?.flaw_against(&puzzle).is_some());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn flaw_against(&self, puzzle: &Board) -> Option<Flaw> {
        self.flaw().or_else(|| self.departure(puzzle))
    }

    /// Whether a solution, as the queen's column in each row, is one of this puzzle.
    pub fn allows<T: Copy + Into<u32>>(&self, columns: &[T]) -> bool {
        let has_queen = |square: &Square| columns[square.row as usize].into() == square.column;
        self.unmet_by(columns.len(), has_queen).is_none()
    }

    fn departure(&self, puzzle: &Board) -> Option<Flaw> {
        puzzle.unmet_by(self.size, |square| self.queens.binary_search(square).is_ok())
    }

    /// The first demand of this puzzle that a board of `size` does not meet.
    fn unmet_by(&self, size: usize, has_queen: impl Fn(&Square) -> bool) -> Option<Flaw> {
        let missing = || self.queens.iter().find(|queen| !has_queen(queen)).map(|&queen| Flaw::MissingQueen { queen });
        let blocked =
            || self.blocked.iter().find(|square| has_queen(square)).map(|&queen| Flaw::BlockedByPuzzle { queen });
        (size != self.size).then_some(Flaw::Size { size, puzzle: self.size }).or_else(missing).or_else(blocked)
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
        Board::from_columns(solution.columns())
    }
}
