//! Finding one solution.

use crate::{
    base::Error,
    board::{Board, Solution},
    run::Options,
    search,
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
    let solution = search::one_solution(board, &options.cancel)?;
    options.note_contradiction(board);
    Ok(solution)
}
