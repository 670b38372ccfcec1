//! Solutions as text and as bytes.

use super::numbers::{Numbers, SPACED, SPACED_FROM_ONE, WITH_COMMAS, WITH_COMMAS_FROM_ONE};
use crate::{base::Error, simd::Isa};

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
        if let Some(numbers) = self.numbers() {
            return numbers.append(n, boards, text);
        }
        let columns = boards.iter().map(|&column| column.into());
        match (self, bytes_a_queen(n)) {
            (Format::Grid, _) => append_rows(n, boards, ["\n", "\n", "\n"], text),
            (Format::Json, _) => append_rows(n, boards, [",[\"", "\",\"", "\"]"], text),
            (Format::JsonLines, _) => append_rows(n, boards, ["[\"", "\",\"", "\"]\n"], text),
            (_, 1) => text.extend(columns.map(|column| column as u8)),
            (_, 2) => text.extend(columns.flat_map(|column| (column as u16).to_le_bytes())),
            _ => text.extend(columns.flat_map(u32::to_le_bytes)),
        }
    }

    /// The same for sizes up to 32, and faster.
    pub(crate) fn append_packed(self, isa: Isa, n: usize, boards: &[u8], text: &mut Vec<u8>) {
        match self.numbers() {
            Some(numbers) => numbers.append_packed(isa, n, boards, text),
            None => self.append(n, boards, text),
        }
    }

    fn numbers(self) -> Option<&'static Numbers> {
        match self {
            Format::Columns => Some(&SPACED),
            Format::ColumnsFromOne => Some(&SPACED_FROM_ONE),
            Format::Csv => Some(&WITH_COMMAS),
            Format::CsvFromOne => Some(&WITH_COMMAS_FROM_ONE),
            Format::Grid | Format::Json | Format::JsonLines | Format::Bytes | Format::Npy => None,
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
