//! Counts the solutions of a subtree with the vector search.

use super::search::{CountingSearch, Step};
use crate::{
    base::{Cancel, LoopCoverage, Stopped, bits::members},
    plan::{Grid, task::Subtree},
    simd::{Isa, with_simd},
};

/// A grid with more open rows is split on the first, so that an estimate can time a part that is quick.
const MOST_ROWS: usize = 16;

pub struct Backtracker<'a> {
    pub isa: Isa,
    pub search: &'a mut CountingSearch,
    pub cancel: &'a Cancel,
}

impl Backtracker<'_> {
    pub fn count(&mut self, subtree: Subtree<'_>, coverage: &mut LoopCoverage) -> Result<u128, Stopped> {
        let mut grid = Grid { rows: subtree.rows.to_vec() };
        subtree.queens.iter().for_each(|&(row, column)| grid.place(row.into(), column.into()));
        Ok(self.count_grid(grid, coverage)? * u128::from(subtree.weight))
    }

    fn count_grid(&mut self, mut grid: Grid, coverage: &mut LoopCoverage) -> Result<u128, Stopped> {
        grid.propagate();
        let open = grid.open_rows();
        if grid.is_dead() || open.is_empty() {
            return Ok((!grid.is_dead()).into());
        }
        if open.len() <= MOST_ROWS {
            return self.search_rows(&grid, &open);
        }
        self.cancel.check()?;
        coverage.sum(members(grid.rows[open[0]]), |column, coverage| {
            let mut narrowed = grid.clone();
            narrowed.place(open[0], column);
            self.count_grid(narrowed, coverage)
        })
    }

    /// Propagation has already taken the placed queens' squares from the open rows, so the search skips their rows.
    fn search_rows(&mut self, grid: &Grid, open: &[usize]) -> Result<u128, Stopped> {
        let step = |(index, &row): (usize, &usize)| Step {
            allowed: grid.rows[row],
            distance: (row - open[index.saturating_sub(1)]) as u32,
        };
        let steps: Vec<Step> = open.iter().enumerate().map(step).collect();
        let root = std::iter::once([0; 3]);
        let mut total: u128 = 0;
        with_simd!(self.isa, simd => {
            self.search.run(simd, &steps, steps.len() - 1, root, self.cancel, |boards| total += boards.len() as u128)
        })?;
        Ok(total)
    }
}
