//! `nqueens list`.

use anyhow::{Result, anyhow};
use clap::Args;
use nqueens::{Board, Gallery, List, Options};

use crate::{
    args::{BoardFormat, Machine, OutputFlag, Puzzle, UniqueFlag},
    output::{Output, is_standard},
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
  nqueens list 20 --limit 3 --format jsonl
  nqueens list 8 --queen b4 --format svg --output b4.svg")]
pub struct ListArgs {
    /// The size, from 0 to 32
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| SIZE.one(text))]
    n: Option<usize>,
    /// How to write the boards
    #[arg(long, short, value_enum, default_value = "grid")]
    format: BoardFormat,
    /// Stop after K boards
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    unique: UniqueFlag,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

impl ListArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let (board, path) = (self.puzzle.board(self.n)?, &self.output.output);
        let output = Output::open(path)?;
        let watch = Watch::start(if is_standard(path) { Stake::Output } else { Stake::Saving }, None);
        let reporting = reporting.beside_results(output.is_terminal());
        let (options, reporter) = reporting.attach(self.machine.options(&watch), format!("n={}", board.size()));
        let result = self.write(&board, output, &options);
        reporter.end();
        watch.finish(result.map(|()| Status::Done), "; the list is not complete")
    }

    fn write(&self, board: &Board, mut output: Output, options: &Options) -> Result<()> {
        let list = self.limit.into_iter().fold(List::new(board.clone()).unique(self.unique.unique), List::limit);
        if let Some(format) = self.puzzle.notation.text_format(self.format) {
            list.write(format, &mut output, options)?;
            return output.commit();
        }
        let mut gallery = Gallery::new();
        for solution in list.stream(options)? {
            gallery.add_solution(board, &solution?).map_err(|error| anyhow!("{error}; draw fewer with --limit"))?;
        }
        output.commit_text(gallery)
    }
}
