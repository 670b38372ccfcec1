//! `--boards`, which `count` and `find` share: a row for each puzzle of a stream.

mod source;

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, bail};
use clap::Args;
use nqueens::{Batch, Board, Error, Options};
use serde_json::Value;

pub use self::source::{PuzzleFiles, files_of_folder};
use super::table::{Table, as_cell};
use crate::{
    status::{Status, despite_closed_pipe, explained, is_cancellation},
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

/// What a solver makes of one puzzle.
pub struct Answer {
    pub status: &'static str,
    /// Null if there is nothing to show but the status.
    pub value: Value,
}

impl Bulk {
    /// `fields` gives those of a row that lie between the puzzle's size and its file.
    pub fn run(
        mut self,
        solve: impl Fn(Board, &Options) -> Result<Answer, Error> + Send + Sync + 'static,
        fields: impl Fn(&Answer) -> Vec<(&'static str, Value)>,
    ) -> Result<Status> {
        let batch = self.time_limit.into_iter().fold(Batch::new(self.source.start()?), Batch::time_limit);
        let results = batch.stream(&self.options, move |puzzle, options| {
            let (file, board) = puzzle?;
            let n = board.as_ref().ok().map(Board::size);
            anyhow::Ok((file, n, board.and_then(|board| Ok(solve(board, options)?))))
        })?;
        // A row takes over 10 ns, so 2^64 of them would take thousands of years.
        let (mut unknown, mut errors, mut first_error) = (0u64, 0u64, None);
        for (index, result) in (1u64..).zip(results) {
            if let Err(Error::Cancelled) = result {
                let status = self.watch.stopped("; the later puzzles have no rows");
                return despite_closed_pipe(self.table.abandon()).map(|()| status);
            }
            let (file, n, answer) = result??;
            let (answer, cause) = match answer {
                Ok(answer) => (answer, None),
                Err(error) if is_cancellation(&error) => {
                    unknown += 1;
                    (Answer { status: "unknown", value: Value::Null }, None)
                }
                Err(error) => (Answer { status: "error", value: Value::Null }, Some(explained(&error))),
            };
            let mut text = if answer.value.is_null() { answer.status.into() } else { as_cell(&answer.value) };
            if let Some(cause) = &cause {
                let message = on_one_line(file.as_deref(), cause);
                errors += 1;
                first_error.get_or_insert_with(|| format!("puzzle {index}: {message}"));
                text = format!("error: {message}");
            }
            let start = [("index", index.into()), ("n", n.into())].into_iter();
            let row = start.chain(fields(&answer)).chain([("file", file.into()), ("error", cause.into())]);
            self.table.add(&row.collect(), &format!("{index}\t{text}"))?;
        }
        self.table.close()?;
        if unknown > 0 {
            say(format_args!("{unknown} puzzle(s) met the time limit, and are unknown"));
        }
        if let Some(first) = first_error {
            bail!("{first}\n{errors} puzzle(s) have an error in place of a result");
        }
        Ok(if unknown > 0 { Status::Incomplete } else { Status::Done })
    }
}

/// Without tabs too, whatever the file is called.
fn on_one_line(file: Option<&str>, cause: &str) -> String {
    file.map_or_else(|| cause.into(), |file| format!("{file}: {cause}")).replace(char::is_control, " ")
}
