//! Whether a puzzle has so much room that a walk can be trusted with it.
//!
//! A walk is unfair where the solutions lie on islands, and a trial cannot see an island on which no walk lands. But
//! queens hold each other in place only where they have few squares, since a queen attacks at most three in any other
//! row or column. So every open row and column must have many. Only squares that the trial's walks really took are
//! counted, because a line can be padded with squares that no solution uses.
//!
//! The bounds come from puzzles that were built to hide an island from a simulated walk. With five squares a row, it
//! could hold nearly all solutions, and with six a twentieth. With eight it held under one in 100,000. In all puzzles
//! where it mattered, some square had a queen on more than a quarter of the walks' boards.
//!
//! This decides only whether boards are drawn, and never which, so it is not frozen.

use std::collections::HashMap;

use super::frozen::OpenRows;

const FEWEST_SQUARES: usize = 8;
/// No square may have a queen on more than one in so many boards.
const BOARDS_FOR_A_QUEEN: usize = 4;

/// `boards` are the solutions at which the walks of a trial stood.
pub(crate) fn is_roomy(puzzle: &OpenRows, boards: &[Vec<u16>]) -> bool {
    let n = puzzle.size();
    let mut queens_on: HashMap<(usize, usize), usize> = HashMap::new();
    for board in boards {
        for row in puzzle.rows.iter().map(|&row| usize::from(row)) {
            *queens_on.entry((row, board[row].into())).or_default() += 1;
        }
    }
    // The rows and then the columns. Those of the fixed queens stay at 0.
    let mut squares_taken = vec![0; 2 * n];
    for &(row, column) in queens_on.keys() {
        squares_taken[row] += 1;
        squares_taken[n + column] += 1;
    }
    squares_taken.iter().all(|&squares| squares == 0 || squares >= FEWEST_SQUARES)
        && queens_on.values().all(|queens| queens * BOARDS_FOR_A_QUEEN <= boards.len())
}

#[cfg(test)]
#[test]
fn each_bound_holds_by_itself() {
    let puzzle = OpenRows::new(&crate::board::Board::new(16).unwrap());
    let is_roomy_with = |shifts: &[u16]| {
        let shifted = |shift| (0..16).map(|row| (row + shift) % 16).collect();
        is_roomy(&puzzle, &shifts.iter().map(shifted).collect::<Vec<_>>())
    };
    assert!(is_roomy_with(&[0, 1, 2, 3, 4, 5, 6, 7]) && !is_roomy_with(&[0, 1, 2, 3, 4, 5, 6]));
    assert!(is_roomy_with(&[0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9]) && !is_roomy_with(&[0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8]));
}
