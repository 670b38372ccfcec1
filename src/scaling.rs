//! Measures how the work scales with threads.

use std::{
    str::FromStr,
    time::{Duration, Instant},
};

use strum::VariantArray;

use crate::{
    board::{Board, Format},
    count::Count,
    error::{Error, parse_name},
    kernel::Kernel,
    list::List,
    options::{Options, Progress, processors},
    plan::{Choice, Method, Plan},
    published,
};

/// What a [`Sweep`] times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Workload {
    /// Counting the solutions.
    #[default]
    Count,
    /// Listing them as column lists, with the text discarded.
    List,
}

impl FromStr for Workload {
    type Err = Error;

    fn from_str(name: &str) -> Result<Workload, Error> {
        parse_name("workload", name, Workload::VARIANTS)
    }
}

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
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    n: usize,
    threads: Vec<usize>,
    runs: usize,
    warmup: usize,
    workload: Workload,
    method: Method,
    pin: bool,
}

/// The result of a [`Sweep`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scaling {
    /// The size of the board.
    pub n: usize,
    /// The answer of every run.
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
}

/// The runs at one thread count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// The number of workers.
    pub threads: usize,
    /// The wall time of each run, in order. There is at least one.
    pub seconds: Vec<f64>,
    /// Of `seconds`.
    pub median: f64,
    /// The slowest run less the fastest, over the median.
    pub spread: f64,
    /// The median of one thread over this one.
    pub speedup: f64,
    /// The speed-up over the threads.
    pub efficiency: f64,
    /// The Karp-Flatt metric: the serial share that would explain this speed-up. One thread has none.
    pub serial_fraction: Option<f64>,
    /// The mean busy time of a worker over the longest, as the median of the runs. 1 is even.
    pub balance: f64,
}

impl Sweep {
    /// Counts at the powers of two up to the processors available and at that number: one warm-up round, then five.
    pub fn new(n: usize) -> Sweep {
        let threads = (0..=processors().ilog2()).map(|power| 1 << power).chain([processors()]);
        let (workload, method) = Default::default();
        Sweep { n, threads: Vec::new(), runs: 5, warmup: 1, workload, method, pin: false }.threads(threads)
    }

    /// Chooses the thread counts. One thread is always included, as the baseline.
    pub fn threads(self, threads: impl IntoIterator<Item = usize>) -> Sweep {
        let mut threads: Vec<usize> = threads.into_iter().chain([1]).collect();
        threads.sort_unstable();
        threads.dedup();
        Sweep { threads, ..self }
    }

    /// Times this many runs at each thread count, at least 1.
    pub fn runs(self, runs: usize) -> Sweep {
        Sweep { runs, ..self }
    }

    /// Does this many untimed runs at each thread count first.
    pub fn warmup(self, warmup: usize) -> Sweep {
        Sweep { warmup, ..self }
    }

    /// Chooses what is timed.
    pub fn workload(self, workload: Workload) -> Sweep {
        Sweep { workload, ..self }
    }

    /// Chooses the method. Listing always backtracks.
    pub fn method(self, method: Method) -> Sweep {
        Sweep { method, ..self }
    }

    /// Pins each worker to a processor, using physical cores before their siblings.
    pub fn pin(self, pin: bool) -> Sweep {
        Sweep { pin, ..self }
    }

    /// Runs the sweep; the threads of `options` play no part. When it is cancelled, it returns the runs that had
    /// finished, if there are any.
    pub fn run(&self, options: &Options) -> Result<Scaling, Error> {
        let (board, kernel) = (Board::new(self.n)?, options.kernel.isa()?.kernel());
        let method = self.validate(&board)?;
        let mut runs: Vec<Vec<[f64; 2]>> = vec![Vec::new(); self.threads.len()];
        let (mut expected, mut complete, start) = (published::all(self.n), true, Instant::now());
        let rounds = self.warmup.saturating_add(self.runs);
        let round_work: f64 = self.threads.iter().map(|&threads| 1.0 / threads as f64).sum();
        let mut done = 0.0;
        'rounds: for round in 0..rounds {
            for (&threads, runs) in self.threads.iter().zip(&mut runs) {
                let mut run_options = options.without_progress().threads(threads);
                run_options.pin = self.pin;
                let run_start = Instant::now();
                let (count, busy) = match self.run_once(&board, &run_options) {
                    Err(Error::Cancelled) => {
                        complete = false;
                        break 'rounds;
                    }
                    result => result?,
                };
                runs.extend((round >= self.warmup).then(|| [run_start.elapsed().as_secs_f64(), balance(&busy)]));
                let expected = *expected.get_or_insert(count);
                if count != expected {
                    let n = self.n;
                    return Err(Error::Mismatch(format!("WRONG COUNT: a run of n={n} gave {count}, not {expected}")));
                }
                done += 1.0 / threads as f64 / round_work / rounds as f64;
                options.report(&Progress::new(done.min(1.0), 0.0, start.elapsed()));
            }
        }
        let count = expected.filter(|_| !runs[0].is_empty()).ok_or(Error::Cancelled)?;
        let baseline = median(runs[0].iter().map(|run| run[0]));
        let timed = self.threads.iter().zip(&runs).filter(|(_, runs)| !runs.is_empty());
        let timings = timed.map(|(&threads, runs)| Timing::new(threads, runs, baseline)).collect();
        Ok(Scaling { n: self.n, count, workload: self.workload, method, kernel, timings, complete })
    }

    /// Returns the method that will run.
    fn validate(&self, board: &Board) -> Result<Method, Error> {
        let grid = board.grid()?;
        self.threads.iter().try_for_each(|&threads| Options::new().threads(threads).wanted_threads().map(drop))?;
        match (self.runs, self.workload, self.method) {
            (0, ..) => Err(Error::Invalid("a sweep needs at least 1 run".into())),
            (_, Workload::List, Method::Split) => {
                Err(Error::Invalid("the split method counts, and cannot list".into()))
            }
            (_, Workload::List, _) => Ok(Method::Backtrack),
            (_, Workload::Count, method) => Ok(Plan::new(&grid.rows, Choice { method, version: None }).method),
        }
    }

    fn run_once(&self, board: &Board, options: &Options) -> Result<(u128, Vec<Duration>), Error> {
        match self.workload {
            Workload::Count => {
                let counted = Count::new(board.clone()).method(self.method).run_as_tasks(options)?;
                Ok((counted.total.expect("only a shard has no total"), counted.busy))
            }
            Workload::List => {
                let (boards, busy) = List::new(board.clone()).write_timed(Format::Columns, std::io::sink(), options)?;
                Ok((boards.into(), busy))
            }
        }
    }
}

impl Timing {
    /// Each run is its seconds and its balance.
    fn new(threads: usize, runs: &[[f64; 2]], baseline: f64) -> Timing {
        let seconds: Vec<f64> = runs.iter().map(|run| run[0]).collect();
        let (middle, workers) = (median(seconds.iter().copied()), threads as f64);
        let (fastest, slowest) = seconds.iter().fold((middle, middle), |(low, high), &s| (low.min(s), high.max(s)));
        let speedup = baseline / middle;
        Timing {
            threads,
            seconds,
            median: middle,
            spread: (slowest - fastest) / middle,
            speedup,
            efficiency: speedup / workers,
            serial_fraction: (threads > 1).then(|| (1.0 / speedup - 1.0 / workers) / (1.0 - 1.0 / workers)),
            balance: median(runs.iter().map(|run| run[1])),
        }
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

fn balance(busy: &[Duration]) -> f64 {
    match busy.iter().max() {
        Some(longest) if !longest.is_zero() => {
            busy.iter().sum::<Duration>().div_duration_f64(*longest) / busy.len() as f64
        }
        _ => 1.0,
    }
}

#[cfg(test)]
#[test]
fn the_statistics_follow_their_definitions() {
    let timing = Timing::new(4, &[[5.0, 0.5], [3.0, 1.0], [2.0, 0.75], [7.0, 0.25]], 10.0);
    assert_eq!([timing.median, timing.spread, timing.speedup, timing.efficiency], [4.0, 1.25, 2.5, 0.625]);
    assert!((timing.serial_fraction.unwrap() - 0.2).abs() < 1e-12);
    assert_eq!((timing.balance, balance(&[1, 2, 3].map(|s| Duration::from_secs(2 * s - 1)))), (0.625, 0.6));
}
