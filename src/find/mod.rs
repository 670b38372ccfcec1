//! Finding one solution.

mod certificate;
mod partial;
mod relaxation;
mod residue;
mod search;
#[cfg(test)]
mod tests;

use self::residue::{MAX_PUZZLE, Residue};
use crate::{
    board::{Board, Solution},
    error::Error,
    options::Options,
};

/// One solution of `board`, or `None` if it has none.
///
/// An empty board of any size is solved by a formula, in linear time. A puzzle, up to size 1,000, gets a complete
/// search on the calling thread, which gives the same solution every time. `None` is always proved: if the search is
/// cancelled, the result is [`Error::Cancelled`].
///
/// ```
/// use nqueens::{Board, Options, find};
///
/// let solution = find(&Board::new(1000)?, &Options::new())?.unwrap();
/// assert_eq!(solution.columns().len(), 1000);
/// assert_eq!(find(&Board::new(4)?.with_queen("a1")?, &Options::new())?, None);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn find(board: &Board, options: &Options) -> Result<Option<Solution>, Error> {
    let n = board.size();
    if board.is_empty() {
        return Ok((n == 1 || n > 3).then(|| Solution::new(staircase(n as u32))));
    }
    if n > MAX_PUZZLE {
        return Err(Error::Invalid(format!("a puzzle of size {n} is too large to search; the limit is {MAX_PUZZLE}")));
    }
    if board.contradiction().is_some() {
        board.note_contradiction(options);
        return Ok(None);
    }
    let residue = Residue::new(board);
    Ok(search::solve(&residue, &options.cancel)?.map(|squares| complete(board, &residue, &squares)))
}

/// The fixed queens, together with queens on these squares of the residue.
fn complete(board: &Board, residue: &Residue, squares: &[u32]) -> Solution {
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
