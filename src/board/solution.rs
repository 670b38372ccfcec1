//! A solution.

use std::{fmt, io::Write};

use super::format::Format;
use crate::base::Error;

/// One queen in every row, and none attacking another. Solutions compare in the order in which they are listed.
///
/// It prints as its columns, and parses from any solved board that [`BoardReader`](crate::BoardReader) reads.
///
/// ```
/// let solution: nqueens::Solution = "b4 d3 a2 c1".parse()?;
/// assert_eq!(solution.to_string(), "1 3 0 2");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    columns: Vec<u32>,
}

impl Solution {
    pub(crate) fn new(columns: Vec<u32>) -> Solution {
        Solution { columns }
    }

    /// The queen's column in each row, from the top.
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }

    /// The rows as strings of `Q` and `.`.
    pub fn rows(&self) -> Vec<String> {
        let row = |&queen: &u32| (0..self.columns.len() as u32).map(|c| if c == queen { 'Q' } else { '.' }).collect();
        self.columns.iter().map(row).collect()
    }

    /// Writes it as a list of one board. The formats with rows of `Q` and `.` go up to size 10,000.
    pub fn write(&self, format: Format, mut output: impl Write) -> Result<(), Error> {
        let n = self.columns.len();
        format.check_size(n)?;
        let mut text = Vec::new();
        format.append(n.max(1), &self.columns, &mut text);
        let board = text.get(format.separator().len()..).unwrap_or_default();
        for part in [&format.opening(n, 1), board, format.closing()] {
            output.write_all(part)?;
        }
        Ok(output.flush()?)
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (row, column) in self.columns.iter().enumerate() {
            write!(f, "{}{column}", if row == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}
