//! Runs the sweeps, a size at a time.

use anyhow::Result;
use nqueens::{Error, Options, Scaling, Sweep};

use crate::{sizes::SIZE, terminal::Reporting};

/// What an experiment takes when it picks its own size.
const SECONDS: f64 = 30.0;
const RUNS: usize = 5;
const MOST_RUNS: usize = 40;

pub struct Experiment<F> {
    /// With none, it picks one.
    pub sizes: Vec<usize>,
    pub threads: Option<Vec<usize>>,
    pub runs: Option<usize>,
    pub warmup: usize,
    pub processors: usize,
    /// The sweeps to compare at a size.
    pub series: F,
}

impl<F: Fn(usize) -> Vec<Sweep>> Experiment<F> {
    /// Whatever happens, `results` keeps the runs that finished.
    pub fn measure(&self, options: &Options, reporting: Reporting, results: &mut Vec<Scaling>) -> Result<()> {
        let (sizes, runs) = if self.sizes.is_empty() {
            self.fill_the_time(options).map(|(n, runs)| (vec![n], runs))?
        } else {
            (self.sizes.clone(), self.runs.unwrap_or(RUNS))
        };
        for n in sizes {
            let with_rounds =
                |sweep: Sweep| self.threads.iter().cloned().fold(sweep.runs(runs).warmup(self.warmup), Sweep::threads);
            let sweeps: Vec<Sweep> = (self.series)(n).into_iter().map(with_rounds).collect();
            let (options, _reporter) = reporting.attach(options.clone(), format!("n={n}"));
            results.extend(Sweep::run_together(&sweeps, &options)?);
            if results.last().is_some_and(|scaling| !scaling.complete) {
                return Err(Error::Cancelled.into());
            }
        }
        Ok(())
    }

    /// A size, and how many runs of it take about [`SECONDS`].
    fn fill_the_time(&self, options: &Options) -> Result<(usize, usize)> {
        // A round costs this many runs on one thread. The powers of two add up to less than 2.
        let others = |threads: &Vec<usize>| {
            threads
                .iter()
                .filter(|&&threads| threads > 1)
                .map(|&threads| 1.0 / threads.min(self.processors) as f64)
                .sum()
        };
        let round = 1.0 + self.threads.as_ref().map_or(1.0 - 1.0 / self.processors as f64, others);
        let rounds = self.runs.unwrap_or(RUNS).saturating_add(self.warmup);
        let (n, seconds) = self.largest_within(SECONDS / round / rounds as f64, options)?;
        let fitting = ((SECONDS / round / seconds) as usize).saturating_sub(self.warmup);
        Ok((n, self.runs.unwrap_or(fitting.clamp(RUNS, MOST_RUNS))))
    }

    /// The largest size of which one thread should do all series within `seconds`, and how long that took.
    fn largest_within(&self, seconds: f64, options: &Options) -> Result<(usize, f64)> {
        /// Each size takes at least this many times as long as the one before.
        const GROWTH: f64 = 5.0;
        let mut n = 10;
        loop {
            let once = |sweep: Sweep| Ok(sweep.threads([1]).warmup(0).runs(1).run(options)?.timings[0].median);
            let taken = (self.series)(n).into_iter().map(once).sum::<Result<f64>>()?;
            if taken * GROWTH > seconds || n == SIZE.most {
                return Ok((n, taken));
            }
            n += 1;
        }
    }
}
