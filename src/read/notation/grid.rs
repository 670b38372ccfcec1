//! Rows that make a square, and a whole board on one line.

use super::row::{Row, bit};
use crate::read::{Context, InputFormat, Mark, Refusal};
use crate::{Board, Setting, Square, board::MAX_BOARD};

pub fn board(rows: &[Row], context: Context) -> Result<Board, Refusal> {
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

pub fn demand_width(row: &Row, width: usize) -> Result<(), Refusal> {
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

pub fn of_line(line: &Row, n: usize, context: Context) -> Result<Board, Refusal> {
    let square = |at: &u32| Square { row: at / n as u32, column: at % n as u32 };
    let [queens, blocked] = [&line.queens, &line.blocked].map(|places| places.iter().map(square).collect());
    unambiguous(Board::from_squares(n, queens, blocked), line.used, context)
}

/// Refuses a board whose marks are used in a way that suggests another meaning than their usual one.
fn unambiguous(board: Board, used: u128, context: Context) -> Result<Board, Refusal> {
    let marks = &context.settings.marks;
    let is_usual = |mark: &char| used & bit(*mark) != 0 && marks.given(*mark).is_none();
    let (n, rows) = (board.size(), board.blocked().iter().map(|square| square.row as usize));
    let is_suspect = n > 3 && board.queens().is_empty() && rows.eq(0..n);
    if let Some(cross) = "Xx#".chars().find(is_usual).filter(|_| is_suspect) {
        let cause = format!("this board has no queen, and one {cross} in each row, as if {cross} were a queen");
        return Err(Refusal::open(cause, Setting::Mark(cross)));
    }
    // In an answer the queens say all, but a puzzle's second mark for a free square may mean a block or a queen.
    let star = (used & bit('*') != 0 && marks.given('*') == Some(Mark::Free)).then_some('*');
    let is_doubtful = context.is_puzzle || star.is_some();
    let mut free = star.into_iter().chain("._-0".chars().filter(|mark| is_usual(mark) && is_doubtful));
    let Some((first, second)) = free.next().zip(free.next()) else { return Ok(board) };
    Err(Refusal::open(format!("both {first} and {second} would be free, but one may mean more"), Setting::Mark(second)))
}
