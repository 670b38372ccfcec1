//! `nqueens list`.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use nqueens::{Board, Format, Gallery, Kernel, List, Options, Shard, Solution, Written};

use crate::{
    args::{BoardFormat, Machine, OutputFlag, Puzzle, TimeLimitFlag, UniqueFlag},
    number::number,
    output::{Output, is_standard},
    sizes::SIZE,
    status::Status,
    terminal::Reporting,
    watch::{Stake, Watch},
};

/// Print every solution, in order
#[derive(Args)]
#[command(mut_arg("output", |flag| flag.help("Write to a file, which is named FILE.partial until it is whole")))]
#[command(after_help = "Examples:
  nqueens list 6
  nqueens list 8 --unique --format columns --base 1
  nqueens list 20 --skip 100 --limit 3 --format jsonl
  nqueens list 12 --unordered --format npy --output boards.npy
  nqueens list 10 --shard 3/8 --format columns
  nqueens list 6 --after 2,5,1,4,0,3 --format columns
  nqueens list 8 --queen b4 --format svg --output b4.svg")]
pub struct ListArgs {
    /// The size, from 0 to 32
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| SIZE.one(text))]
    n: Option<usize>,
    /// How to write the boards
    #[arg(long, short, value_enum, default_value = "grid")]
    format: BoardFormat,
    /// Print only the Ith of K contiguous pieces, with I from 1
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// Go on after this solution, given as its columns: 1,3,0,2
    #[arg(long, value_name = "BOARD")]
    after: Option<Solution>,
    /// Leave out the first K boards, which are counted and not listed
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = number::<u128>)]
    skip: Option<u128>,
    /// Stop after K boards
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = number::<u64>)]
    limit: Option<u64>,
    /// Print the boards in any order, which is several times as fast for an empty board
    #[arg(long, conflicts_with = "skip")]
    unordered: bool,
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
        let format = self.puzzle.notation.output_format(self.format);
        let path = &self.output.output;
        let mut output = Output::for_boards(path, format)?;
        let stake = if is_standard(path) { Stake::Output } else { Stake::Saving };
        let watch = Watch::start(stake, self.time_limit.time_limit);
        watch.look_after(&output);
        let reporting = reporting.beside_results(output.is_terminal());
        let (options, reporter) = reporting.attach(self.machine.options(&watch), format!("n={}", board.size()));
        let Some(format) = format else {
            let drawn = self.draw(&board, &options).and_then(|gallery| output.commit_text(gallery));
            reporter.end();
            return watch.finish(drawn.map(|()| Status::Done), "; the picture is not complete, and was not written");
        };
        let saved = self.list(&board).save(format, &mut output, &options);
        reporter.end();
        let written = match saved {
            Ok(written) => written,
            Err(error) => return Err(output.keep_after(error)),
        };
        if written.is_complete {
            output.commit()?;
            return Ok(Status::Done);
        }
        Ok(watch.stopped(&self.account_of_stop(&board, format, &written, output)?))
    }

    fn list(&self, board: &Board) -> List {
        let list = List::new(board.clone()).unique(self.unique.unique).unordered(self.unordered);
        let list = self.shard.into_iter().fold(list, List::shard);
        let list = self.after.clone().into_iter().fold(list, List::after);
        let list = self.skip.into_iter().fold(list, List::skip_u128);
        self.limit.into_iter().fold(list, List::limit)
    }

    fn draw(&self, board: &Board, options: &Options) -> Result<Gallery> {
        let mut gallery = Gallery::new();
        for solution in self.list(board).stream(options)? {
            gallery.add_solution(board, &solution?).map_err(|error| anyhow!("{error}; draw fewer with --limit"))?;
        }
        Ok(gallery)
    }

    /// Keeps what was written, and says how much that is, where it is, and how to go on.
    fn account_of_stop(&self, board: &Board, format: Format, written: &Written, output: Output) -> Result<String> {
        let mut next_output = self.output.output.clone();
        let boards = match written.boards {
            1 => "1 board was".into(),
            boards => format!("{boards} boards were"),
        };
        let (fate, is_in_a_file) = output.keep_stopped(format, written);
        if is_in_a_file {
            // The file's own name stays free for the whole list.
            next_output.add_extension("rest");
        }
        let words = self.next_command(board, format, written, &next_output);
        let command = words.iter().map(|word| quoted(word)).collect::<Result<Vec<_>>>()?.join(" ");
        Ok(format!("; the list is not complete: {boards} written{fate}\nto go on, run: {command}"))
    }

    /// The puzzle is spelled out, since a file that it came from may have been a pipe.
    fn next_command(&self, board: &Board, format: Format, written: &Written, output: &Path) -> Vec<String> {
        let program = std::env::args_os().next().map_or("nqueens".into(), |name| name.display().to_string());
        let mut words = vec![program, "list".into(), board.size().to_string()];
        words.extend(self.unique.unique.then(|| "--unique".into()));
        words.extend(self.unordered.then(|| "--unordered".into()));
        let mut add =
            |flag: &str, value: Option<String>| words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
        board.queens().iter().for_each(|square| add("--queen", Some(square.to_string())));
        board.blocked().iter().for_each(|square| add("--block", Some(square.to_string())));
        add("--format", self.format.to_possible_value().map(|value| value.get_name().into()));
        add("--base", matches!(format, Format::ColumnsFromOne | Format::CsvFromOne).then(|| "1".into()));
        add("--shard", self.shard.map(|shard| shard.to_string()));
        add("--after", written.last.as_ref().or(self.after.as_ref()).map(|last| last.to_string().replace(' ', ",")));
        add("--skip", self.skip.filter(|_| written.last.is_none()).map(|skip| skip.to_string()));
        add("--limit", self.limit.map(|limit| (limit - written.boards).to_string()));
        add(
            "--time-limit",
            self.time_limit.time_limit.map(|limit| humantime::format_duration(limit).to_string().replace(' ', "")),
        );
        add("--threads", self.machine.threads.threads.map(|threads| threads.to_string()));
        add(
            "--kernel",
            Some(self.machine.kernel.kernel).filter(|&kernel| kernel != Kernel::Auto).map(|kernel| kernel.to_string()),
        );
        let prefix = if output.to_string_lossy().starts_with('-') { "./" } else { "" };
        add("--output", (!is_standard(output)).then(|| format!("{prefix}{}", output.display())));
        words
    }
}

/// As a POSIX shell needs it. A list of numbers is easier to read bare.
fn quoted(word: &str) -> Result<String> {
    let is_numbers = word.contains(',') && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    Ok(if is_numbers { word.into() } else { shlex::try_quote(word).context("a name holds a NUL")?.into() })
}
