//! `nqueens count`.

use std::{
    collections::{HashMap, hash_map::Entry},
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use clap::Args;
use nqueens::{Board, Count, Counted, Error, Ledgers, Options, Shard};
use serde_json::{Value, json};

use super::{
    advice::with_how_to_audit,
    bulk::{Answer, BoardsFlag, Bulk, PuzzleFiles},
    merge::add_turns,
    table::{Table, TableFormat},
};
use crate::{
    args::{Machine, MethodFlag, PlanFlag, Puzzle, TimeLimitFlag, UniqueFlag},
    number::number,
    output::{Output, is_standard},
    sizes::{Quantity, SEARCH_SIZE, SIZE, sizes},
    status::Status,
    terminal::{Reporting, human, percent, say},
    watch::{StopPolicy, Watch},
};

/// Count the solutions
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens count 16
  nqueens count 4..12 16 --format csv
  nqueens count 8 --queen b4 --queen d5
  nqueens count 100 --queen a1 --limit 2
  printf '1 3 0 2\\n0 1 2\\n' | nqueens count --boards -
  nqueens count 17 --ledger q17.ledger --time-limit 2h
  nqueens count 17 --shard 3/8 --ledger q17-3.ledger
  nqueens count 15 --ledger q15.ledger --via 'nice nqueens'
  nqueens count 16 --independent")]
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
    /// Stop at K solutions, so that 2 tells none, one and several apart; N may then go up to 1000
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = number::<u128>)]
    #[arg(conflicts_with_all = ["method", "plan", "unique", "independent", "ledger", "shard", "reuse"])]
    limit: Option<u128>,
    /// Compute the same tasks by other code, to confirm a count; merge compares the two
    #[arg(long)]
    independent: bool,
    /// Text is the bare number, or n, a tab and the count for a batch
    #[arg(long, short, value_enum, default_value = "text")]
    format: TableFormat,
    /// Record finished work here, and resume from it; in a batch, a folder
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// Do only the Ith of K parts, I from 1; merge adds them up
    #[arg(long, value_name = "I/K", requires = "ledger")]
    shard: Option<Shard>,
    /// Skip the tasks that any ledger in this folder has finished; repeatable
    #[arg(long, value_name = "FOLDER", conflicts_with = "boards")]
    reuse: Vec<PathBuf>,
    /// Keep the ledger here, and compute through a command that runs nqueens, such as 'ssh node1 nqueens'
    #[arg(long, value_name = "COMMAND", requires = "ledger")]
    via: Option<OsString>,
    /// With --via, give up after a silence of this long
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = humantime::parse_duration)]
    patience: Duration,
    /// Read a ledger from standard input, and write the records that it lacks as they are made; --via runs this
    #[arg(long, conflicts_with_all = ["sizes", "method", "plan", "unique", "limit", "independent", "format"])]
    #[arg(conflicts_with_all = ["ledger", "shard", "reuse", "via", "board", "boards", "queen", "block"])]
    pipe: bool,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    machine: Machine,
    /// Pin each worker to a processor, physical cores before their siblings
    #[arg(long, conflicts_with = "boards")]
    pin: bool,
    #[command(flatten)]
    puzzle: Puzzle,
    #[command(flatten)]
    boards: BoardsFlag,
}

impl CountArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        if self.pipe {
            let watch = Watch::start(StopPolicy::AtClosedPipe, self.time_limit.time_limit);
            let (options, _reporter) = reporting.attach(self.machine.options(&watch).pin(self.pin), "count".into());
            let piped = nqueens::count_piped(io::stdin(), io::stdout(), &options);
            return watch.finish(piped.map(|()| Status::Done).map_err(Into::into), "");
        }
        if let Some(path) = self.boards.boards.clone() {
            return self.count_puzzles(path);
        }
        ensure!(!self.is_batch() || self.puzzle.board.is_none(), "--board gives one size, and cannot go with a batch");
        ensure!(!self.ledger.as_deref().is_some_and(is_standard), "a ledger must be a file, so that it can be resumed");
        let sizes = sizes(&self.sizes, self.size())?;
        // Each size is validated before any work starts, and held once however often it is named.
        let mut boards = HashMap::new();
        for n in sizes.iter().cloned().flatten() {
            if let Entry::Vacant(entry) = boards.entry(n) {
                entry.insert(self.puzzle.board(Some(n))?);
            }
        }
        let without_size = sizes.is_empty().then(|| self.puzzle.board(None)).transpose()?;
        let boards = sizes.into_iter().flatten().map(|n| boards[&n].clone()).chain(without_size);

        let policy = if self.ledger.is_some() { StopPolicy::AfterSaving } else { StopPolicy::AtClosedPipe };
        let watch = Watch::start(policy, self.time_limit.time_limit);
        let mut table = Table::new(self.format, Output::open(Path::new("-"))?);
        let status = self.count_each(boards, &mut table, &watch, reporting);
        // A refusal prints nothing, and neither does a shard, which has no count.
        let is_silent = table.is_empty && (status.is_err() || matches!(status, Ok(Status::Done)));
        let closed = if is_silent { Ok(()) } else { table.close() };
        status.and_then(|status| closed.map(|()| status))
    }

    fn size(&self) -> Quantity {
        if self.limit.is_some() { SEARCH_SIZE } else { SIZE }
    }

    fn is_batch(&self) -> bool {
        self.sizes.len() > 1 || self.sizes.iter().any(|size| size.parse::<i64>().is_err())
    }

    /// Makes the count of a board, with the flags that are the same for every board.
    fn count_of(&self) -> impl Fn(Board) -> Count + use<> {
        let (method, plan, unique, independent) =
            (self.method.method, self.plan.plan, self.unique.unique, self.independent);
        move |board| {
            plan.into_iter().fold(Count::new(board).method(method).unique(unique).independent(independent), Count::plan)
        }
    }

    fn count_puzzles(self, path: PathBuf) -> Result<Status> {
        ensure!(!self.is_batch(), "--boards goes with one size or none, and not with a batch of them");
        ensure!(self.ledger.is_none(), "--boards keeps no ledger; count a long puzzle alone, with --board");
        let size = self.sizes.first().map(|size| self.size().one(size)).transpose()?;
        let (count_of, limit, unique) = (self.count_of(), self.limit, self.unique.unique);
        let watch = Watch::start(StopPolicy::AtClosedPipe, None);
        let bulk = Bulk {
            source: PuzzleFiles { path, size, notation: self.puzzle.notation },
            time_limit: self.time_limit.time_limit,
            options: self.machine.options(&watch),
            table: Table::new(self.format, Output::open(Path::new("-"))?),
            watch,
        };
        let solve = move |board: Board, options: &Options| {
            let count = match limit {
                Some(limit) => nqueens::count_up_to(&board, limit, options)?,
                None => count_of(board).total(options).map_err(|error| with_how_to_audit(error, &[]))?,
            };
            Ok(Answer { status: status_of(count, limit), value: count.to_string().into() })
        };
        bulk.run(solve, |Answer { status, value }| {
            vec![("count", value.clone()), ("status", (*status).into()), ("unique", unique.into())]
        })
    }

    fn count_each(
        &self,
        boards: impl Iterator<Item = Board>,
        table: &mut Table,
        watch: &Watch,
        reporting: Reporting,
    ) -> Result<Status> {
        for board in boards {
            let (n, ledger) = (board.size(), self.ledger(board.size()));
            let (options, reporter) = reporting.attach(self.machine.options(watch).pin(self.pin), format!("n={n}"));
            if let Some(limit) = self.limit {
                let (began, result) = (Instant::now(), nqueens::count_up_to(&board, limit, &options));
                reporter.end();
                let count = match result {
                    Err(Error::Cancelled) => return Ok(watch.stopped(&format!("; the count of n={n} is unknown"))),
                    result => result?,
                };
                self.add_row(table, n, count, began.elapsed(), json!({ "status": status_of(count, self.limit) }))?;
                continue;
            }
            let count = self.reuse.iter().fold(self.count_of()(board), Count::reuse);
            let count = ledger.iter().fold(self.shard.into_iter().fold(count, Count::shard), Count::ledger);
            if ledger.is_none() {
                reporter.advise_if_long(
                    "if it is stopped, all is lost; start it again with --ledger FILE to save as it goes",
                );
            }
            let result = match &self.via {
                Some(via) => count.run_via(&mut self.other_end(via), self.patience, &options),
                None => count.run(&options),
            };
            let done = percent(reporter.end());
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
                (Err(error @ Error::Mismatch(_)), _) => {
                    // Records that disagree name their own lines, and an audit could not read them.
                    let ledgers: Vec<PathBuf> = ledger.iter().chain(&self.reuse).cloned().collect();
                    let disagree = matches!(Ledgers::read(&ledgers, &Options::new()), Err(Error::Mismatch(_)));
                    return Err(if disagree { error } else { with_how_to_audit(error, &ledgers) }.into());
                }
                (result, _) => result?,
            };
            if let Some(total) = counted.total {
                self.add_row(table, n, total, counted.elapsed, self.details(&counted))?;
            } else if let Some(shard) = counted.shard.filter(|_| !reporting.is_quiet()) {
                let time = human(counted.elapsed.as_secs_f64());
                say(format_args!("shard {shard} of n={n} is done, in {time}; nqueens merge adds the shards up"));
            }
        }
        Ok(Status::Done)
    }

    /// The flags about the machine go to the one that computes.
    fn other_end(&self, via: &OsStr) -> Command {
        let mut command = Command::new("sh");
        // The shell makes way, so that it is the command itself that is killed in the end.
        command.arg("-c").arg(OsString::from_iter(["exec env ".as_ref(), via, " \"$@\"".as_ref()]));
        command.args(["sh", "count", "--pipe", "--kernel", &self.machine.kernel.kernel.to_string()]);
        command.args(self.machine.threads.threads.map(|threads| format!("--threads={threads}")));
        command.args(self.pin.then_some("--pin"));
        command
    }

    fn details(&self, Counted { threads, method, kernel, turns, .. }: &Counted) -> Value {
        let (method, kernel) = (method.to_string(), kernel.to_string());
        let mut details =
            json!({ "threads": threads, "method": method, "kernel": kernel, "unique": self.unique.unique });
        // CSV has the same columns for every count.
        add_turns(&mut details, turns.filter(|_| self.format != TableFormat::Csv));
        details
    }

    /// Scripts rely on the order of the fields, so a new one goes last. The count is text, since jq would round it.
    fn add_row(&self, table: &mut Table, n: usize, count: u128, time: Duration, details: Value) -> Result<()> {
        let mut row = json!({ "n": n, "count": count.to_string(), "seconds": table.seconds(time) });
        details.as_object().into_iter().flatten().for_each(|(name, value)| row[name] = value.clone());
        table.add(&row, &if self.is_batch() { format!("{n}\t{count}") } else { count.to_string() })
    }

    fn ledger(&self, n: usize) -> Option<PathBuf> {
        let Some(folder) = self.ledger.as_ref().filter(|_| self.is_batch()) else { return self.ledger.clone() };
        let part = self.shard.map_or(String::new(), |shard| format!("-{shard}").replace('/', "-of-"));
        let kind = if self.independent { "-independent" } else { "" };
        Some(folder.join(format!("n{n}{part}{kind}.ledger")))
    }
}

/// Whether `count` is all of the solutions, as a row says it.
fn status_of(count: u128, limit: Option<u128>) -> &'static str {
    if Some(count) == limit { "limit" } else { "counted" }
}
