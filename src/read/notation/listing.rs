//! A board spelled exactly as `List` writes it, which is how millions of them come.
//!
//! This is a short cut, and decides nothing: it takes only what the other grammars read the same way wherever it stands.

use memchr::memchr_iter;

use crate::{
    board::{Board, Square},
    read::settings::{InputFormat, Settings},
};

/// A board at the start of some text.
pub struct Listed {
    pub board: Board,
    pub length: usize,
    pub lines_above: u64,
    pub line_ends: u64,
}

/// A whole board of size `n`, which is at least 4.
pub fn board(text: &[u8], n: usize, is_in_list: bool, settings: &Settings) -> Option<Listed> {
    let allows = |format| settings.format == InputFormat::Auto || settings.format == format;
    let in_json = allows(InputFormat::Json);
    let ((board, length), lines_above, line_ends) = match text {
        [b',', b'[', ..] if is_in_list && in_json => (rows(text, n, [b",[\"", b"\",\"", b"\"]"])?, 0, 0),
        _ if is_in_list => return None,
        [b'[', ..] if in_json => (rows(text, n, [b"[\"", b"\",\"", b"\"]\n"])?, 0, 1),
        [b'\n' | b'.' | b'Q', ..] if allows(InputFormat::Grid) => {
            let above = usize::from(text[0] == b'\n');
            // The empty line below shows that no row too many follows. It is left for the next board.
            let (board, length) = rows(text, n, [&text[..above], b"\n", b"\n\n"])?;
            ((board, length - 1), above as u64, (above + n) as u64)
        }
        [b'0'..=b'9', ..] if allows(InputFormat::Columns) && n < 64 => (columns(text, n, settings.base)?, 0, 1),
        _ => return None,
    };
    Some(Listed { board, length, lines_above, line_ends })
}

/// A line with each column once, and its length.
fn columns(text: &[u8], n: usize, base: Option<u32>) -> Option<(Board, usize)> {
    let (mut queens, mut taken, mut at) = (Vec::with_capacity(n), 0u64, 0);
    for row in 0..n as u32 {
        let end = if row as usize + 1 == n { b'\n' } else { b' ' };
        let (column, length) = match text[at..] {
            [ones @ b'0'..=b'9', next, ..] if next == end => (ones - b'0', 2),
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', next, ..] if next == end => {
                (10 * (tens - b'0') + (ones - b'0'), 3)
            }
            _ => return None,
        };
        taken |= 1u64.checked_shl(column.into())?;
        queens.push(Square { row, column: column.into() });
        at += length;
    }
    let shown = taken.trailing_zeros();
    // `0 1 2 3` may number the columns of a grid.
    if shown > 1
        || taken >> shown != (1 << n) - 1
        || base.is_some_and(|base| base != shown)
        || queens.is_sorted_by_key(|queen| queen.column)
    {
        return None;
    }
    queens.iter_mut().for_each(|queen| queen.column -= shown);
    Some((Board::from_squares(n, queens, Vec::new()), at))
}

/// Rows of dots with one queen each, and their length with what stands around them.
#[inline(always)]
fn rows(text: &[u8], n: usize, [before, between, after]: [&[u8]; 3]) -> Option<(Board, usize)> {
    let stride = n + between.len();
    let (rows, rest) = text.strip_prefix(before)?.split_at_checked(n.checked_mul(stride)? - between.len())?;
    let mut queens = Vec::with_capacity(n);
    for (row, at) in memchr_iter(b'Q', rows).take(n).enumerate() {
        let (start, end) = (row * stride, row * stride + n);
        if !(start..end).contains(&at) || row + 1 < n && !rows[end..].starts_with(between) {
            return None;
        }
        queens.push(Square { row: row as u32, column: (at - start) as u32 });
    }
    let is_whole = queens.len() == n && memchr_iter(b'.', rows).count() == n * (n - 1) && rest.starts_with(after);
    is_whole.then(|| (Board::from_squares(n, queens, Vec::new()), before.len() + rows.len() + after.len()))
}
