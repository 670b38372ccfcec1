//! `nqueens check`.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use nqueens::{Board, BoardReader, Cancel, Completeness, Error, Gallery};
use serde::Serialize;

use super::bulk::files_of_folder;
use crate::{
    args::{Machine, Notation, OutputFlag, Puzzle, TimeLimitFlag},
    output::{Output, choose_format, input_name, is_standard},
    sizes::FIND_SIZE,
    status::{Status, despite_closed_pipe, explained},
    terminal::{Reporting, say},
    watch::{StopPolicy, Watch},
};

/// Wrong boards past this many are only counted, and so are those that cannot be read.
const MOST_NAMED: u64 = 20;

/// Verify one board or a stream of them; exit 1 if any is wrong, and 2 if any cannot be read
#[derive(Args)]
#[command(after_help = "Examples:
  echo 1 3 0 2 | nqueens check
  nqueens list 10 --format bytes | nqueens check --complete
  nqueens list 8 --queen b4 | nqueens check --complete --queen b4
  nqueens puzzle 8 --count 3 --format csv | nqueens check --field solution --format jsonl
  nqueens find 8 | nqueens check --format svg --output board.svg")]
pub struct CheckArgs {
    /// Grids, lists, or another solver's output, in files or folders [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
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
    #[arg(long, short, value_enum)]
    format: Option<Format>,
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
    n: Option<usize>,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
}

/// What the boards are held to, beyond being solutions.
enum Demand {
    Nothing,
    Puzzle(Board),
    List(Completeness),
}

struct Grader<'a> {
    args: &'a CheckArgs,
    format: Format,
    output: Output,
    gallery: Gallery,
    /// `None` until a board has shown the size.
    demand: Option<Demand>,
    /// Whether a verdict names its file.
    has_several_files: bool,
    /// A board takes over a nanosecond, so 2^64 of them would take centuries.
    right: u64,
    wrong: u64,
    unreadable: u64,
}

impl CheckArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let format = choose_format(&self.output.output, self.format, Format::Text)?;
        let output = Output::open(&self.output.output)?;
        let watch = Watch::start(StopPolicy::DespiteClosedPipe, self.time_limit.time_limit);
        watch.finish(self.check(format, output, &watch, reporting), "; the check has no verdict")
    }

    fn check(&self, format: Format, output: Output, watch: &Watch, reporting: Reporting) -> Result<Status> {
        let is_clash =
            self.files.iter().any(|file| is_standard(file)) && self.puzzle.board.as_deref().is_some_and(is_standard);
        ensure!(!is_clash, "the puzzle and the boards cannot both be standard input");
        let mut files = Vec::new();
        for path in &self.files {
            files.extend(files_of_folder(path)?.unwrap_or_else(|| vec![path.clone()]));
        }
        let (demand, has_several_files) = (self.demand(self.size)?, files[..] != self.files[..1]);
        let (gallery, right, wrong, unreadable) = Default::default();
        let mut grader =
            Grader { args: self, format, output, gallery, demand, has_several_files, right, wrong, unreadable };
        files.iter().try_for_each(|path| grader.check_file(path, &watch.cancel))?;
        let missing = match &grader.demand {
            Some(Demand::List(list)) => {
                let (options, _reporter) = reporting.attach(self.machine.options(watch), "count".into());
                list.missing(&options)?.context("the list is too long to hold")?
            }
            _ if grader.boards() == 0 => {
                say(format_args!("{}: there are no boards to check", input_name(&self.files[0])));
                return Ok(Status::No);
            }
            _ => 0,
        };
        grader.conclude(missing)
    }

    /// It is `None` where the flags leave the size to the first board.
    fn demand(&self, n: Option<usize>) -> Result<Option<Demand>> {
        let puzzle = || self.puzzle.beside_answers(n);
        Ok(Some(match self.complete {
            _ if n.is_none() && self.puzzle.board.is_none() => return Ok(None),
            true => Demand::List(Completeness::new(puzzle()?)?.unique(self.unique)?),
            false if self.puzzle.is_given() => Demand::Puzzle(puzzle()?),
            false => Demand::Nothing,
        }))
    }
}

impl Grader<'_> {
    fn boards(&self) -> u64 {
        self.right + self.wrong + self.unreadable
    }

    fn check_file(&mut self, path: &Path, cancel: &Cancel) -> Result<()> {
        let (args, name, boards_before) = (self.args, input_name(path), self.boards());
        let mut reader = match args.puzzle.notation.reader(path) {
            Ok(reader) => args.size.into_iter().fold(reader, BoardReader::size),
            Err(error) if self.has_several_files => return self.grade(Err(error), &name, 1),
            Err(error) => return Err(error.context(name)),
        };
        reader = reader.puzzles(false).keep_going(true).one_list(args.complete);
        while let Some(board) = reader.next() {
            let line = if let Err(Error::Syntax { line, .. }) = board { line } else { reader.line() };
            self.grade(board.map_err(Into::into), &name, line)?;
            if let (Format::Text, Some(demand)) = (self.format, &mut self.demand) {
                self.right += reader.skip_solutions(|columns| demand.accepts(columns));
            }
            if cancel.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
        }
        Notation::report_text_lines(&reader, path);
        if self.demand.is_none() && args.complete {
            self.demand = args.demand(reader.stated_size())?;
        }
        // A shard of a list may be empty, but a file of answers must not go unnoticed.
        let is_lost = self.boards() == boards_before && self.has_several_files && !args.complete;
        if is_lost { self.grade(Err(anyhow!("there is no board in it")), &name, 1) } else { Ok(()) }
    }

    fn grade(&mut self, board: Result<Board>, name: &str, line: u64) -> Result<()> {
        let (index, file) = (self.boards() + 1, self.has_several_files.then_some(name));
        let (n, reason) = match board {
            Err(error) if self.args.complete || self.format == Format::Svg => {
                return Err(error.context(name.to_string()));
            }
            Err(error) => (None, Some(explained(&error))),
            Ok(board) => (Some(board.size()), self.reason(&board).with_context(|| format!("{name}: line {line}"))?),
        };
        let (status, count) = match (n, &reason) {
            (None, _) => ("error", &mut self.unreadable),
            (_, Some(_)) => ("wrong", &mut self.wrong),
            (_, None) => ("ok", &mut self.right),
        };
        *count += 1;
        if self.format == Format::Jsonl {
            let text =
                serde_json::to_string(&Verdict { index, line, n, status, reason: reason.as_deref(), file })? + "\n";
            return despite_closed_pipe(self.output.write_all(text.as_bytes()).map_err(Into::into));
        }
        match (reason.filter(|_| *count <= MOST_NAMED), n, file) {
            (None, ..) => {}
            (Some(cause), None, _) => say(format_args!("error: {name}: {cause}")),
            (Some(reason), _, None) => say(format_args!("board {index} (line {line}) is wrong: {reason}")),
            (Some(reason), ..) => say(format_args!("board {index} ({name}: line {line}) is wrong: {reason}")),
        }
        Ok(())
    }

    /// Why a board is wrong.
    fn reason(&mut self, board: &Board) -> Result<Option<String>> {
        if self.format == Format::Svg {
            self.gallery.add(board).map_err(|error| anyhow!("{error}; give it less, as with list --limit"))?;
        }
        if self.demand.is_none() {
            self.demand = self.args.demand(Some(board.size()))?;
        }
        Ok(match &mut self.demand {
            Some(Demand::List(list)) => match list.add(board) {
                Err(Error::Invalid(reason)) => Some(reason),
                added => added.map(|()| None)?,
            },
            Some(Demand::Puzzle(puzzle)) => board.flaw_against(puzzle).map(|flaw| flaw.to_string()),
            _ => board.flaw().map(|flaw| flaw.to_string()),
        })
    }

    fn conclude(self, missing: u128) -> Result<Status> {
        let Grader { right, wrong, unreadable, .. } = self;
        let whole = if self.args.complete { ", and the list is whole" } else { "" };
        let summary = match (right, wrong, unreadable) {
            (0, 0, 1) => String::new(),
            (_, _, 1..) => format!("right: {right}, wrong: {wrong}, unreadable: {unreadable}\n"),
            (_, 1.., _) => format!("wrong: {wrong} of {}\n", self.boards()),
            _ if missing > 0 => String::new(),
            (0, ..) => format!("ok: there are no solutions{whole}\n"),
            (1, ..) => format!("ok: the board is a solution{whole}\n"),
            _ => format!("ok: all {right} boards are solutions{whole}\n"),
        };
        let solutions = if missing == 1 { "solution is" } else { "solutions are" };
        let shortfall = (missing > 0).then(|| format!("incomplete: {missing} {solutions} missing"));
        shortfall.iter().filter(|_| self.format != Format::Text).for_each(say);
        let text = match self.format {
            Format::Text => summary + &shortfall.map_or(String::new(), |shortfall| shortfall + "\n"),
            Format::Jsonl => String::new(),
            Format::Svg => self.gallery.to_string(),
        };
        despite_closed_pipe(self.output.commit_text(text))?;
        let is_right = wrong == 0 && missing == 0;
        Ok(if unreadable > 0 {
            Status::Error
        } else if is_right {
            Status::Done
        } else {
            Status::No
        })
    }
}

impl Demand {
    fn accepts(&mut self, solution: &[u8]) -> bool {
        match self {
            Demand::Nothing => true,
            Demand::Puzzle(puzzle) => puzzle.allows(solution),
            Demand::List(list) => list.add_columns(solution),
        }
    }
}
