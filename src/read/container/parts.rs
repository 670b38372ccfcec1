//! Puzzles in named parts, as data files, JSON objects and CSPLib's problems 079 and 080 give them.

use crate::read::notation::{Draft, Pair, pairs};
use crate::read::{Context, Refusal, syntax::Role};
use crate::{Board, Square, board::MAX_BOARD};

pub const MALFORMED: &str = "a part of a puzzle must be squares called init or blocks, or pairs called diags";

/// In CSPLib the queens count from 0, and the blocked squares from 1. Elsewhere they share a base.
pub fn puzzle(parts: &[(Role, Draft)], numdiags: Option<usize>, context: Context) -> Result<Board, Refusal> {
    let (mut queen_pairs, mut block_pairs, mut diagonals) = (Vec::new(), Vec::new(), Vec::new());
    let (mut drawn, mut block_names) = (None, Vec::new());
    for (role, draft) in parts {
        match (role, draft) {
            (Role::Diagonals, Draft::Pairs(pairs)) => diagonals.extend(pairs),
            (Role::Blocks, Draft::Pairs(pairs)) => block_pairs.extend(pairs),
            (Role::Blocks, Draft::Squares(names)) => block_names.extend(names),
            (Role::Blocks | Role::Diagonals, _) => return Err(MALFORMED.into()),
            (Role::Other, Draft::Pairs(_) | Draft::Squares(_)) => return Err(MALFORMED.into()),
            (_, Draft::Pairs(pairs)) => queen_pairs.extend(pairs),
            _ if drawn.is_some() => return Err(MALFORMED.into()),
            _ => drawn = Some(draft.board(context)?),
        }
    }
    let n = drawn.as_ref().map_or_else(|| pairs::size(&queen_pairs, context), |board| Ok(board.size()))?;
    if let Some(count) = numdiags.filter(|&count| count != diagonals.len()) {
        return Err(format!("numdiags is {count}, but diags has {}", diagonals.len()).into());
    }
    let shared = || pairs::base(&[&queen_pairs[..], &block_pairs].concat(), n, context);
    let base = |csplib| if context.is_csplib { Ok(csplib) } else { shared() };
    let mut queens = pairs::squares(&queen_pairs, n, base(0)?)?;
    let mut blocked = pairs::squares(&block_pairs, n, base(1)?)?;
    queens.extend(drawn.iter().flat_map(Board::queens));
    blocked.extend(drawn.iter().flat_map(Board::blocked));
    blocked.extend(pairs::board_of_names(&block_names, Context { size: Some(n), ..context })?.queens());
    for diagonal in diagonals {
        blocked.extend(squares_of(diagonal, n as u32)?);
        if blocked.len() > MAX_BOARD {
            return Err(format!("a puzzle has more than the limit of {MAX_BOARD} blocked squares").into());
        }
    }
    context.fit(Board::from_squares(n, queens, blocked))
}

/// `[d, 1]` is row + column = d, and `[d, 0]` its mirror image, row - column = d - (n - 1).
fn squares_of([number, kind]: Pair, n: u32) -> Result<impl Iterator<Item = Square>, String> {
    if kind > 1 || number >= (2 * n).saturating_sub(1) {
        return Err(format!("[{number}, {kind}] is no diagonal of a board of size {n}"));
    }
    let rows = number.saturating_sub(n - 1)..=number.min(n - 1);
    Ok(rows.map(move |row| Square { row, column: if kind == 1 { number - row } else { n - 1 - (number - row) } }))
}
