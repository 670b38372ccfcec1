//! Measures how the work scales with threads.

mod first_rows;
mod measurement;
mod series;
mod shares;
mod timing;

use std::{
    slice,
    time::{Duration, Instant},
};

use derive_setters::Setters;

use self::series::Series;
pub use self::timing::{Losses, Timing};
use crate::{
    base::{Error, Slice, parse_by_name},
    plan::Method,
    run::{Options, Progress, processors},
    simd::Kernel,
};

/// What a [`Sweep`] times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Workload {
    /// Counting the solutions.
    #[default]
    Count,
    /// Listing them as column lists, with the text discarded.
    List,
}

parse_by_name!(Workload, "workload");

/// Times the empty board of one size at several thread counts.
///
/// Runs are interleaved, so that drift hits all thread counts alike. Each starts from nothing, and its answer is
/// verified.
///
/// ```
/// use nqueens::{Options, Sweep};
///
/// let scaling = Sweep::new(12).threads([2]).runs(3).run(&Options::new())?;
/// assert_eq!(scaling.count, 14_200);
/// for timing in &scaling.timings {
///     println!("{} threads: {:.2} times as fast", timing.threads, timing.speedup);
/// }
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[must_use]
#[setters(strip_option)]
pub struct Sweep {
    #[setters(skip)]
    n: usize,
    #[setters(skip)]
    threads: Vec<usize>,
    /// Times this many runs at each thread count, at least 1.
    runs: usize,
    /// Does this many untimed runs at each thread count first.
    warmup: usize,
    /// Chooses what is timed.
    workload: Workload,
    /// Chooses the method. Listing always backtracks.
    method: Method,
    /// Chooses the kernel, in place of that of the options.
    kernel: Option<Kernel>,
    /// Counts by backtracking, with a task for each way to fill this many rows from the top, up to the mirror image.
    /// No row may have more than 2^20 such ways.
    depth: Option<usize>,
    /// Runs only a share of the count, which grows with the threads: about this much work for each, and at least
    /// one task. There is no total to verify, so each task must count the same in every run.
    weak: Option<Duration>,
    /// Pins each worker to a processor, using physical cores before their siblings.
    pin: bool,
    /// Keeps what each worker did in one run, as [`Scaling::trace`].
    trace: bool,
}

/// The result of a [`Sweep`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scaling {
    /// The size of the board.
    pub n: usize,
    /// The answer of every run. A [weak](Sweep::weak) sweep has no total, and gives the sum of one thread's share.
    pub count: u128,
    /// What was timed.
    pub workload: Workload,
    /// Never [`Method::Auto`].
    pub method: Method,
    /// Never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// Ascending by threads, from 1.
    pub timings: Vec<Timing>,
    /// False if the sweep was cancelled, and has only the runs that had finished.
    pub complete: bool,
    /// As given to [`Sweep::depth`].
    pub depth: Option<usize>,
    /// The physical cores that this process may use, where the system tells.
    pub physical_cores: Option<usize>,
    /// Whether the system refused to [pin](Sweep::pin) some worker, which then ran unpinned.
    pub pin_failed: bool,
    /// With [`Sweep::trace`], the last run of the last of the `timings`.
    pub trace: Vec<Slice>,
}

impl Sweep {
    /// Counts at the powers of two up to the processors available and at that number: one warm-up round, then five.
    pub fn new(n: usize) -> Sweep {
        let sweep = Sweep {
            n,
            threads: Vec::new(),
            runs: 5,
            warmup: 1,
            workload: Workload::Count,
            method: Method::Auto,
            kernel: None,
            depth: None,
            weak: None,
            pin: false,
            trace: false,
        };
        sweep.threads((0..=processors().ilog2()).map(|power| 1 << power).chain([processors()]))
    }

    /// Chooses the thread counts. One thread is always included, as the baseline.
    pub fn threads(self, threads: impl IntoIterator<Item = usize>) -> Sweep {
        let mut threads: Vec<usize> = threads.into_iter().chain([1]).collect();
        threads.sort_unstable();
        threads.dedup();
        Sweep { threads, ..self }
    }

    /// Roughly how long the sweep will take on an idle machine, from a brief sample of its work.
    pub fn forecast(&self, options: &Options) -> Result<Duration, Error> {
        let seconds = Series::new(self, options)?.forecast_for_one_thread()? * self.relative_length();
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }

    /// Runs the sweep; the threads of `options` play no part. When it is cancelled, it returns the runs that had
    /// finished, if there are any.
    pub fn run(&self, options: &Options) -> Result<Scaling, Error> {
        Ok(Sweep::run_together(slice::from_ref(self), options)?.remove(0))
    }

    /// Runs several sweeps with their rounds interleaved, so that they can be compared. The results are in the same
    /// order. When it is cancelled, it leaves out those with no finished run, and fails if that is all of them.
    ///
    /// ```
    /// use nqueens::{Options, Sweep};
    ///
    /// let sweeps = [1, 2].map(|rows| Sweep::new(10).depth(rows).threads([2]).runs(1));
    /// let results = Sweep::run_together(&sweeps, &Options::new())?;
    /// assert_eq!([results[0].timings[0].tasks, results[1].timings[0].tasks], [5, 36]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn run_together(sweeps: &[Sweep], options: &Options) -> Result<Vec<Scaling>, Error> {
        let mut all: Vec<Series<'_>> =
            sweeps.iter().map(|sweep| Series::new(sweep, options)).collect::<Result<_, _>>()?;
        let complete = match interleave(&mut all, options) {
            Err(Error::Cancelled) => false,
            outcome => outcome.map(|()| true)?,
        };
        let results: Vec<Scaling> = all.into_iter().filter_map(|series| series.finish(complete)).collect();
        if results.is_empty() && !complete { Err(Error::Cancelled) } else { Ok(results) }
    }

    fn rounds(&self) -> usize {
        self.warmup.saturating_add(self.runs)
    }

    /// A guess at the length of a run, against that on one thread.
    fn relative_length_of_run(&self, threads: usize) -> f64 {
        let work = if self.weak.is_some() { threads } else { 1 };
        work as f64 / threads.min(processors()) as f64
    }

    /// Likewise of all its runs.
    fn relative_length(&self) -> f64 {
        self.rounds() as f64 * self.threads.iter().map(|&threads| self.relative_length_of_run(threads)).sum::<f64>()
    }
}

fn interleave(all: &mut [Series<'_>], options: &Options) -> Result<(), Error> {
    let start = Instant::now();
    let whole: f64 = all.iter().map(|series| series.sweep.relative_length()).sum();
    let mut done = 0.0;
    for round in 0..all.iter().map(|series| series.sweep.rounds()).max().unwrap_or(0) {
        for series in all.iter_mut().filter(|series| round < series.sweep.rounds()) {
            let sweep = series.sweep;
            for &threads in &sweep.threads {
                let (share, options) = (sweep.relative_length_of_run(threads) / whole, options.clone());
                let report = move |of_run: f64| {
                    options.report(&Progress::new((done + share * of_run).min(1.0), 0.0, start.elapsed()));
                };
                series.run(threads, round >= sweep.warmup, report.clone())?;
                report(1.0);
                done += share;
            }
        }
    }
    Ok(())
}
