//! What keeps a board from being a solution.

use super::square::Square;

/// The first thing found wrong with a [`Board`](crate::Board). It prints as a sentence that names the squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Flaw {
    /// Two queens share a row, a column or a diagonal.
    #[display("the queens at {} and {} attack each other along a {}", first.describe(*size), second.describe(*size), shared_line(first, second))]
    #[non_exhaustive]
    Attack {
        /// The upper one, or the left one of a row.
        first: Square,
        /// The other.
        second: Square,
        /// Of the board.
        size: usize,
    },
    /// A queen stands on a blocked square.
    #[display("the queen at {} is on a blocked square", queen.describe(*size))]
    #[non_exhaustive]
    Blocked {
        /// Where.
        queen: Square,
        /// Of the board.
        size: usize,
    },
    /// A row has no queen.
    #[display("row {row} is empty: it has no queen")]
    #[non_exhaustive]
    EmptyRow {
        /// From 0 at the top.
        row: u32,
    },
    /// The board and its puzzle differ in size.
    #[display("it has size {size}, and the puzzle {puzzle}")]
    #[non_exhaustive]
    Size {
        /// Of the board.
        size: usize,
        /// Of the puzzle.
        puzzle: usize,
    },
    /// A fixed queen of the puzzle is not on the board.
    #[display("the puzzle's queen at row {}, column {} is missing", queen.row, queen.column)]
    #[non_exhaustive]
    MissingQueen {
        /// Where she should be.
        queen: Square,
    },
    /// A queen stands on a square that the puzzle blocks.
    #[display("the queen at row {}, column {} is on a square that the puzzle blocks", queen.row, queen.column)]
    #[non_exhaustive]
    BlockedByPuzzle {
        /// Where.
        queen: Square,
    },
}

fn shared_line(first: &Square, second: &Square) -> &'static str {
    match (first.row == second.row, first.column == second.column) {
        (true, _) => "row",
        (_, true) => "column",
        _ => "diagonal",
    }
}

/// Whether the queen's columns in each row are a solution. It says no to every size but 1 to 32.
#[inline]
pub(crate) fn is_solution(columns: &[u8]) -> bool {
    let (mut taken, mut left, mut right, mut attacked, mut highest) = (0u64, 0, 0, 0, 0);
    for &column in columns {
        let queen = 1 << (column % 64);
        attacked |= (left | right) & queen;
        (taken, left, right, highest) = (taken | queen, (left | queen) << 1, (right | queen) >> 1, highest | column);
    }
    (1..=32).contains(&columns.len()) && highest < 64 && taken == (1 << columns.len()) - 1 && attacked == 0
}

/// Each queen with the nearest earlier one on each of her four lines.
///
/// A bit for each line says whether there is such a queen, and only then is she looked for. So a solution, and the
/// first attack, take linear time.
pub(super) fn attacks(n: usize, queens: &[Square]) -> impl Iterator<Item = (Square, Square)> {
    let lines = move |queen: Square| {
        let (row, column) = (queen.row as usize, queen.column as usize);
        [row, n + column, 2 * n + row + column, 5 * n + row - column]
    };
    let mut taken: Vec<u64> = vec![0; (6 * n).div_ceil(64)];
    let each_line = queens.iter().enumerate().flat_map(move |(index, &queen)| lines(queen).map(|line| (index, line)));
    each_line.filter_map(move |(index, line)| {
        let seen = taken[line / 64] >> (line % 64) & 1 == 1;
        taken[line / 64] |= 1 << (line % 64);
        let earlier = if seen { &queens[..index] } else { &[] };
        Some((*earlier.iter().rfind(|&&other| lines(other).contains(&line))?, queens[index]))
    })
}
