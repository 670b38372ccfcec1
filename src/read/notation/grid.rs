//! Rows that make a square, and a whole board on one line.

use super::row::{Row, bit};
use crate::read::{Context, Fault, InputFormat, Mark};
use crate::{Board, Setting, Square, board::MAX_BOARD};

pub fn board(rows: &[Row], context: Context) -> Result<Board, Fault> {
    let (n, width) = (rows.len(), rows.first().map_or(0, |row| row.width));
    rows.iter().try_for_each(|row| demand_width(row, width))?;
    if n != width {
        return Err(format!("this grid is not square: it has {n} row(s) of {width} squares").into());
    }
    let (mut queens, mut blocked, mut used) = (Vec::new(), Vec::new(), 0);
    for (row, marks) in (0..).zip(rows) {
        queens.extend(marks.queens.iter().map(|&column| Square { row, column }));
        blocked.extend(marks.blocked.iter().map(|&column| Square { row, column }));
        used |= marks.used;
        if queens.len().max(blocked.len()) > MAX_BOARD {
            return Err(format!("a grid has more than the limit of {MAX_BOARD} queens or blocked squares").into());
        }
    }
    unambiguous(Board::from_squares(n, queens, blocked), used, context)
}

pub fn demand_width(row: &Row, width: usize) -> Result<(), Fault> {
    let ragged = || format!("this row has {} squares, but the first of its grid has {width}", row.width).into();
    (row.width == width).then_some(()).ok_or_else(ragged)
}

/// The size of the board whose squares would fill a line of this width.
pub fn side_of_line(width: usize, context: Context) -> Option<usize> {
    let n = width.isqrt();
    let is_demanded = context.settings.format == InputFormat::Line;
    let may_be = n >= 4 && context.size != Some(width) && context.settings.allows(InputFormat::Line);
    (n * n == width && (is_demanded || may_be)).then_some(n)
}

pub fn of_line(line: &Row, n: usize, context: Context) -> Result<Board, Fault> {
    let squares =
        |places: &[u32]| places.iter().map(|at| Square { row: at / n as u32, column: at % n as u32 }).collect();
    unambiguous(Board::from_squares(n, squares(&line.queens), squares(&line.blocked)), line.used, context)
}

/// Refuses a board whose marks are used in a way that suggests another meaning than their usual one.
fn unambiguous(board: Board, used: u128, context: Context) -> Result<Board, Fault> {
    let marks = &context.settings.marks;
    let usual =
        |among: &'static str| among.chars().filter(|&mark| used & bit(mark) != 0 && marks.given(mark).is_none());
    let is_one_a_row = board.blocked().iter().map(|square| square.row as usize).eq(0..board.size());
    if let Some(cross) = usual("Xx#").next().filter(|_| board.size() > 3 && board.queens().is_empty() && is_one_a_row) {
        let cause = format!("this board has no queen, and one {cross} in each row, as if {cross} were a queen");
        return Err(Fault::open(cause, Setting::Mark(cross)));
    }
    // In an answer the queens say all, but a puzzle's second mark for a free square may mean a block or a queen.
    let star = (used & bit('*') != 0 && marks.given('*') == Some(Mark::Free)).then_some('*');
    let mut free = star.into_iter().chain(usual("._-0")).filter(|_| context.is_puzzle || star.is_some());
    match (free.next(), free.next()) {
        (Some(first), Some(second)) => {
            let cause = format!("both {first} and {second} would be free squares here, though {second} may mean more");
            Err(Fault::open(cause, Setting::Mark(second)))
        }
        _ => Ok(board),
    }
}
