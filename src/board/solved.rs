//! Takes a board, or a list of columns, as a solution if it is one.

use super::{position::Board, solution::Solution};
use crate::base::Error;

/// It fails with the board's flaw.
impl TryFrom<&Board> for Solution {
    type Error = Error;

    fn try_from(board: &Board) -> Result<Solution, Error> {
        match board.flaw() {
            Some(flaw) => Err(Error::Invalid(format!("the board is no solution: {flaw}"))),
            None => Ok(Solution::new(board.queens().iter().map(|queen| queen.column).collect())),
        }
    }
}

/// From the queen's column in each row, counted from 0.
///
/// ```
/// use nqueens::Solution;
///
/// assert_eq!(Solution::try_from(vec![1, 3, 0, 2])?.rows()[0], ".Q..");
/// assert!(Solution::try_from(vec![0, 1, 2, 3]).is_err());
/// # Ok::<(), nqueens::Error>(())
/// ```
impl TryFrom<Vec<u32>> for Solution {
    type Error = Error;

    fn try_from(columns: Vec<u32>) -> Result<Solution, Error> {
        let n = Board::new(columns.len())?.size();
        if let Some(column) = columns.iter().find(|&&column| column as usize >= n) {
            return Err(Error::Invalid(format!("column {column} is off the {n} x {n} board")));
        }
        Solution::try_from(&Board::from_columns(&columns))
    }
}
