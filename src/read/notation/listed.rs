//! A board spelled exactly as `List` writes it, or as Python prints a list, which is how millions of them come.
//!
//! This is a short cut, and decides nothing: it takes only what the other grammars read the same way.

/// A set of columns is one `u64`, and they may count from 1.
pub const LARGEST: usize = 63;

/// Fills `columns`, which are at least 4, if the text starts with a board of that size with one queen in each row.
/// Returns its bytes and its line ends.
#[inline]
pub fn board(text: &[u8], is_in_list: bool, base: Option<u32>, columns: &mut [u8]) -> Option<(usize, u64)> {
    let above = &text[..usize::from(text.first() == Some(&b'\n'))];
    Some(match text.first()? {
        // What follows shows that the element ends here. It is left for the next board, as is a grid's empty line.
        _ if is_in_list => (rows(text, [b",[\"", b"\",\"", b"\"],"], columns)? - 1, 0),
        b'[' if text.get(1) == Some(&b'"') => (rows(text, [b"[\"", b"\",\"", b"\"]\n"], columns)?, 1),
        b'[' => (1 + numbers(&text[1..], [b", ", b"]\n"], base, columns)?, 1),
        b'0'..=b'9' if text.iter().take(3).any(|&it| it == b',') => record(text, base, columns)?,
        b'0'..=b'9' => (numbers(text, [b" ", b"\n"], base, columns)?, 1),
        _ => (rows(text, [above, b"\n", b"\n\n"], columns)? - 1, (above.len() + columns.len()) as u64),
    })
}

/// The same below the header that `List` writes.
#[inline]
pub fn record(text: &[u8], base: Option<u32>, columns: &mut [u8]) -> Option<(usize, u64)> {
    Some((numbers(text, [b",", b"\n"], base, columns)?, 1))
}

/// The length of a line that has each column once.
#[inline(always)]
fn numbers(text: &[u8], [between, after]: [&[u8]; 2], base: Option<u32>, columns: &mut [u8]) -> Option<usize> {
    let (n, mut taken, mut rest) = (columns.len(), 0u64, text);
    for (row, column) in columns.iter_mut().enumerate() {
        (*column, rest) = match rest {
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', rest @ ..] => (tens % 16 * 10 + ones % 16, rest),
            [ones @ b'0'..=b'9', rest @ ..] => (ones % 16, rest),
            _ => return None,
        };
        rest = if row + 1 == n { rest.strip_prefix(after) } else { rest.strip_prefix(between) }?;
        taken |= 1u64.checked_shl((*column).into())?;
    }
    let shown = taken.trailing_zeros();
    let is_whole = shown <= 1 && taken >> shown == (1 << n) - 1 && base.is_none_or(|base| base == shown);
    columns.iter_mut().for_each(|column| *column -= shown as u8);
    // `0 1 2 3` may number the columns of a grid.
    (is_whole && !columns.is_sorted()).then_some(text.len() - rest.len())
}

/// The length of rows of dots with one queen each, and of what stands around them.
#[inline(always)]
fn rows(text: &[u8], [before, between, after]: [&[u8]; 3], columns: &mut [u8]) -> Option<usize> {
    let (n, stride) = (columns.len(), columns.len() + between.len());
    let (rows, rest) = text.strip_prefix(before)?.split_at_checked(n * stride - between.len())?;
    for (column, (squares, end)) in columns.iter_mut().zip(rows.chunks(stride).map(|row| row.split_at(n))) {
        *column = squares.iter().position(|&byte| byte == b'Q').filter(|_| end.is_empty() || end == between)? as u8;
    }
    // A board has fewer than 64 x 64 squares, so this does not wrap.
    let dots = rows.iter().fold(0, |dots: u16, &byte| dots.wrapping_add((byte == b'.').into()));
    (usize::from(dots) == n * (n - 1) && rest.starts_with(after)).then_some(before.len() + rows.len() + after.len())
}
