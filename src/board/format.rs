//! Solutions as text.

use super::grid::MAX_SIZE;

/// The largest board that is written or read square by square.
pub(crate) const MAX_GRID: usize = 10_000;

/// How solutions are written. [`BoardReader`](crate::BoardReader) reads them all back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Rows of `Q` and `.`, with a blank line between boards.
    Grid,
    /// One array of boards, each an array of row strings.
    Json,
    /// A line a board, as an array of row strings.
    JsonLines,
    /// A line a board, with the queen's column in each row: `1 3 0 2`.
    Columns,
    /// The same, counted from 1: `2 4 1 3`.
    ColumnsFromOne,
}

impl Format {
    pub(crate) fn opening(self) -> &'static [u8] {
        if self == Format::Json { b"[" } else { b"" }
    }

    pub(crate) fn closing(self) -> &'static [u8] {
        if self == Format::Json { b"]\n" } else { b"" }
    }

    pub(crate) fn separator(self) -> &'static [u8] {
        match self {
            Format::Grid => b"\n",
            Format::Json => b",",
            _ => b"",
        }
    }

    /// Appends the separator and then a board. All solutions of one size take the same number of bytes.
    #[inline]
    pub(crate) fn append(self, columns: &[u32], text: &mut Vec<u8>) {
        match self {
            Format::Columns => append_numbers(columns, 0, text),
            Format::ColumnsFromOne => append_numbers(columns, 1, text),
            Format::Grid => append_rows(columns, [b"\n", b"\n", b"\n"], text),
            Format::Json => append_rows(columns, [b",[\"", b"\",\"", b"\"]"], text),
            Format::JsonLines => append_rows(columns, [b"[\"", b"\",\"", b"\"]\n"], text),
        }
    }
}

#[inline(always)]
fn append_rows(columns: &[u32], [before, between, after]: [&[u8]; 3], text: &mut Vec<u8>) {
    let n = columns.len();
    let stride = columns.len() + between.len();
    text.extend_from_slice(before);
    let start = text.len();
    text.resize(start + n * stride, b'.');
    for (row, &column) in text[start..].chunks_exact_mut(stride).zip(columns) {
        row[column as usize] = b'Q';
        row[n..].copy_from_slice(between);
    }
    text.truncate(text.len() - between.len());
    text.extend_from_slice(after);
}

/// Each two numbers below 64 with a space after both, and in the last byte the length of that.
static NUMBER_PAIRS: [[u8; 8]; 64 * 64] = {
    let mut table = [[0; 8]; 64 * 64];
    let mut pair = 0;
    while pair < table.len() {
        let len = write_number(&mut table[pair], 0, (pair / 64) as u8);
        table[pair][7] = write_number(&mut table[pair], len, (pair % 64) as u8) as u8;
        pair += 1;
    }
    table
};

/// Writes a number below 100 and a space, and returns their end.
const fn write_number(text: &mut [u8; 8], at: usize, number: u8) -> usize {
    text[at] = b'0' + number / 10;
    let ones = if number < 10 { at } else { at + 1 };
    (text[ones], text[ones + 1]) = (b'0' + number % 10, b' ');
    ones + 2
}

fn append_numbers(columns: &[u32], base: u32, text: &mut Vec<u8>) {
    if columns.len() <= MAX_SIZE {
        // Listings spend their time here. Copying whole entries needs no branch on the number of digits.
        let start = text.len();
        let mut end = 0;
        text.extend_from_slice(&[0; 136]);
        let line = &mut text[start..start + 136];
        let mut write = |first: u32, second: u32| {
            // The remainders change nothing, and spare the bounds checks.
            let entry = &NUMBER_PAIRS[(64 * first + second + 65 * base) as usize % (64 * 64)];
            line[end % 128..][..8].copy_from_slice(entry);
            end += usize::from(entry[7]);
        };
        let (pairs, odd) = columns.as_chunks::<2>();
        pairs.iter().for_each(|&[first, second]| write(first, second));
        // An odd one out gets a partner of one digit, which is cut off again.
        odd.iter().for_each(|&last| write(last, 0));
        text.truncate(start + end - 2 * odd.len());
    } else {
        columns.iter().for_each(|column| text.extend((column + base).to_string().bytes().chain([b' '])));
    }
    text.pop();
    text.push(b'\n');
}
