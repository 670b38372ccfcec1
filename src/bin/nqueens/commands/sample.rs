//! `nqueens sample`.

use anyhow::{Result, anyhow};
use clap::Args;
use nqueens::{Board, Gallery, Options, Sample, SampleMethod};

use crate::{
    args::{BoardFormat, Machine, OutputFlag, Puzzle, TimeLimitFlag, named},
    number::number,
    output::{Output, is_standard},
    sizes::SAMPLE_SIZE,
    status::Status,
    terminal::{Reporting, say},
    watch::{Stake, Watch},
};

/// Above this size, a grid is too wide to read.
const WIDEST_GRID: usize = 64;

/// Print random solutions, each equally likely, or exit 1 if there is none
#[derive(Args)]
#[command(mut_arg("output", |flag| flag.help("Write to a file, which is named FILE.partial until it is whole")))]
#[command(after_help = "Examples:
  nqueens sample 8
  nqueens sample 12 --count 1e5 --seed 7 --format npy --output boards.npy
  nqueens sample 1000 --count 3 --seed 7
  nqueens sample 10 --queen b4 --count 6 --format svg --output b4.svg")]
pub struct SampleArgs {
    /// The size: up to 10000, or up to 1000 for a puzzle
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| SAMPLE_SIZE.one(text))]
    n: Option<usize>,
    /// How many boards to draw. They are independent, so one may come twice
    #[arg(long, value_name = "K", default_value = "1", allow_negative_numbers = true, value_parser = number::<u64>)]
    count: u64,
    /// The same seed gives the same boards. Without one, a seed is picked and shown
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = number::<u64>)]
    seed: Option<u64>,
    /// Exact is uniform, walk is nearly so at any size, and auto takes exact where that is cheap
    #[arg(long, default_value = "auto", value_parser = named::<SampleMethod>(&["auto", "exact", "walk"]))]
    method: SampleMethod,
    /// How to write the boards [default: grid, or columns above size 64]
    #[arg(long, short, value_enum)]
    format: Option<BoardFormat>,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

impl SampleArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let board = self.puzzle.board(self.n)?;
        let default = if board.size() > WIDEST_GRID { BoardFormat::Columns } else { BoardFormat::Grid };
        let format = self.puzzle.notation.output_format(self.format.unwrap_or(default));
        let path = &self.output.output;
        let mut output = Output::for_boards(path, format)?;
        let stake = if is_standard(path) { Stake::Output } else { Stake::Saving };
        let watch = Watch::start(stake, self.time_limit.time_limit);
        watch.look_after(&output);
        let reporting = reporting.beside_results(output.is_terminal());
        let (options, reporter) = reporting.attach(self.machine.options(&watch), format!("n={}", board.size()));
        let sample = Sample::new(board.clone()).count(self.count).method(self.method);
        let sample = self.seed.into_iter().fold(sample, Sample::seed);
        let Some(format) = format else {
            let drawn = draw(&sample, &board, &options);
            reporter.end();
            let status = drawn.and_then(|gallery| match gallery {
                Some(gallery) => output.commit_text(gallery).map(|()| Status::Done),
                None => Ok(no_solution()),
            });
            return watch.finish(status, "; the picture is not complete, and was not written");
        };
        let result = sample.save(format, &mut output, &options);
        reporter.end();
        match result {
            Err(error) => Err(output.keep_after(error)),
            Ok(None) => Ok(no_solution()),
            Ok(Some(written)) if written.is_complete => output.commit().map(|()| Status::Done),
            Ok(Some(written)) => {
                let (boards, count, (kept, _)) = (written.boards, self.count, output.keep_stopped(format, &written));
                Ok(watch
                    .stopped(&format!("; the sample is not complete: {boards} of {count} boards were written{kept}")))
            }
        }
    }
}

fn no_solution() -> Status {
    say("no solution");
    Status::No
}

fn draw(sample: &Sample, board: &Board, options: &Options) -> Result<Option<Gallery>> {
    let Some(solutions) = sample.stream(options)? else { return Ok(None) };
    let mut gallery = Gallery::new();
    for solution in solutions {
        gallery.add_solution(board, &solution?).map_err(|error| anyhow!("{error}; use another --format"))?;
    }
    Ok(Some(gallery))
}
