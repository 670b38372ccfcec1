//! `nqueens check`.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use nqueens::{Board, Gallery, Square};
use serde::Serialize;

use crate::{
    args::{Notation, OutputFlag},
    output::{Output, input_name, is_standard, warn_of_extension},
    status::{Status, despite_closed_pipe},
    terminal::say,
    watch::{Stake, Watch},
};

/// Wrong boards past this many are only counted.
const MOST_NAMED: u64 = 20;

/// Verify one board or a stream of them; exit 1 if any is wrong
#[derive(Args)]
#[command(after_help = "Examples:
  echo 1 3 0 2 | nqueens check
  nqueens list 10 --format json | nqueens check
  nqueens list 6 | nqueens check --format jsonl
  nqueens find 8 | nqueens check --format svg --output board.svg")]
pub struct CheckArgs {
    /// Grids, lists, or another solver's output [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Also hold each board to this puzzle's size, fixed queens and blocked squares
    #[arg(long, value_name = "PUZZLE")]
    board: Option<PathBuf>,
    /// A summary, a verdict for each board, or a picture with the attacks marked
    #[arg(long, short, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    notation: Notation,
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

#[derive(Default)]
struct Findings {
    boards: u64,
    wrong: u64,
    gallery: Gallery,
}

impl CheckArgs {
    pub fn run(self) -> Result<Status> {
        let extension = match self.format {
            Format::Text => "txt",
            Format::Jsonl => "jsonl",
            Format::Svg => "svg",
        };
        warn_of_extension(&self.output.output, extension);
        let mut output = Output::open(&self.output.output)?;
        let name = input_name(&self.file);
        Watch::start(Stake::Verdict, None);
        let puzzle = self.board.as_deref().map(|path| self.puzzle(path)).transpose()?;
        let Findings { boards, wrong, gallery } = self.check_all(puzzle.as_ref(), &mut output)?;
        let text = match (self.format, boards, wrong) {
            (_, 0, _) => {
                say(format_args!("{name}: there are no boards to check"));
                return Ok(Status::No);
            }
            (Format::Svg, ..) => gallery.to_string(),
            (Format::Jsonl, ..) => String::new(),
            (_, 1, 0) => "ok: the board is a solution\n".into(),
            (_, _, 0) => format!("ok: all {boards} boards are solutions\n"),
            _ => format!("wrong: {wrong} of {boards}\n"),
        };
        despite_closed_pipe(output.commit_text(text))?;
        Ok(if wrong == 0 { Status::Done } else { Status::No })
    }

    fn puzzle(&self, path: &Path) -> Result<Board> {
        ensure!(
            !is_standard(path) || !is_standard(&self.file),
            "the puzzle and the boards cannot both be standard input"
        );
        self.notation.puzzle_beside_answers(path).with_context(|| input_name(path))
    }

    fn check_all(&self, puzzle: Option<&Board>, output: &mut Output) -> Result<Findings> {
        let name = || input_name(&self.file);
        let mut reader = self.notation.reader(&self.file).with_context(name)?.puzzles(false);
        let mut findings = Findings::default();
        while let Some(board) = reader.next().transpose().with_context(name)? {
            findings.boards += 1;
            let index = findings.boards;
            let line = reader.line();
            if self.notation.may_have_crosses_for_queens(&board) {
                bail!("{}: line {line}: {}", name(), Notation::CROSSES);
            }
            let flaw = board.flaw().map(|flaw| flaw.to_string());
            let reason = flaw.or_else(|| departure(&board, puzzle?));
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
        Notation::report_text_lines(&reader, &self.file);
        Ok(findings)
    }
}

/// Why a solution is none of this puzzle.
fn departure(solution: &Board, puzzle: &Board) -> Option<String> {
    if solution.size() != puzzle.size() {
        return Some(format!("it has size {}, and the puzzle {}", solution.size(), puzzle.size()));
    }
    let place = |square: &Square| format!("row {}, column {}", square.row, square.column);
    let missing = puzzle.queens().iter().find(|queen| solution.queens().binary_search(queen).is_err());
    let blocked = solution.queens().iter().find(|queen| puzzle.blocked().binary_search(queen).is_ok());
    match (missing, blocked) {
        (Some(queen), _) => Some(format!("the puzzle's queen at {} is missing", place(queen))),
        (_, Some(queen)) => Some(format!("the queen at {} is on a square that the puzzle blocks", place(queen))),
        (None, None) => None,
    }
}
