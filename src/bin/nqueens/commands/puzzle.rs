//! `nqueens puzzle`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use nqueens::{Options, Puzzle, PuzzleSet, Written};
use serde_json::json;

use super::table::{as_cell, as_csv};
use crate::{
    args::{Machine, OutputFlag, TimeLimitFlag},
    number::number,
    output::{Delivery, Request, choose_format, format_name},
    sizes::SEARCH_SIZE,
    status::Status,
    terminal::Reporting,
    watch::StopPolicy,
};

/// Print random puzzles, each with one answer and no needless clue, or exit 1 if N has no solution
#[derive(Args)]
#[command(mut_arg("output", |flag| {
    flag.help("Write to FILE.partial, which becomes FILE when it is whole; the same command goes on with it")
}))]
#[command(after_help = "Examples:
  nqueens puzzle 8
  nqueens puzzle 10 --count 1000 --seed 7 --output puzzles.jsonl
  nqueens puzzle 12 --count 5 --seed 7 --clues 3 --format csv")]
pub struct PuzzleArgs {
    /// The size, up to 1000
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| SEARCH_SIZE.one(text))]
    n: usize,
    /// How many puzzles to make. They are independent, so one may come twice
    #[arg(long, value_name = "K", default_value = "1", allow_negative_numbers = true, value_parser = number::<u64>)]
    count: u64,
    /// The same seed gives the same puzzles. Without one, a seed is picked and shown
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = number::<u64>)]
    seed: Option<u64>,
    /// Keep exactly C queens instead, however many answers that leaves; jsonl and csv say how many
    #[arg(long, value_name = "C", allow_negative_numbers = true, value_parser = number::<usize>)]
    clues: Option<usize>,
    /// With --clues, count a puzzle's answers no further than this
    #[arg(long, value_name = "L", requires = "clues", default_value_t = PuzzleSet::DEFAULT_LIMIT)]
    #[arg(allow_negative_numbers = true, value_parser = number::<u64>)]
    limit: u64,
    /// How to write the puzzles; jsonl and csv add the solutions [default: by the extension of --output, else grid]
    #[arg(long, short, value_enum)]
    format: Option<PuzzleFormat>,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    machine: Machine,
}

#[derive(ValueEnum, Clone, Copy)]
enum PuzzleFormat {
    Grid,
    Columns,
    Jsonl,
    Csv,
}

impl PuzzleArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let (n, count, path) = (self.n, self.count, &self.output.output);
        let format = choose_format(path, self.format, PuzzleFormat::Grid)?;
        // A count that is not shown is not worth its time.
        let limit = if matches!(format, PuzzleFormat::Grid | PuzzleFormat::Columns) { 1 } else { self.limit };
        let request = Request::new("puzzle").with("n", n).with("count", count).with("format", format_name(format));
        let request = request.with_some("clues", self.clues).with("limit", limit).with_seed(self.seed);
        let delivery = Delivery::start(StopPolicy::AtClosedPipe, path, request, self.time_limit.time_limit)?;
        let set = PuzzleSet::new(n).count(count).limit(limit).seed(delivery.seed()).skip(delivery.records());
        let set = self.clues.into_iter().fold(set, PuzzleSet::clues);
        let write = |delivery: &mut Delivery, options: &Options| {
            let Some(puzzles) = set.stream(options)? else {
                return Ok(Status::No);
            };
            for puzzle in puzzles {
                delivery.add(format.text(delivery.records() + 1, &puzzle?)?.as_bytes(), 1)?;
            }
            Ok(Status::Done)
        };
        let describe_stop = |written: &Written| {
            format!("the data set is not complete: {} of {count} puzzles were written", written.boards)
        };
        let options = self.machine.options(&delivery.watch);
        delivery.run(reporting, options, format!("n={n}"), write, describe_stop)
    }
}

impl PuzzleFormat {
    /// With what must stand before the puzzle of this `index`, which counts from 1.
    fn text(self, index: u64, puzzle: &Puzzle) -> Result<String> {
        let Puzzle { board, solution, solutions, .. } = puzzle;
        let row = json!({
            "index": index, "n": board.size(), "puzzle": puzzle.columns(), "solution": solution.columns(),
            "clues": board.queens().len(), "solutions": solutions,
        });
        Ok(match self {
            PuzzleFormat::Grid => format!("{}{board}\n", if index == 1 { "" } else { "\n" }),
            PuzzleFormat::Columns => as_cell(&row["puzzle"]) + "\n",
            PuzzleFormat::Jsonl => format!("{row}\n"),
            PuzzleFormat::Csv => as_csv(&row, index == 1)?,
        })
    }
}
