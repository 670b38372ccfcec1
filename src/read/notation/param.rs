//! Puzzles in named parts, as CSPLib's problems 079 and 080 give them.
//!
//! | Name | Pairs |
//! |---|---|
//! | `init` | Fixed queens, from 0 |
//! | `blocks` | Blocked squares, from 1 |
//! | `diags` | `[d, 1]` excludes row + column = d, and `[d, 0]` excludes row - column = d - (n - 1), from 0 |

use std::io::Read;

use super::{
    Context,
    pairs::{self, Pair},
};
use crate::{
    base::Error,
    board::{Board, MAX_BOARD, Square},
    read::{
        input::Input,
        item::{Entry, Item, syntax},
        label::{Language, Role},
        settings::{InputFormat, Settings},
    },
};

pub const DIAGONALS: &str = "excluded diagonals must be a list of [number, kind] pairs, called diags";

#[derive(Default)]
struct Parts {
    queens: Vec<Pair>,
    blocks: Vec<Pair>,
    diagonals: Vec<Pair>,
    diagonal_count: Option<usize>,
    /// Only then are CSPLib's bases sure to hold.
    is_essence: bool,
}

/// The part of a puzzle that starts here.
fn role(entry: &Entry) -> Option<Role> {
    let name = entry.name?;
    let is_part = match (&entry.item, name.role) {
        (_, Role::Unknown) => false,
        (Item::Number(_), role) => role == Role::DiagonalCount,
        (Item::Damaged(_), role) => name.is_assigned && (role != Role::Queens || name.language == Language::Essence),
        (item, _) => matches!(item, Item::Pairs(_)) || pairs::single(item).is_some(),
    };
    // Two small numbers may be a row, or the columns, of a board of size 2.
    let is_flat = !entry.nested && !matches!(entry.item, Item::Pairs(_));
    let is_small = pairs::single(&entry.item).is_some_and(|pair| pair.iter().all(|&number| number <= 2));
    Some(name.role).filter(|&role| is_part && !(role == Role::Queens && is_flat && is_small))
}

pub fn starts_with(entry: &Entry) -> bool {
    role(entry).is_some()
}

/// Reads parts until one comes again, or something else does.
pub fn read<R: Read>(input: &mut Input<R>, first: Entry, context: &mut Context) -> Result<Board, Error> {
    let line = first.line;
    let mut parts = Parts { is_essence: input.settings.format == InputFormat::Param, ..Parts::default() };
    let mut seen = Vec::new();
    let mut fault = None;
    let mut next = Some(first);
    while let Some(entry) = next {
        parts.is_essence |= entry.name.is_some_and(|name| name.language == Language::Essence);
        seen.extend(role(&entry));
        match (role(&entry), &entry.item) {
            (None, &Item::Size(size)) => {
                context.size = Some(size);
                context.is_sized = true;
            }
            (None, _) => {}
            (Some(_), &Item::Number(count)) => parts.diagonal_count = Some(count),
            (Some(Role::Diagonals), Item::Row(_) | Item::Columns(_)) if !entry.nested => {
                fault = fault.or(Some(entry.error(DIAGONALS)));
            }
            (Some(role), _) => match (pairs::gather(input, entry, None), role) {
                (Ok(pairs), Role::Queens) => parts.queens = pairs,
                (Ok(pairs), Role::Blocks) => parts.blocks = pairs,
                (Ok(pairs), _) => parts.diagonals = pairs,
                (Err(error @ Error::Syntax { .. }), _) => fault = fault.or(Some(error)),
                (Err(error), _) => return Err(error),
            },
        }
        let lacks_size = !context.is_sized && pairs::size_of_whole(&parts.queens).is_err();
        next = input.next_if(|next| match next.item {
            Item::Bracket => true,
            Item::Size(_) => lacks_size,
            _ => role(next).is_some_and(|role| !seen.contains(&role)),
        })?;
    }
    fault.map_or_else(|| parts.board(context.size, &input.settings).map_err(|cause| syntax(line, cause)), Err)
}

impl Parts {
    fn board(&self, size: Option<usize>, settings: &Settings) -> Result<Board, String> {
        let n = match size {
            Some(n) => n,
            None if self.queens.is_empty() => return Err("the puzzle has no size; give N, or put n = N above".into()),
            None => pairs::size_of_whole(&self.queens)?,
        };
        if let Some(count) = self.diagonal_count.filter(|&count| count != self.diagonals.len()) {
            return Err(format!("numdiags is {count}, but diags has {}", self.diagonals.len()));
        }
        let base = |csplib: u32| match settings.base {
            _ if self.is_essence => Ok(csplib),
            Some(base) => Ok(base),
            None => pairs::shown_base(&[&self.queens[..], &self.blocks].concat(), n, self.queens.len() >= n),
        };
        // A whole solution shows its base, whatever it is called.
        let queens_base = pairs::shown_base(&self.queens, n, false).ok().filter(|_| self.queens.len() >= n);
        let queens = pairs::squares(&self.queens, n, queens_base.map_or_else(|| base(0), Ok)?)?;
        let mut blocked = pairs::squares(&self.blocks, n, base(1)?)?;
        for &diagonal in &self.diagonals {
            blocked.extend(squares_of(diagonal, n as u32)?);
            if blocked.len() > MAX_BOARD {
                return Err(format!("a puzzle has more than the limit of {MAX_BOARD} blocked squares"));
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
