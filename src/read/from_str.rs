//! Parsing a string that holds one board.

use std::str::FromStr;

use super::{fault::syntax, reader::BoardReader};
use crate::{
    base::Error,
    board::{Board, Solution},
};

/// The text must hold exactly one board.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        let mut reader = BoardReader::new(text.as_bytes())?.puzzles(true);
        let board = reader.next().ok_or_else(|| Error::Invalid("there is no board in the text".into()))??;
        match reader.next().transpose()? {
            Some(_) => Err(syntax(reader.line(), "a second board starts here")),
            None => Ok(board),
        }
    }
}

impl FromStr for Solution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Solution, Error> {
        Solution::try_from(&text.parse::<Board>()?)
    }
}
