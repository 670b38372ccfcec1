//! Puzzles in named parts, as data files, JSON objects and CSPLib's problems 079 and 080 give them.
//!
//! | Name | Pairs |
//! |---|---|
//! | `init` | Fixed queens, from 0 |
//! | `blocks` | Blocked squares, from 1 |
//! | `diags` | `[d, 1]` excludes row + column = d, and `[d, 0]` excludes row - column = d - (n - 1), from 0 |

use crate::{
    board::{Board, MAX_BOARD, Square},
    read::{
        fault::Fault,
        notation::{
            draft::Draft,
            pairs::{self, Pair},
        },
        settings::Context,
        syntax::name::Role,
    },
};

/// What a part with this role has to be.
pub fn malformed(role: Role) -> Fault {
    Fault::from(match role {
        Role::Blocks => "blocked squares must be square names, or a list of (row, column) pairs",
        Role::Diagonals => "excluded diagonals must be a list of [number, kind] pairs, called diags",
        Role::Other => "these squares may be queens or blocked; call them init or blocks",
        _ => "fixed queens must be a board, square names, or a list of (row, column) pairs",
    })
}

pub fn puzzle(parts: Vec<(Role, Draft)>, diagonal_count: Option<i64>, context: Context) -> Result<Board, Fault> {
    let (mut queen_pairs, mut block_pairs, mut diagonals) = (Vec::new(), Vec::new(), Vec::new());
    let (mut boards, mut named_blocks) = (Vec::new(), Vec::new());
    for (role, draft) in parts {
        let draft = match draft.one_pair().filter(|_| role != Role::Diagonals && context.size != Some(2)) {
            Some(pair) => Draft::Pairs(vec![pair]),
            None => draft,
        };
        match (role, draft) {
            (Role::Diagonals, Draft::Pairs(pairs)) => diagonals.extend(pairs),
            (Role::Blocks, Draft::Pairs(pairs)) => block_pairs.extend(pairs),
            (Role::Blocks, Draft::Squares(names)) => named_blocks.extend(names),
            (Role::Blocks | Role::Diagonals, _) | (Role::Other, Draft::Pairs(_) | Draft::Squares(_)) => {
                return Err(malformed(role));
            }
            (_, Draft::Pairs(pairs)) => queen_pairs.extend(pairs),
            (_, draft) => boards.push(draft.board(context)?),
        }
    }
    let n = boards
        .first()
        .map(Board::size)
        .or(context.size_of_squares(pairs::filled(&queen_pairs)))
        .ok_or_else(pairs::no_size)?;
    if let Some(count) = diagonal_count.filter(|&count| count != diagonals.len() as i64) {
        return Err(format!("numdiags is {count}, but diags has {}", diagonals.len()).into());
    } else if let Some(other) = boards.iter().map(Board::size).chain(context.size).find(|&size| size != n) {
        return Err(format!("this puzzle has size {n}, but a part of it has size {other}").into());
    }
    let (queen_base, block_base) = match context.is_csplib {
        // A whole solution shows its base, whatever it is called.
        true => (u32::from(queen_pairs.len() == n && queen_pairs.iter().any(|pair| pair[0] as usize == n)), 1),
        false => pairs::base(&[&queen_pairs[..], &block_pairs].concat(), n, context).map(|base| (base, base))?,
    };
    let (mut queens, mut blocked) =
        (pairs::squares(&queen_pairs, n, queen_base)?, pairs::squares(&block_pairs, n, block_base)?);
    queens.extend(boards.iter().flat_map(Board::queens));
    blocked.extend(boards.iter().flat_map(Board::blocked));
    blocked.extend(Draft::Squares(named_blocks).board(Context { size: Some(n), ..context })?.queens());
    for diagonal in diagonals {
        blocked.extend(squares_of(diagonal, n as u32)?);
        if blocked.len() > MAX_BOARD {
            return Err(format!("a puzzle has more than the limit of {MAX_BOARD} blocked squares").into());
        }
    }
    Ok(Board::from_squares(n, queens, blocked))
}

fn squares_of([number, kind]: Pair, n: u32) -> Result<impl Iterator<Item = Square>, String> {
    if kind > 1 || number >= (2 * n).saturating_sub(1) {
        return Err(format!("[{number}, {kind}] is no diagonal of a board of size {n}"));
    }
    // A difference diagonal is the mirror image of the sum diagonal with its number.
    let rows = number.saturating_sub(n - 1)..=number.min(n - 1);
    Ok(rows.map(move |row| Square { row, column: if kind == 1 { number - row } else { n - 1 - (number - row) } }))
}
