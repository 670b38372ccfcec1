//! Where boards are written, and in which format.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use nqueens::{Board, Format};

use super::{flags::TimeLimitFlag, puzzle::Notation};
use crate::{
    output::{Delivery, Request, choose_format, format_name},
    watch::StopPolicy,
};

/// Above this size, a grid is too wide to read.
const WIDEST_GRID: usize = 64;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum BoardFormat {
    Text,
    Grid,
    Json,
    Jsonl,
    Columns,
    Csv,
    Bytes,
    Npy,
    Svg,
}

#[derive(Args)]
pub struct BoardOutput {
    /// Text is a grid, or columns above size 64 [default: by the extension of --output, else text]
    #[arg(long, short, value_enum)]
    pub format: Option<BoardFormat>,
    /// Write to FILE.partial, which becomes FILE when it is whole; the same command goes on with it
    #[arg(long, short, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,
    #[command(flatten)]
    pub time_limit: TimeLimitFlag,
}

impl BoardOutput {
    /// Adds the puzzle and the format to the request. The format is `None` for a picture.
    pub fn start(
        &self,
        request: Request,
        board: &Board,
        notation: &Notation,
        policy: StopPolicy,
    ) -> Result<(Delivery, Option<Format>)> {
        let chosen = match choose_format(&self.output, self.format, BoardFormat::Text)? {
            BoardFormat::Text if board.size() > WIDEST_GRID => BoardFormat::Columns,
            BoardFormat::Text => BoardFormat::Grid,
            chosen => chosen,
        };
        let format = notation.output_format(chosen);
        let base = matches!(format, Some(Format::ColumnsFromOne | Format::CsvFromOne)).then_some(1);
        let request = request.with_puzzle(board).with("format", format_name(chosen)).with_some("base", base);
        let delivery = Delivery::start(policy, &self.output, request, self.time_limit.time_limit)?;
        if matches!(format, Some(Format::Bytes | Format::Npy)) && delivery.is_terminal() {
            bail!("this format is binary, and would garble the terminal; use --output FILE, or a pipe");
        }
        Ok((delivery, format))
    }
}

impl Notation {
    /// `None` for a picture.
    pub fn output_format(&self, format: BoardFormat) -> Option<Format> {
        match (format, self.base) {
            (BoardFormat::Text | BoardFormat::Grid, _) => Some(Format::Grid),
            (BoardFormat::Json, _) => Some(Format::Json),
            (BoardFormat::Jsonl, _) => Some(Format::JsonLines),
            (BoardFormat::Columns, Some(1)) => Some(Format::ColumnsFromOne),
            (BoardFormat::Columns, _) => Some(Format::Columns),
            (BoardFormat::Csv, Some(1)) => Some(Format::CsvFromOne),
            (BoardFormat::Csv, _) => Some(Format::Csv),
            (BoardFormat::Bytes, _) => Some(Format::Bytes),
            (BoardFormat::Npy, _) => Some(Format::Npy),
            (BoardFormat::Svg, _) => None,
        }
    }
}
