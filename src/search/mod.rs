//! Searches among the solutions of a board that is too large to count: for one, for a few, or for random ones.

mod certificate;
mod complete;
pub(crate) mod frozen;
mod partial;
mod relaxation;
mod residue;
mod room;
#[cfg(test)]
mod tests;

use self::residue::{MAX_PUZZLE, Residue};
pub(crate) use self::room::is_roomy;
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
    let Some(residue) = residue(board)? else { return Ok(None) };
    let mut found = None;
    complete::solve(&residue, 1, &mut |_, squares| found = Some(with_fixed_queens(board, &residue, squares)), cancel)?;
    Ok(found)
}

/// The number of solutions, but at most `limit`. `report` gets the number so far.
pub(crate) fn count_up_to(board: &Board, limit: u64, report: impl Fn(u64), cancel: &Cancel) -> Result<u64, Error> {
    let Some(residue) = residue(board)?.filter(|_| limit > 0) else { return Ok(0) };
    Ok(complete::solve(&residue, limit, &mut |earlier, _| report(earlier + 1), cancel)?)
}

/// Every solution in ascending order, each as the columns of the rows without a fixed queen. `None` if they are more
/// than `most`.
pub(crate) fn all_solutions(board: &Board, most: usize, cancel: &Cancel) -> Result<Option<Vec<Box<[u16]>>>, Error> {
    let Some(residue) = residue(board)? else { return Ok(Some(Vec::new())) };
    let mut solutions: Vec<Box<[u16]>> = Vec::new();
    let mut take = |number: u64, squares: &[u32]| {
        // Squares are numbered row by row.
        let mut squares = squares.to_vec();
        squares.sort_unstable();
        solutions.truncate(number as usize);
        solutions.push(squares.iter().map(|&square| residue.locate(square).column as u16).collect());
    };
    let count = complete::solve(&residue, most as u64 + 1, &mut take, cancel)?;
    if count > most as u64 {
        return Ok(None);
    }
    solutions.sort_unstable();
    Ok(Some(solutions))
}

/// Refuses a board that the search cannot hold.
pub(crate) fn check_size(board: &Board) -> Result<(), Error> {
    match board.size() {
        ..=MAX_PUZZLE => Ok(()),
        n => Err(Error::Invalid(format!("a puzzle of size {n} is too large to search; the limit is {MAX_PUZZLE}"))),
    }
}

/// `None` if it is plain that there is no solution.
fn residue(board: &Board) -> Result<Option<Residue>, Error> {
    check_size(board)?;
    Ok((board.size() > 0 && board.contradiction().is_none()).then(|| Residue::new(board)))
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
