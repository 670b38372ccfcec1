//! Flags that say what the puzzle is, and how boards are written.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use nqueens::{Board, BoardReader, Format, Star};

use super::named;
use crate::output::{input_name, open_input};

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
