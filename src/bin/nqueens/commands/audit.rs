//! `nqueens audit`.

use std::hash::BuildHasher;

use anyhow::Result;
use clap::{Args, builder::RangedU64ValueParser};
use nqueens::{Audit, Audited, Error, Kernel};
use serde::Serialize;

use crate::{
    args::{LedgerPaths, ReportFormat, ThreadsFlag, TimeLimitFlag},
    output::print,
    status::{Status, despite_closed_pipe},
    terminal::{Reporting, say},
    watch::{Stake, Watch},
};

/// Recompute records of ledgers by other code than counted them; exit 1 on a difference
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens count 16 --ledger q16.ledger
  nqueens audit q16.ledger --sample 20 --seed 7 --time-limit 1h
  nqueens audit q16.ledger --fast --all
  nqueens audit q16.ledger --task 3 --format json")]
pub struct AuditArgs {
    #[command(flatten)]
    ledgers: LedgerPaths,
    /// Random records to recompute
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    sample: usize,
    /// Recompute every record, in random order
    #[arg(long, conflicts_with = "sample")]
    all: bool,
    /// Recompute the record of this task; repeatable
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["sample", "all", "seed"])]
    task: Vec<usize>,
    /// Chooses the sample [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    /// Use the vector kernels, by another instruction set or join where there is one, in place of the plain search
    #[arg(long)]
    fast: bool,
    /// For people or for scripts
    #[arg(long, short, value_enum, default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: bool,
    records: usize,
    sampled: usize,
    checked: usize,
    share: f64,
    /// As text, because JavaScript would round a large one.
    seed: Option<String>,
    kernel: Option<String>,
    swapped_joins: bool,
    faults: &'a [String],
}

impl AuditArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let watch = Watch::start(Stake::Saving, self.time_limit.time_limit);
        let new_seed = || std::hash::RandomState::new().hash_one(0) % 1_000_000_000;
        let seed = self.task.is_empty().then(|| self.seed.unwrap_or_else(new_seed));
        let audit = match seed {
            Some(seed) => Audit::sample(if self.all { usize::MAX } else { self.sample }, seed),
            None => Audit::tasks(self.task.iter().copied()),
        };
        let (options, reporter) = reporting.attach(self.threads.options(&watch), "audit".into());
        let result = self.ledgers.read(&options).and_then(|ledgers| audit.fast(self.fast).run(&ledgers, &options));
        reporter.end();
        let audited = match result {
            Err(Error::Cancelled) => return Ok(watch.stopped(" before any record was checked")),
            result => result?,
        };
        despite_closed_pipe(print(match self.format {
            ReportFormat::Text => summary(&audited, seed),
            ReportFormat::Json => serde_json::to_string(&Report::new(&audited, seed))? + "\n",
        }))?;
        Ok(verdict(&audited, &watch))
    }
}

impl<'a> Report<'a> {
    fn new(audited: &'a Audited, seed: Option<u64>) -> Report<'a> {
        let &Audited { records, sampled, checked, share, ref faults, kernel, swapped_joins, .. } = audited;
        Report {
            passed: faults.is_empty() && checked == sampled && checked > 0,
            records,
            sampled,
            checked,
            share,
            seed: seed.map(|seed| seed.to_string()),
            kernel: kernel.as_ref().map(Kernel::to_string),
            swapped_joins,
            faults,
        }
    }
}

fn summary(audited: &Audited, seed: Option<u64>) -> String {
    let Audited { records, checked, share, faults, kernel, swapped_joins, .. } = audited;
    let mut text = format!("checked {checked} of {records} records, {:.4}% of the work", 100.0 * share);
    text.extend(seed.map(|seed| format!(", with seed {seed}")));
    text.extend(kernel.map(|kernel| format!(", on the {kernel} kernel")));
    text.extend(swapped_joins.then_some(" with the joins swapped"));
    format!("{text}: {} fault(s)\n", faults.len())
}

fn verdict(Audited { sampled, checked, faults, .. }: &Audited, watch: &Watch) -> Status {
    faults.iter().for_each(|fault| say(format_args!("fault: {fault}")));
    if !faults.is_empty() {
        say("to have a wrong record redone, delete its line; then run that ledger's count command again");
        Status::No
    } else if checked < sampled {
        watch.stopped(&format!(" with {checked} of {sampled} records checked"))
    } else if *checked == 0 {
        say("incomplete: the ledgers have no records, so nothing was checked");
        Status::Incomplete
    } else {
        Status::Done
    }
}
