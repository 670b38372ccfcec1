//! Forsyth-Edwards notation: ranks from the top, parted by `/`, with a number for each run of free squares.

use winnow::{
    Parser,
    ascii::digit1,
    combinator::{alt, iterator},
    error::EmptyError,
    token::any,
};

use super::{
    grid,
    row::{self, Cell, FREE},
};
use crate::{
    board::{Board, MAX_GRID},
    read::{
        fault::{Fault, quoted},
        marks::{self, Marks, is_mark},
    },
};

/// With fewer than four ranks, it could be a date or a pair.
pub fn starts(text: &str) -> bool {
    let mut ranks = text.split(char::is_whitespace).next().unwrap_or("").split('/');
    let is_piece = |mark: char| mark.is_ascii_digit() || is_mark(mark) || "KRBNPkrbnp".contains(mark);
    ranks.clone().nth(3).is_some() && ranks.all(|rank| !rank.is_empty() && rank.chars().all(is_piece))
}

pub fn parse(text: &str, marks: &Marks) -> Result<Board, Fault> {
    let mut fields = text.split_whitespace();
    let ranks: Vec<&str> = fields.next().unwrap_or("").split('/').take(MAX_GRID + 1).collect();
    if ranks.len() > MAX_GRID {
        return Err(row::too_wide());
    } else if fields.next().is_some_and(|side| !matches!(side, "w" | "b")) || fields.any(starts) {
        return Err("after the ranks, FEN has only the side to move and the state of the game".into());
    }
    let rows: Vec<Vec<Cell>> = ranks.iter().map(|rank| cells(rank, ranks.len(), marks)).collect::<Result<_, _>>()?;
    grid::board(rows.len(), rows.iter().map(Vec::as_slice))
}

fn cells(rank: &str, n: usize, marks: &Marks) -> Result<Vec<Cell>, Fault> {
    let free = digit1::<_, EmptyError>.map(|run: &str| (Ok(FREE), run.parse().unwrap_or(usize::MAX)));
    let piece = any.map(|mark| (marks.meaning(mark).map(Cell::Marked).ok_or(mark), 1));
    let (mut cells, mut rest) = (Vec::new(), rank);
    for (cell, times) in &mut iterator(&mut rest, alt((free, piece))) {
        cells.extend(std::iter::repeat_n(cell.map_err(marks::unknown)?, times.min(n + 1 - cells.len())));
    }
    let misfit = || format!("rank {} does not have {n} squares, as {n} ranks must", quoted(rank)).into();
    if cells.len() == n { Ok(cells) } else { Err(misfit()) }
}
