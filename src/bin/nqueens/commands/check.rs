//! `nqueens check`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use nqueens::Gallery;

use crate::{
    args::{Notation, OutputFlag},
    output::{Output, input_name},
    status::{Status, despite_closed_pipe},
    terminal::say,
    watch::{Stake, Watch},
};

/// Wrong boards past this many are only counted.
const MOST_NAMED: u64 = 20;

/// Verify one board or a stream of them; exit 1 if any is wrong
#[derive(Args)]
#[command(after_help = "Examples:
  echo 1 3 0 2 | nqueens check
  nqueens list 10 --format json | nqueens check
  nqueens find 8 | nqueens check --format svg --output board.svg")]
pub struct CheckArgs {
    /// Grids, JSON row strings, column lists or square names [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// A summary, or a picture with the attacks marked
    #[arg(long, short, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    notation: Notation,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Format {
    Text,
    Svg,
}

#[derive(Default)]
struct Findings {
    boards: u64,
    wrong: u64,
    gallery: Gallery,
}

impl CheckArgs {
    pub fn run(self) -> Result<Status> {
        let (output, name) = (Output::open(&self.output.output)?, input_name(&self.file));
        Watch::start(Stake::Verdict, None);
        let Findings { boards, wrong, gallery } = self.read().context(name.clone())?;
        let text = match (self.format, boards, wrong) {
            (_, 0, _) => {
                say(format_args!("{name}: there are no boards to check"));
                return Ok(Status::No);
            }
            (Format::Svg, ..) => gallery.to_string(),
            (_, 1, 0) => "ok: the board is a solution\n".into(),
            (_, _, 0) => format!("ok: all {boards} boards are solutions\n"),
            _ => format!("wrong: {wrong} of {boards}\n"),
        };
        despite_closed_pipe(output.commit_text(text))?;
        Ok(if wrong == 0 { Status::Done } else { Status::No })
    }

    fn read(&self) -> Result<Findings> {
        let (mut reader, mut findings) = (self.notation.reader(&self.file)?, Findings::default());
        while let Some(board) = reader.next().transpose()? {
            findings.boards += 1;
            if let Some(flaw) = board.flaw() {
                findings.wrong += 1;
                if findings.wrong <= MOST_NAMED {
                    say(format_args!("board {} (line {}) is wrong: {flaw}", findings.boards, reader.line()));
                }
            }
            if self.format == Format::Svg {
                findings.gallery.add(&board).map_err(|error| anyhow!("{error}; give it less, as with list --limit"))?;
            }
        }
        Ok(findings)
    }
}
