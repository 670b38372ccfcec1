//! Reflects a puzzle into the position in which the split counts it fastest. Its count stays the same.

use super::level::usable_lines;
use crate::{
    base::bits::mirrored,
    plan::grid::{Grid, ODD},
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
