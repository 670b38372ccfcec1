//! Whether a list is whole.

use std::collections::HashSet;

use super::{count::Count, total};
use crate::{
    base::Error,
    board::{Board, MAX_SIZE, is_solution, symmetry::is_first_of_its_class},
    plan::Grid,
    run::Options,
};

/// The most boards that are held, at 16 bytes each. The list of size 15 fits.
const MOST_HELD: usize = 3_000_000;

/// Tells whether some boards, in any order, are the whole [`List`](crate::List) of a puzzle.
///
/// They are if they all differ, and are as many as a [`Count`] finds. To see a repeat it holds up to 3,000,000 boards.
/// A longer list must ascend, which shows that its boards differ.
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
    unique: bool,
    /// The boards that each came after all before them, as long as they are few enough, and the last of them.
    ascending: Vec<u128>,
    highest: Option<u128>,
    latest: Option<u128>,
    /// The other boards.
    strays: HashSet<u128>,
    /// The different solutions so far, of which there are fewer than 32! < 2^118. `None` once that is unknown.
    different: Option<u128>,
}

impl Completeness {
    /// For the list of all solutions of `puzzle`, of size 0 to 32.
    pub fn new(puzzle: Board) -> Result<Completeness, Error> {
        Grid::of(&puzzle)?;
        let (ascending, highest, latest, strays) = Default::default();
        Ok(Completeness { puzzle, unique: false, ascending, highest, latest, strays, different: Some(0) })
    }

    /// Starts anew, for the list that has only the first solution of each symmetry class. Only for an empty board.
    pub fn unique(self, unique: bool) -> Result<Completeness, Error> {
        total::refuse_unique_puzzle(&Grid::of(&self.puzzle)?, unique)?;
        Ok(Completeness { unique, ..Completeness::new(self.puzzle)? })
    }

    /// Takes the next board. An [`Error::Invalid`] says why it does not belong here, and more may still be added.
    /// [`Error::OutOfMemory`] says that the list is out of order and too long to hold, so that there is no verdict.
    pub fn add(&mut self, board: &Board) -> Result<(), Error> {
        if let Some(flaw) = board.flaw_against(&self.puzzle) {
            return Err(Error::Invalid(flaw.to_string()));
        }
        let mut columns = [0; MAX_SIZE];
        columns.iter_mut().zip(board.queens()).for_each(|(column, queen)| *column = queen.column as u8);
        self.add_solution(&columns[..board.size()])
    }

    /// The same from the queen's column in each row, without the reason. If it refuses the board,
    /// [`add`](Completeness::add) says why.
    pub fn add_columns(&mut self, columns: &[u8]) -> bool {
        is_solution(columns) && self.puzzle.allows(columns) && self.add_solution(columns).is_ok()
    }

    /// The columns are a solution of the puzzle.
    fn add_solution(&mut self, columns: &[u8]) -> Result<(), Error> {
        if columns.is_empty() {
            return Err(Error::Invalid("the list of size 0 has no boards".into()));
        } else if self.unique && !is_first_of_its_class(columns) {
            return Err(Error::Invalid("it is not the first of its symmetry class".into()));
        }
        let (place, is_held) = (place(columns), self.different.is_some_and(|boards| boards < MOST_HELD as u128));
        let is_repeat = || {
            self.highest == Some(place) || self.ascending.binary_search(&place).is_ok() || self.strays.contains(&place)
        };
        if self.latest == Some(place) {
            return Err(Error::Invalid("it repeats the solution before it".into()));
        } else if self.highest < Some(place) {
            self.ascending.extend(is_held.then_some(place));
            self.highest = Some(place);
        } else if is_repeat() {
            return Err(Error::Invalid("it repeats an earlier solution".into()));
        } else if is_held {
            self.strays.insert(place);
        } else {
            self.different = None;
            let cause =
                format!("the list is out of order, and has over {MOST_HELD} boards, which are too many to hold");
            return Err(Error::OutOfMemory(cause + "; sort it first, as `sort -V` does with column lists"));
        }
        (self.different, self.latest) = (self.different.map(|boards| boards + 1), Some(place));
        Ok(())
    }

    /// Counts the puzzle's solutions, and returns how many have not been added. It is `None`, without a count, if the
    /// list was too long to hold: a board may then have come twice.
    pub fn missing(&self, options: &Options) -> Result<Option<u128>, Error> {
        let Some(different) = self.different else { return Ok(None) };
        let total = Count::new(self.puzzle.clone()).unique(self.unique).total(options)?;
        let too_few = || Error::Mismatch(format!("WRONG COUNT: it is {total}, but {different} solutions were listed"));
        total.checked_sub(different).map(Some).ok_or_else(too_few)
    }
}

/// The place of a permutation among all of its length, in the order of a list. It is below 32! < 2^118.
fn place(columns: &[u8]) -> u128 {
    let (mut place, mut taken) = (0, 0u64);
    for (&column, choices) in columns.iter().zip((1..=columns.len() as u128).rev()) {
        let free_on_left = u32::from(column) - (taken & ((1 << column) - 1)).count_ones();
        place = place * choices + u128::from(free_on_left);
        taken |= 1 << column;
    }
    place
}
