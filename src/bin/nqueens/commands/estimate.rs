//! `nqueens estimate`.

use anyhow::Result;
use clap::Args;
use nqueens::{Error, Estimate, Estimated};
use serde_json::json;

use crate::{
    args::{Machine, MethodFlag, PlanFlag, Puzzle, ReportFormat, TimeLimitFlag},
    output::print,
    sizes::SIZE,
    status::Status,
    terminal::{Reporting, human},
    watch::{StopPolicy, Watch},
};

/// Predict the time and memory of a count from a sample of its work
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens estimate 18
  nqueens estimate 18 --threads 192 --format json")]
pub struct EstimateArgs {
    /// The size, from 0 to 32
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| SIZE.one(text))]
    n: Option<usize>,
    #[command(flatten)]
    method: MethodFlag,
    #[command(flatten)]
    plan: PlanFlag,
    /// Draws to time [default: up to 192, within 45 s up to n=24 and 4 min above]
    #[arg(long, value_name = "K")]
    sample: Option<usize>,
    /// Chooses the sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// For people or for scripts
    #[arg(long, short, value_enum, default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

impl EstimateArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let board = self.puzzle.board(self.n)?;
        let n = board.size();
        let watch = Watch::start(StopPolicy::AtClosedPipe, self.time_limit.time_limit);
        let estimate = Estimate::new(board).method(self.method.method).seed(self.seed);
        let estimate = self.plan.plan.into_iter().fold(estimate, Estimate::plan);
        let (options, reporter) = reporting.attach(self.machine.options(&watch), format!("sampling n={n}"));
        let result = self.sample.into_iter().fold(estimate, Estimate::samples).run(&options);
        reporter.end();
        let estimated = match result {
            Err(Error::Cancelled) => return Ok(watch.stopped(" before there was an estimate")),
            result => result?,
        };
        print(if self.format == ReportFormat::Json { as_json(n, &estimated) } else { as_text(n, &estimated) })?;
        Ok(if watch.cancel.is_cancelled() {
            watch.stopped("; the sample is smaller than planned")
        } else {
            Status::Done
        })
    }
}

fn as_text(n: usize, estimated: &Estimated) -> String {
    let Estimated { cpu_seconds_range: (low, high), threads, tasks, samples, method, kernel, .. } = estimated;
    let [cpu, low, high, wall] = [estimated.cpu_seconds, *low, *high, estimated.wall_seconds].map(human);
    let memory = estimated.memory_bytes.div_ceil(1 << 20);
    format!(
        "n={n}: {tasks} tasks by the {method} method, on the {kernel} kernel\n\
         CPU time   {cpu} ({low} to {high}, from {samples} samples)\n\
         wall time  {wall} on {threads} thread(s), projected\n\
         memory     at most {memory} MiB\n"
    )
}

fn as_json(n: usize, estimated: &Estimated) -> String {
    let report = json!({
        "n": n,
        "cpu_seconds": estimated.cpu_seconds,
        "cpu_seconds_low": estimated.cpu_seconds_range.0,
        "cpu_seconds_high": estimated.cpu_seconds_range.1,
        "wall_seconds": estimated.wall_seconds,
        "threads": estimated.threads,
        "memory_bytes": estimated.memory_bytes,
        "tasks": estimated.tasks,
        "samples": estimated.samples,
        "method": estimated.method.to_string(),
        "kernel": estimated.kernel.to_string(),
        "plan": estimated.plan,
    });
    format!("{report}\n")
}
