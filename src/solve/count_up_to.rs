//! Counting no further than is needed.

use std::time::Instant;

use super::list::List;
use crate::{
    base::Error,
    board::{Board, MAX_SIZE},
    run::{Options, Progress},
    search,
};

/// Progress is reported at every so many solutions.
const REPORT_INTERVAL: u64 = 1024;

/// The number of solutions of `board`, but at most `limit`. A limit of 2 tells none, one and several apart.
///
/// The board may have any size up to 1,000. Above size 32, or where the limit is small for the board, it gets the
/// complete search of [`find`](crate::find), on the calling thread. A result below the limit is always the true count.
///
/// ```
/// use nqueens::{Board, Options, count_up_to};
///
/// assert_eq!(count_up_to(&Board::new(100)?.with_queen("a1")?, 2, &Options::new())?, 2);
/// assert_eq!(count_up_to(&Board::new(4)?.with_queen("b4")?, 2, &Options::new())?, 1);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn count_up_to(board: &Board, limit: u128, options: &Options) -> Result<u128, Error> {
    options.note_contradiction(board);
    match u64::try_from(limit) {
        _ if is_for_the_search(board, limit) => search_up_to(board, limit, options),
        // It counts in growing steps, which never reach far past the limit.
        Ok(limit) => List::new(board.clone()).limit(limit).count(options),
        Err(_) => Ok(List::new(board.clone()).count(options)?.min(limit)),
    }
}

/// The complete search is the best at a tight puzzle, but takes microseconds for a solution. That is still less than
/// the first solutions of a large board's list take, until the limit is so high that a whole count is as quick.
fn is_for_the_search(board: &Board, limit: u128) -> bool {
    let open_rows = board.size().saturating_sub(board.queens().len());
    board.size() > MAX_SIZE || limit <= if open_rows < 20 { 1000 } else { 1 << (2 * open_rows - 18) }
}

fn search_up_to(board: &Board, limit: u128, options: &Options) -> Result<u128, Error> {
    // No search gets to 2^64 solutions: that would take half a million years.
    let limit = u64::try_from(limit).unwrap_or(u64::MAX);
    let began = Instant::now();
    let report = |found: u64| {
        if found.is_multiple_of(REPORT_INTERVAL) {
            options.report(&Progress::new(found as f64 / limit as f64, 0.0, began.elapsed()));
        }
    };
    Ok(search::count_up_to(board, limit, report, &options.cancel)?.into())
}
