//! Making puzzles from random solutions.

use std::time::Instant;

use derive_setters::Setters;

use super::{Batch, Results, Sample, sample::seed_or_pick};
use crate::{
    base::{Cancel, Error},
    board::{Board, Solution, Square},
    run::{Options, Progress},
    search::{self, frozen},
};

/// Random puzzles of one size, up to 1,000, each with exactly one answer and no needless clue.
///
/// Each starts as the board that a [`Sample`] with the same count and seed has in its place. Its queens are taken off
/// in a random order, and those stay without which a second answer would appear. A seed gives the same puzzles on any
/// threads and machine, and in every release. Memory stays bounded.
///
/// ```
/// use nqueens::{Options, PuzzleSet, count_up_to};
///
/// for puzzle in PuzzleSet::new(10).count(3).seed(7).stream(&Options::new())?.expect("there are solutions") {
///     assert_eq!(count_up_to(&puzzle?.board, 2, &Options::new())?, 1);
/// }
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Setters)]
#[must_use]
#[setters(strip_option)]
pub struct PuzzleSet {
    #[setters(skip)]
    n: usize,
    /// Makes this many. They are independent, so on a small board the same one may come twice.
    count: u64,
    /// Leaves out the first so many of them, to go on with a set that was stopped.
    skip: u64,
    /// Makes the puzzles repeatable. Without a seed, each run picks one, as a [`Sample`] does.
    seed: Option<u64>,
    /// Keeps exactly this many queens instead, the last of the random order. A puzzle may then have several solutions.
    clues: Option<usize>,
    /// With [`clues`](PuzzleSet::clues), counts each puzzle's solutions no further than this.
    limit: u64,
}

/// One puzzle of a [`PuzzleSet`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// Its fixed queens are the clues.
    pub board: Board,
    /// The solution that it was made from.
    pub solution: Solution,
    /// How many solutions it has, but at most the set's [`limit`](PuzzleSet::limit).
    pub solutions: u64,
}

impl Puzzle {
    /// The clue's column in each row, or -1 where there is none.
    pub fn columns(&self) -> Vec<i32> {
        let mut columns = vec![-1; self.board.size()];
        self.board.queens().iter().for_each(|queen| columns[queen.row as usize] = queen.column as i32);
        columns
    }
}

impl PuzzleSet {
    /// How far the solutions of a puzzle are counted, unless [`limit`](PuzzleSet::limit) says otherwise.
    pub const DEFAULT_LIMIT: u64 = 1000;

    /// Makes one puzzle of size `n`.
    pub fn new(n: usize) -> PuzzleSet {
        PuzzleSet { n, count: 1, skip: 0, seed: None, clues: None, limit: PuzzleSet::DEFAULT_LIMIT }
    }

    /// The puzzles, as an iterator that may be dropped at any time, or `None` if the size has no solution.
    pub fn stream(self, options: &Options) -> Result<Option<Results<Puzzle>>, Error> {
        let (n, empty) = (self.n, Board::new(self.n)?);
        search::check_size(&empty)?;
        if let Some(clues) = self.clues.filter(|&clues| clues > n) {
            return Err(Error::Invalid(format!("a puzzle of size {n} cannot have {clues} clues; give 0 to {n}")));
        }
        let seed = seed_or_pick(self.seed, options);
        let sample = Sample::new(empty).count(self.count).skip(self.skip).seed(seed);
        let Some(solutions) = sample.stream(&options.without_progress())? else { return Ok(None) };
        let make = move |(index, solution): (u64, Result<Solution, Error>), options: &Options| {
            self.make(solution?, &frozen::order_of_removal(seed, index, n), &options.cancel)
        };
        let made = Batch::new((self.skip..self.count).zip(solutions)).stream(options, make)?;
        let (options, began, share) =
            (options.clone(), Instant::now(), move |puzzles| puzzles as f64 / self.count as f64);
        let report =
            move |index: u64| options.report(&Progress::new(share(index + 1), share(self.skip), began.elapsed()));
        let puzzles = made.zip(self.skip..self.count).map(move |(made, index)| made?.inspect(|_| report(index)));
        Ok(Some(Results::new(puzzles)))
    }

    /// `order` has every row once.
    fn make(&self, solution: Solution, order: &[u32], cancel: &Cancel) -> Result<Puzzle, Error> {
        let queens = order.iter().map(|&row| Square { row, column: solution.columns()[row as usize] });
        if let Some(clues) = self.clues {
            let board = Board::from_squares(self.n, queens.skip(self.n - clues).collect(), Vec::new());
            let solutions = search::count_up_to(&board, self.limit, drop, cancel)?;
            return Ok(Puzzle { board, solution, solutions });
        }
        let mut clues = Board::from(&solution).queens().to_vec();
        for queen in queens {
            // So far the answer is unique, so a second one would have to avoid her square.
            let others: Vec<Square> = clues.iter().copied().filter(|&clue| clue != queen).collect();
            if search::count_up_to(&Board::from_squares(self.n, others.clone(), vec![queen]), 1, drop, cancel)? == 0 {
                clues = others;
            }
        }
        let board = Board::from_squares(self.n, clues, Vec::new());
        Ok(Puzzle { board, solution, solutions: 1 })
    }
}
