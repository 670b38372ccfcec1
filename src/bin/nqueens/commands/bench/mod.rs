//! `nqueens bench`: `measure` runs the sweeps, `report` makes plain data of them, and the rest show that data.

mod amdahl;
mod export;
mod import;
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
    report::{Series, processors},
};
use crate::{
    args::{TimeLimitFlag, named},
    output::{Output, check_extension, is_standard, print},
    sizes::{SIZE, THREADS, sizes},
    status::Status,
    terminal::{Reporting, say},
    watch::{StopPolicy, Watch},
};

/// Measure how the work scales with threads, and why
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens bench 16
  nqueens bench 14 --method backtrack,split --threads 1..4 --runs 3 --format csv
  nqueens bench 13 --depth 1,2,3 --pin --plot scaling.svg
  nqueens bench 16 --weak=0.02 --threads 2 --runs 1 --trace trace.json
  nqueens bench 14 --format json > a.json && nqueens bench --from a.json --plot a.svg")]
pub struct BenchArgs {
    /// Sizes and ranges [default: the smallest that keeps the most threads busy]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    sizes: Vec<String>,
    /// Workers to try, as 1,2,4 or 1..16; 1 is always included [default: the powers of two up to all processors]
    #[arg(long, short, value_name = "LIST", allow_negative_numbers = true)]
    threads: Option<String>,
    /// Timed runs at each thread count
    #[arg(long, value_name = "R", default_value_t = 5)]
    runs: usize,
    /// Untimed runs at each thread count first
    #[arg(long, value_name = "W", default_value_t = 1)]
    warmup: usize,
    /// What to time
    #[arg(long, default_value = "count", value_parser = named::<Workload>())]
    workload: Workload,
    /// Ways to count, between commas; each is a series
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "auto", value_parser = named::<Method>())]
    method: Vec<Method>,
    /// Instruction sets, between commas; each is a series
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "auto", value_parser = named::<Kernel>())]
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
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    /// Run nothing, and show the JSON of earlier sweeps together
    #[arg(long, value_name = "FILE.json", num_args = 1.., conflicts_with_all = MEASURING)]
    from: Vec<PathBuf>,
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

/// The arguments that only a new sweep can obey.
const MEASURING: [&str; 11] =
    ["sizes", "threads", "runs", "warmup", "workload", "method", "kernel", "depth", "weak", "pin", "trace"];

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
        if self.from.is_empty() {
            return self.measure(reporting);
        }
        let report = import::read_all(&self.from)?;
        self.show(&report, self.open_plot()?).map(|()| Status::Done)
    }

    fn measure(&self, reporting: Reporting) -> Result<Status> {
        let experiment = self.experiment()?;
        ensure!(self.plot.is_none() || self.plot != self.trace, "--plot and --trace need a file each");
        let plot = self.open_plot()?;
        let trace = self.trace.as_deref().map(|path| open(path, "json")).transpose()?;
        if experiment.most_threads > processors() {
            let (most, processors) = (experiment.most_threads, processors());
            say(format_args!("warning: {most} threads are more than the {processors} processor(s) available"));
        }

        let watch = Watch::start(StopPolicy::AfterSaving, self.time_limit.time_limit);
        let mut results: Vec<Scaling> = Vec::new();
        let measured = experiment.measure(&Options::new().cancel(watch.cancel.clone()), reporting, &mut results);

        let report: Vec<Series> = results.iter().map(Series::new).collect();
        if let Some((mut output, (scaling, series))) = trace.zip(results.iter().zip(&report).next_back()) {
            trace::write(&scaling.trace, series, &mut output)?;
            output.commit()?;
        }
        if !report.is_empty() || watch.cancel.is_cancelled() {
            self.show(&report, plot)?;
        }
        watch.finish(measured.map(|()| Status::Done), "; only the runs that had finished are shown")
    }

    fn open_plot(&self) -> Result<Option<Output>> {
        self.plot.as_deref().map(|path| open(path, "svg")).transpose()
    }

    fn show(&self, report: &[Series], plot: Option<Output>) -> Result<()> {
        warnings::about(report).iter().for_each(|warning| say(format_args!("warning: {warning}")));
        if let Some(plot) = plot.filter(|_| !report.is_empty()) {
            plot.commit_text(plot::draw(report)?)?;
        }
        if self.plot.iter().chain(&self.trace).any(|path| is_standard(path)) {
            return Ok(());
        }
        print(match self.format {
            Format::Text => table::text(report),
            Format::Markdown => table::markdown(report),
            Format::Csv => export::csv(report)?,
            Format::Json => serde_json::to_string_pretty(report)? + "\n",
        })
    }

    fn experiment(&self) -> Result<Experiment<impl Fn(usize) -> Vec<Sweep>>> {
        let sizes = sizes(&self.sizes, SIZE)?.into_iter().flatten().collect();
        let threads = self.threads.as_deref().map(|list| THREADS.list(list)).transpose()?;
        let threads: Option<Vec<usize>> = threads.map(|threads| threads.into_iter().flatten().collect());
        let most_threads = match &threads {
            Some(threads) => *threads.iter().max().context("--threads names no number of threads")?,
            None => processors(),
        };
        ensure!(
            self.depth.is_empty() || self.method.iter().any(|&method| method != Method::Split),
            "--depth is for backtracking, not for the split method"
        );
        let series = move |n| self.series(threads.iter().cloned().fold(Sweep::new(n), Sweep::threads));
        Ok(Experiment { sizes, most_threads, series })
    }

    /// Every combination of method, depth and kernel. Depths do not apply to the split.
    fn series(&self, common: Sweep) -> Vec<Sweep> {
        let common = common
            .runs(self.runs)
            .warmup(self.warmup)
            .workload(self.workload)
            .pin(self.pin)
            .trace(self.trace.is_some());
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
    check_extension(path, extension)?;
    Output::open(path)
}
