//! `nqueens find`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use nqueens::{Board, Format, Options, Solution};

use super::{
    bulk::{Answer, BoardsFlag, Bulk, PuzzleFiles},
    table::{Table, TableFormat},
};
use crate::{
    args::{BoardFormat, BoardOutput, Puzzle, ThreadsFlag},
    output::{Delivery, Output, Request, choose_format, is_standard},
    sizes::FIND_SIZE,
    status::Status,
    terminal::Reporting,
    watch::{StopPolicy, Watch},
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
    #[command(flatten)]
    output: BoardOutput,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    puzzle: Puzzle,
    #[command(flatten)]
    boards: BoardsFlag,
}

impl FindArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        if let Some(path) = self.boards.boards.clone() {
            return self.find_for_puzzles(path);
        }
        let board = self.puzzle.board(self.n)?;
        let (delivery, format) =
            self.output.start(Request::new("find"), &board, &self.puzzle.notation, StopPolicy::DespiteClosedPipe)?;
        let write = |delivery: &mut Delivery, options: &Options| {
            let Some(solution) = nqueens::find(&board, options)? else {
                return Ok(Status::No);
            };
            match format {
                Some(format) => solution.write(format, delivery)?,
                None => delivery.draw(&board, [Ok(solution)].into_iter())?,
            }
            Ok(Status::Done)
        };
        let options = self.threads.options(&delivery.watch);
        delivery
            .run(reporting, options, "find".into(), write, |_| "whether there is a solution is still unknown".into())
    }

    fn find_for_puzzles(self, path: PathBuf) -> Result<Status> {
        let counts_from_one = self.puzzle.notation.output_format(BoardFormat::Columns) == Some(Format::ColumnsFromOne);
        let format = match choose_format(&self.output.output, self.output.format, BoardFormat::Text)? {
            BoardFormat::Text | BoardFormat::Columns => TableFormat::Text,
            BoardFormat::Json => TableFormat::Json,
            BoardFormat::Jsonl => TableFormat::Jsonl,
            BoardFormat::Csv => TableFormat::Csv,
            _ => bail!("--boards prints a row a puzzle; use text, csv, jsonl or json"),
        };
        let table = Table::new(format, Output::open(&self.output.output)?);
        let watch = Watch::start(
            if is_standard(&self.output.output) { StopPolicy::AtClosedPipe } else { StopPolicy::AfterSaving },
            None,
        );
        let bulk = Bulk {
            source: PuzzleFiles { path, size: self.n, notation: self.puzzle.notation },
            time_limit: self.output.time_limit.time_limit,
            options: self.threads.options(&watch),
            table,
            watch,
        };
        let numbered = move |solution: Solution| -> Vec<u32> {
            solution.columns().iter().map(|column| column + u32::from(counts_from_one)).collect()
        };
        let find = move |board: Board, options: &Options| {
            let found = nqueens::find(&board, options)?.map(numbered);
            Ok(Answer { status: if found.is_some() { "found" } else { "none" }, value: found.into() })
        };
        bulk.run(find, |answer| vec![("status", answer.status.into()), ("solution", answer.value.clone())])
    }
}
