//! A board spelled exactly as `List` writes it, which is how millions of them come.
//!
//! This is a short cut, and decides nothing: it takes only what the other grammars read the same way.

/// A set of columns is one `u64`, and they may count from 1.
pub const LARGEST: usize = 63;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Grid,
    /// Row strings in a list of boards.
    Json,
    JsonLines,
    /// With this byte between the columns.
    Columns(u8),
}

/// Where a board stands in the text.
pub struct Listed {
    pub length: usize,
    pub lines_above: u64,
    pub line_ends: u64,
}

/// Fills `columns`, which are at least 4, if the text starts with a board of that size with one queen in each row.
#[inline]
pub fn board(text: &[u8], spelling: Spelling, base: Option<u32>, columns: &mut [u8]) -> Option<Listed> {
    let (length, lines_above, line_ends) = match spelling {
        Spelling::Json => (rows(text, [b",[\"", b"\",\"", b"\"]"], columns)?, 0, 0),
        Spelling::JsonLines => (rows(text, [b"[\"", b"\",\"", b"\"]\n"], columns)?, 0, 1),
        Spelling::Grid => {
            let above = usize::from(text.first() == Some(&b'\n'));
            // The empty line below shows that no row too many follows. It is left for the next board.
            let length = rows(text, [&text[..above], b"\n", b"\n\n"], columns)? - 1;
            (length, above as u64, (above + columns.len()) as u64)
        }
        Spelling::Columns(between) => (numbers(text, between, base, columns)?, 0, 1),
    };
    Some(Listed { length, lines_above, line_ends })
}

/// The length of a line that has each column once.
fn numbers(text: &[u8], between: u8, base: Option<u32>, columns: &mut [u8]) -> Option<usize> {
    let (n, mut taken, mut at) = (columns.len(), 0u64, 0);
    for (row, column) in columns.iter_mut().enumerate() {
        let end = if row + 1 == n { b'\n' } else { between };
        (*column, at) = match text[at..] {
            [ones @ b'0'..=b'9', next, ..] if next == end => (ones - b'0', at + 2),
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', next, ..] if next == end => {
                (10 * (tens - b'0') + (ones - b'0'), at + 3)
            }
            _ => return None,
        };
        taken |= 1u64.checked_shl((*column).into())?;
    }
    let shown = taken.trailing_zeros();
    // `0 1 2 3` may number the columns of a grid.
    if shown > 1 || taken >> shown != (1 << n) - 1 || base.is_some_and(|base| base != shown) || columns.is_sorted() {
        return None;
    }
    columns.iter_mut().for_each(|column| *column -= shown as u8);
    Some(at)
}

/// The length of rows of dots with one queen each, and of what stands around them.
#[inline(always)]
fn rows(text: &[u8], [before, between, after]: [&[u8]; 3], columns: &mut [u8]) -> Option<usize> {
    let (n, stride) = (columns.len(), columns.len() + between.len());
    let (rows, rest) = text.strip_prefix(before)?.split_at_checked(n * stride - between.len())?;
    for (column, row) in columns.iter_mut().zip(rows.chunks(stride)) {
        let (squares, end) = row.split_at(n);
        *column = first_queen(row).filter(|&at| at < squares.len() && (end.is_empty() || end == between))? as u8;
    }
    // A board has fewer than 64 x 64 squares.
    let dots: u16 = rows.iter().fold(0, |dots: u16, &byte| dots.wrapping_add((byte == b'.').into()));
    (usize::from(dots) == n * (n - 1) && rest.starts_with(after)).then_some(before.len() + rows.len() + after.len())
}

/// It looks at eight squares at a time.
#[inline(always)]
fn first_queen(row: &[u8]) -> Option<usize> {
    let Some(last) = row.len().checked_sub(8) else { return row.iter().position(|&byte| byte == b'Q') };
    // Of the bytes that may stand in a row, only `Q` has this bit.
    let letters =
        |at: usize| row[at..].first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight) & 0x4040_4040_4040_4040);
    let place = |at: usize| if letters(at) == 0 { usize::MAX } else { at + letters(at).trailing_zeros() as usize / 8 };
    let first = (0..last).step_by(8).fold(place(last), |first, at| first.min(place(at)));
    (row.get(first) == Some(&b'Q')).then_some(first)
}
