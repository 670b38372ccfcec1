//! Flags that several commands have. Each is defined once, so it means the same on all.

use std::{
    io::Read,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use clap::{
    Args, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use nqueens::{Board, BoardReader, Format, Kernel, Method, Options, Star};

use crate::{
    output::{input_name, open_input},
    sizes::THREADS,
    watch::Watch,
};

/// Parses one of the library's named choices, and shows the names in help and completions.
pub fn named<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = nqueens::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

#[derive(Args)]
pub struct ThreadsFlag {
    /// Workers [default: RAYON_NUM_THREADS, else all processors allowed]
    #[arg(long, short, value_name = "T", allow_negative_numbers = true, value_parser = |text: &str| THREADS.one(text))]
    threads: Option<usize>,
}

impl ThreadsFlag {
    pub fn options(&self, watch: &Watch) -> Options {
        self.threads.map_or_else(Options::new, |threads| Options::new().threads(threads)).cancel(watch.cancel.clone())
    }
}

#[derive(Args)]
pub struct KernelFlag {
    /// Instruction set
    #[arg(long, default_value = "auto", value_parser = named::<Kernel>(&["auto", "scalar", "avx2", "avx512", "neon"]))]
    pub kernel: Kernel,
}

#[derive(Args)]
pub struct Machine {
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    kernel: KernelFlag,
}

impl Machine {
    pub fn options(&self, watch: &Watch) -> Options {
        self.threads.options(watch).kernel(self.kernel.kernel)
    }
}

#[derive(Args)]
pub struct MethodFlag {
    /// How to count; auto takes the faster for the puzzle
    #[arg(long, default_value = "auto", value_parser = named::<Method>(&["auto", "backtrack", "split"]))]
    pub method: Method,
}

#[derive(Args)]
pub struct UniqueFlag {
    /// Take solutions that differ by a rotation or reflection as one
    #[arg(long)]
    pub unique: bool,
}

#[derive(Args)]
pub struct TimeLimitFlag {
    /// Stop after this long and exit 3: 90s, 1.5h, 2h30m, or bare seconds
    #[arg(long, value_name = "TIME", allow_negative_numbers = true, value_parser = parse_time)]
    pub time_limit: Option<Duration>,
}

fn parse_time(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds: f64| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| humantime::parse_duration(text).ok()).context("write a time such as 90s, 1.5h or 2h30m")
}

/// How to read and write boards.
#[derive(Args)]
pub struct Notation {
    /// What column lists count from [default: each list shows it; 0 for output]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u32).range(0..=1))]
    base: Option<u32>,
    /// What * stands for in a board
    #[arg(long, value_name = "MEANING", value_parser = named::<Star>(&["blocked", "free", "queen"]))]
    star: Option<Star>,
}

impl Notation {
    pub fn reader(&self, path: &Path) -> Result<BoardReader<Box<dyn Read>>> {
        let reader = BoardReader::new(open_input(path)?)?;
        let reader = self.base.into_iter().fold(reader, BoardReader::base);
        Ok(self.star.into_iter().fold(reader, BoardReader::star))
    }

    /// `None` for a picture.
    pub fn text_format(&self, format: BoardFormat) -> Option<Format> {
        match (format, self.base) {
            (BoardFormat::Grid, _) => Some(Format::Grid),
            (BoardFormat::Json, _) => Some(Format::Json),
            (BoardFormat::Jsonl, _) => Some(Format::JsonLines),
            (BoardFormat::Columns, Some(1)) => Some(Format::ColumnsFromOne),
            (BoardFormat::Columns, _) => Some(Format::Columns),
            (BoardFormat::Svg, _) => None,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Puzzle")]
pub struct Puzzle {
    /// Read fixed queens, blocked squares and N from a file
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Fix a queen, on b4 or on ROW,COLUMN from 0; repeatable
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    queen: Vec<String>,
    /// Forbid a square; repeatable
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    block: Vec<String>,
    #[command(flatten)]
    pub notation: Notation,
}

impl Puzzle {
    pub fn board(&self, n: Option<usize>) -> Result<Board> {
        let board = match (&self.board, n) {
            (Some(path), _) => self.read(path, n).with_context(|| input_name(path))?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => bail!("the size is missing; give N, or --board FILE"),
        };
        let board = self.queen.iter().try_fold(board, Board::with_queen)?;
        Ok(self.block.iter().try_fold(board, Board::with_block)?)
    }

    fn read(&self, path: &Path, n: Option<usize>) -> Result<Board> {
        let mut reader = n.into_iter().fold(self.notation.reader(path)?, BoardReader::size);
        let board = reader.next().context("there is no board in it")??;
        if reader.next().transpose()?.is_some() {
            bail!("line {}: a second board starts here, and a puzzle is one board", reader.line());
        }
        Ok(board)
    }
}

#[derive(ValueEnum, Clone, Copy)]
pub enum BoardFormat {
    Grid,
    Json,
    Jsonl,
    Columns,
    Svg,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum ReportFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct OutputFlag {
    /// Write to a file, which appears whole or not at all
    #[arg(long, short, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,
}
