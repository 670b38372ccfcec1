//! The formats in which boards are written.

use clap::ValueEnum;
use nqueens::Format;

use super::Notation;

#[derive(ValueEnum, Clone, Copy)]
pub enum BoardFormat {
    Grid,
    Json,
    Jsonl,
    Columns,
    Svg,
}

impl Notation {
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
