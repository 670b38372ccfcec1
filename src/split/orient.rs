//! Reflects a puzzle into the position in which the split counts it fastest. Its count stays the same.

use super::level::{ODD, usable_lines};
use crate::{bits::mirrored, board::Grid};

/// Levels know only the main diagonal's symmetry, so that comes first. Then come long lanes, which fill decks better.
pub fn orient(grid: Grid) -> Grid {
    let mirror = |grid: &Grid| Grid { rows: grid.rows.iter().map(|&row| mirrored(row, grid.size())).collect() };
    let upside_down = Grid { rows: grid.rows.iter().rev().copied().collect() };
    let reflections = [mirror(&grid), mirror(&upside_down), upside_down];
    let merit = |grid: &Grid| (grid.is_own_transpose(), shared_odd_columns(grid));
    reflections.into_iter().fold(grid, |best, next| if merit(&next) > merit(&best) { next } else { best })
}

/// How many odd columns either colour may take.
fn shared_odd_columns(grid: &Grid) -> u32 {
    let [_, [black, white]] = usable_lines(grid, 0);
    (black & white & ODD).count_ones()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::grid_with_queen;

    #[test]
    fn a_fixed_queen_goes_to_the_main_diagonal_or_an_even_column() {
        for (n, from, to) in [(8, (1, 4), (1, 4)), (8, (1, 3), (1, 4)), (8, (5, 5), (2, 2)), (9, (2, 6), (2, 2))] {
            assert_eq!(orient(grid_with_queen(n, from)), grid_with_queen(n, to), "n={n} {from:?}");
        }
    }
}
