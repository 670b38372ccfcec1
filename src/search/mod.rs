//! Searches for one solution of a board that is too large to count.

mod certificate;
mod complete;
mod partial;
mod relaxation;
mod residue;
#[cfg(test)]
mod tests;

use self::residue::{MAX_PUZZLE, Residue};
use crate::{
    base::{Cancel, Error},
    board::{Board, Solution},
};

/// One solution of `board`, the same every time, or `None` if it has none.
pub(crate) fn one_solution(board: &Board, cancel: &Cancel) -> Result<Option<Solution>, Error> {
    let n = board.size();
    if board.is_empty() {
        return Ok((n == 1 || n > 3).then(|| Solution::new(staircase(n as u32))));
    }
    if n > MAX_PUZZLE {
        return Err(Error::Invalid(format!("a puzzle of size {n} is too large to search; the limit is {MAX_PUZZLE}")));
    }
    if board.contradiction().is_some() {
        return Ok(None);
    }
    let residue = Residue::new(board);
    Ok(complete::solve(&residue, cancel)?.map(|squares| with_fixed_queens(board, &residue, &squares)))
}

/// The fixed queens, together with queens on these squares of the residue.
fn with_fixed_queens(board: &Board, residue: &Residue, squares: &[u32]) -> Solution {
    let mut columns = vec![0; board.size()];
    let found = squares.iter().map(|&square| residue.locate(square));
    for queen in found.chain(board.queens().iter().copied()) {
        columns[queen.row as usize] = queen.column;
    }
    Solution::new(columns)
}

/// Knight's steps down the odd columns and then the even ones. Where n is 2 or 3 modulo 6 the two stairs share
/// diagonals, and moving a few queens mends that (Hoffman, Loessi and Moore, 1969, give such constructions).
fn staircase(n: u32) -> Vec<u32> {
    let mut columns: Vec<u32> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    let (odd, even) = columns.split_at_mut(n as usize / 2);
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    columns
}
