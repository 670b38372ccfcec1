//! The colour split in plain code. Start here.
//!
//! A square is black when its row and column add up to an even number. Every diagonal has one colour, so a queen on
//! black and a queen on white can attack each other only along a row or a column. Hand the rows R and the columns C to
//! black, and the others to white. Then any placement of the black queens goes with any placement of the white ones:
//!
//! ```text
//! solutions = sum over R and C of  black(R, C) * white(other rows, other columns)
//! ```
//!
//! A term with 15 placements of each colour stands for 225 solutions, and takes 30 to find. That is the whole gain,
//! and it grows with n.

use crate::{base::bits::members, plan::Grid};

const BLACK: usize = 0;
const WHITE: usize = 1;

pub fn count(grid: &Grid) -> u128 {
    let all = grid.lines();
    let mut solutions = 0;
    for black_rows in 0..=all {
        for black_columns in (0..=all).filter(|columns| columns.count_ones() == black_rows.count_ones()) {
            let black = placements(grid, BLACK, black_rows, black_columns, &mut Vec::new());
            let white = placements(grid, WHITE, all ^ black_rows, all ^ black_columns, &mut Vec::new());
            solutions += black * white;
        }
    }
    solutions
}

/// The ways to put one more queen in each of `rows` and each of `columns`, on squares of `colour`.
fn placements(grid: &Grid, colour: usize, rows: u32, columns: u32, queens: &mut Vec<(usize, usize)>) -> u128 {
    let Some(row) = members(rows).next() else { return 1 };
    let mut ways = 0;
    for column in members(columns) {
        let is_attacked = queens.iter().any(|queen| queen.0.abs_diff(row) == queen.1.abs_diff(column));
        if (row + column) % 2 == colour && grid.allows(row, column) && !is_attacked {
            queens.push((row, column));
            ways += placements(grid, colour, rows ^ 1 << row, columns ^ 1 << column, queens);
            queens.pop();
        }
    }
    ways
}

#[test]
fn it_agrees_with_the_naive_solver_and_the_published_counts() {
    for n in 1..=10 {
        assert_eq!(Some(count(&Grid::empty(n))), crate::base::published::all(n), "n={n}");
    }
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let grid = crate::reference::random_grid(&mut rng, 8);
        assert_eq!(count(&grid), crate::reference::solutions(&grid).len() as u128, "{grid:?}");
    }
}
