//! A puzzle as the sampler sees it: the rows without a fixed queen, and the columns that each may take.

use std::ops::Range;

use crate::board::Board;

/// The largest board. Its rows and columns are numbered in 14 bits.
pub const MAX_SAMPLED: usize = 10_000;

/// The column of a row that has no queen.
pub const NO_QUEEN: u16 = u16::MAX;

pub struct OpenRows {
    /// The column of the fixed queen in each row of the board, or [`NO_QUEEN`].
    pub fixed: Vec<u16>,
    /// The rows without one, ascending.
    pub rows: Vec<u16>,
    /// For each row of the board, its part of `columns`. The rows of an empty board share one part.
    parts: Vec<Range<usize>>,
    columns: Vec<u16>,
}

impl OpenRows {
    /// The board's size must be at most [`MAX_SAMPLED`], and its queens must not attack each other.
    pub fn new(board: &Board) -> OpenRows {
        let n = board.size();
        let mut fixed = vec![NO_QUEEN; n];
        let mut is_taken = vec![false; 5 * n];
        for queen in board.queens() {
            fixed[queen.row as usize] = queen.column as u16;
            lines(n, queen.row as usize, queen.column as usize).into_iter().for_each(|line| is_taken[line] = true);
        }
        let rows = (0..n as u16).filter(|&row| fixed[usize::from(row)] == NO_QUEEN).collect();
        if board.is_empty() {
            return OpenRows { fixed, rows, parts: vec![0..n; n], columns: (0..n as u16).collect() };
        }
        let mut blocked = board.blocked().iter().map(|square| (square.row as usize, square.column as usize)).peekable();
        let (mut parts, mut columns) = (Vec::new(), Vec::new());
        for (row, &queen) in fixed.iter().enumerate() {
            let start = columns.len();
            for column in 0..n {
                let is_blocked = blocked.next_if_eq(&(row, column)).is_some();
                if !is_blocked && queen == NO_QUEEN && lines(n, row, column).iter().all(|&line| !is_taken[line]) {
                    columns.push(column as u16);
                }
            }
            parts.push(start..columns.len());
        }
        OpenRows { fixed, rows, parts, columns }
    }

    pub fn size(&self) -> usize {
        self.fixed.len()
    }

    /// Whether the board has no queen and no blocked square.
    pub fn is_empty(&self) -> bool {
        self.parts.iter().all(|part| part.len() == self.size())
    }

    /// The columns that are neither blocked in this row nor attacked by a fixed queen, ascending.
    #[inline(always)]
    pub fn columns(&self, row: usize) -> &[u16] {
        &self.columns[self.parts[row].clone()]
    }
}

/// The column and the two diagonals of a square, as three different numbers below 5n.
#[inline(always)]
pub fn lines(n: usize, row: usize, column: usize) -> [usize; 3] {
    [column, n + row + column, 4 * n + row - column]
}
