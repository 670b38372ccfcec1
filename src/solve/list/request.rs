//! Which boards a list is to have.

use std::ops::Range;

use derive_setters::Setters;

use crate::{
    backtrack::{Branch, Place},
    base::Error,
    board::{Board, Solution, Written, symmetry::first_of_class},
    plan::{Grid, Shard, list_shards::start_of_shard},
    solve::total,
};

/// The solutions of a board of size 0 to 32, ascending by the queen's column in row 0, then row 1, and so on.
/// The order is the same for any threads and kernel, and memory stays bounded however slowly they are taken.
///
/// [`shard`](List::shard), [`after`](List::after), [`skip`](List::skip) and [`limit`](List::limit) choose a part of
/// the list. They apply in that order, however they are called.
///
/// ```
/// use nqueens::{Board, List, Options};
///
/// let mut solutions = List::new(Board::new(20)?).stream(&Options::new())?;
/// let first = solutions.next().unwrap()?;
/// assert_eq!(first.columns()[..5], [0, 2, 4, 1, 3]);
/// drop(solutions); // The workers stop.
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[must_use]
#[setters(strip_option)]
pub struct List {
    #[setters(skip)]
    pub(super) board: Board,
    /// Keeps only the first solution of each class under rotation and reflection. Only for an empty board.
    unique: bool,
    /// Allows any order. The whole list of an empty board is then several times as fast, because only one board of
    /// each symmetry class is searched for. The order is the same in every run and release, so
    /// [`after`](List::after) can go on with it. It has no positions, so it cannot be combined with a skip.
    ///
    /// ```
    /// use nqueens::{Board, List, Options};
    ///
    /// assert_eq!(List::new(Board::new(8)?).unordered(true).stream(&Options::new())?.count(), 92);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    unordered: bool,
    /// Lists only one of several contiguous parts, which take about equally long. The cut depends on the puzzle,
    /// [`unique`](List::unique) and the number of parts alone, and is the same in every release.
    ///
    /// ```
    /// use nqueens::{Board, Format, List, Options, Shard};
    ///
    /// let (list, mut whole, mut joined) = (List::new(Board::new(8)?), Vec::new(), Vec::new());
    /// list.write(Format::Grid, &mut whole, &Options::new())?;
    /// for index in 1..=3 {
    ///     list.clone().shard(Shard::new(index, 3)?).write(Format::Grid, &mut joined, &Options::new())?;
    /// }
    /// assert_eq!(joined, whole);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    shard: Option<Shard>,
    /// Goes on after this solution of the puzzle, without a search for those before it.
    ///
    /// ```
    /// use nqueens::{Board, List, Options};
    ///
    /// let mut rest = List::new(Board::new(6)?).after("3 0 4 1 5 2".parse()?).stream(&Options::new())?;
    /// assert_eq!(rest.next().unwrap()?.columns(), [4, 2, 0, 5, 3, 1]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub(super) after: Option<Solution>,
    /// Leaves out the first so many, which the limit does not count. They are counted, which is much faster than
    /// listing them.
    skip: u128,
    /// Stops after this many.
    limit: Option<u64>,
}

/// A [`List`] that has been checked, in the terms of the search.
#[derive(Clone)]
pub(super) struct Stretch {
    pub n: usize,
    pub root: Option<Branch>,
    pub span: Range<Place>,
    pub skip: u128,
    pub limit: Option<u64>,
    /// The list is that of an empty board, so its second half mirrors its first.
    pub is_mirrored: bool,
    /// Each board that is found stands for its whole symmetry class.
    pub is_by_classes: bool,
    /// Where a list by classes goes on in the middle of one: the image that was listed last.
    pub last_image: Option<Vec<u8>>,
}

impl List {
    /// Lists all solutions of `board`.
    pub fn new(board: Board) -> List {
        List { board, unique: false, unordered: false, shard: None, after: None, skip: 0, limit: None }
    }

    pub(super) fn stretch(&self) -> Result<Stretch, Error> {
        let grid = Grid::of(&self.board)?;
        total::refuse_unique_puzzle(&grid, self.unique)?;
        if self.unordered && self.skip > 0 {
            return Err(Error::Invalid("an unordered list has no positions, so no boards of it can be skipped".into()));
        }
        let is_whole = self.shard.is_none_or(|shard| shard.of == 1);
        let is_by_classes = self.unordered && !self.unique && is_whole && grid.is_empty();
        if let Some(flaw) = self.after.as_ref().and_then(|after| Board::from(after).flaw_against(&self.board)) {
            return Err(Error::Invalid(format!("the board to go on after is not in the list: {flaw}")));
        }
        let after = self.after.as_ref().and_then(|solution| columns_in(&self.board, solution));
        let mut span = Place::START..Place::END;
        if let Some(Shard { index, of }) = self.shard.filter(|_| !is_whole) {
            let start = |before| Place::before(&start_of_shard(&grid.rows, self.unique, before, of));
            span = start(index - 1)..start(index);
        }
        if let Some(after) = &after {
            span.start =
                span.start.max(if is_by_classes { Place::before(&first_of_class(after)) } else { Place::after(after) });
        }
        Ok(Stretch {
            n: grid.size(),
            is_mirrored: grid.is_empty() && !self.unique && !is_by_classes,
            root: Branch::root(grid, self.unique || is_by_classes),
            span,
            skip: self.skip,
            limit: self.limit,
            is_by_classes,
            last_image: after.filter(|_| is_by_classes),
        })
    }

    /// What is left once its first boards are `written`.
    pub(super) fn rest(&self, written: &Written) -> List {
        let Some(last) = written.last.clone() else { return self.clone() };
        let limit = self.limit.map(|limit| limit.saturating_sub(written.boards));
        List { after: Some(last), skip: 0, limit, ..self.clone() }
    }
}

/// The columns of a solution, a byte each, if it is one of this `puzzle` of size 1 to 32.
pub(super) fn columns_in(puzzle: &Board, solution: &Solution) -> Option<Vec<u8>> {
    let columns = solution.columns();
    (puzzle.allows(columns) && !columns.is_empty()).then(|| columns.iter().map(|&column| column as u8).collect())
}
