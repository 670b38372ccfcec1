//! Forsyth-Edwards notation: ranks from the top, parted by `/`, with a number for each run of free squares.

use std::iter::repeat_n;

use super::{grid, row::Row};
use crate::Board;
use crate::read::{Context, Refusal, marks::is_mark, quoted};

/// With fewer than four ranks, it could be a date or a pair.
pub fn starts(text: &str) -> bool {
    let mut ranks = text.split(' ').next().unwrap_or("").split('/');
    let is_piece = |mark: char| mark.is_ascii_digit() || is_mark(mark) || "KRBNPkrbnp".contains(mark);
    ranks.clone().nth(3).is_some() && ranks.all(|rank| !rank.is_empty() && rank.chars().all(is_piece))
}

pub fn parse(text: &str, context: Context) -> Result<Board, Refusal> {
    let (ranks, state) = text.split_once(' ').unwrap_or((text, "w"));
    let ranks: Vec<&str> = ranks.split('/').collect();
    if !state.starts_with(['w', 'b']) || state.split(' ').count() > 5 || state.contains(['/', '[']) {
        return Err("after the ranks, FEN has only the side to move and the state of the game".into());
    }
    let rows: Vec<Row> = ranks.iter().map(|rank| row(rank, ranks.len(), context)).collect::<Result<_, _>>()?;
    grid::board(&rows, context)
}

fn row(rank: &str, n: usize, context: Context) -> Result<Row, Refusal> {
    let squares = rank.split_inclusive(|mark: char| !mark.is_ascii_digit()).flat_map(|run| {
        let piece = run.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let free = if piece == run { 0 } else { run[..run.len() - piece.len()].parse().unwrap_or(usize::MAX) };
        repeat_n('·', free).chain(piece.chars())
    });
    let row = Row::of_characters(squares.take(n + 1), &context.settings.marks)?;
    let misfit = || format!("rank {} does not have {n} squares, as {n} ranks must", quoted(rank)).into();
    if row.width == n { Ok(row) } else { Err(misfit()) }
}
