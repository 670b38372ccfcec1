//! `nqueens list`.

use anyhow::Result;
use clap::Args;
use nqueens::{Board, Format, Kernel, List, Options, Shard, Solution, Written};

use crate::{
    args::{BoardOutput, Machine, Puzzle, UniqueFlag},
    number::number,
    output::{Delivery, Request, format_name, is_standard},
    sizes::SIZE,
    status::Status,
    terminal::Reporting,
    watch::StopPolicy,
};

/// Print every solution, in order
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens list 6
  nqueens list 8 --unique --format columns --base 1
  nqueens list 20 --skip 100 --limit 3 --format jsonl
  nqueens list 12 --unordered --output boards.npy
  nqueens list 10 --shard 3/8 --format columns
  nqueens list 6 --after 2,5,1,4,0,3 --format columns
  nqueens list 8 --queen b4 --output b4.svg")]
pub struct ListArgs {
    /// The size, from 0 to 32
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| SIZE.one(text))]
    n: Option<usize>,
    /// Print only the Ith of K contiguous parts, with I from 1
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
    output: BoardOutput,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

impl ListArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let board = self.puzzle.board(self.n)?;
        let (delivery, format) =
            self.output.start(self.request(), &board, &self.puzzle.notation, StopPolicy::AtClosedPipe)?;
        let (list, is_resumable) = (self.list(&board), delivery.is_resumable());
        let write = |delivery: &mut Delivery, options: &Options| {
            match format {
                Some(format) => drop(list.resume(format, delivery, options)?),
                None => delivery.draw(&board, list.stream(options)?)?,
            }
            Ok(Status::Done)
        };
        let describe_stop = |written: &Written| {
            let boards =
                if written.boards == 1 { "1 board was".into() } else { format!("{} boards were", written.boards) };
            let next = format.filter(|_| !is_resumable).map(|format| self.next_command(&board, format, written));
            format!("the list is not complete: {boards} written{}", next.unwrap_or_default())
        };
        let options = self.machine.options(&delivery.watch);
        delivery.run(reporting, options, format!("n={}", board.size()), write, describe_stop)
    }

    fn list(&self, board: &Board) -> List {
        let list = List::new(board.clone()).unique(self.unique.unique).unordered(self.unordered);
        let list = self.shard.into_iter().fold(list, List::shard);
        let list = self.after.clone().into_iter().fold(list, List::after);
        self.limit.into_iter().fold(list.skip(self.skip.unwrap_or(0)), List::limit)
    }

    fn request(&self) -> Request {
        Request::new("list")
            .with("unique", self.unique.unique)
            .with("unordered", self.unordered)
            .with_some("shard", self.shard)
            .with_some("after", self.after.as_ref())
            .with("skip", self.skip.unwrap_or(0))
            .with_some("limit", self.limit)
    }

    /// How to go on with a list in a pipe. The puzzle is spelled out, since it may have come from a pipe too.
    fn next_command(&self, board: &Board, format: Format, written: &Written) -> String {
        let program = std::env::args_os().next().map_or("nqueens".into(), |name| name.display().to_string());
        let mut words = vec![program, "list".into(), board.size().to_string()];
        words.extend(self.unique.unique.then(|| "--unique".into()));
        words.extend(self.unordered.then(|| "--unordered".into()));
        let mut add =
            |flag: &str, value: Option<String>| words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
        board.queens().iter().for_each(|square| add("--queen", Some(square.to_string())));
        board.blocked().iter().for_each(|square| add("--block", Some(square.to_string())));
        add("--format", self.output.format.map(format_name));
        add("--base", matches!(format, Format::ColumnsFromOne | Format::CsvFromOne).then(|| "1".into()));
        add("--shard", self.shard.map(|shard| shard.to_string()));
        add("--after", written.last.as_ref().or(self.after.as_ref()).map(|last| last.to_string().replace(' ', ",")));
        add("--skip", self.skip.filter(|_| written.last.is_none()).map(|skip| skip.to_string()));
        add("--limit", self.limit.map(|limit| (limit - written.boards).to_string()));
        let time_limit = self.output.time_limit.time_limit.map(humantime::format_duration);
        add("--time-limit", time_limit.map(|limit| limit.to_string().replace(' ', "")));
        add("--threads", self.machine.threads.threads.map(|threads| threads.to_string()));
        let kernel = self.machine.kernel.kernel;
        add("--kernel", (kernel != Kernel::Auto).then(|| kernel.to_string()));
        let output = &self.output.output;
        words.extend((!is_standard(output)).then(|| format!("--output={}", output.display())));
        format!("\nto go on, run: {}", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "))
    }
}

/// As a POSIX shell needs it. A list of numbers is easier to read bare.
fn quoted(word: &str) -> String {
    let is_numbers = word.contains(',') && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    if is_numbers { word.into() } else { shlex::try_quote(word).expect("an argument holds no NUL").into() }
}
