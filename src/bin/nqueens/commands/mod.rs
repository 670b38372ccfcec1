//! The commands, one a file.

mod audit;
mod bench;
mod bulk;
mod check;
mod count;
mod estimate;
mod find;
mod list;
mod merge;
mod shell;
mod status;
mod table;

use std::ffi::OsString;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};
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
    Find(find::FindArgs),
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

pub fn parse() -> Cli {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    // A size in place of a command means `count`.
    let words: Vec<String> = arguments.iter().skip(1).map(|argument| argument.to_string_lossy().into()).collect();
    let is_size = |word: &String| word == "-" || word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    if words.iter().any(is_size) && (is_size(&words[0]) || words[0].starts_with('-')) && !has_command(&words) {
        arguments.insert(1, "count".into());
    }
    Cli::parse_from(arguments)
}

/// Whether a word names a command, and is not the value of one of `count`'s flags, such as a file called `list`.
fn has_command(words: &[String]) -> bool {
    let takes_value = |flag: &str| {
        let count = count::CountArgs::augment_args(clap::Command::new("count"));
        count.get_arguments().any(|argument| argument.get_long() == Some(flag) && argument.get_action().takes_values())
    };
    let is_value = |at: usize| words[..at].last().and_then(|word| word.strip_prefix("--")).is_some_and(takes_value);
    words.iter().enumerate().any(|(at, word)| (word == "help" || Command::has_subcommand(word)) && !is_value(at))
}

impl Cli {
    pub fn run(self) -> Result<Status> {
        match self.command {
            Command::Count(args) => args.run(self.reporting),
            Command::List(args) => args.run(self.reporting),
            Command::Find(args) => args.run(self.reporting),
            Command::Check(args) => args.run(),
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
