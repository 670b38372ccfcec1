//! What the user has said about the input.

use super::{marks::Marks, refusal::Refusal};
use crate::{Board, base::parse_by_name};

/// The notation that a [`BoardReader`](crate::BoardReader) expects. `docs/notations.md` describes each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum InputFormat {
    /// Each board's notation is recognised, so they may differ.
    #[default]
    Auto,
    /// A mark for each square.
    Grid,
    /// The queen's column in each row.
    Columns,
    /// A row and a column for each queen.
    Pairs,
    /// Chess names, such as `b4`.
    Squares,
    /// Forsyth-Edwards notation.
    Fen,
    /// A table whose first line is a header.
    Csv,
    /// Arrays and objects.
    Json,
    /// MiniZinc's data and output.
    Dzn,
    /// CSPLib's parameter files.
    Param,
    /// Facts, and clingo's answers.
    Asp,
    /// A mark for each square, with all the rows of a board on one line.
    Line,
    /// A SAT solver's model, with a variable for each square.
    Dimacs,
    /// A byte for each queen's column.
    Bytes,
    /// A NumPy array of column lists, or of squares as 0 and 1.
    Npy,
}

parse_by_name!(InputFormat, "input format");

#[derive(Clone, Default)]
pub struct Settings {
    pub format: InputFormat,
    pub marks: Marks,
    pub base: Option<u32>,
    pub size: Option<usize>,
    pub puzzles: bool,
    pub keep_going: bool,
    pub strict: bool,
    pub one_list: bool,
    pub field: Option<String>,
    pub puzzle_field: Option<String>,
}

impl Settings {
    /// Whether a board may be in this notation. The formats of whole files hold boards in any.
    pub fn allows(&self, notation: InputFormat) -> bool {
        use InputFormat::{Auto, Csv, Dzn, Json, Npy, Param};
        matches!(self.format, Auto | Csv | Dzn | Json | Npy | Param) || self.format == notation
    }

    pub fn demand(&self, notation: InputFormat) -> Result<(), Refusal> {
        let other = || format!("this is in the notation {notation}, but {} was given", self.format).into();
        self.allows(notation).then_some(()).ok_or_else(other)
    }

    pub fn context(&self) -> Context<'_> {
        let (field, puzzle_field) = (self.field.as_deref(), self.puzzle_field.as_deref());
        let fields = if self.puzzles { [None, puzzle_field.or(field)] } else { [field, puzzle_field] };
        let likely_base = (self.format == InputFormat::Dzn).then_some(1);
        let (is_puzzle, size, is_csplib) = (self.puzzles, self.size, self.format == InputFormat::Param);
        Context { settings: self, is_puzzle, size, likely_size: None, likely_base, is_csplib, fields, read_text: None }
    }
}

/// The settings, and what the text around one board says about it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub settings: &'a Settings,
    pub is_puzzle: bool,
    pub size: Option<usize>,
    /// A number that stands above, and may also be a total.
    pub likely_size: Option<usize>,
    /// For a column list that does not show their base.
    pub likely_base: Option<u32>,
    /// Whether CSPLib's bases hold.
    pub is_csplib: bool,
    /// The names that the user has given for the fields of the answer and of its puzzle.
    pub fields: [Option<&'a str>; 2],
    /// Reads a field that has several lines or a label, as if it were a file.
    pub read_text: Option<ReadText>,
}

type ReadText = fn(&str, Context) -> Result<Board, Refusal>;

impl Context<'_> {
    pub fn may_be_size(&self, n: usize) -> bool {
        self.size.or(self.likely_size).is_none_or(|size| size == n)
    }

    pub fn fit(&self, board: Board) -> Result<Board, Refusal> {
        let Some(n) = self.size.filter(|&n| n != board.size()) else { return Ok(board) };
        Err(format!("this board has size {}, but {n} was given", board.size()).into())
    }

    /// For a list of squares, given the size of the board that it would fill by itself.
    pub fn size_of_squares(&self, filled: Option<usize>) -> Option<usize> {
        self.size.or(if self.is_puzzle { self.likely_size.or(filled) } else { filled.or(self.likely_size) })
    }
}
