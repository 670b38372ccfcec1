//! The positions of solutions in their list.

use super::{index::Index, request::columns_in};
use crate::{
    backtrack::Place,
    base::Error,
    board::{Board, Solution, symmetry::is_first_of_its_class},
    run::Options,
};

/// Finds where solutions stand in a [`List`](crate::List), from 0. It is the inverse of a skip.
///
/// It counts the boards before each solution, and keeps those counts. So ask about many solutions at once, or ask the
/// same `Rank` again.
///
/// ```
/// use nqueens::{Board, Options, Rank, Solution};
///
/// let solutions: [Solution; 3] = ["7 3 0 2 5 1 6 4".parse()?, "0 4 7 5 2 6 1 3".parse()?, "1 3 0 2".parse()?];
/// let positions = Rank::new(Board::new(8)?).run(&solutions, &Options::new())?;
/// assert_eq!(positions, [Some(91), Some(0), None]);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Rank {
    board: Board,
    unique: bool,
    index: Option<Index>,
}

impl Rank {
    /// For the list of all solutions of `board`, of size 0 to 32.
    pub fn new(board: Board) -> Rank {
        Rank { board, unique: false, index: None }
    }

    /// For the list that has only the first solution of each symmetry class.
    pub fn unique(self, unique: bool) -> Rank {
        Rank { unique, index: None, ..self }
    }

    /// The position of each solution. It is `None` for one that is not in the list: it has another size, breaks the
    /// puzzle, or is not the first of its class.
    pub fn run(&mut self, solutions: &[Solution], options: &Options) -> Result<Vec<Option<u128>>, Error> {
        let index = match &mut self.index {
            Some(index) => index,
            none => none.insert(Index::new(&self.board, self.unique)?),
        };
        let place = |solution| {
            let columns = columns_in(&self.board, solution)?;
            (!self.unique || is_first_of_its_class(&columns)).then(|| Place::before(&columns))
        };
        let places: Vec<Option<Place>> = solutions.iter().map(place).collect();
        let listed: Vec<Place> = places.iter().flatten().copied().collect();
        let mut positions = index.positions_of(&listed, options)?.into_iter();
        Ok(places.iter().map(|place| place.and_then(|_| positions.next())).collect())
    }
}
