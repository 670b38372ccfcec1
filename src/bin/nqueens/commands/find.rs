//! `nqueens find`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::{Args, ValueEnum};
use nqueens::{Board, Format, Gallery, Options, Solution};
use serde::Serialize;

use super::{
    bulk::{BoardsFlag, Bulk, Source},
    table::{Cell, Table, TableFormat},
};
use crate::{
    args::{BoardFormat, OutputFlag, Puzzle, ThreadsFlag, TimeLimitFlag},
    output::{Output, is_standard, warn_of_extension},
    sizes::FIND_SIZE,
    status::Status,
    terminal::{Reporting, say},
    watch::{Stake, Watch},
};

/// Print one solution, or exit 1 if there is none
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens find 8
  nqueens find 100000 --output large.txt
  nqueens find 40 --queen a1 --block 20,20 --time-limit 10s
  nqueens list 6 | sed 1~2s/Q/./ | nqueens find --boards - --format csv")]
pub struct FindArgs {
    /// The size: up to 10000000, or up to 1000 for a puzzle
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| FIND_SIZE.one(text))]
    n: Option<usize>,
    /// How to write the board. Text is a grid, or columns above size 64 and for --boards
    #[arg(long, short, value_enum, default_value = "text")]
    format: FindFormat,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    puzzle: Puzzle,
    #[command(flatten)]
    boards: BoardsFlag,
}

/// The formats of a board, and those of a table.
#[derive(ValueEnum, Clone, Copy)]
enum FindFormat {
    Text,
    Grid,
    Json,
    Jsonl,
    Columns,
    Svg,
    Csv,
    Bytes,
    Npy,
}

impl FindFormat {
    fn for_board(self, n: usize) -> BoardFormat {
        match self {
            FindFormat::Text if n > 64 => BoardFormat::Columns,
            FindFormat::Text | FindFormat::Grid => BoardFormat::Grid,
            FindFormat::Json => BoardFormat::Json,
            FindFormat::Jsonl => BoardFormat::Jsonl,
            FindFormat::Columns => BoardFormat::Columns,
            FindFormat::Svg => BoardFormat::Svg,
            FindFormat::Csv => BoardFormat::Csv,
            FindFormat::Bytes => BoardFormat::Bytes,
            FindFormat::Npy => BoardFormat::Npy,
        }
    }

    fn for_table(self) -> Result<TableFormat> {
        Ok(match self {
            FindFormat::Text | FindFormat::Columns => TableFormat::Text,
            FindFormat::Json => TableFormat::Json,
            FindFormat::Jsonl => TableFormat::Jsonl,
            FindFormat::Csv => TableFormat::Csv,
            FindFormat::Grid | FindFormat::Svg | FindFormat::Bytes | FindFormat::Npy => {
                bail!("--boards prints a row a puzzle; use text, csv, jsonl or json")
            }
        })
    }
}

/// The verdict on one puzzle of `--boards`.
#[derive(Serialize)]
struct PuzzleRow {
    index: u64,
    n: Option<usize>,
    status: &'static str,
    solution: Option<Cell<Vec<u32>>>,
    file: Option<Cell<String>>,
    error: Option<Cell<String>>,
}

impl FindArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        if let Some(path) = self.boards.boards.clone() {
            return self.find_for_puzzles(path);
        }
        let board = self.puzzle.board(self.n)?;
        let format = self.format.for_board(board.size());
        let path = &self.output.output;
        let output = Output::open(path)?.check_format(path, self.puzzle.notation.output_format(format))?;
        let watch = Watch::start(Stake::Verdict, self.time_limit.time_limit);
        let (options, _reporter) = reporting.attach(self.threads.options(&watch), "find".into());
        watch.finish(self.find(&board, format, output, &options), "; whether there is a solution is still unknown")
    }

    fn find_for_puzzles(self, path: PathBuf) -> Result<Status> {
        let counts_from_one = self.puzzle.notation.output_format(BoardFormat::Columns) == Some(Format::ColumnsFromOne);
        let format = self.format.for_table()?;
        let table = Table::new(format, Output::open(&self.output.output)?);
        warn_of_extension(&self.output.output, format.extension());
        let watch = Watch::start(if is_standard(&self.output.output) { Stake::Output } else { Stake::Saving }, None);
        let bulk = Bulk {
            source: Source { path, size: self.n, notation: self.puzzle.notation },
            time_limit: self.time_limit.time_limit,
            options: self.threads.options(&watch),
            table,
            watch,
        };
        let numbered = move |solution: Solution| -> Vec<u32> {
            solution.columns().iter().map(|column| column + u32::from(counts_from_one)).collect()
        };
        let find = move |board: Board, options: &Options| Ok(nqueens::find(&board, options)?.map(numbered));
        bulk.run(find, |table, entry| {
            let row = PuzzleRow {
                index: entry.index,
                n: entry.n,
                status: entry.status(|found| if found.is_some() { "found" } else { "none" }),
                solution: entry.answer().cloned().flatten().map(|found| table.cell(found, |found| spaced(&found))),
                file: entry.file_cell(table),
                error: entry.error_cell(table),
            };
            table.add(&row, &entry.text(|found| found.as_deref().map_or_else(|| "none".into(), spaced)))
        })
    }

    fn find(&self, board: &Board, format: BoardFormat, mut output: Output, options: &Options) -> Result<Status> {
        let Some(solution) = nqueens::find(board, options)? else {
            say("no solution");
            return Ok(Status::No);
        };
        if let Some(format) = self.puzzle.notation.output_format(format) {
            solution.write(format, &mut output)?;
            output.commit()?;
        } else {
            let mut gallery = Gallery::new();
            gallery.add_solution(board, &solution).map_err(|error| anyhow!("{error}; use --format columns"))?;
            output.commit_text(gallery)?;
        }
        Ok(Status::Done)
    }
}

fn spaced(columns: &[u32]) -> String {
    columns.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")
}
