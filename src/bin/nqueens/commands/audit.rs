//! `nqueens audit`.

use anyhow::Result;
use clap::{Args, builder::RangedU64ValueParser};
use nqueens::{Audit, Audited, Error, Kernel, Options};
use serde_json::{Value, json};

use crate::{
    args::{LedgerPaths, ReportFormat, ThreadsFlag, TimeLimitFlag},
    output::print,
    status::{Status, despite_closed_pipe},
    terminal::{Reporting, say},
    watch::{StopPolicy, Watch},
};

/// Recompute records of ledgers by other code than counted them; exit 1 on a difference
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens count 16 --ledger q16.ledger
  nqueens audit q16.ledger --sample 20 --seed 7 --time-limit 1h
  nqueens audit q16.ledger --fast --all
  nqueens audit q16.ledger --independent --sample 5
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
    /// Chooses the sample [default: a hash of the records]
    #[arg(long)]
    seed: Option<u64>,
    /// Use the vector kernels, by another instruction set or join where there is one, in place of the plain search
    #[arg(long)]
    fast: bool,
    /// Use the code of count --independent, which can also catch a fault in sliding
    #[arg(long, conflicts_with = "fast")]
    independent: bool,
    /// For people or for scripts
    #[arg(long, short, value_enum, default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl AuditArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let watch = Watch::start(StopPolicy::AfterSaving, self.time_limit.time_limit);
        let (options, reporter) = reporting.attach(self.threads.options(&watch), "audit".into());
        let result = self.audit(&options);
        reporter.end();
        let (audited, seed) = match result {
            Err(Error::Cancelled) => return Ok(watch.stopped(" before any record was checked")),
            result => result?,
        };
        despite_closed_pipe(print(match self.format {
            ReportFormat::Text => summary(&audited, seed, self.independent),
            ReportFormat::Json => format!("{}\n", report(&audited, seed, self.independent)),
        }))?;
        Ok(verdict(&audited, &watch))
    }

    /// Also returns the seed, if a sample was drawn.
    fn audit(&self, options: &Options) -> Result<(Audited, Option<u64>), Error> {
        let ledgers = self.ledgers.read(options)?;
        let seed = self.task.is_empty().then(|| self.seed.unwrap_or_else(|| ledgers.seed()));
        let audit = match seed {
            Some(seed) => Audit::sample(if self.all { usize::MAX } else { self.sample }, seed),
            None => Audit::tasks(self.task.iter().copied()),
        };
        Ok((audit.fast(self.fast).independent(self.independent).run(&ledgers, options)?, seed))
    }
}

/// Scripts may rely on the order, so new fields go last.
fn report(audited: &Audited, seed: Option<u64>, independent: bool) -> Value {
    json!({
        "passed": audited.faults.is_empty() && audited.checked == audited.sampled && audited.checked > 0,
        "records": audited.records,
        "sampled": audited.sampled,
        "checked": audited.checked,
        "share": audited.share,
        // As text, because JavaScript would round a large one.
        "seed": seed.map(|seed| seed.to_string()),
        "kernel": audited.kernel.as_ref().map(Kernel::to_string),
        "swapped_joins": audited.swapped_joins,
        "faults": audited.faults,
        "independent": independent,
        "n": audited.n,
        "puzzle": audited.puzzle,
        "method": audited.method.to_string(),
        "plan": audited.plan,
        "fingerprint": format!("{:016x}", audited.fingerprint),
        "tasks": audited.tasks,
        "program": format!("nqueens {}", audited.version),
        "commit": audited.commit,
        "host": audited.host,
        "processor": audited.processor,
    })
}

fn summary(audited: &Audited, seed: Option<u64>, independent: bool) -> String {
    let Audited { records, checked, share, faults, kernel, swapped_joins, .. } = audited;
    let mut text = format!("checked {checked} of {records} records, {:.4}% of the work", 100.0 * share);
    text.extend(seed.map(|seed| format!(", with seed {seed}")));
    text.extend(independent.then_some(", independently"));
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
