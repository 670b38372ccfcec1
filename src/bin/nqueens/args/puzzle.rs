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
    #[arg(long, value_name = "MEANING", value_parser = named::<Mark>(&["blocked", "free", "queen"]))]
    star: Option<Mark>,
    /// What a character stands for in a grid: queen, free or blocked; repeatable
    #[arg(long, value_name = "CHAR=MEANING", allow_hyphen_values = true, value_parser = parse_mark)]
    mark: Vec<(char, Mark)>,
    /// The notation of the boards read; auto recognises each board's
    #[arg(long, value_name = "NOTATION", default_value = "auto", value_parser = named::<InputFormat>(INPUT_FORMATS))]
    input_format: InputFormat,
    /// Pass over nothing but blank lines and comments, so that a title or a footer is an error
    #[arg(long)]
    strict: bool,
}

const INPUT_FORMATS: &[&str] = &[
    "auto", "grid", "line", "columns", "pairs", "squares", "fen", "csv", "json", "dzn", "param", "asp", "dimacs",
    "bytes", "npy",
];

fn parse_mark(text: &str) -> Result<(char, Mark)> {
    let (character, meaning) = text.rsplit_once('=').context("write a character, = and its meaning, as in o=free")?;
    Ok((character.parse().ok().context("a mark is one character, as in o=free")?, meaning.parse()?))
}

fn only_board<R: Read>(mut reader: BoardReader<R>, path: &Path) -> Result<Board> {
    let board = reader.next().context("there is no board in it")??;
    if reader.next().transpose()?.is_some() {
        bail!("line {}: a second board starts here, and a puzzle is one board", reader.line());
    }
    Notation::report_text_lines(&reader, path);
    Ok(board)
}

impl Notation {
    pub const CROSSES: &str = "this board has no queen, and one blocked square in each row; \
                               say which they are, as with --mark X=queen or --mark X=blocked";

    /// A reader of puzzles.
    pub fn reader(&self, path: &Path) -> Result<BoardReader<Box<dyn Read>>> {
        let reader = BoardReader::new(open_input(path)?)?.format(self.input_format).puzzles(true).strict(self.strict);
        let reader = reader.on_note(|note| say(format_args!("warning: {note}; if it does, add --mark .=blocked")));
        let reader = self.base.into_iter().fold(reader, BoardReader::base);
        let reader = self.star.into_iter().fold(reader, BoardReader::star);
        Ok(self.mark.iter().fold(reader, |reader, &(character, mark)| reader.mark(character, mark)))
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

    /// Many programs print `X` or `#` for a queen. Unless the user has given its meaning, one in each row is suspect.
    pub fn may_have_crosses_for_queens(&self, board: &Board) -> bool {
        let is_explained =
            self.mark.iter().any(|&(character, mark)| "xX#".contains(character) || mark == Mark::Blocked);
        let rows = board.blocked().iter().map(|square| square.row as usize);
        let is_one_a_row = board.size() > 3 && board.queens().is_empty() && rows.eq(0..board.size());
        is_one_a_row && !is_explained && self.star != Some(Mark::Blocked)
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
        self.board_in(self.notation.input_format, n)
    }

    /// For a command that also reads answers. `--input-format` is then theirs, and the puzzle's is recognised.
    pub fn beside_answers(&self, n: Option<usize>) -> Result<Board> {
        self.board_in(InputFormat::Auto, n)
    }

    fn board_in(&self, format: InputFormat, n: Option<usize>) -> Result<Board> {
        let board = match (&self.board, n) {
            (Some(path), _) => self.read(path, format, n).with_context(|| input_name(path))?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => bail!("the size is missing; give N, or --board FILE"),
        };
        let board = self.queen.iter().try_fold(board, Board::with_queen)?;
        Ok(self.block.iter().try_fold(board, Board::with_block)?)
    }

    fn read(&self, path: &Path, format: InputFormat, n: Option<usize>) -> Result<Board> {
        let reader = self.notation.reader(path)?.format(format);
        let board = only_board(n.into_iter().fold(reader, BoardReader::size), path)?;
        if self.notation.may_have_crosses_for_queens(&board) {
            say(format_args!("warning: {}: {}", input_name(path), Notation::CROSSES));
        }
        Ok(board)
    }
}
