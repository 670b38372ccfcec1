//! The commands, one a file.

mod advice;
mod audit;
mod bench;
mod bulk;
mod check;
mod count;
mod estimate;
mod find;
mod list;
mod merge;
mod puzzle;
mod rank;
mod sample;
mod shell;
mod status;
mod table;

use std::ffi::OsString;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use nqueens::Kernel;

use crate::{status::Status, terminal::Reporting};

const AFTER_HELP: &str = "\
Examples:
  nqueens 8
  nqueens count 16 --unique
  nqueens list 6 --format columns

Exit status:
  0 done; 1 the answer is no, or a verification failed; 2 bad usage, bad input or an
  I/O error; 3 incomplete; 128 + the signal when interrupted";

/// Counts, lists, finds and checks the ways to place n non-attacking queens on an n x n board
#[derive(Parser)]
#[command(name = "nqueens", version = version(), after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Subcommand)]
enum Command {
    Count(count::CountArgs),
    List(list::ListArgs),
    Rank(rank::RankArgs),
    Find(find::FindArgs),
    Sample(sample::SampleArgs),
    Puzzle(puzzle::PuzzleArgs),
    Check(check::CheckArgs),
    Estimate(estimate::EstimateArgs),
    Status(status::StatusArgs),
    Merge(merge::MergeArgs),
    Audit(audit::AuditArgs),
    Bench(bench::BenchArgs),
    Completions(shell::CompletionsArgs),
    Man(shell::ManArgs),
}

fn version() -> String {
    format!("{} (kernel: {})", env!("CARGO_PKG_VERSION"), Kernel::available()[0])
}

/// A size in place of a command means `count`.
pub fn parse() -> Cli {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    if words.get(1).is_some_and(|word| word == "-" || word.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit)) {
        words.insert(1, "count".into());
    }
    Cli::parse_from(words)
}

impl Cli {
    pub fn run(self) -> Result<Status> {
        match self.command {
            Command::Count(args) => args.run(self.reporting),
            Command::List(args) => args.run(self.reporting),
            Command::Rank(args) => args.run(self.reporting),
            Command::Find(args) => args.run(self.reporting),
            Command::Sample(args) => args.run(self.reporting),
            Command::Puzzle(args) => args.run(self.reporting),
            Command::Check(args) => args.run(self.reporting),
            Command::Estimate(args) => args.run(self.reporting),
            Command::Status(args) => args.run(self.reporting),
            Command::Merge(args) => args.run(self.reporting),
            Command::Audit(args) => args.run(self.reporting),
            Command::Bench(args) => args.run(self.reporting),
            Command::Completions(args) => args.run(Cli::command()),
            Command::Man(args) => args.run(Cli::command()),
        }
    }
}
