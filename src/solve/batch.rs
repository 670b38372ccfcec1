//! Solving many puzzles, each on one worker.

mod crew;
mod rounds;

use std::{fmt, time::Duration};

use self::{crew::Crew, rounds::solve_in_rounds};
use crate::{
    base::{Cancel, Error, Stopped},
    run::{Needs, Options, fit_threads},
};

/// Enough to find a solution of the largest puzzle. A count checks its own needs.
const NEEDS: Needs = Needs { largest_bundle: 0, per_thread: 64 << 20 };

/// How many answers, for each worker, may wait for an earlier one.
const LEAD: usize = 64;

type Results<T> = Box<dyn Iterator<Item = Result<T, Stopped>> + Send>;

/// Many puzzles, solved side by side and answered in order. They are taken as workers come free, so memory stays
/// bounded however many there are.
///
/// A puzzle is a [`Board`](crate::Board), or anything else that the solving function understands.
///
/// ```
/// use nqueens::{Batch, Board, Options, find};
///
/// let puzzles = [Board::new(4)?.with_queen("a1")?, Board::new(4)?.with_queen("b4")?];
/// let mut answers = Batch::new(puzzles).stream(&Options::new(), |board, options| find(&board, options))?;
/// assert_eq!(answers.next().unwrap()??, None);
/// assert_eq!(answers.next().unwrap()??, Some("1 3 0 2".parse()?));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch<I> {
    puzzles: I,
    time_limit: Option<Duration>,
}

impl<I: Iterator<Item: Send> + Send + 'static> Batch<I> {
    /// The puzzles, in the order of their answers.
    pub fn new(puzzles: impl IntoIterator<IntoIter = I>) -> Batch<I> {
        Batch { puzzles: puzzles.into_iter(), time_limit: None }
    }

    /// Cancels the work on a puzzle after this long. The other puzzles go on.
    pub fn time_limit(self, limit: Duration) -> Batch<I> {
        Batch { time_limit: Some(limit), ..self }
    }

    /// Starts the workers, and returns what `solve` makes of each puzzle as an iterator that may be dropped at any time.
    ///
    /// `solve` gets the options for its one puzzle: one thread, the batch's kernel and cancellation, the time limit,
    /// and no reporting.
    ///
    /// Inside a rayon pool, with no number of threads given, it starts none, and leaves that number open for `solve`.
    /// The iterator then takes 64 puzzles for each of the pool's threads at a time, and solves them on the pool.
    pub fn stream<T: Send + 'static>(
        self,
        options: &Options,
        solve: impl Fn(I::Item, &Options) -> T + Send + Sync + 'static,
    ) -> Result<Answers<T>, Error> {
        options.kernel.isa()?;
        let is_guest = options.threads.is_none() && rayon::current_thread_index().is_some();
        let for_one = if is_guest { Options::new() } else { Options::new().threads(1) }.kernel(options.kernel);
        let solve_in_time = move |puzzle, cancel: &Cancel| {
            let limited = self.time_limit.into_iter().fold(cancel.child(), Cancel::after);
            solve(puzzle, &for_one.clone().cancel(limited))
        };
        let results: Results<T> = if is_guest {
            Box::new(solve_in_rounds(options.cancel.clone(), self.puzzles, solve_in_time))
        } else {
            Box::new(Crew::start(fit_threads(options, NEEDS)?, &options.cancel, self.puzzles, solve_in_time)?)
        };
        Ok(Answers { results: Some(results) })
    }
}

/// The iterator of [`Batch::stream`]. When the whole batch is cancelled it yields [`Error::Cancelled`] and ends, so a
/// cut batch is never taken for a whole one.
pub struct Answers<T> {
    results: Option<Results<T>>,
}

impl<T> Iterator for Answers<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Result<T, Error>> {
        let answer = self.results.as_mut()?.next().map(|result| result.map_err(Error::from));
        if !matches!(answer, Some(Ok(_))) {
            self.results = None;
        }
        answer
    }
}

impl<T> fmt::Debug for Answers<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").finish_non_exhaustive()
    }
}
