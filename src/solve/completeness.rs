//! Whether a list is whole.

use std::cmp::Ordering;

use super::{count::Count, total};
use crate::{
    base::Error,
    board::{Board, Grid, MAX_SIZE, symmetry::is_first_of_its_class},
    run::Options,
};

/// Tells whether some boards are the whole [`List`](crate::List) of a puzzle, with memory for one of them.
///
/// Solutions that ascend strictly all differ. So they are all of them if they are as many as a [`Count`] finds.
///
/// ```
/// use nqueens::{Board, Completeness, Options};
///
/// let mut list = Completeness::new(Board::new(4)?)?;
/// list.add(&"1 3 0 2".parse()?)?;
/// assert_eq!(list.missing(&Options::new())?, Some(1));
/// assert!(list.add(&"1 3 0 2".parse()?).is_err());
/// list.add(&"2 0 3 1".parse()?)?;
/// assert_eq!(list.missing(&Options::new())?, Some(0));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Completeness {
    puzzle: Board,
    grid: Grid,
    unique: bool,
    /// The columns of the latest board that belongs in the list.
    last: Option<[u8; MAX_SIZE]>,
    /// The different solutions so far, of which there are fewer than 32! < 2^118. `None` once the order has broken.
    different: Option<u128>,
}

impl Completeness {
    /// For the list of all solutions of `puzzle`, of size 0 to 32.
    pub fn new(puzzle: Board) -> Result<Completeness, Error> {
        Ok(Completeness { grid: puzzle.grid()?, puzzle, unique: false, last: None, different: Some(0) })
    }

    /// Starts anew, for the list that has only the first solution of each symmetry class. Only for an empty board.
    pub fn unique(self, unique: bool) -> Result<Completeness, Error> {
        total::refuse_unique_puzzle(&self.grid, unique)?;
        Ok(Completeness { unique, last: None, different: Some(0), ..self })
    }

    /// Takes the next board. An [`Error::Invalid`] says why it does not belong here, and more may still be added.
    pub fn add(&mut self, board: &Board) -> Result<(), Error> {
        let columns = self.columns(board).map_err(Error::Invalid)?;
        match self.last.replace(columns).map_or(Ordering::Less, |last| last.cmp(&columns)) {
            Ordering::Less => {
                self.different = self.different.map(|different| different + 1);
                Ok(())
            }
            Ordering::Equal => Err(Error::Invalid("it repeats the solution before it".into())),
            Ordering::Greater => {
                self.different = None;
                Err(Error::Invalid("the order breaks here: it belongs above the solution before it".into()))
            }
        }
    }

    /// Counts the puzzle's solutions, and returns how many have not been added. It is `None`, without a count, if the
    /// order has broken: a board may then have come twice.
    pub fn missing(&self, options: &Options) -> Result<Option<u128>, Error> {
        let Some(different) = self.different else { return Ok(None) };
        let counted = Count::new(self.puzzle.clone()).unique(self.unique).run(options)?;
        let total = counted.total.expect("only a shard has no total");
        let too_few = || Error::Mismatch(format!("WRONG COUNT: it is {total}, but {different} solutions were listed"));
        total.checked_sub(different).map(Some).ok_or_else(too_few)
    }

    /// Those of a board that is in the list, and then zeros.
    fn columns(&self, board: &Board) -> Result<[u8; MAX_SIZE], String> {
        let n = self.puzzle.size();
        if board.size() != n || n == 0 {
            return Err(format!("a board of size {} is not in the list of size {n}", board.size()));
        } else if let Some(flaw) = board.flaw() {
            return Err(flaw.to_string());
        }
        let mut columns = [0; MAX_SIZE];
        for (row, queen) in board.queens().iter().enumerate() {
            if self.grid.rows[row] >> queen.column & 1 == 0 {
                return Err(format!("the puzzle allows no queen at row {row}, column {}", queen.column));
            }
            columns[row] = queen.column as u8;
        }
        if self.unique && !is_first_of_its_class(&columns[..n]) {
            return Err("it is not the first of its symmetry class".into());
        }
        Ok(columns)
    }
}
