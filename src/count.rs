//! Counting solutions.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use crate::{
    board::{Board, Grid},
    error::Error,
    kernel::Kernel,
    ledger::{Header, Ledger, Request},
    options::{Options, Progress},
    plan::{Costs, Fast, Meter, Method, Plan, Shard},
    run::{fit_threads, run_tasks},
    total,
};

/// The number of ways to place `n` queens, for `n` up to 32, on all processors. `n = 0` counts 0.
///
/// ```
/// assert_eq!(nqueens::count(12)?, 14_200);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn count(n: usize) -> Result<u128, Error> {
    let counted = Count::new(Board::new(n)?).run(&Options::new())?;
    Ok(counted.total.expect("only a shard has no total"))
}

/// A count of the solutions of a board of size 0 to 32.
///
/// A total that has been published is compared with it, and a difference is an [`Error::Mismatch`].
///
/// ```
/// use nqueens::{Board, Count, Method, Options};
///
/// let nauck = Board::new(8)?.with_queen("b4")?.with_queen("d5")?;
/// let counted = Count::new(nauck).method(Method::Split).run(&Options::new())?;
/// assert_eq!(counted.total, Some(2));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Count {
    board: Board,
    method: Method,
    unique: bool,
    ledger: Option<PathBuf>,
    shard: Option<Shard>,
}

/// A finished [`Count`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counted {
    /// The number of solutions. A shard has none, so that a part is never taken for the whole.
    pub total: Option<u128>,
    /// The shard that was done, which a resumed ledger may have supplied.
    pub shard: Option<Shard>,
    /// Wall time, with that of earlier runs on the same ledger.
    pub elapsed: Duration,
    /// The workers used.
    pub threads: usize,
    /// Never [`Method::Auto`].
    pub method: Method,
    /// Never [`Kernel::Auto`].
    pub kernel: Kernel,
    pub(crate) busy: Vec<Duration>,
}

impl Count {
    /// Counts all solutions of `board`, by the faster method.
    pub fn new(board: Board) -> Count {
        Count { board, method: Method::Auto, unique: false, ledger: None, shard: None }
    }

    /// Chooses the method.
    pub fn method(self, method: Method) -> Count {
        Count { method, ..self }
    }

    /// Counts solutions that differ by a rotation or reflection as one. Only for an empty board.
    pub fn unique(self, unique: bool) -> Count {
        Count { unique, ..self }
    }

    /// Records finished tasks in this file, and resumes from it if it exists. Its header then supplies the method and
    /// the shard; asking for others is an error.
    pub fn ledger(self, path: impl Into<PathBuf>) -> Count {
        Count { ledger: Some(path.into()), ..self }
    }

    /// Does only this part of the work, into the ledger. [`Ledgers`](crate::Ledgers) adds the parts up.
    pub fn shard(self, shard: Shard) -> Count {
        Count { shard: Some(shard), ..self }
    }

    /// Does the work. When it is cancelled, the ledger keeps every task that had finished.
    pub fn run(&self, options: &Options) -> Result<Counted, Error> {
        let start = Instant::now();
        let (grid, isa) = (self.board.grid()?, options.kernel.isa()?);
        self.validate(&grid, options)?;
        let request = Request { grid: &grid, method: self.method, shard: self.shard };
        let resumed = self.ledger.as_deref().map(|path| Ledger::resume(path, &request, options)).transpose()?.flatten();
        let (plan, mut ledger) = match resumed {
            Some((plan, ledger)) => (plan, Some(ledger)),
            None => (Plan::new(&grid, self.method), None),
        };
        let shard = ledger.as_ref().map_or(self.shard, Ledger::shard);
        self.validate_shard(shard)?;
        let costs = Costs::new(&plan);
        let recorded = |task: usize| ledger.as_ref()?.recorded(task);
        let (finished, todo): (Vec<usize>, Vec<usize>) = costs.tasks(shard).partition(|&task| recorded(task).is_some());
        let mut all = total::sum(finished.iter().filter_map(|&task| recorded(task)))?;

        let fast = Fast { plan: &plan, isa };
        let (groups, needs) = fast.groups(&todo);
        let threads = fit_threads(options, needs)?;
        // Starting hundreds of threads would take longer than a small count.
        let threads = if options.threads.is_none() && grid.size() <= 12 { threads.min(8) } else { threads };
        if let (Some(path), None) = (&self.ledger, &ledger) {
            ledger = Some(Ledger::create(path, Header::new(&grid, &plan, shard), options)?);
        }
        let earlier = ledger.as_ref().map_or(Duration::ZERO, Ledger::elapsed);
        let mut meter = Meter::new(&costs, &finished, &todo);
        ledger.iter_mut().for_each(|ledger| ledger.expect(&groups));
        let outcome = run_tasks(&fast, groups, (threads, needs.shared(threads)), options, |counts| {
            all += counts.iter().map(|&(_, count)| count).sum::<u128>();
            let elapsed = earlier + start.elapsed();
            options.report(&Progress { elapsed, ..meter.advance(counts) });
            ledger.as_mut().map_or(Ok(()), |ledger| ledger.record(counts, elapsed))
        });
        let saved = ledger.as_mut().map_or(Ok(()), Ledger::save);
        let busy = saved.and(outcome)?;
        let total = if shard.is_some() { None } else { Some(total::conclude(&grid, all, self.unique, options)?) };
        let elapsed = earlier + start.elapsed();
        Ok(Counted { total, shard, elapsed, threads, method: plan.method(), kernel: isa.kernel(), busy })
    }

    fn validate(&self, grid: &Grid, options: &Options) -> Result<(), Error> {
        options.wanted_threads()?;
        total::refuse_unique_puzzle(grid, self.unique)?;
        self.board.note_contradiction(options);
        Ok(())
    }

    fn validate_shard(&self, shard: Option<Shard>) -> Result<(), Error> {
        let cause = match shard {
            Some(_) if self.ledger.is_none() => "a shard needs a ledger to keep its work in",
            Some(_) if self.unique => "a shard has no total to make unique; ask for that when you merge",
            _ => return Ok(()),
        };
        Err(Error::Invalid(cause.into()))
    }
}
