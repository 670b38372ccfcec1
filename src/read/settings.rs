//! What the user has said about the input.

use std::str::FromStr;

use strum::VariantArray;

use super::marks::Marks;
use crate::base::{Error, parse_name};

/// The notation that a [`BoardReader`](crate::BoardReader) expects. `docs/notations.md` describes each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, VariantArray)]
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
    /// A NumPy array with a column list in each row.
    Npy,
}

impl FromStr for InputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<InputFormat, Error> {
        parse_name("input format", name, InputFormat::VARIANTS)
    }
}

#[derive(Default)]
pub struct Settings {
    pub format: InputFormat,
    pub marks: Marks,
    pub base: Option<u32>,
    pub size: Option<usize>,
    pub puzzles: bool,
    pub keep_going: bool,
    pub strict: bool,
    pub on_note: Option<fn(&str)>,
}
