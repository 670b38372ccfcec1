//! `nqueens count`.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use nqueens::{Board, Count, Counted, Error, Shard};
use serde_json::{Value, json};

use super::merge::TurnsReport;
use crate::{
    args::{Machine, MethodFlag, PlanFlag, Puzzle, TimeLimitFlag, UniqueFlag},
    output::{is_standard, print},
    sizes::sizes,
    status::Status,
    terminal::{Reporting, human, percent, say},
    watch::{Stake, Watch},
};

/// Count the solutions
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens count 16
  nqueens count 4..12 16 --format csv
  nqueens count 8 --queen b4 --queen d5
  nqueens count 17 --ledger q17.ledger --time-limit 2h
  nqueens count 17 --shard 3/8 --ledger q17-3.ledger")]
pub struct CountArgs {
    /// Sizes from 0 to 32, ranges such as 4..12, or - to read them from standard input
    #[arg(value_name = "N", allow_negative_numbers = true)]
    sizes: Vec<String>,
    #[command(flatten)]
    method: MethodFlag,
    #[command(flatten)]
    plan: PlanFlag,
    #[command(flatten)]
    unique: UniqueFlag,
    /// Text is the bare number, or n, a tab and the count for a batch
    #[arg(long, short, value_enum, default_value = "text")]
    format: Format,
    /// Record finished work here, and resume from it; in a batch, a folder
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// Do only the Ith of K parts, I from 1; merge adds them up
    #[arg(long, value_name = "I/K", requires = "ledger")]
    shard: Option<Shard>,
    /// Skip the tasks that any ledger in this folder has finished; repeatable
    #[arg(long, value_name = "FOLDER")]
    reuse: Vec<PathBuf>,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Format {
    Text,
    Csv,
    Jsonl,
    Json,
}

impl CountArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let is_batch = self.sizes.len() > 1 || self.sizes.iter().any(|size| size.parse::<i64>().is_err());
        ensure!(!is_batch || self.puzzle.board.is_none(), "--board gives one size, and cannot go with a batch");
        ensure!(!self.ledger.as_deref().is_some_and(is_standard), "a ledger must be a file, so that it can be resumed");
        let sizes: Vec<Option<usize>> = match &self.sizes[..] {
            [] => vec![None],
            arguments => sizes(arguments)?.into_iter().map(Some).collect(),
        };
        let boards: Vec<Board> = sizes.into_iter().map(|n| self.puzzle.board(n)).collect::<Result<_>>()?;
        let watch =
            Watch::start(if self.ledger.is_some() { Stake::Saving } else { Stake::Output }, self.time_limit.time_limit);
        let mut table = Table { format: self.format, is_batch, rows: 0 };
        let status = self.count_each(boards, &mut table, &watch, reporting);
        let closed = table.close();
        status.and_then(|status| closed.map(|()| status))
    }

    fn count_each(&self, boards: Vec<Board>, table: &mut Table, watch: &Watch, reporting: Reporting) -> Result<Status> {
        for board in boards {
            let (n, ledger) = (board.size(), self.ledger(board.size(), table.is_batch)?);
            let count = Count::new(board).method(self.method.method).unique(self.unique.unique);
            let count = self.plan.plan.into_iter().fold(count, Count::plan);
            let count = self.reuse.iter().fold(count, Count::reuse);
            let count = ledger.iter().fold(self.shard.into_iter().fold(count, Count::shard), Count::ledger);
            let (options, reporter) = reporting.attach(self.machine.options(watch), format!("n={n}"));
            let (result, done) = (count.run(&options), percent(reporter.end()));
            let counted = match (result, &ledger) {
                (Err(Error::Cancelled), Some(ledger)) => {
                    let saved = format!("{done} of n={n} is saved in {}", ledger.display());
                    let status = watch.stopped(&format!(": {saved}\nto resume, run the same command again"));
                    let had_time = self.time_limit.time_limit.is_some_and(|limit| !limit.is_zero());
                    if status == Status::Incomplete && had_time && !reporter.has_advanced() {
                        say("warning: no task ended in that time, so nothing new is saved; give a longer --time-limit");
                    }
                    return Ok(status);
                }
                (Err(Error::Cancelled), None) => {
                    return Ok(
                        watch.stopped(&format!(" with {done} of n={n} done\nwith --ledger FILE, a count can resume"))
                    );
                }
                (result, _) => result?,
            };
            match (counted.total, counted.shard) {
                (Some(total), _) => table.add(n, total, &counted)?,
                (None, Some(shard)) if !reporting.is_quiet() => {
                    let time = human(counted.elapsed.as_secs_f64());
                    say(format_args!("shard {shard} of n={n} is done, in {time}; nqueens merge adds the shards up"));
                }
                (None, _) => {}
            }
        }
        Ok(Status::Done)
    }

    fn ledger(&self, n: usize, is_batch: bool) -> Result<Option<PathBuf>> {
        let Some(folder) = self.ledger.as_ref().filter(|_| is_batch) else { return Ok(self.ledger.clone()) };
        fs::create_dir_all(folder).with_context(|| {
            format!("a batch keeps its ledgers in a folder, and {} cannot be one", folder.display())
        })?;
        let part = self.shard.map_or(String::new(), |shard| format!("-{shard}").replace('/', "-of-"));
        Ok(Some(folder.join(format!("n{n}{part}.ledger"))))
    }
}

/// Prints each count as soon as it is known.
struct Table {
    format: Format,
    is_batch: bool,
    rows: usize,
}

impl Table {
    fn add(&mut self, n: usize, total: u128, counted: &Counted) -> Result<()> {
        let (Counted { threads, method, kernel, .. }, seconds) = (counted, counted.elapsed.as_micros() as f64 / 1e6);
        let mut object = json!({
            "n": n, "count": total.to_string(), "seconds": seconds, "threads": threads,
            "method": method.to_string(), "kernel": kernel.to_string(),
        });
        if let (Some(fields), Value::Object(turns)) =
            (object.as_object_mut(), json!(counted.turns.map(TurnsReport::from)))
        {
            fields.extend(turns);
        }
        self.rows += 1;
        let first_or = |first: &'static str, later: &'static str| if self.rows == 1 { first } else { later };
        print(match self.format {
            Format::Text if self.is_batch => format!("{n}\t{total}\n"),
            Format::Text => format!("{total}\n"),
            Format::Csv => {
                let header = first_or("n,count,seconds,threads,method,kernel\n", "");
                format!("{header}{n},{total},{seconds:.6},{threads},{method},{kernel}\n")
            }
            Format::Jsonl => format!("{object}\n"),
            Format::Json => format!("{}{object}\n", first_or("[", ",")),
        })
    }

    /// An array is closed even when the batch was cut short, so that what was printed can be parsed.
    fn close(&self) -> Result<()> {
        if self.format == Format::Json && self.rows > 0 { print("]\n") } else { Ok(()) }
    }
}
