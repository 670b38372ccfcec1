//! `nqueens merge`.

use anyhow::Result;
use clap::Args;
use nqueens::{CpuTime, Ledgers, Merged, Turns};
use serde_json::{Value, json};

use super::advice::with_how_to_audit;
use crate::{
    args::{LedgerPaths, ReportFormat, ThreadsFlag, UniqueFlag},
    output::print,
    status::{Status, despite_closed_pipe},
    terminal::{Reporting, human, percent, say},
    watch::{StopPolicy, Watch},
};

/// Add ledgers up; print the total only if every task is present, else exit 3
#[derive(Args)]
#[command(after_help = "Examples:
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

impl MergeArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let watch = Watch::start(StopPolicy::DespiteClosedPipe, None);
        watch.finish(self.merge(&watch, reporting), "")
    }

    fn merge(&self, watch: &Watch, reporting: Reporting) -> Result<Status> {
        let (options, reporter) = reporting.attach(self.threads.options(watch), "merge".into());
        let ledgers = self.ledgers.read(&options)?;
        let ledgers = if self.independent { ledgers.independent() } else { ledgers };
        let merged = ledgers.merge(self.unique.unique, &options);
        let mut merged = merged.map_err(|error| with_how_to_audit(error, &self.ledgers.ledgers))?;
        if let Some(shards) = self.shards {
            (merged.shards, merged.missing) = (Some(shards), ledgers.missing(shards)?);
        }
        reporter.end();
        despite_closed_pipe(print(match self.format {
            ReportFormat::Text => merged.total.map_or(String::new(), |total| format!("{total}\n")),
            ReportFormat::Json => format!("{}\n", report(&merged)),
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

/// Scripts may rely on the order, so new fields go last.
fn report(merged: &Merged) -> Value {
    let cpu = merged.cpu_times.iter().map(|cpu| {
        json!({
            "host": cpu.host,
            "kernel": cpu.kernel,
            "version": cpu.version,
            "runs": cpu.runs,
            "seconds": cpu.time.as_secs_f64(),
            "processor": cpu.processor,
            "commit": cpu.commit,
            "independent": cpu.independent,
        })
    });
    let subtotals = merged.by_black_queens.iter().flatten().map(|(queens, sum)| (queens.to_string(), sum.to_string()));
    let mut report = json!({
        "n": merged.n,
        "complete": merged.total.is_some(),
        "count": merged.total.map(|total| total.to_string()),
        "done": merged.done,
        "shards": merged.shards,
        "missing": merged.missing,
        "array": as_array(&merged.missing),
        "method": merged.method.to_string(),
        "plan": merged.plan,
        "verified": merged.verified,
        "by_black_queens": merged.by_black_queens.is_some().then(|| Value::from_iter(subtotals)),
        "cpu_seconds": merged.cpu_times.iter().fold(0.0, |sum, cpu| sum + cpu.time.as_secs_f64()),
        "cpu": Value::from_iter(cpu),
        "untimed_ledgers": merged.untimed_ledgers,
    });
    add_turns(&mut report, merged.turns);
    report["confirmed"] = merged.confirmed.into();
    report["confirmed_independently"] = merged.confirmed_independently.into();
    report
}

/// What `--unique` adds to the JSON of a total.
pub fn add_turns(report: &mut Value, turns: Option<Turns>) {
    let Some(Turns { all, half, quarter, .. }) = turns else { return };
    for (name, count) in [("all", all), ("half_turn", half), ("quarter_turn", quarter)] {
        report[name] = count.to_string().into();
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
        lines.push(format!("{} ledger(s) began in format 1, which records no CPU time", merged.untimed_ledgers));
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
