//! `nqueens merge`.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use nqueens::{CpuTime, Error, Ledgers, Merged, Options, Turns};
use serde::Serialize;

use super::advice::with_advice;
use crate::{
    args::{LedgerPaths, ReportFormat, ThreadsFlag, UniqueFlag},
    output::print,
    status::{Status, despite_closed_pipe},
    terminal::{Reporting, human, percent, say},
    watch::{Stake, Watch},
};

/// Add ledgers up; print the total only if every task is present, else exit 3
#[derive(Args)]
#[command(after_help = "Examples:
  mkdir q15
  nqueens count 15 --shard 1/2 --ledger q15/1.ledger
  nqueens count 15 --shard 2/2 --ledger q15/2.ledger
  nqueens merge q15
  nqueens merge q15/*.ledger --unique --format json")]
pub struct MergeArgs {
    #[command(flatten)]
    ledgers: LedgerPaths,
    #[command(flatten)]
    unique: UniqueFlag,
    /// Take the total, and what is missing, from the independent count alone
    #[arg(long)]
    independent: bool,
    /// Name missing work as shards of this K [default: the K that has done the most]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    shards: Option<u32>,
    /// For people or for scripts
    #[arg(long, short, value_enum, default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    threads: ThreadsFlag,
}

/// Scripts may rely on the order, so new fields go last.
#[derive(Serialize)]
struct Report<'a> {
    n: usize,
    complete: bool,
    count: Option<String>,
    done: f64,
    shards: Option<u32>,
    missing: &'a [u32],
    array: String,
    method: String,
    plan: u32,
    verified: bool,
    by_black_queens: Option<BTreeMap<usize, String>>,
    cpu_seconds: f64,
    cpu: Vec<CpuReport<'a>>,
    untimed_ledgers: usize,
    #[serde(flatten)]
    turns: Option<TurnsReport>,
    confirmed: f64,
    confirmed_independently: f64,
}

#[derive(Serialize)]
struct CpuReport<'a> {
    host: &'a str,
    kernel: &'a str,
    version: &'a str,
    runs: usize,
    seconds: f64,
    processor: Option<&'a str>,
    commit: Option<&'a str>,
    independent: bool,
}

/// What `--unique` adds to the JSON of a total.
#[derive(Serialize)]
pub struct TurnsReport {
    all: String,
    half_turn: String,
    quarter_turn: String,
}

impl From<Turns> for TurnsReport {
    fn from(Turns { all, half, quarter, .. }: Turns) -> TurnsReport {
        TurnsReport { all: all.to_string(), half_turn: half.to_string(), quarter_turn: quarter.to_string() }
    }
}

impl MergeArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let watch = Watch::start(Stake::Verdict, None);
        watch.finish(self.merge(&watch, reporting), "")
    }

    fn merge(&self, watch: &Watch, reporting: Reporting) -> Result<Status> {
        let (options, reporter) = reporting.attach(self.threads.options(watch), "merge".into());
        let advised = |error| with_advice(error, &self.ledgers.ledgers);
        let ledgers = self.ledgers.read(&options).map_err(advised)?;
        let ledgers = if self.independent { ledgers.independent() } else { ledgers };
        let merged = self.add_up(&ledgers, &options).map_err(advised)?;
        reporter.end();
        despite_closed_pipe(print(match self.format {
            ReportFormat::Text => merged.total.map_or(String::new(), |total| format!("{total}\n")),
            ReportFormat::Json => serde_json::to_string(&Report::new(&merged))? + "\n",
        }))?;
        if merged.total.is_none() {
            self.advise(&ledgers, &merged)?;
            return Ok(Status::Incomplete);
        }
        let is_wordy = self.format == ReportFormat::Text && !reporting.is_quiet();
        if !merged.verified {
            say("unverified: no published count confirms this total");
        } else if is_wordy {
            say("verified: the total agrees with the published count");
        }
        if is_wordy {
            evidence(&merged).into_iter().for_each(say);
        }
        Ok(Status::Done)
    }

    fn add_up(&self, ledgers: &Ledgers, options: &Options) -> Result<Merged, Error> {
        let mut merged = ledgers.merge(self.unique.unique, options)?;
        if let Some(shards) = self.shards {
            merged.missing = ledgers.missing(shards)?;
            merged.shards = Some(shards);
        }
        Ok(merged)
    }

    fn advise(&self, ledgers: &Ledgers, merged: &Merged) -> Result<()> {
        say(format_args!("incomplete: {} of n={} is done, so there is no total yet", percent(merged.done), merged.n));
        confirmation(merged).into_iter().for_each(say);
        if ledgers.is_independent() {
            say("this is an independent count, so what is rerun needs --independent");
        }
        let Some(shards) = merged.shards else {
            say("to finish it, run its count command again");
            return Ok(());
        };
        say(format_args!("of the {shards} shards, rerun --array={}", as_array(&merged.missing)));
        let others: Vec<u32> = ledgers.shardings().into_iter().filter(|&other| other != shards).collect();
        for &other in others.iter().filter(|_| self.shards.is_none()) {
            say(format_args!("or else, of the {other} shards, {}", as_array(&ledgers.missing(other)?)));
        }
        if !others.is_empty() {
            say("add --reuse FOLDER to the count, so that nothing is done twice");
        }
        Ok(())
    }
}

impl<'a> Report<'a> {
    fn new(merged: &'a Merged) -> Report<'a> {
        let as_strings = |subtotals: &BTreeMap<usize, u128>| {
            subtotals.iter().map(|(&queens, sum)| (queens, sum.to_string())).collect()
        };
        let cpu_report =
            |CpuTime { host, kernel, version, runs, time, processor, commit, independent, .. }: &'a CpuTime| {
                CpuReport {
                    host,
                    kernel,
                    version,
                    runs: *runs,
                    seconds: time.as_secs_f64(),
                    processor: processor.as_deref(),
                    commit: commit.as_deref(),
                    independent: *independent,
                }
            };
        Report {
            n: merged.n,
            complete: merged.total.is_some(),
            count: merged.total.map(|total| total.to_string()),
            done: merged.done,
            shards: merged.shards,
            missing: &merged.missing,
            array: as_array(&merged.missing),
            method: merged.method.to_string(),
            plan: merged.plan,
            verified: merged.verified,
            by_black_queens: merged.by_black_queens.as_ref().map(as_strings),
            cpu_seconds: merged.cpu_times.iter().fold(0.0, |sum, cpu| sum + cpu.time.as_secs_f64()),
            cpu: merged.cpu_times.iter().map(cpu_report).collect(),
            untimed_ledgers: merged.untimed_ledgers,
            turns: merged.turns.map(TurnsReport::from),
            confirmed: merged.confirmed,
            confirmed_independently: merged.confirmed_independently,
        }
    }
}

fn confirmation(merged: &Merged) -> Option<String> {
    let [twice, independently] = [merged.confirmed, merged.confirmed_independently].map(percent);
    (merged.confirmed > 0.0).then(|| {
        format!("confirmed: two runs agree on {twice} of the work, and on {independently} one was independent")
    })
}

/// What is worth publishing beside a total.
fn evidence(merged: &Merged) -> Vec<String> {
    let mut lines = Vec::from_iter(confirmation(merged));
    lines.push(format!("counted by the {} method, plan {}", merged.method, merged.plan));
    for (queens, solutions) in merged.by_black_queens.iter().flatten() {
        lines.push(format!("with {queens} queens on black squares: {solutions}"));
    }
    if let Some(Turns { all, half, quarter, .. }) = merged.turns {
        lines.push(format!("of {all} solutions, a half turn fixes {half} and a quarter turn {quarter}"));
    }
    for CpuTime { host, kernel, version, runs, time, processor, commit, independent, .. } in &merged.cpu_times {
        let [processor, commit] =
            [processor, commit].map(|it| it.as_ref().map_or(String::new(), |it| format!(" ({it})")));
        let (time, kind) = (human(time.as_secs_f64()), if *independent { "independent " } else { "" });
        lines.push(format!(
            "CPU time on {host}{processor}, {kernel} kernel, nqueens {version}{commit}: {time} in {runs} {kind}run(s)"
        ));
    }
    if merged.untimed_ledgers > 0 {
        lines.push(format!("{} ledger(s) of format 1 record no CPU time", merged.untimed_ledgers));
    }
    lines
}

/// As `sbatch --array` takes it: `1-3,7`.
fn as_array(shards: &[u32]) -> String {
    let stretch = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    shards.chunk_by(|shard, next| shard + 1 == *next).map(stretch).collect::<Vec<String>>().join(",")
}
