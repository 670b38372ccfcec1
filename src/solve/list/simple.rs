//! The list of an empty board, in one call.

use super::request::List;
use crate::{
    base::Error,
    board::{Board, Solution},
    run::Options,
};

/// The solutions for `n` up to 32, in order and in bounded memory. [`List`] also takes puzzles and options.
///
/// ```
/// let solutions: Vec<String> = nqueens::solutions(4)?.map(|solution| solution.to_string()).collect();
/// assert_eq!(solutions, ["1 3 0 2", "2 0 3 1"]);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn solutions(n: usize) -> Result<impl Iterator<Item = Solution> + Send, Error> {
    let solutions = List::new(Board::new(n)?).stream(&Options::new())?;
    Ok(solutions.map(|solution| solution.expect("a whole list that has begun fails only if it is cancelled")))
}

/// Every solution for `n`, in order, as rows of `Q` and `.`. `n = 0` has none.
///
/// It fails with [`Error::OutOfMemory`] where they could not fit, which is from about n = 17. [`solutions`] streams them.
///
/// ```
/// let boards = nqueens::solve_n_queens(4)?;
/// assert_eq!(boards, [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn solve_n_queens(n: usize) -> Result<Vec<Vec<String>>, Error> {
    let list = List::new(Board::new(n)?);
    let bytes_a_board = 40 + n * (24 + (n + 8).next_multiple_of(16).max(32));
    let mut boards = Vec::with_capacity(list.capacity(bytes_a_board, &Options::new())?);
    boards.extend(solutions(n)?.map(|solution| solution.rows()));
    Ok(boards)
}
