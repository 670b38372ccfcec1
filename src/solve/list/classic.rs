//! The classic function, which returns every board at once.

use super::request::List;
use crate::{
    base::Error,
    board::Board,
    run::{Options, available_memory, mebibytes},
};

/// Every solution for `n`, in order, as rows of `Q` and `.`. `n = 0` has none.
///
/// It fails at once where the boards could not fit in memory, which is from about n = 17. [`List`] streams them.
///
/// ```
/// let boards = nqueens::solve_n_queens(4)?;
/// assert_eq!(boards, [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn solve_n_queens(n: usize) -> Result<Vec<Vec<String>>, Error> {
    let board = Board::new(n)?;
    board.grid()?;
    // A count of n = 16 takes a moment, and each size after it has over six times as many solutions as the last.
    let boards = crate::solve::count(n.min(16))? * 6u128.pow(n.saturating_sub(16) as u32);
    let bytes_a_board = 40 + n * (24 + (n + 8).next_multiple_of(16).max(32));
    let needed = u64::try_from(boards * bytes_a_board as u128).unwrap_or(u64::MAX);
    let available = available_memory().unwrap_or(8 << 30);
    if needed > available {
        return Err(Error::OutOfMemory(format!(
            "the boards of n={n} need at least {} of memory, and only {} is available; stream them with List",
            mebibytes(needed),
            mebibytes(available)
        )));
    }
    List::new(board).stream(&Options::new())?.map(|solution| Ok(solution?.rows())).collect()
}
