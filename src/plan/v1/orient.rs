//! Reflects a puzzle into the position in which the split counts it fastest. Its count stays the same.

use super::{
    grid::{Grid, ODD, mirrored},
    level::usable_lines,
};

/// Levels know only the main diagonal's symmetry, so that comes first. Then comes a long left axis.
pub fn orient(grid: Grid) -> Grid {
    let mirror = |grid: &Grid| Grid { rows: grid.rows.iter().map(|&row| mirrored(row, grid.size())).collect() };
    let upside_down = Grid { rows: grid.rows.iter().rev().copied().collect() };
    let reflections = [mirror(&grid), mirror(&upside_down), upside_down];
    let merit = |grid: &Grid| (grid.is_own_transpose(), shared_odd_columns(grid));
    reflections.into_iter().fold(grid, |best, next| if merit(&next) > merit(&best) { next } else { best })
}

/// How many odd columns either colour may take.
fn shared_odd_columns(grid: &Grid) -> u32 {
    let columns = usable_lines(grid, false).columns;
    (columns.heavy & columns.light & ODD).count_ones()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid_with_queen(n: usize, queen: (usize, usize)) -> Grid {
        Grid { rows: crate::reference::grid_with_queen(n, queen).rows }
    }

    #[test]
    fn a_fixed_queen_goes_to_the_main_diagonal_or_an_even_column() {
        for (n, from, to) in [(8, (1, 4), (1, 4)), (8, (1, 3), (1, 4)), (8, (5, 5), (2, 2)), (9, (2, 6), (2, 2))] {
            assert_eq!(orient(grid_with_queen(n, from)), grid_with_queen(n, to), "n={n} {from:?}");
        }
    }
}
