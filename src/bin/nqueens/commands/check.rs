//! `nqueens check`.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use nqueens::{Board, BoardReader, Cancel, Completeness, Error, Gallery};
use serde::Serialize;

use crate::{
    args::{Machine, Notation, OutputFlag, Puzzle, TimeLimitFlag},
    output::{Output, choose_format, input_name, is_standard},
    sizes::FIND_SIZE,
    status::{Status, despite_closed_pipe},
    terminal::{Reporting, say},
    watch::{Stake, Watch},
};

/// Wrong boards past this many are only counted.
const MOST_NAMED: u64 = 20;
/// To look at the clock takes a good part of the time that a board does.
const BOARDS_BETWEEN_LOOKS: u64 = 64;

/// Verify one board or a stream of them; exit 1 if any is wrong
#[derive(Args)]
#[command(after_help = "Examples:
  echo 1 3 0 2 | nqueens check
  nqueens list 10 --format bytes | nqueens check --complete
  nqueens list 8 --queen b4 | nqueens check --complete --queen b4
  nqueens list 6 | nqueens check --format jsonl
  nqueens find 8 | nqueens check --format svg --output board.svg")]
pub struct CheckArgs {
    /// Grids, lists, or another solver's output [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Also demand that the boards are the whole list, in any order: all differ, and are as many as a count finds
    #[arg(long)]
    complete: bool,
    /// The whole list has only the first solution of each symmetry class
    #[arg(long, requires = "complete")]
    unique: bool,
    /// The size of the boards [default: each shows its own]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = |text: &str| FIND_SIZE.one(text))]
    size: Option<usize>,
    /// A summary, a verdict for each board, or a picture with the attacks marked [default: by the extension of --output, else text]
    #[arg(long = "format", short = 'f', value_name = "FORMAT", value_enum)]
    given_format: Option<Format>,
    #[arg(skip = Format::Text)]
    format: Format,
    #[command(flatten)]
    output: OutputFlag,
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
    Jsonl,
    Svg,
}

/// A line of `--format jsonl`.
#[derive(Serialize)]
struct Verdict<'a> {
    index: u64,
    line: u64,
    n: usize,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

/// What the boards are held to, beyond being solutions.
struct Demand {
    puzzle: Board,
    list: Option<Completeness>,
}

#[derive(Default)]
struct Findings {
    /// A board takes over 10 ns, so 2^64 of them would take thousands of years.
    boards: u64,
    wrong: u64,
    gallery: Gallery,
    demand: Option<Demand>,
}

impl CheckArgs {
    pub fn run(mut self, reporting: Reporting) -> Result<Status> {
        self.format = choose_format(&self.output.output, self.given_format, Format::Text)?;
        let output = Output::open(&self.output.output)?;
        let watch = Watch::start(Stake::Verdict, self.time_limit.time_limit);
        watch.finish(self.check(output, &watch, reporting), "; the check has no verdict")
    }

    fn check(&self, mut output: Output, watch: &Watch, reporting: Reporting) -> Result<Status> {
        let Findings { boards, wrong, gallery, demand } = self.check_each(&mut output, &watch.cancel)?;
        let missing = match demand.and_then(|demand| demand.list) {
            Some(list) => {
                let (options, _reporter) = reporting.attach(self.machine.options(watch), "count".into());
                list.missing(&options)?
            }
            None if boards == 0 => {
                say(format_args!("{}: there are no boards to check", input_name(&self.file)));
                return Ok(Status::No);
            }
            None => Some(0),
        };
        let shortfall = match missing {
            Some(0) => None,
            Some(1) => Some("incomplete: 1 solution is missing".to_string()),
            Some(missing) => Some(format!("incomplete: {missing} solutions are missing")),
            None => Some("out of order: whether any solution is missing is unknown".into()),
        };
        let text = match self.format {
            Format::Text => self.summary(boards, wrong, shortfall.as_deref()),
            Format::Jsonl => String::new(),
            Format::Svg => gallery.to_string(),
        };
        shortfall.iter().filter(|_| self.format != Format::Text).for_each(say);
        despite_closed_pipe(output.commit_text(text))?;
        Ok(if wrong == 0 && shortfall.is_none() { Status::Done } else { Status::No })
    }

    fn summary(&self, boards: u64, wrong: u64, shortfall: Option<&str>) -> String {
        let whole = if self.complete { ", and the list is whole" } else { "" };
        match (boards, wrong, shortfall) {
            (0, _, None) => format!("ok: there are no solutions{whole}\n"),
            (1, 0, None) => format!("ok: the board is a solution{whole}\n"),
            (_, 0, None) => format!("ok: all {boards} boards are solutions{whole}\n"),
            (_, _, None) => format!("wrong: {wrong} of {boards}\n"),
            (_, 0, Some(shortfall)) => format!("{shortfall}\n"),
            (_, _, Some(shortfall)) => format!("wrong: {wrong} of {boards}\n{shortfall}\n"),
        }
    }

    /// It is `None` where the flags make no demand, or leave its size to the first board.
    fn demand(&self, n: Option<usize>) -> Result<Option<Demand>> {
        let has_size = n.is_some() || self.puzzle.board.is_some();
        if !has_size || !self.complete && !self.puzzle.is_given() {
            return Ok(None);
        }
        let puzzle = self.puzzle.beside_answers(n)?;
        let list = self.complete.then(|| Completeness::new(puzzle.clone())?.unique(self.unique)).transpose()?;
        Ok(Some(Demand { puzzle, list }))
    }

    fn check_each(&self, output: &mut Output, cancel: &Cancel) -> Result<Findings> {
        let (name, notation) = (|| input_name(&self.file), &self.puzzle.notation);
        ensure!(
            !is_standard(&self.file) || !self.puzzle.board.as_deref().is_some_and(is_standard),
            "the puzzle and the boards cannot both be standard input"
        );
        let mut findings = Findings { demand: self.demand(self.size)?, ..Findings::default() };
        let reader = notation.reader(&self.file).with_context(name)?.puzzles(false).one_list(self.complete);
        let mut reader = self.size.into_iter().fold(reader, BoardReader::size);
        while let Some(board) = reader.next().transpose().with_context(name)? {
            findings.boards += 1;
            let (index, line) = (findings.boards, reader.line());
            if index % BOARDS_BETWEEN_LOOKS == 0 && cancel.is_cancelled() {
                return Err(Error::Cancelled.into());
            } else if index == 1 && findings.demand.is_none() {
                findings.demand = self.demand(Some(board.size()))?;
            }
            let reason =
                reason(&board, findings.demand.as_mut()).with_context(|| format!("{}: line {line}", name()))?;
            findings.wrong += u64::from(reason.is_some());
            if self.format == Format::Jsonl {
                let status = if reason.is_some() { "wrong" } else { "ok" };
                let verdict = Verdict { index, line, n: board.size(), status, reason: reason.as_deref() };
                let text = serde_json::to_string(&verdict)? + "\n";
                despite_closed_pipe(output.write_all(text.as_bytes()).map_err(Into::into))?;
            } else if let Some(reason) = reason.filter(|_| findings.wrong <= MOST_NAMED) {
                say(format_args!("board {index} (line {line}) is wrong: {reason}"));
            }
            if self.format == Format::Svg {
                let added = findings.gallery.add(&board);
                added.map_err(|error| anyhow!("{}: {error}; give it less, as with list --limit", name()))?;
            }
        }
        if findings.demand.is_none() {
            findings.demand = self.demand(reader.stated_size())?;
        }
        Notation::report_text_lines(&reader, &self.file);
        Ok(findings)
    }
}

/// Why a board is wrong.
fn reason(board: &Board, demand: Option<&mut Demand>) -> Result<Option<String>> {
    Ok(match demand {
        Some(Demand { list: Some(list), .. }) => match list.add(board) {
            Err(Error::Invalid(reason)) => Some(reason),
            added => added.map(|()| None)?,
        },
        Some(Demand { puzzle, .. }) => board.flaw_against(puzzle).map(|flaw| flaw.to_string()),
        None => board.flaw().map(|flaw| flaw.to_string()),
    })
}
