//! A puzzle as ledgers, plans and searches see it.
//!
//! A ledger knows its puzzle by these rows, and its plan is built from them. So they are frozen like a plan: a search
//! that wants to deduce more must do that by itself.

use super::outline::Fingerprint;
use crate::{
    base::{Error, bits::first},
    board::{Board, MAX_SIZE},
};

pub const EVEN: u32 = 0x5555_5555;
pub const ODD: u32 = 0xaaaa_aaaa;

/// For each row, the columns that its queen may take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: Vec<u32>,
}

impl Grid {
    pub fn empty(n: usize) -> Grid {
        Grid { rows: vec![first(n) as u32; n] }
    }

    /// A queen leaves her row only her own square, and a block takes one square away. Nothing else is deduced.
    pub fn of(board: &Board) -> Result<Grid, Error> {
        let n = board.size();
        if n > MAX_SIZE {
            return Err(Error::Invalid(format!("n={n} is too large to count or list; the limit is {MAX_SIZE}")));
        }
        let mut grid = Grid::empty(n);
        board.queens().iter().for_each(|queen| grid.rows[queen.row as usize] &= 1 << queen.column);
        board.blocked().iter().for_each(|square| grid.rows[square.row as usize] &= !(1 << square.column));
        Ok(grid)
    }

    pub fn propagated(rows: &[u32]) -> Grid {
        let mut grid = Grid { rows: rows.to_vec() };
        grid.propagate();
        grid
    }

    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// The set of all rows, or of all columns.
    pub fn lines(&self) -> u32 {
        first(self.size()) as u32
    }

    /// Whether every square is free. Only then is it known to have all eight symmetries.
    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == self.lines())
    }

    pub fn allows(&self, row: usize, column: usize) -> bool {
        self.rows[row] >> column & 1 == 1
    }

    pub fn is_own_transpose(&self) -> bool {
        (0..self.size()).all(|row| (0..row).all(|column| self.allows(row, column) == self.allows(column, row)))
    }

    /// Whether some row or column has no square left, or the size is 0.
    pub fn is_dead(&self) -> bool {
        self.rows.is_empty() || self.rows.contains(&0) || self.rows.iter().fold(0, |all, row| all | row) != self.lines()
    }

    /// The rows that still have a choice.
    pub fn open_rows(&self) -> Vec<usize> {
        (0..self.size()).filter(|&row| self.rows[row].count_ones() > 1).collect()
    }

    /// Puts a queen down, and takes the squares that she attacks away from the other rows.
    pub fn place(&mut self, row: usize, column: usize) {
        let queen: u32 = 1 << column;
        for (other, allowed) in self.rows.iter_mut().enumerate() {
            let distance = other.abs_diff(row);
            *allowed &= if distance == 0 { queen } else { !(queen | queen << distance | queen >> distance) };
        }
    }

    /// Places every queen that has only one square left in her row. To deduce more would be correct, and would still
    /// change what the tasks stand for.
    pub fn propagate(&mut self) {
        let mut placed: u32 = 0;
        while let Some(row) = (0..self.size()).find(|&row| placed >> row & 1 == 0 && self.rows[row].is_power_of_two()) {
            self.place(row, self.rows[row].trailing_zeros() as usize);
            placed |= 1 << row;
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(self.rows.iter().map(|&row| row.into()));
        fingerprint
    }
}

#[cfg(test)]
#[test]
fn the_rows_of_a_puzzle_never_change() -> Result<(), Error> {
    let board = Board::new(5)?.with_queen("b5")?.with_queen("a2")?.with_queen("c2")?.with_block("e3")?;
    assert_eq!(Grid::of(&board)?.rows, [0b00010, 0b11111, 0b01111, 0, 0b11111]);
    assert_eq!(Grid::of(&Board::new(32)?)?.rows, [u32::MAX; 32]);
    Ok(())
}
