//! Counting solutions.

mod pipe;
mod via;

use std::{
    cell::RefCell,
    path::PathBuf,
    time::{Duration, Instant},
};

use derive_setters::Setters;

pub use self::pipe::count_piped;
use crate::{
    backtrack::{Backtracker, CountingSearch},
    base::{Error, LoopCoverage},
    board::Board,
    ledger::{Chronicle, Job, Ledger, Request, Scope, Start, elapsed},
    plan::{Choice, Grid, Method, Shard, Version, task::Subtree},
    run::{Meter, Options, Progress, Schedule},
    simd::Kernel,
    solve::total::{self, Total, Turns},
};

/// Up to this size, a whole count takes less time than planning it and starting threads.
const LARGEST_AT_ONCE: usize = 11;

/// The number of ways to place `n` queens, for `n` up to 32, on all processors. `n = 0` counts 0.
///
/// ```
/// assert_eq!(nqueens::count(12)?, 14_200);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn count(n: usize) -> Result<u128, Error> {
    Count::new(Board::new(n)?).total(&Options::new())
}

/// A count of the solutions of a board of size 0 to 32.
///
/// A total that has been published is compared with it, and a difference is an [`Error::Mismatch`].
///
/// ```
/// use nqueens::{Board, Count, Method, Options};
///
/// let nauck = Board::new(8)?.with_queen("b4")?.with_queen("d5")?;
/// assert_eq!(Count::new(nauck).method(Method::Split).total(&Options::new())?, 2);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[must_use]
#[setters(strip_option)]
pub struct Count {
    #[setters(skip)]
    board: Board,
    /// Chooses the method.
    method: Method,
    /// Chooses the version of the plan, which cuts the work into numbered tasks. Every plan gives the same total. The
    /// default is that of the ledger, else the newest that is no slower for this board.
    plan: Option<u32>,
    /// Counts solutions that differ by a rotation or reflection as one. Only for an empty board.
    unique: bool,
    /// Computes the same numbered tasks by other code, which takes some times as long. [`Ledgers`](crate::Ledgers)
    /// compares its records with those of the first count. It needs ledgers of its own, and reuses only such.
    ///
    /// ```
    /// use nqueens::{Board, Count, Ledgers, Options};
    ///
    /// let (folder, options) = (tempfile::tempdir()?, Options::new());
    /// let count = Count::new(Board::new(14)?);
    /// count.clone().ledger(folder.path().join("first")).run(&options)?;
    /// count.independent(true).ledger(folder.path().join("second")).run(&options)?;
    /// let merged = Ledgers::read([folder.path()], &options)?.merge(false, &options)?;
    /// assert_eq!(merged.confirmed_independently, 1.0);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    independent: bool,
    /// Records finished tasks in this file, whose folder is created if need be, and resumes from it if it exists. Its
    /// header then supplies the method, the plan, the shard and whether it is independent; others are an error.
    #[setters(into)]
    ledger: Option<PathBuf>,
    /// Does only this part of the work, into the ledger. [`Ledgers`](crate::Ledgers) adds the parts up. Where the
    /// ledger is new and its folder has others of the same puzzle, they supply the method and the plan.
    shard: Option<Shard>,
    #[setters(skip)]
    reuse: Vec<PathBuf>,
}

/// A finished [`Count`]. Where its ledger was finished already, the time, threads and kernel are those recorded there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counted {
    /// The number of solutions. A shard has none, so that a part is never taken for the whole.
    pub total: Option<u128>,
    /// The shard that was done, which a resumed ledger may have supplied. Of joined ledgers, the first.
    pub shard: Option<Shard>,
    /// Wall time, with that of earlier runs on the same ledger.
    pub elapsed: Duration,
    /// The workers used.
    pub threads: usize,
    /// Never [`Method::Auto`].
    pub method: Method,
    /// Never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The version of the plan.
    pub plan: u32,
    /// What a unique total was derived from.
    pub turns: Option<Turns>,
}

impl Count {
    /// Counts all solutions of `board`, by the faster method.
    pub fn new(board: Board) -> Count {
        Count {
            board,
            method: Method::Auto,
            plan: None,
            unique: false,
            independent: false,
            ledger: None,
            shard: None,
            reuse: Vec::new(),
        }
    }

    /// Skips the tasks that any ledger of the same work in this folder, or this one file, has finished at the start.
    /// Their records are copied into our own ledger, and they supply the method and the plan. It may be called again.
    pub fn reuse(mut self, folder: impl Into<PathBuf>) -> Count {
        self.reuse.push(folder.into());
        self
    }

    /// [Runs](Count::run) it, and returns just the number. A shard has none, which is an error here.
    pub fn total(&self, options: &Options) -> Result<u128, Error> {
        self.run(options)?.total.ok_or_else(|| Error::Invalid("a shard has no total; merge its ledger".into()))
    }

    /// Does the work. When it is cancelled, the ledger keeps every task that had finished.
    pub fn run(&self, options: &Options) -> Result<Counted, Error> {
        let has_ledgers = self.ledger.is_some() || !self.reuse.is_empty();
        let needs_tasks = has_ledgers || self.method == Method::Split || self.plan.is_some() || self.independent;
        if needs_tasks || self.board.size() > LARGEST_AT_ONCE || options.chosen_threads()? > Some(1) {
            self.run_as_tasks(options)
        } else {
            self.run_at_once(options)
        }
    }

    pub(crate) fn run_as_tasks(&self, options: &Options) -> Result<Counted, Error> {
        let start = Start::now();
        let grid = self.validate(options)?;
        let isa = options.kernel.isa()?;
        let (mut ledger, mut job) = self.resume_or_plan(&grid, options)?;
        self.validate_shard(job.shard())?;
        let reused = job.reuse(&self.reuse, options)?;
        let mut sum = total::sum(job.tasks.iter().filter_map(|&task| job.records.count(task)))?;

        let todo = job.todo();
        let engine = job.engine(isa);
        let mut schedule = Schedule::new(&*engine, &todo, options)?;
        if options.threads.is_none() && grid.size() <= 12 {
            // Starting hundreds of threads would take longer than the count.
            schedule.threads = schedule.threads.min(8);
        }
        let threads = schedule.threads;
        // Only now is it sure that the count can start, so a refusal leaves no file behind.
        if let (Some(path), None) = (&self.ledger, &ledger) {
            ledger = Some(Ledger::create(path, &job, options)?);
        }
        let earlier = ledger.as_ref().map_or(Duration::ZERO, |ledger| elapsed(ledger.entries()));
        if let Some(ledger) = &mut ledger {
            reused.into_iter().for_each(|record| ledger.add(record));
            ledger.suspect(&schedule.bundles);
            // A run that was cancelled before it began leaves no trace.
            ledger.chronicle = (!todo.is_empty() && !options.cancel.is_cancelled()).then(|| {
                Chronicle::new(start, earlier, isa.kernel(), threads, Scope { shard: self.shard, ..job.scopes[0] })
            });
        }

        let mut meter =
            Meter::new(job.plan.costs(), &job.tasks, &todo).modelled(&job.plan, threads, job.is_independent());
        let outcome = schedule.run(options, |finished| {
            sum += finished.iter().map(|finished| finished.count).sum::<u128>();
            // A ledger that has failed is not tried again.
            if let Some(mut open) = ledger.take() {
                finished.iter().for_each(|&task| open.record(task, job.plan.costs()));
                open.save_if_due(options)?;
                ledger = Some(open);
            }
            options.report(&Progress { elapsed: earlier + start.instant.elapsed(), ..meter.advance(finished) });
            Ok(())
        });
        // However it has ended, what is done is saved.
        ledger.as_mut().map_or(Ok(()), |ledger| ledger.close(options))?;
        outcome?;

        let total = job.shard().is_none().then(|| self.conclude(&grid, sum, options)).transpose()?;
        // Where nothing was left to do, it reports what really ran. Format 1 has only the time.
        let history = ledger.as_ref().filter(|_| todo.is_empty());
        let last_run = history.and_then(Ledger::last_run);
        Ok(Counted {
            total: total.map(|total| total.count),
            shard: job.shard(),
            elapsed: if history.is_some() { earlier } else { earlier + start.instant.elapsed() },
            threads: last_run.map_or(threads, |run| run.threads),
            method: job.plan.method,
            kernel: last_run.and_then(|run| run.kernel.parse().ok()).unwrap_or(isa.kernel()),
            plan: job.plan.version as u32,
            turns: total.and_then(|total| total.turns),
        })
    }

    fn conclude(&self, grid: &Grid, all: u128, options: &Options) -> Result<Total, Error> {
        // Progress has reached its end, and must not start again.
        total::conclude(grid, all, self.unique, &options.without_progress())
    }

    /// Searches the whole board on the calling thread.
    fn run_at_once(&self, options: &Options) -> Result<Counted, Error> {
        thread_local! {
            /// Setting it up would take longer than a small count.
            static SEARCH: RefCell<CountingSearch> = RefCell::default();
        }
        let start = Instant::now();
        let grid = self.validate(options)?;
        let isa = options.kernel.isa()?;
        self.validate_shard(self.shard)?;
        options.cancel.check()?;
        let whole = Subtree { rows: &grid.rows, queens: &[], weight: 1 };
        let all = SEARCH.with_borrow_mut(|search| {
            Backtracker { isa, search, cancel: &options.cancel }.count(whole, &mut LoopCoverage::Whole)
        })?;
        let total = self.conclude(&grid, all, options)?;
        let elapsed = start.elapsed();
        options.report(&Progress::new(1.0, 0.0, elapsed));
        Ok(Counted {
            total: Some(total.count),
            shard: None,
            elapsed,
            threads: 1,
            method: Method::Backtrack,
            kernel: isa.kernel(),
            plan: Version::NEWEST as u32,
            turns: total.turns,
        })
    }

    fn validate(&self, options: &Options) -> Result<Grid, Error> {
        let grid = Grid::of(&self.board)?;
        options.chosen_threads()?;
        total::refuse_unique_puzzle(&grid, self.unique)?;
        options.note_contradiction(&self.board);
        Ok(grid)
    }

    fn validate_shard(&self, shard: Option<Shard>) -> Result<(), Error> {
        let cause = match shard {
            Some(_) if self.ledger.is_none() => "a shard needs a ledger to keep its work in",
            Some(_) if self.unique => "a shard has no total to make unique; ask for that when you merge",
            _ => return Ok(()),
        };
        Err(Error::Invalid(cause.into()))
    }

    fn resume_or_plan(&self, grid: &Grid, options: &Options) -> Result<(Option<Ledger>, Job), Error> {
        let choice = Choice::new(self.method, self.plan)?;
        let request = Request { grid, choice, shard: self.shard, is_independent: self.independent };
        Ok(match self.ledger.as_ref().map_or(Ok(None), |path| Ledger::resume(path, &request, options))? {
            Some((ledger, job)) => (Some(ledger), job),
            None => (None, request.new_job(self.ledger.as_deref(), &self.reuse)),
        })
    }
}
