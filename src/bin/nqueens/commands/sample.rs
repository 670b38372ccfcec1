//! `nqueens sample`.

use anyhow::Result;
use clap::Args;
use nqueens::{Options, Sample, SampleMethod, Written};

use crate::{
    args::{BoardOutput, Machine, Puzzle, named},
    number::number,
    output::{Delivery, Request},
    sizes::SAMPLE_SIZE,
    status::Status,
    terminal::Reporting,
    watch::StopPolicy,
};

/// Print random solutions, each equally likely, or exit 1 if there is none
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens sample 8
  nqueens sample 12 --count 1e5 --seed 7 --output boards.npy
  nqueens sample 1000 --count 3 --seed 7
  nqueens sample 10 --queen b4 --count 6 --output b4.svg")]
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
    #[arg(long, default_value = "auto", value_parser = named::<SampleMethod>())]
    method: SampleMethod,
    #[command(flatten)]
    output: BoardOutput,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

impl SampleArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let (board, count) = (self.puzzle.board(self.n)?, self.count);
        let request = Request::new("sample").with("count", count).with("method", self.method).with_seed(self.seed);
        let (delivery, format) = self.output.start(request, &board, &self.puzzle.notation, StopPolicy::AtClosedPipe)?;
        let sample = Sample::new(board.clone()).count(count).method(self.method);
        sample.check(format)?;
        let sample = sample.seed(delivery.seed());
        let write = |delivery: &mut Delivery, options: &Options| {
            let drawn = match format {
                Some(format) => sample.resume(format, delivery, options)?.map(drop),
                None => sample.stream(options)?.map(|solutions| delivery.draw(&board, solutions)).transpose()?,
            };
            Ok(drawn.map_or(Status::No, |()| Status::Done))
        };
        let describe_stop = |written: &Written| {
            format!("the sample is not complete: {} of {count} boards were written", written.boards)
        };
        let options = self.machine.options(&delivery.watch);
        delivery.run(reporting, options, format!("n={}", board.size()), write, describe_stop)
    }
}
