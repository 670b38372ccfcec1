//! `nqueens bench`: `measure` runs the sweeps, `report` makes plain data of them, and the rest show that data.

mod amdahl;
mod export;
mod measure;
mod plot;
mod report;
mod table;
mod trace;
mod warnings;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, builder::RangedU64ValueParser};
use nqueens::{Kernel, Method, Options, Scaling, Sweep, Workload};

use self::{
    measure::Experiment,
    report::{Host, Series},
};
use crate::{
    args::named,
    output::{Output, is_standard, print, warn_of_extension},
    sizes::{SIZE, THREADS, sizes},
    status::Status,
    terminal::{Reporting, say},
    watch::{Stake, Watch},
};

/// Measure how the work scales with threads, and why
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens bench 16
  nqueens bench 14 --method backtrack,split --threads 1..4 --runs 3 --format csv
  nqueens bench 13 --depth 1,2,3 --pin --plot scaling.svg
  nqueens bench 16 --weak=0.02 --threads 2 --runs 1 --trace trace.json")]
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
    /// Ways to count, between commas; each is a series
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "auto")]
    #[arg(value_parser = named::<Method>(&["auto", "backtrack", "split"]))]
    method: Vec<Method>,
    /// Instruction sets, between commas; each is a series
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "auto")]
    #[arg(value_parser = named::<Kernel>(&["auto", "scalar", "avx2", "avx512", "neon"]))]
    kernel: Vec<Kernel>,
    /// Split backtracking after this many rows, as 1,2,3; each is a series
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_negative_numbers = true)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=SIZE.most as u64))]
    depth: Vec<usize>,
    /// Run a share of the count that gives each thread this much work [default: 2]
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, require_equals = true, default_missing_value = "2")]
    #[arg(requires = "sizes", value_parser = parse_seconds)]
    weak: Option<Duration>,
    /// Pin each worker to a processor, physical cores before their siblings
    #[arg(long)]
    pin: bool,
    /// A table for each size, a row for each run, or an object for each size and series
    #[arg(long, short, value_enum, default_value = "text")]
    format: Format,
    /// Draw speed-up and efficiency
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Write the last run as Chrome trace events, for Perfetto
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    Text,
    Markdown,
    Csv,
    Json,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).context("write a number of seconds above 0")
}

impl BenchArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let host = Host::detect();
        let experiment = self.experiment(&host)?;
        ensure!(self.plot.is_none() || self.plot != self.trace, "--plot and --trace need a file each");
        let plot = self.plot.as_deref().map(|path| open(path, "svg")).transpose()?;
        let trace = self.trace.as_deref().map(|path| open(path, "json")).transpose()?;
        if let Some(most) = experiment.threads.iter().flatten().max().filter(|&&most| most > host.processors) {
            say(format_args!("warning: {most} threads are more than the {} processor(s) available", host.processors));
        }

        let watch = Watch::start(Stake::Saving, None);
        let mut results: Vec<Scaling> = Vec::new();
        let measured = experiment.measure(&Options::new().cancel(watch.cancel.clone()), reporting, &mut results);

        let report: Vec<Series> = results.iter().map(|scaling| Series::new(scaling, &host)).collect();
        warnings::about(&report).iter().for_each(|warning| say(format_args!("warning: {warning}")));
        if let Some(plot) = plot.filter(|_| !report.is_empty()) {
            plot.commit_text(plot::draw(&report)?)?;
        }
        if let Some((mut output, (scaling, series))) = trace.zip(results.iter().zip(&report).next_back()) {
            trace::write(&scaling.trace, series, &mut output)?;
            output.commit()?;
        }
        let is_output_taken = self.plot.iter().chain(&self.trace).any(|path| is_standard(path));
        if !is_output_taken && (!report.is_empty() || watch.cancel.is_cancelled()) {
            print(match self.format {
                Format::Text => table::text(&report),
                Format::Markdown => table::markdown(&report),
                Format::Csv => export::csv(&report)?,
                Format::Json => export::json(&report)?,
            })?;
        }
        watch.finish(measured.map(|()| Status::Done), "; only the runs that had finished are shown")
    }

    fn experiment(&self, host: &Host) -> Result<Experiment<impl Fn(usize) -> Vec<Sweep>>> {
        let sizes = sizes(&self.sizes, SIZE)?.iter().collect();
        let threads = self.threads.as_deref().map(|list| THREADS.list(list)).transpose()?;
        ensure!(threads.as_ref().is_none_or(|threads| !threads.is_empty()), "--threads names no number of threads");
        ensure!(
            self.depth.is_empty() || self.method.iter().any(|&method| method != Method::Split),
            "--depth is for backtracking, not for the split method"
        );
        Ok(Experiment {
            sizes,
            threads: threads.map(|threads| threads.iter().collect()),
            runs: self.runs,
            warmup: self.warmup,
            processors: host.processors,
            series: |n| self.series(n),
        })
    }

    /// Every combination of method, depth and kernel. Depths do not apply to the split.
    fn series(&self, n: usize) -> Vec<Sweep> {
        let common = Sweep::new(n).workload(self.workload).pin(self.pin).trace(self.trace.is_some());
        let common = self.weak.into_iter().fold(common, Sweep::weak);
        let mut sweeps = Vec::new();
        for &method in &self.method {
            let sweep = common.clone().method(method);
            if self.depth.is_empty() || method == Method::Split {
                sweeps.push(sweep);
            } else {
                sweeps.extend(self.depth.iter().map(|&rows| sweep.clone().depth(rows)));
            }
        }
        sweeps.iter().flat_map(|sweep| self.kernel.iter().map(|&kernel| sweep.clone().kernel(kernel))).collect()
    }
}

fn open(path: &Path, extension: &str) -> Result<Output> {
    warn_of_extension(path, extension);
    Output::open(path)
}
