//! Runs the sweeps, a size at a time.

use anyhow::Result;
use nqueens::{Error, Options, Scaling, Sweep};

use crate::{
    sizes::SIZE,
    terminal::{Reporting, human, say},
};

/// With less work for each thread, a run shows little but the set-up and the wait for the last task.
const LEAST_SECONDS_A_THREAD: f64 = 0.25;

pub struct Experiment<F> {
    /// With none, it picks one.
    pub sizes: Vec<usize>,
    pub most_threads: usize,
    /// The sweeps to compare at a size.
    pub series: F,
}

impl<F: Fn(usize) -> Vec<Sweep>> Experiment<F> {
    /// Whatever happens, `results` keeps the runs that finished.
    pub fn measure(&self, options: &Options, reporting: Reporting, results: &mut Vec<Scaling>) -> Result<()> {
        let sizes = if self.sizes.is_empty() { vec![self.size_for_all_threads(options)?] } else { self.sizes.clone() };
        if !reporting.is_quiet() {
            let seconds = forecast(sizes.iter().flat_map(|&n| (self.series)(n)), options)?;
            let sizes = Vec::from_iter(sizes.iter().map(usize::to_string)).join(", ");
            say(format_args!("n={sizes}: the sweep should take about {}", human(seconds)));
        }
        for n in sizes {
            let (options, _reporter) = reporting.attach(options.clone(), format!("n={n}"));
            results.extend(Sweep::run_together(&(self.series)(n), &options)?);
            if results.last().is_some_and(|scaling| !scaling.complete) {
                return Err(Error::Cancelled.into());
            }
        }
        Ok(())
    }

    /// The smallest size at which the series, together, keep the most threads busy.
    fn size_for_all_threads(&self, options: &Options) -> Result<usize> {
        const SMALLEST: usize = 12;
        for n in SMALLEST..SIZE.most {
            let single_runs = (self.series)(n).into_iter().map(|sweep| sweep.threads([1]).warmup(0).runs(1));
            if forecast(single_runs, options)? >= LEAST_SECONDS_A_THREAD * self.most_threads as f64 {
                return Ok(n);
            }
        }
        Ok(SIZE.most)
    }
}

fn forecast(sweeps: impl Iterator<Item = Sweep>, options: &Options) -> Result<f64> {
    sweeps.map(|sweep| Ok(sweep.forecast(options)?.as_secs_f64())).sum()
}
