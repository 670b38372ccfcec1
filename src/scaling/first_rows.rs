//! The textbook split of the empty board: a subtree for each way to fill its first rows.
//!
//! No ledger holds these tasks, so they are no plan and are free to change.

use crate::{
    base::{Error, bits::members},
    plan::{
        Grid,
        task::{Subtree, Subtrees},
    },
};

const MOST_SUBTREES: usize = 1 << 20;

pub struct FirstRows {
    grid: Grid,
    depth: usize,
    /// `depth` of them for each subtree, as row and column.
    queens: Vec<(u8, u8)>,
}

impl FirstRows {
    pub fn new(n: usize, depth: usize) -> Result<FirstRows, Error> {
        if !(1..=n).contains(&depth) {
            return Err(Error::Invalid(format!("cannot split n={n} after {depth} row(s); a depth runs from 1 to n")));
        }
        let grid = Grid::empty(n);
        // The right half of the first row gives the mirror images of the left.
        let mut queens: Vec<(u8, u8)> = (0..n.div_ceil(2)).map(|column| (0, column as u8)).collect();
        // A row at a time, so that too many are noticed at once, however rare the deepest are.
        for row in 1..depth {
            let mut longer = Vec::new();
            for above in queens.chunks(row) {
                for column in members(grid.lines() & !attacked(above, row)) {
                    longer.extend_from_slice(above);
                    longer.push((row as u8, column as u8));
                }
                if longer.len() > MOST_SUBTREES * (row + 1) {
                    return Err(Error::Invalid(format!(
                        "n={n} has more than {MOST_SUBTREES} subtrees after {} rows; use a depth of at most {row}",
                        row + 1
                    )));
                }
            }
            queens = longer;
        }
        Ok(FirstRows { grid, depth, queens })
    }

    pub fn len(&self) -> usize {
        self.queens.len() / self.depth
    }
}

/// The squares of `row` that the queens above it attack.
fn attacked(above: &[(u8, u8)], row: usize) -> u32 {
    above.iter().fold(0, |attacked, &(its_row, column)| {
        let queen: u32 = 1 << column;
        let distance = row - usize::from(its_row);
        attacked | queen | queen << distance | queen >> distance
    })
}

impl Subtrees for FirstRows {
    fn subtree(&self, task: usize) -> Subtree<'_> {
        let queens = &self.queens[task * self.depth..][..self.depth];
        let is_in_the_middle = 2 * usize::from(queens[0].1) + 1 == self.grid.size();
        Subtree { rows: &self.grid.rows, queens, weight: if is_in_the_middle { 1 } else { 2 } }
    }
}
