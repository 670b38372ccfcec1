//! What is left to decide once the fixed queens stand.

use crate::board::{Board, Square};

/// The largest puzzle. Its million squares take about 50 MB, and its 6,000 lines are numbered in a `u16`.
pub const MAX_PUZZLE: usize = 1000;

/// The row, the column and the two diagonals of a square. Of the numbers up to 6n, rows have the first n, columns the
/// next n, and each direction of diagonals 2n.
pub type Lines = [u16; 4];

/// The squares that may still take a queen, and the lines through them.
///
/// A solution takes exactly one square of each open line, and at most one of each diagonal.
pub struct Residue {
    pub size: usize,
    /// Row by row. A square is known by its index here.
    pub squares: Vec<Lines>,
    /// The rows and then the columns without a fixed queen.
    pub open_lines: Vec<usize>,
    /// The squares of all lines, end to end.
    members: Vec<u32>,
    /// Where each line starts in `members`.
    starts: Vec<usize>,
}

impl Residue {
    /// The board's size must be at most [`MAX_PUZZLE`], and its queens must not attack each other.
    pub fn new(board: &Board) -> Residue {
        let size = board.size();
        let lines_of = |square: Square| -> Lines {
            let (row, column) = (square.row as usize, square.column as usize);
            [row, size + column, 2 * size + row + column, 5 * size + row - column].map(|line| line as u16)
        };
        let mut is_taken = vec![false; 6 * size];
        for line in board.queens().iter().flat_map(|&queen| lines_of(queen)) {
            is_taken[usize::from(line)] = true;
        }
        let mut is_blocked = vec![false; size * size];
        for square in board.blocked() {
            is_blocked[square.row as usize * size + square.column as usize] = true;
        }
        let mut squares = Vec::new();
        for row in (0..size).filter(|&row| !is_taken[row]) {
            let columns = (0..size).filter(|column| !is_blocked[row * size + column]);
            let lines = columns.map(|column| lines_of(Square { row: row as u32, column: column as u32 }));
            squares.extend(lines.filter(|lines| lines.iter().all(|&line| !is_taken[usize::from(line)])));
        }
        let (members, starts) = group_by_line(&squares, 6 * size);
        let open_lines = (0..2 * size).filter(|&line| !is_taken[line]).collect();
        Residue { size, squares, open_lines, members, starts }
    }

    /// The squares of a line.
    pub fn on(&self, line: usize) -> &[u32] {
        &self.members[self.starts[line]..self.starts[line + 1]]
    }

    pub fn lines_of(&self, square: u32) -> [usize; 4] {
        self.squares[square as usize].map(usize::from)
    }

    pub fn locate(&self, square: u32) -> Square {
        let [row, column, ..] = self.lines_of(square);
        Square { row: row as u32, column: (column - self.size) as u32 }
    }
}

/// A counting sort.
fn group_by_line(squares: &[Lines], lines: usize) -> (Vec<u32>, Vec<usize>) {
    let mut starts = vec![0; lines + 1];
    for &line in squares.as_flattened() {
        starts[usize::from(line) + 1] += 1;
    }
    for line in 0..lines {
        starts[line + 1] += starts[line];
    }
    let mut members = vec![0; 4 * squares.len()];
    let mut ends = starts.clone();
    for (square, lines) in (0..).zip(squares) {
        for line in lines.map(usize::from) {
            members[ends[line]] = square;
            ends[line] += 1;
        }
    }
    (members, starts)
}
