//! A solution, and its images under the symmetries of the board.

use std::{fmt, io::Write};

use super::{
    format::{Format, MAX_GRID},
    grid::MAX_SIZE,
};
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

    /// Writes it as a list of one board. Above size 10,000 only the column formats are allowed.
    pub fn write(&self, format: Format, mut output: impl Write) -> Result<(), Error> {
        let n = self.columns.len();
        if n > MAX_GRID && !matches!(format, Format::Columns | Format::ColumnsFromOne) {
            return Err(Error::Invalid(format!(
                "a grid of size {n} is too large; above {MAX_GRID}, use the columns format"
            )));
        }
        let mut text = Vec::new();
        format.append(&self.columns, &mut text);
        for part in [format.opening(), &text[format.separator().len()..], format.closing()] {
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

/// Whether no rotation or reflection of this solution, of size up to 32, comes before it.
pub(crate) fn is_first_of_its_class(columns: &[u32]) -> bool {
    let n = columns.len();
    let mut rows = [0u32; MAX_SIZE];
    (0..).zip(columns).for_each(|(row, &column)| rows[column as usize] = row);
    [columns, &rows[..n]].into_iter().all(|image| {
        [(false, false), (false, true), (true, false), (true, true)].into_iter().all(|(upside_down, mirrored)| {
            let queen = |row: usize| image[if upside_down { n - 1 - row } else { row }];
            columns.iter().copied().le((0..n).map(|row| if mirrored { n as u32 - 1 - queen(row) } else { queen(row) }))
        })
    })
}
