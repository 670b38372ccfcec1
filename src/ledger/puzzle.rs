//! **Frozen:** the rows by which a ledger knows its puzzle, and from which its plan is built.
//!
//! It looks like `Board::grid` on purpose. That one may learn to deduce more, and this one may not, or the command
//! that began a ledger would no longer resume it.

use crate::{
    base::Error,
    board::{Board, Grid},
};

/// A queen leaves her row only her own square, and a block takes one square away. Nothing else is deduced.
pub fn puzzle_of(board: &Board) -> Result<Grid, Error> {
    // This refuses a board that is too large.
    let n = board.grid()?.size();
    let mut rows = vec![((1u64 << n) - 1) as u32; n];
    board.queens().iter().for_each(|queen| rows[queen.row as usize] &= 1 << queen.column);
    board.blocked().iter().for_each(|square| rows[square.row as usize] &= !(1 << square.column));
    Ok(Grid { rows })
}

#[cfg(test)]
#[test]
fn the_rows_of_a_puzzle_never_change() -> Result<(), Error> {
    let board = Board::new(5)?.with_queen("b5")?.with_queen("a2")?.with_queen("c2")?.with_block("e3")?;
    assert_eq!(puzzle_of(&board)?.rows, [0b00010, 0b11111, 0b01111, 0, 0b11111]);
    assert_eq!(puzzle_of(&Board::new(32)?)?.rows, [u32::MAX; 32]);
    Ok(())
}
