//! `nqueens bench`.

mod plot;
mod report;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use nqueens::{Error, Options, Scaling, Sweep, Workload};

use self::report::Host;
use crate::{
    args::{KernelFlag, MethodFlag, named},
    output::{Output, is_standard, print},
    sizes::{SIZE, THREADS, sizes},
    status::Status,
    terminal::{Reporting, say},
    watch::{Stake, Watch},
};

/// What a sweep takes when it picks its own size.
const SECONDS: f64 = 30.0;
const RUNS: usize = 5;
/// Runs that differ by more than this share of their median draw a warning.
const NOISY: f64 = 0.1;

/// Measure how the work scales with threads
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens bench 16
  nqueens bench 15 16 --threads 1..4 --runs 3 --format csv
  nqueens bench 12 --workload list --pin --plot scaling.svg")]
pub struct BenchArgs {
    /// Sizes and ranges [default: one that takes about half a minute]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    sizes: Vec<String>,
    /// Workers to try, as 1,2,4 or 1..16; 1 is always included [default: the powers of two up to all processors]
    #[arg(long, short, value_name = "LIST", allow_negative_numbers = true)]
    threads: Option<String>,
    /// Timed runs at each thread count [default: 5]
    #[arg(long, value_name = "R")]
    runs: Option<usize>,
    /// Untimed runs at each thread count first
    #[arg(long, value_name = "W", default_value_t = 1)]
    warmup: usize,
    /// What to time
    #[arg(long, default_value = "count", value_parser = named::<Workload>(&["count", "list"]))]
    workload: Workload,
    #[command(flatten)]
    method: MethodFlag,
    #[command(flatten)]
    kernel: KernelFlag,
    /// Pin each worker to a processor, physical cores before their siblings
    #[arg(long)]
    pin: bool,
    /// A table, a row for each run, or an object for each size
    #[arg(long, short, value_enum, default_value = "text")]
    format: Format,
    /// Draw speed-up and efficiency
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    #[value(alias = "table")]
    Text,
    Csv,
    Json,
}

impl BenchArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let (sizes, host) = (sizes(&self.sizes)?, Host::detect());
        let threads = self.threads.as_deref().map(|list| THREADS.list(list)).transpose()?;
        ensure!(threads.as_ref().is_none_or(|threads| !threads.is_empty()), "--threads names no number of threads");
        let plot = self.plot.as_deref().map(Output::open).transpose()?;
        if let Some(most) = threads.iter().flatten().max().filter(|&&most| most > host.cores) {
            say(format_args!("warning: {most} threads are more than the {} processor(s) available", host.cores));
        }
        let watch = Watch::start(Stake::Saving, None);
        let options = Options::new().kernel(self.kernel.kernel).cancel(watch.cancel.clone());
        let mut results: Vec<Scaling> = Vec::new();
        let measured = self.measure(sizes, threads.as_deref(), &host, (&options, reporting), &mut results);
        warn_of_noise(&results);
        if !results.is_empty() {
            plot.map_or(Ok(()), |plot| plot.commit_text(plot::draw(&results, &host)?))?;
        }
        if !self.plot.as_deref().is_some_and(is_standard) && (!results.is_empty() || watch.cancel.is_cancelled()) {
            print(match self.format {
                Format::Text => report::table(&results, &host),
                Format::Csv => report::csv(&results),
                Format::Json => report::json(&results, &host),
            })?;
        }
        watch.finish(measured.map(|()| Status::Done), "; only the runs that had finished are shown")
    }

    fn sweep(&self, n: usize) -> Sweep {
        Sweep::new(n).workload(self.workload).method(self.method.method).pin(self.pin).warmup(self.warmup)
    }

    /// Whatever happens, `results` keeps the runs that finished.
    fn measure(
        &self,
        mut sizes: Vec<usize>,
        threads: Option<&[usize]>,
        host: &Host,
        (options, reporting): (&Options, Reporting),
        results: &mut Vec<Scaling>,
    ) -> Result<()> {
        let mut runs = self.runs.unwrap_or(RUNS);
        if sizes.is_empty() {
            // A round costs this many runs on one thread. The powers of two add up to less than 2.
            let others =
                |threads: &[usize]| threads.iter().filter(|&&t| t > 1).map(|&t| 1.0 / t.min(host.cores) as f64).sum();
            let round = 1.0 + threads.map_or(1.0 - 1.0 / host.cores as f64, others);
            let (n, seconds) = self.pick_size(SECONDS / round / runs.saturating_add(self.warmup) as f64, options)?;
            runs =
                self.runs.unwrap_or(((SECONDS / round / seconds) as usize).saturating_sub(self.warmup).clamp(RUNS, 40));
            sizes.push(n);
        }
        for n in sizes {
            let sweep = threads.iter().fold(self.sweep(n).runs(runs), |sweep, threads| sweep.threads(threads.to_vec()));
            let (options, _reporter) = reporting.attach(options.clone(), format!("n={n}"));
            let scaling = sweep.run(&options)?;
            let complete = scaling.complete;
            results.push(scaling);
            if !complete {
                return Err(Error::Cancelled.into());
            }
        }
        Ok(())
    }

    /// The largest size that one thread should do within `seconds`, and how long it took.
    fn pick_size(&self, seconds: f64, options: &Options) -> Result<(usize, f64)> {
        /// Each size takes at least this many times as long as the one before.
        const GROWTH: f64 = 5.0;
        let mut n = 10;
        loop {
            let taken = self.sweep(n).threads([1]).warmup(0).runs(1).run(options)?.timings[0].median;
            if taken * GROWTH > seconds || n == SIZE.most {
                return Ok((n, taken));
            }
            n += 1;
        }
    }
}

fn warn_of_noise(results: &[Scaling]) {
    for Scaling { n, timings, .. } in results {
        if let Some(worst) =
            timings.iter().filter(|timing| timing.spread > NOISY).max_by(|a, b| a.spread.total_cmp(&b.spread))
        {
            let (spread, threads) = (100.0 * worst.spread, worst.threads);
            say(format_args!(
                "warning: noisy: runs of n={n} on {threads} thread(s) differ by {spread:.0}%; use a larger N or an idle machine"
            ));
        }
    }
}
