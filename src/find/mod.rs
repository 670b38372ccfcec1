//! Finding one solution.

mod search;

use crate::{
    board::{Board, Solution},
    error::Error,
    options::Options,
};

const MAX_PUZZLE: usize = 64;

/// One solution of `board`, or `None` if it has none.
///
/// An empty board of any size is solved by a formula, in linear time. A puzzle, up to size 64, gets a complete search
/// on the calling thread; if that is cancelled the result is [`Error::Cancelled`], never `None`.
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
    board.note_contradiction(options);
    Ok(search::solve(&board.allowed_rows(), &options.cancel)?.map(Solution::new))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cancel, reference};

    #[test]
    fn the_formula_solves_every_size() {
        for n in (4..400).chain([1, 100_002, 100_005]) {
            let solution = find(&Board::new(n).unwrap(), &Options::new()).unwrap().unwrap();
            assert_eq!(solution.columns().len(), n);
            assert_eq!(Board::from(&solution).flaw(), None, "n={n}");
        }
    }

    #[test]
    fn the_search_finds_a_solution_exactly_when_there_is_one() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..1500 {
            let grid = reference::random_grid(&mut rng, 10);
            let rows: Vec<u64> = grid.rows.iter().map(|&row| row.into()).collect();
            let all = reference::solutions(&grid);
            match search::solve(&rows, &Cancel::new()).unwrap() {
                Some(found) => assert!(all.contains(&found), "{grid:?}"),
                None => assert!(all.is_empty(), "{grid:?}"),
            }
        }
    }
}
