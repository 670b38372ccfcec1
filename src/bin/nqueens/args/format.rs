//! The formats in which boards are written.

use clap::ValueEnum;
use nqueens::Format;

use super::Notation;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum BoardFormat {
    Grid,
    Json,
    Jsonl,
    Columns,
    Csv,
    Bytes,
    Npy,
    Svg,
}

impl Notation {
    /// `None` for a picture.
    pub fn output_format(&self, format: BoardFormat) -> Option<Format> {
        match (format, self.base) {
            (BoardFormat::Grid, _) => Some(Format::Grid),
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
