//! `nqueens find`.

use anyhow::{Result, anyhow};
use clap::Args;
use nqueens::{Board, Gallery, Options};

use crate::{
    args::{BoardFormat, OutputFlag, Puzzle, TimeLimitFlag},
    output::Output,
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
  nqueens find 40 --queen a1 --block 20,20 --time-limit 10s")]
pub struct FindArgs {
    /// The size: up to 10000000, or up to 64 for a puzzle
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| FIND_SIZE.one(text))]
    n: Option<usize>,
    /// How to write the board [default: grid, or columns above size 64]
    #[arg(long, short, value_enum)]
    format: Option<BoardFormat>,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    puzzle: Puzzle,
}

impl FindArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let (board, output) = (self.puzzle.board(self.n)?, Output::open(&self.output.output)?);
        let watch = Watch::start(Stake::Verdict, self.time_limit.time_limit);
        let (options, _reporter) = reporting.attach(Options::new().cancel(watch.cancel.clone()), "find".into());
        watch.finish(self.find(&board, output, &options), "; whether there is a solution is still unknown")
    }

    fn find(&self, board: &Board, mut output: Output, options: &Options) -> Result<Status> {
        let Some(solution) = nqueens::find(board, options)? else {
            say("no solution");
            return Ok(Status::No);
        };
        let format = self.format.unwrap_or(if board.size() > 64 { BoardFormat::Columns } else { BoardFormat::Grid });
        if let Some(format) = self.puzzle.notation.text_format(format) {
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
