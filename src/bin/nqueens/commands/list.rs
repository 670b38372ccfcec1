//! `nqueens list`.

use std::io::Write;

use anyhow::{Result, anyhow};
use clap::Args;
use nqueens::{Board, Format, Gallery, List, Options};

use crate::{
    args::{BoardFormat, Machine, OutputFlag, Puzzle, TimeLimitFlag, UniqueFlag},
    number::number,
    output::{Output, board_extension, is_standard, warn_of_extension},
    sizes::SIZE,
    status::Status,
    terminal::Reporting,
    watch::{Stake, Watch},
};

/// Print every solution, in order
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens list 6
  nqueens list 8 --unique --format columns --base 1
  nqueens list 20 --skip 100 --limit 3 --format jsonl
  nqueens list 8 --queen b4 --format svg --output b4.svg")]
pub struct ListArgs {
    /// The size, from 0 to 32
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| SIZE.one(text))]
    n: Option<usize>,
    /// How to write the boards
    #[arg(long, short, value_enum, default_value = "grid")]
    format: BoardFormat,
    /// Leave out the first K boards
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = number::<u64>)]
    skip: Option<u64>,
    /// Stop after K boards
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = number::<u64>)]
    limit: Option<u64>,
    #[command(flatten)]
    unique: UniqueFlag,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

impl ListArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let board = self.puzzle.board(self.n)?;
        let format = self.puzzle.notation.text_format(self.format);
        let path = &self.output.output;
        let mut output = Output::open(path)?;
        warn_of_extension(path, board_extension(format));
        let stake = if is_standard(path) { Stake::Output } else { Stake::Saving };
        let watch = Watch::start(stake, self.time_limit.time_limit);
        let reporting = reporting.beside_results(output.is_terminal());
        let (options, reporter) = reporting.attach(self.machine.options(&watch), format!("n={}", board.size()));
        let result = self.write(&board, format, &mut output, &options);
        reporter.end();
        if result.is_ok() {
            output.commit()?;
            return Ok(Status::Done);
        }
        let status = watch.finish(result.map(|()| Status::Done), "; the list is not complete")?;
        if status == Status::Incomplete && format == Some(Format::Json) {
            // The limit was asked for, so what was printed by then should parse.
            output.abandon("]\n")?;
        }
        Ok(status)
    }

    /// Without a format, draws a picture.
    fn write(&self, board: &Board, format: Option<Format>, output: &mut Output, options: &Options) -> Result<()> {
        let list = List::new(board.clone()).unique(self.unique.unique).skip(self.skip.unwrap_or(0));
        let list = self.limit.into_iter().fold(list, List::limit);
        if let Some(format) = format {
            list.write(format, output, options)?;
            return Ok(());
        }
        let mut gallery = Gallery::new();
        for solution in list.stream(options)? {
            gallery.add_solution(board, &solution?).map_err(|error| anyhow!("{error}; draw fewer with --limit"))?;
        }
        Ok(output.write_all(gallery.to_string().as_bytes())?)
    }
}
