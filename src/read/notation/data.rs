//! Puzzles in named parts, as data files, JSON objects and CSPLib's problems 079 and 080 give them.
//!
//! | Name | Pairs |
//! |---|---|
//! | `init` | Fixed queens, from 0 |
//! | `blocks` | Blocked squares, from 1 |
//! | `diags` | `[d, 1]` excludes row + column = d, and `[d, 0]` excludes row - column = d - (n - 1), from 0 |

use super::{
    pairs::{self, Pair},
    squares,
};
use crate::{
    board::{Board, ChessName, MAX_BOARD, Square},
    read::{fault::Fault, syntax::label::Role},
};

#[derive(Default)]
pub struct Parts {
    pub queens: Vec<Pair>,
    pub blocks: Vec<Pair>,
    pub blocks_by_name: Vec<ChessName>,
    pub diagonals: Vec<Pair>,
    pub diagonal_count: Option<usize>,
    /// Parts that are whole boards in other notations.
    pub boards: Vec<Board>,
    /// Only then are CSPLib's bases sure to hold.
    pub is_essence: bool,
}

/// What a part with this role has to be.
pub fn malformed(role: Role) -> Fault {
    Fault::from(match role {
        Role::Blocks => "blocked squares must be square names, or a list of (row, column) pairs",
        Role::Diagonals | Role::DiagonalCount => {
            "excluded diagonals must be a list of [number, kind] pairs, called diags"
        }
        Role::Queens => "fixed queens must be a board, square names, or a list of (row, column) pairs",
        Role::Unknown => "this list is no part of a puzzle that is known: init, blocks or diags",
    })
}

impl Parts {
    pub fn size(&self, given: Option<usize>) -> Result<usize, Fault> {
        pairs::size(&self.queens, self.boards.first().map(Board::size).or(given))
    }

    pub fn board(&self, size: Option<usize>, given_base: Option<u32>) -> Result<Board, Fault> {
        let n = self.size(size)?;
        if let Some(count) = self.diagonal_count.filter(|&count| count != self.diagonals.len()) {
            return Err(format!("numdiags is {count}, but diags has {}", self.diagonals.len()).into());
        } else if self.boards.iter().any(|board| board.size() != n) {
            return Err("the parts of this puzzle differ in size".into());
        }
        let base = |csplib: u32| match given_base {
            _ if self.is_essence => Ok(csplib),
            Some(base) => Ok(base),
            None => pairs::shown_base(&[&self.queens[..], &self.blocks].concat(), n, self.queens.len() >= n),
        };
        // A whole solution shows its base, whatever it is called.
        let queens_base = pairs::shown_base(&self.queens, n, false).ok().filter(|_| self.queens.len() >= n);
        let mut queens = pairs::squares(&self.queens, n, queens_base.map_or_else(|| base(0), Ok)?)?;
        let mut blocked = pairs::squares(&self.blocks, n, base(1)?)?;
        queens.extend(self.boards.iter().flat_map(Board::queens));
        blocked.extend(self.boards.iter().flat_map(Board::blocked));
        blocked.extend(squares::board(&self.blocks_by_name, Some(n))?.queens());
        for &diagonal in &self.diagonals {
            blocked.extend(squares_of(diagonal, n as u32)?);
            if blocked.len() > MAX_BOARD {
                return Err(format!("a puzzle has more than the limit of {MAX_BOARD} blocked squares").into());
            }
        }
        Ok(Board::from_squares(n, queens, blocked))
    }
}

fn squares_of([number, kind]: Pair, n: u32) -> Result<impl Iterator<Item = Square>, String> {
    if kind > 1 || number >= (2 * n).saturating_sub(1) {
        return Err(format!("[{number}, {kind}] is no diagonal of a board of size {n}"));
    }
    // A difference diagonal is the mirror image of the sum diagonal with its number.
    let rows = number.saturating_sub(n - 1)..=number.min(n - 1);
    Ok(rows.map(move |row| Square { row, column: if kind == 1 { number - row } else { n - 1 - (number - row) } }))
}
