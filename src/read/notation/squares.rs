//! The queens by their chess names: `b4 d3 a2 c1`.

use crate::{
    base::Setting,
    board::{Board, ChessName},
    read::{
        fault::{Fault, quoted},
        marks::Marks,
    },
};

/// `Q0` and `x1` are rows of two squares.
pub fn starts(values: &[&str], marks: &Marks) -> bool {
    ChessName::parse(values[0]).is_some() && !values.iter().flat_map(|value| value.chars()).all(|mark| marks.has(mark))
}

pub fn parse(values: &[&str]) -> Result<Vec<ChessName>, Fault> {
    let name = |value: &&str| ChessName::parse(value).ok_or_else(|| format!("{} is no square name", quoted(value)));
    Ok(values.iter().map(name).collect::<Result<_, _>>()?)
}

/// Unless a size is given, there is a name for each row.
pub fn board(names: &[ChessName], size: Option<usize>) -> Result<Board, Fault> {
    let n = size.unwrap_or(names.len());
    let off = |name: &ChessName| match (size, format!("{name} is off the {n} x {n} board")) {
        (None, cause) => Fault::open(cause + "; if that is not its size, put N on a line above", Setting::Size),
        (Some(_), cause) => (cause + "; that size was given, or stands alone on a line above").into(),
    };
    let queens = names.iter().map(|name| name.on(n).ok_or_else(|| off(name))).collect::<Result<_, _>>()?;
    Ok(Board::from_squares(n, queens, Vec::new()))
}
