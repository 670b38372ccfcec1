//! Counting solutions.

use std::{
    cell::RefCell,
    path::PathBuf,
    time::{Duration, Instant},
};

use crate::{
    backtrack::{Backtracker, CountingSearch},
    board::{Board, Grid},
    coverage::Coverage,
    error::Error,
    kernel::Kernel,
    ledger::{Header, Ledger, Request},
    options::{Options, Progress},
    plan::{Choice, Method, Plan, Shard, Version},
    run::{Meter, Schedule, engine},
    task::Subtree,
    total,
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
    plan: Option<u32>,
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
    /// The version of the plan.
    pub plan: u32,
    pub(crate) busy: Vec<Duration>,
}

impl Count {
    /// Counts all solutions of `board`, by the faster method.
    pub fn new(board: Board) -> Count {
        Count { board, method: Method::Auto, plan: None, unique: false, ledger: None, shard: None }
    }

    /// Chooses the method.
    pub fn method(self, method: Method) -> Count {
        Count { method, ..self }
    }

    /// Chooses the version of the plan, which cuts the work into numbered tasks. Every plan gives the same total. The
    /// default is that of the ledger, else the newest that is no slower for this board.
    pub fn plan(self, version: u32) -> Count {
        Count { plan: Some(version), ..self }
    }

    /// Counts solutions that differ by a rotation or reflection as one. Only for an empty board.
    pub fn unique(self, unique: bool) -> Count {
        Count { unique, ..self }
    }

    /// Records finished tasks in this file, and resumes from it if it exists. Its header then supplies the method, the
    /// plan and the shard; asking for others is an error.
    pub fn ledger(self, path: impl Into<PathBuf>) -> Count {
        Count { ledger: Some(path.into()), ..self }
    }

    /// Does only this part of the work, into the ledger. [`Ledgers`](crate::Ledgers) adds the parts up. Where the
    /// ledger is new and its folder has others of the same puzzle, they supply the method and the plan.
    pub fn shard(self, shard: Shard) -> Count {
        Count { shard: Some(shard), ..self }
    }

    /// Does the work. When it is cancelled, the ledger keeps every task that had finished.
    pub fn run(&self, options: &Options) -> Result<Counted, Error> {
        let needs_tasks = self.ledger.is_some() || self.method == Method::Split || self.plan.is_some();
        if needs_tasks || self.board.size() > LARGEST_AT_ONCE || options.chosen_threads()? > Some(1) {
            self.run_as_tasks(options)
        } else {
            self.run_at_once(options)
        }
    }

    pub(crate) fn run_as_tasks(&self, options: &Options) -> Result<Counted, Error> {
        let start = Instant::now();
        let grid = self.validate(options)?;
        let isa = options.kernel.isa()?;
        let mut job = self.resume_or_plan(&grid, options)?;
        self.validate_shard(job.shard)?;

        let (done, todo): (Vec<usize>, Vec<usize>) =
            job.plan.tasks_of(job.shard).partition(|&task| job.recorded(task).is_some());
        let recorded = total::sum(done.iter().filter_map(|&task| job.recorded(task)))?;
        let engine = engine::fast(job.plan.tasks(), isa);
        let mut schedule = Schedule::new(&*engine, &todo, options)?;
        if options.threads.is_none() && grid.size() <= 12 {
            // Starting hundreds of threads would take longer than the count.
            schedule.threads = schedule.threads.min(8);
        }
        // Only now is it sure that the count can start, so a refusal leaves no file behind.
        if let (Some(path), None) = (&self.ledger, &job.ledger) {
            job.ledger = Some(Ledger::create(path, Header::new(&grid, &job.plan, job.shard), options)?);
        }

        let threads = schedule.threads;
        let stopwatch = Stopwatch { start, earlier: job.ledger.as_ref().map_or(Duration::ZERO, Ledger::elapsed) };
        let meter = Meter::new(job.plan.costs(), &done, &todo);
        let (counted, busy) = count_and_record(schedule, job.ledger.as_mut(), meter, stopwatch, options)?;
        let total = match job.shard {
            Some(_) => None,
            None => Some(total::conclude(&grid, recorded + counted, self.unique, options)?),
        };
        Ok(Counted {
            total,
            shard: job.shard,
            elapsed: stopwatch.elapsed(),
            threads,
            method: job.plan.method,
            kernel: isa.kernel(),
            plan: job.plan.version as u32,
            busy,
        })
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
            Backtracker { isa, search, cancel: &options.cancel }.count(whole, &mut Coverage::Whole)
        })?;
        let total = Some(total::conclude(&grid, all, self.unique, options)?);
        let elapsed = start.elapsed();
        options.report(&Progress::new(1.0, 0.0, elapsed));
        Ok(Counted {
            total,
            shard: None,
            elapsed,
            threads: 1,
            method: Method::Backtrack,
            kernel: isa.kernel(),
            plan: Version::NEWEST as u32,
            busy: vec![elapsed],
        })
    }

    fn validate(&self, options: &Options) -> Result<Grid, Error> {
        let grid = self.board.grid()?;
        options.chosen_threads()?;
        total::refuse_unique_puzzle(&grid, self.unique)?;
        self.board.note_contradiction(options);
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

    fn resume_or_plan(&self, grid: &Grid, options: &Options) -> Result<Job, Error> {
        let mut choice = Choice::new(self.method, self.plan)?;
        if let Some(path) = &self.ledger {
            let request = Request { grid, choice, shard: self.shard };
            if let Some((plan, ledger)) = Ledger::resume(path, &request, options)? {
                return Ok(Job { plan, shard: ledger.shard(), ledger: Some(ledger) });
            }
            choice = request.choice_beside(path);
        }
        Ok(Job { plan: Plan::new(&grid.rows, choice), shard: self.shard, ledger: None })
    }
}

/// The work of a run, once any ledger has had its say.
struct Job {
    plan: Plan,
    shard: Option<Shard>,
    ledger: Option<Ledger>,
}

impl Job {
    fn recorded(&self, task: usize) -> Option<u128> {
        self.ledger.as_ref()?.recorded(task)
    }
}

#[derive(Clone, Copy)]
struct Stopwatch {
    start: Instant,
    /// Of earlier runs on the same ledger.
    earlier: Duration,
}

impl Stopwatch {
    fn elapsed(self) -> Duration {
        self.earlier + self.start.elapsed()
    }
}

/// Returns the sum of the tasks' counts, and how long each worker was busy. However it ends, what is done is saved.
fn count_and_record(
    schedule: Schedule<'_>,
    mut ledger: Option<&mut Ledger>,
    mut meter: Meter<'_>,
    stopwatch: Stopwatch,
    options: &Options,
) -> Result<(u128, Vec<Duration>), Error> {
    if let Some(ledger) = &mut ledger {
        ledger.expect(&schedule.bundles);
    }
    let mut sum: u128 = 0;
    let outcome = schedule.run(options, |finished| {
        sum += finished.iter().map(|finished| finished.count).sum::<u128>();
        let elapsed = stopwatch.elapsed();
        options.report(&Progress { elapsed, ..meter.advance(finished) });
        ledger.as_mut().map_or(Ok(()), |ledger| ledger.record(finished, elapsed))
    });
    ledger.map_or(Ok(()), Ledger::save)?;
    Ok((sum, outcome?))
}
