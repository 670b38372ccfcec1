//! `--boards`, which `count` and `find` share: a row for each puzzle of a stream.

mod source;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::Args;
use nqueens::{Batch, Board, Error, Options};

use self::source::Reading;
pub use self::source::{PuzzleFiles, files_of_folder};
use super::table::{Cell, Table};
use crate::{
    status::{Status, despite_closed_pipe, explained},
    terminal::say,
    watch::Watch,
};

#[derive(Args)]
pub struct BoardsFlag {
    /// Solve each puzzle of a file or folder, and print a row for it; --time-limit is then for each puzzle
    #[arg(long, value_name = "FILE", help_heading = "Puzzle", conflicts_with_all = ["board", "queen", "block"])]
    pub boards: Option<PathBuf>,
}

pub struct Bulk {
    pub source: PuzzleFiles,
    /// For each puzzle.
    pub time_limit: Option<Duration>,
    pub options: Options,
    pub table: Table,
    pub watch: Watch,
}

/// What became of one puzzle.
pub struct Entry<T> {
    /// From 1. A row takes over 10 ns, so 2^64 of them would take thousands of years.
    pub index: u64,
    /// `None` if it could not be read.
    pub n: Option<usize>,
    file: Option<String>,
    outcome: Outcome<T>,
}

enum Outcome<T> {
    Answer(T),
    /// The time limit came first.
    Unknown,
    Error(String),
}

/// What the exit status and the last words depend on.
#[derive(Default)]
struct Tally {
    unknown: u64,
    errors: u64,
    first_error: Option<String>,
}

impl Bulk {
    pub fn run<T: Send + 'static>(
        mut self,
        solve: impl Fn(Board, &Options) -> Result<T, Error> + Send + Sync + 'static,
        add_row: impl Fn(&mut Table, &Entry<T>) -> Result<()>,
    ) -> Result<Status> {
        let batch = Batch::new((1..).zip(self.source.start()?));
        let batch = self.time_limit.into_iter().fold(batch, Batch::time_limit);
        let entries = batch.stream(&self.options, move |(index, reading), options| match reading {
            Reading::Puzzle { file, board } => Ok(Entry::solve(index, file, board, |board| solve(board, options))),
            Reading::Failure(error) => Err(error),
        })?;
        let mut tally = Tally::default();
        for entry in entries {
            let entry = match entry {
                Err(Error::Cancelled) => {
                    let status = self.watch.stopped("; the later puzzles have no rows");
                    despite_closed_pipe(self.table.abandon())?;
                    return Ok(status);
                }
                entry => entry??,
            };
            tally.add(&entry);
            add_row(&mut self.table, &entry)?;
        }
        self.table.close()?;
        Ok(tally.conclude())
    }
}

impl<T> Entry<T> {
    fn solve(
        index: u64,
        file: Option<String>,
        board: Result<Board>,
        solve: impl FnOnce(Board) -> Result<T, Error>,
    ) -> Entry<T> {
        let n = board.as_ref().ok().map(Board::size);
        let outcome = match board.map(solve) {
            Ok(Ok(answer)) => Outcome::Answer(answer),
            Ok(Err(Error::Cancelled)) => Outcome::Unknown,
            Ok(Err(refused)) => Outcome::Error(refused.to_string()),
            Err(unread) => Outcome::Error(explained(&unread)),
        };
        Entry { index, n, file, outcome }
    }

    pub fn answer(&self) -> Option<&T> {
        if let Outcome::Answer(answer) = &self.outcome { Some(answer) } else { None }
    }

    pub fn status(&self, of_answer: impl FnOnce(&T) -> &'static str) -> &'static str {
        match &self.outcome {
            Outcome::Answer(answer) => of_answer(answer),
            Outcome::Unknown => "unknown",
            Outcome::Error(_) => "error",
        }
    }

    pub fn file_cell(&self, table: &Table) -> Option<Cell<String>> {
        self.file.as_deref().map(|file| table.text_cell(file))
    }

    pub fn error_cell(&self, table: &Table) -> Option<Cell<String>> {
        if let Outcome::Error(cause) = &self.outcome { Some(table.text_cell(cause)) } else { None }
    }

    /// The row in the text format.
    pub fn text(&self, of_answer: impl FnOnce(&T) -> String) -> String {
        let result = match &self.outcome {
            Outcome::Answer(answer) => of_answer(answer),
            Outcome::Unknown => "unknown".into(),
            Outcome::Error(cause) => format!("error: {}", self.with_file(cause)),
        };
        format!("{}\t{result}", self.index)
    }

    /// On one line and without tabs, whatever the file is called.
    fn with_file(&self, cause: &str) -> String {
        let message = self.file.as_ref().map_or_else(|| cause.into(), |file| format!("{file}: {cause}"));
        message.replace(char::is_control, " ")
    }
}

impl Tally {
    fn add<T>(&mut self, entry: &Entry<T>) {
        match &entry.outcome {
            Outcome::Answer(_) => {}
            Outcome::Unknown => self.unknown += 1,
            Outcome::Error(cause) => {
                self.errors += 1;
                self.first_error.get_or_insert_with(|| format!("puzzle {}: {}", entry.index, entry.with_file(cause)));
            }
        }
    }

    fn conclude(self) -> Status {
        if self.unknown > 0 {
            say(format_args!("{} puzzle(s) met the time limit, and are unknown", self.unknown));
        }
        match self.first_error {
            Some(first) => {
                say(format_args!("error: {first}\n{} puzzle(s) have an error in place of a result", self.errors));
                Status::Error
            }
            None if self.unknown > 0 => Status::Incomplete,
            None => Status::Done,
        }
    }
}
