//! Solutions as text and as bytes.

use super::grid::MAX_SIZE;
use crate::base::Error;

/// The largest board that is written or read square by square.
pub(crate) const MAX_GRID: usize = 10_000;

/// NumPy's own header is this long too. It has room for any number of boards, so it can be written over in place.
const NPY_HEADER: usize = 128;

/// How solutions are written. [`BoardReader`](crate::BoardReader) reads them all back.
///
/// ```
/// use nqueens::{Board, Format, List, Options};
///
/// let mut table = Vec::new();
/// List::new(Board::new(4)?).write(Format::Csv, &mut table, &Options::new())?;
/// assert_eq!(table, b"row0,row1,row2,row3\n1,3,0,2\n2,0,3,1\n");
/// # Ok::<(), nqueens::Error>(())
/// ```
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
    /// A byte for each queen's column, and nothing between boards. For sizes up to 256.
    Bytes,
    /// The same as a NumPy array of shape (boards, n). Past size 256 a queen takes 16 bits, and past 65,536, 32.
    Npy,
    /// The header `row0,row1,...`, and then a line a board: `1,3,0,2`.
    Csv,
    /// The same, with the queens' columns counted from 1: `2,4,1,3`.
    CsvFromOne,
}

impl Format {
    pub(crate) fn check_size(self, n: usize) -> Result<(), Error> {
        let cause = match self {
            Format::Grid | Format::Json | Format::JsonLines if n > MAX_GRID => {
                format!("a grid of size {n} is too large; above {MAX_GRID}, use the columns format")
            }
            Format::Bytes if bytes_a_queen(n) > 1 => {
                format!("the columns of size {n} do not fit in a byte; above 256, use the npy format")
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(cause))
    }

    pub(super) fn opening(self, n: usize, boards: u128) -> Vec<u8> {
        match self {
            Format::Json => b"[".into(),
            Format::Npy => npy_header(n, boards),
            Format::Csv | Format::CsvFromOne if n > 0 => {
                ((0..n).map(|row| format!("row{row}")).collect::<Vec<_>>().join(",") + "\n").into()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn closing(self) -> &'static [u8] {
        if self == Format::Json { b"]\n" } else { b"" }
    }

    pub(super) fn separator(self) -> &'static [u8] {
        match self {
            Format::Grid => b"\n",
            Format::Json => b",",
            _ => b"",
        }
    }

    /// Appends solutions of size `n`, from 1, whose columns lie end to end. Each comes after a separator, and all take
    /// the same number of bytes.
    pub(crate) fn append<T: Copy + Into<u32>>(self, n: usize, boards: &[T], text: &mut Vec<u8>) {
        match self {
            Format::Columns => append_numbers(n, boards, 0, &SPACED, text),
            Format::ColumnsFromOne => append_numbers(n, boards, 1, &SPACED, text),
            Format::Csv => append_numbers(n, boards, 0, &WITH_COMMAS, text),
            Format::CsvFromOne => append_numbers(n, boards, 1, &WITH_COMMAS, text),
            Format::Grid => append_rows(n, boards, ["\n", "\n", "\n"], text),
            Format::Json => append_rows(n, boards, [",[\"", "\",\"", "\"]"], text),
            Format::JsonLines => append_rows(n, boards, ["[\"", "\",\"", "\"]\n"], text),
            Format::Bytes | Format::Npy => {
                let columns = boards.iter().map(|&column| column.into());
                match bytes_a_queen(n) {
                    1 => text.extend(columns.map(|column| column as u8)),
                    2 => text.extend(columns.flat_map(|column| (column as u16).to_le_bytes())),
                    _ => text.extend(columns.flat_map(u32::to_le_bytes)),
                }
            }
        }
    }
}

fn bytes_a_queen(n: usize) -> usize {
    match n {
        0..=256 => 1,
        257..=65_536 => 2,
        _ => 4,
    }
}

/// Version 1.0 of NumPy's format.
fn npy_header(n: usize, boards: u128) -> Vec<u8> {
    let width = bytes_a_queen(n);
    let order = if width == 1 { '|' } else { '<' };
    let fields = format!("{{'descr': '{order}u{width}', 'fortran_order': False, 'shape': ({boards}, {n}), }}");
    let length = NPY_HEADER - 10;
    [b"\x93NUMPY\x01\x00", &(length as u16).to_le_bytes()[..], format!("{fields:0$}\n", length - 1).as_bytes()].concat()
}

fn append_rows<T: Copy + Into<u32>>(n: usize, boards: &[T], [before, between, after]: [&str; 3], text: &mut Vec<u8>) {
    let blank = [before, &vec![".".repeat(n); n].join(between), after].concat();
    text.reserve(boards.len() / n * blank.len());
    for board in boards.chunks_exact(n) {
        let start = text.len() + before.len();
        text.extend_from_slice(blank.as_bytes());
        let rows = &mut text[start..];
        for (row, &column) in board.iter().enumerate() {
            rows[row * (n + between.len()) + column.into() as usize] = b'Q';
        }
    }
}

/// Each two numbers below 64 with a delimiter after both, and in the last byte the length of that.
struct NumberPairs {
    delimiter: u8,
    entries: [[u8; 8]; 64 * 64],
}

static SPACED: NumberPairs = NumberPairs::new(b' ');
static WITH_COMMAS: NumberPairs = NumberPairs::new(b',');

impl NumberPairs {
    const fn new(delimiter: u8) -> NumberPairs {
        let mut entries = [[0; 8]; 64 * 64];
        let mut pair = 0;
        while pair < entries.len() {
            let len = write_number(&mut entries[pair], 0, (pair / 64) as u8, delimiter);
            entries[pair][7] = write_number(&mut entries[pair], len, (pair % 64) as u8, delimiter) as u8;
            pair += 1;
        }
        NumberPairs { delimiter, entries }
    }
}

/// Writes a number below 100 and the delimiter, and returns their end.
const fn write_number(text: &mut [u8; 8], at: usize, number: u8, delimiter: u8) -> usize {
    text[at] = b'0' + number / 10;
    let ones = if number < 10 { at } else { at + 1 };
    (text[ones], text[ones + 1]) = (b'0' + number % 10, delimiter);
    ones + 2
}

fn append_numbers<T: Copy + Into<u32>>(n: usize, boards: &[T], base: u32, pairs: &NumberPairs, text: &mut Vec<u8>) {
    // Every solution has each column once.
    let digits = |number: u32| number.checked_ilog10().unwrap_or(0) as usize + 1;
    let line_length: usize = (0..n as u32).map(|column| digits(column + base) + 1).sum();
    let start = text.len();
    let end = start + boards.len() / n * line_length;
    text.resize(end + SHORT_LINE, pairs.delimiter);
    for (board, at) in boards.chunks_exact(n).zip((start..).step_by(line_length)) {
        if n <= MAX_SIZE {
            write_short_line(board, base, pairs, text[at..].first_chunk_mut().expect("there is room past the end"));
        } else {
            write_long_line(board, base, &mut text[at..at + line_length]);
        }
        text[at + line_length - 1] = b'\n';
    }
    text.truncate(end);
}

/// Room for a line of up to 32 numbers, and for what is written past its end.
const SHORT_LINE: usize = 128 + 8;

/// Listings spend their time here. Copying whole entries needs no branch on the number of digits.
#[inline(always)]
fn write_short_line<T: Copy + Into<u32>>(board: &[T], base: u32, pairs: &NumberPairs, line: &mut [u8; SHORT_LINE]) {
    let mut end = 0;
    let mut write = |first: u32, second: u32| {
        // The remainders change nothing, and spare the bounds checks.
        let entry = &pairs.entries[(64 * first + second + 65 * base) as usize % (64 * 64)];
        line[end % 128..][..8].copy_from_slice(entry);
        end += usize::from(entry[7]);
    };
    let (twos, odd) = board.as_chunks::<2>();
    twos.iter().for_each(|&[first, second]| write(first.into(), second.into()));
    // An odd one out gets a partner, which lies past the end.
    odd.iter().for_each(|&last| write(last.into(), 0));
}

/// Fills in the digits, from the back. The line holds only delimiters so far.
fn write_long_line<T: Copy + Into<u32>>(board: &[T], base: u32, line: &mut [u8]) {
    let mut at = line.len();
    for &column in board.iter().rev() {
        let mut number = column.into() + base;
        at -= 1;
        loop {
            at -= 1;
            line[at] = b'0' + (number % 10) as u8;
            number /= 10;
            if number == 0 {
                break;
            }
        }
    }
}
