//! A puzzle as the counting and listing searches see it.

use crate::base::bits::first;

/// The largest board that can be counted or listed: a row is one `u32`.
pub(crate) const MAX_SIZE: usize = 32;

/// For each row, the columns that its queen may take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub rows: Vec<u32>,
}

impl Grid {
    pub fn empty(n: usize) -> Grid {
        Grid { rows: vec![first(n) as u32; n] }
    }

    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// The set of all rows, or of all columns.
    pub fn lines(&self) -> u32 {
        first(self.size()) as u32
    }

    /// Only the empty board is known to have all eight symmetries.
    pub fn is_symmetric(&self) -> bool {
        self.rows.iter().all(|&row| row == self.lines())
    }

    #[cfg(test)]
    pub fn allows(&self, row: usize, column: usize) -> bool {
        self.rows[row] >> column & 1 == 1
    }

    /// Puts a queen down, and takes the squares that she attacks away from the other rows.
    pub fn place(&mut self, row: usize, column: usize) {
        let queen: u32 = 1 << column;
        for (other, allowed) in self.rows.iter_mut().enumerate() {
            let distance = other.abs_diff(row);
            *allowed &= if distance == 0 { queen } else { !(queen | queen << distance | queen >> distance) };
        }
    }

    /// Places every queen that has only one square left in her row. The solutions stay the same.
    pub fn propagate(&mut self) {
        let mut placed: u32 = 0;
        while let Some(row) = (0..self.size()).find(|&row| placed >> row & 1 == 0 && self.rows[row].is_power_of_two()) {
            self.place(row, self.rows[row].trailing_zeros() as usize);
            placed |= 1 << row;
        }
    }

    /// Whether some row or column has no square left. The board of size 0 has no solutions either.
    pub fn is_dead(&self) -> bool {
        self.rows.is_empty() || self.rows.contains(&0) || self.rows.iter().fold(0, |all, row| all | row) != self.lines()
    }
}
