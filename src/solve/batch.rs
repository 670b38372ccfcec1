//! Solving many puzzles, each on one worker.

use std::time::Duration;

use super::results::Results;
use crate::{
    base::{Cancel, Error},
    run::{Jobs, Needs, Options, Ordered, fit_threads},
};

/// Enough to find a solution of the largest puzzle. A count checks its own needs.
const NEEDS: Needs = Needs::per_thread(64 << 20);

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

    /// Starts the workers, and returns what `solve` makes of each puzzle.
    ///
    /// `solve` gets the options for its one puzzle: one thread, the batch's kernel and cancellation, the time limit,
    /// and no reporting.
    ///
    /// Inside a rayon pool, with no number of threads given, it starts none, and leaves that number open for `solve`.
    /// The puzzles are then solved on the pool, also by the thread that waits for an answer.
    pub fn stream<T: Send + 'static>(
        self,
        options: &Options,
        solve: impl Fn(I::Item, &Options) -> T + Send + Sync + 'static,
    ) -> Result<Results<T>, Error> {
        options.kernel.isa()?;
        let for_one =
            if options.is_guest() { Options::new() } else { Options::new().threads(1) }.kernel(options.kernel);
        let solve_in_time = move |puzzle, (): &mut (), cancel: &Cancel| {
            let limited = self.time_limit.into_iter().fold(cancel.child(), Cancel::after);
            let answer = solve(puzzle, &for_one.clone().cancel(limited));
            // The end of the whole batch must not pass for the time limit of one puzzle.
            cancel.check().map(|()| answer)
        };
        let (threads, mut puzzles) = (fit_threads(options, NEEDS)?, self.puzzles);
        let mut ordered = Ordered::start(Jobs::Callers, threads, options, move |_| Ok(puzzles.next()), solve_in_time)?;
        Ok(Results::from_fn(move || Ok(ordered.next()?)))
    }
}
