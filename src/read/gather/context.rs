//! What the boards above say about the next.

#[derive(Default)]
pub struct Context {
    /// Malformed ones too. A board takes over 10 ns, so 2^64 of them would take thousands of years.
    pub boards: u64,
    /// Of the board that is being read, as given by the user or on a line above.
    pub size: Option<usize>,
    /// It was on a line above.
    pub is_sized: bool,
    pub last_size: Option<usize>,
    /// The last board had its size above it.
    pub was_sized: bool,
    /// The last board, and the one that is being read.
    pub last: Shape,
    pub this: Shape,
}

/// How a board is written.
#[derive(Default)]
pub struct Shape {
    pub label: String,
    /// The line right below it, if it is a grid.
    pub below_grid: Option<u64>,
    /// The rows of that grid have labels, so its columns may too.
    pub has_row_labels: bool,
    /// A list of lists around it holds its rows or pairs, and no other board.
    pub is_in_pieces: bool,
    /// All its squares are on one line.
    pub is_line: bool,
    /// It is a column list without separators.
    pub is_digits: bool,
    /// The number in front of a column list.
    pub ordinal: Option<u32>,
}
