//! `nqueens audit`.

use std::{hash::BuildHasher, path::PathBuf};

use anyhow::Result;
use clap::{Args, builder::RangedU64ValueParser};
use nqueens::{Audited, Error, Ledgers};

use crate::{
    args::{ThreadsFlag, TimeLimitFlag},
    output::print,
    status::{Status, despite_closed_pipe},
    terminal::{Reporting, say},
    watch::{Stake, Watch},
};

/// Recompute random records of ledgers by a plain search; exit 1 on a difference
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens count 16 --ledger q16.ledger
  nqueens audit q16.ledger --sample 20 --seed 7 --time-limit 1h")]
pub struct AuditArgs {
    /// Ledgers, or folders of them
    #[arg(value_name = "FILE_OR_FOLDER", required = true)]
    ledgers: Vec<PathBuf>,
    /// Records to recompute
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    sample: usize,
    /// Chooses the sample [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl AuditArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let watch = Watch::start(Stake::Saving, self.time_limit.time_limit);
        let seed = self.seed.unwrap_or_else(|| std::hash::RandomState::new().hash_one(0) % 1_000_000_000);
        let (options, reporter) = reporting.attach(self.threads.options(&watch), "audit".into());
        let result =
            Ledgers::read(&self.ledgers, &options).and_then(|ledgers| ledgers.audit(self.sample, seed, &options));
        reporter.end();
        let Audited { records, sampled, checked, share, faults, .. } = match result {
            Err(Error::Cancelled) => return Ok(watch.stopped(" before any record was checked")),
            result => result?,
        };
        let (share, found) = (100.0 * share, faults.len());
        let report = format!(
            "checked {checked} of {records} records, {share:.4}% of the work, with seed {seed}: {found} fault(s)\n"
        );
        despite_closed_pipe(print(report))?;
        faults.iter().for_each(|fault| say(format_args!("fault: {fault}")));
        Ok(if found > 0 {
            say("to have a wrong record redone, delete its line; then run that ledger's count command again");
            Status::No
        } else if checked < sampled {
            watch.stopped(&format!(" with {checked} of {sampled} records checked"))
        } else {
            Status::Done
        })
    }
}
