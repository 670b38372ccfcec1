//! Counts the solutions that a turn of the board leaves unchanged. Each queen brings her images with her.

use crate::base::{
    Cancel, Stopped,
    bits::{first, members},
};

#[derive(Clone, Copy)]
pub enum Turn {
    Half,
    Quarter,
}

#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u64,
    columns: u64,
    sums: u64,
    differences: u64,
}

impl Taken {
    fn free(self, n: usize, row: usize) -> u64 {
        first(n) & !(self.columns | self.sums >> row | self.differences >> (n - 1 - row))
    }

    fn with(self, n: usize, (row, column): (usize, usize)) -> Option<Taken> {
        (self.rows >> row & 1 == 0 && self.free(n, row) >> column & 1 == 1).then_some(Taken {
            rows: self.rows | 1 << row,
            columns: self.columns | 1 << column,
            sums: self.sums | 1 << (row + column),
            differences: self.differences | 1 << (n - 1 - row + column),
        })
    }
}

impl Turn {
    /// One task for each square of the left half of the first row filled, and each of the next. For `n` from 2.
    pub fn tasks(n: usize) -> usize {
        n / 2 * n
    }

    pub fn count(self, n: usize, task: usize, cancel: &Cancel) -> Result<u128, Stopped> {
        // On an odd board the middle row is its own image, so its queen is in the centre.
        let centre = if n % 2 == 1 { Taken::default().with(n, (n / 2, n / 2)) } else { Some(Taken::default()) };
        let Some(taken) = centre.and_then(|taken| self.place(n, taken, (n / 2 - 1, task / n))) else { return Ok(0) };
        let left_half = match next_row(n, taken) {
            None => task.is_multiple_of(n).into(),
            Some(row) => self.place(n, taken, (row, task % n)).map_or(Ok(0), |taken| self.search(n, taken, cancel))?,
        };
        Ok(2 * left_half)
    }

    fn place(self, n: usize, taken: Taken, (row, column): (usize, usize)) -> Option<Taken> {
        let taken = taken.with(n, (row, column))?.with(n, (n - 1 - row, n - 1 - column))?;
        match self {
            Turn::Half => Some(taken),
            Turn::Quarter => taken.with(n, (column, n - 1 - row))?.with(n, (n - 1 - column, row)),
        }
    }

    fn search(self, n: usize, taken: Taken, cancel: &Cancel) -> Result<u128, Stopped> {
        let Some(row) = next_row(n, taken) else { return Ok(1) };
        if row >= 6 {
            cancel.check()?;
        }
        let children = members(taken.free(n, row)).filter_map(|column| self.place(n, taken, (row, column)));
        children.map(|taken| self.search(n, taken, cancel)).sum()
    }
}

/// Rows are filled from the middle outwards, where queens attack the most.
fn next_row(n: usize, taken: Taken) -> Option<usize> {
    (first(n / 2) & !taken.rows).checked_ilog2().map(|row| row as usize)
}
