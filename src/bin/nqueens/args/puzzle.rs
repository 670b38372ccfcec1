//! Flags that say what the puzzle is, and how boards are written.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::Args;
use nqueens::{Board, BoardReader, InputFormat, Mark};

use super::named;
use crate::{
    output::{input_name, open_input},
    terminal::say,
};

/// How to read and write boards.
#[derive(Args)]
pub struct Notation {
    /// What column lists and pairs count from [default: each list shows it; 0 for output]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u32).range(0..=1))]
    pub(super) base: Option<u32>,
    /// What * stands for in a board
    #[arg(long, value_name = "MEANING", value_parser = named::<Mark>())]
    star: Option<Mark>,
    /// What a character stands for in a grid: queen, free or blocked; repeatable
    #[arg(long, value_name = "CHAR=MEANING", allow_hyphen_values = true, value_parser = parse_mark)]
    mark: Vec<(char, Mark)>,
    /// The notation of the boards read; auto recognises each board's
    #[arg(long, value_name = "NOTATION", default_value = "auto", value_parser = named::<InputFormat>())]
    input_format: InputFormat,
    /// The CSV column or JSON field that holds the answer; other fields are then left alone
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// The CSV column or JSON field that holds the puzzle
    #[arg(long, value_name = "NAME")]
    puzzle_field: Option<String>,
    /// Pass over nothing but blank lines and comments, so that a title or a footer is an error
    #[arg(long)]
    strict: bool,
}

fn parse_mark(text: &str) -> Result<(char, Mark)> {
    let (character, meaning) = text.rsplit_once('=').context("write a character, = and its meaning, as in o=free")?;
    Ok((character.parse().ok().context("a mark is one character, as in o=free")?, meaning.parse()?))
}

impl Notation {
    /// A reader of puzzles.
    pub fn reader(&self, path: &Path) -> Result<BoardReader<Box<dyn Read>>> {
        let reader = self.reader_without_fields(path)?;
        let reader = self.field.iter().fold(reader, BoardReader::field);
        Ok(self.puzzle_field.iter().fold(reader, BoardReader::puzzle_field))
    }

    fn reader_without_fields(&self, path: &Path) -> Result<BoardReader<Box<dyn Read>>> {
        let reader = BoardReader::new(open_input(path)?)?.format(self.input_format).puzzles(true).strict(self.strict);
        let reader = self.base.into_iter().fold(reader, BoardReader::base);
        let marks = self.star.map(|star| ('*', star)).into_iter().chain(self.mark.iter().copied());
        Ok(marks.fold(reader, |reader, (character, mark)| reader.mark(character, mark)))
    }

    /// Says how much of a file was taken for titles, footers and comments, in case a board was among them.
    pub fn report_text_lines<R: Read>(reader: &BoardReader<R>, path: &Path) {
        let Some((line, text)) = reader.first_text_line() else { return };
        let what = match reader.text_lines() {
            1 => format!("1 line was passed over as text: line {line}"),
            lines => format!("{lines} lines were passed over as text, from line {line}"),
        };
        say(format_args!("note: {}: {what}, {text:?}", input_name(path)));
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
    /// Whether any flag describes a puzzle.
    pub fn is_given(&self) -> bool {
        self.board.is_some() || !self.queen.is_empty() || !self.block.is_empty()
    }

    pub fn board(&self, n: Option<usize>) -> Result<Board> {
        self.read_with(n, |path| self.notation.reader(path))
    }

    /// For a command that also reads answers. `--input-format` and the names of fields are then theirs.
    pub fn beside_answers(&self, n: Option<usize>) -> Result<Board> {
        self.read_with(n, |path| Ok(self.notation.reader_without_fields(path)?.format(InputFormat::Auto)))
    }

    fn read_with(&self, n: Option<usize>, open: impl Fn(&Path) -> Result<BoardReader<Box<dyn Read>>>) -> Result<Board> {
        let read = |path: &Path| -> Result<Board> {
            let mut reader = n.into_iter().fold(open(path)?, BoardReader::size);
            Ok(reader.only().inspect(|_| Notation::report_text_lines(&reader, path))?)
        };
        let board = match (&self.board, n) {
            (Some(path), _) => read(path).with_context(|| input_name(path))?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => bail!("the size is missing; give N, or --board FILE"),
        };
        let board = self.queen.iter().try_fold(board, Board::with_queen)?;
        Ok(self.block.iter().try_fold(board, Board::with_block)?)
    }
}
