//! Column lists that are not text: raw bytes, and NumPy's `.npy` files.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::{
    fault::Fault,
    notation::columns::Columns,
    settings::{InputFormat, Settings},
    source::Source,
    syntax::token::is_permutation,
};
use crate::{
    base::Setting,
    board::{Board, MAX_BOARD},
};

const NPY_MAGIC: &[u8] = b"\x93NUMPY";
const MAX_BYTES_BOARD: usize = 256;
const NO_COLUMNS: &str = "this NumPy array does not hold integers in the shape (boards, n)";

/// How the boards lie in the input.
pub struct Layout {
    n: usize,
    /// The bytes of one number.
    width: usize,
    is_signed: bool,
    is_big_endian: bool,
    /// How many more boards a NumPy header has promised. Raw bytes have no header.
    left: Option<u64>,
}

impl Layout {
    /// It is `None` for text.
    pub fn of(source: &mut Source<impl Read>, settings: &Settings) -> Result<Option<Layout>, Fault> {
        let is_npy = source.peek_until(|at, byte| NPY_MAGIC.get(at) != Some(&byte)) == NPY_MAGIC;
        let given = settings.size;
        let unsized_ = || Fault::open("the bytes do not start with a solution, which would show n", Setting::Size);
        let n = match settings.format {
            InputFormat::Auto if is_npy => return Layout::of_npy(source).map(Some),
            InputFormat::Npy => return Layout::of_npy(source).map(Some),
            InputFormat::Auto => given.filter(|&n| starts_with_columns(source, n)).or_else(|| shown_size(source)),
            InputFormat::Bytes if source.peek(1).is_empty() => None,
            InputFormat::Bytes => Some(given.or_else(|| shown_size(source)).ok_or_else(unsized_)?),
            _ => None,
        };
        if n.is_some_and(|n| !(1..=MAX_BYTES_BOARD).contains(&n)) {
            return Err(format!("a board of bytes has a size from 1 to {MAX_BYTES_BOARD}").into());
        }
        Ok(n.map(|n| Layout { n, width: 1, is_signed: false, is_big_endian: false, left: None }))
    }

    fn of_npy(source: &mut Source<impl Read>) -> Result<Layout, Fault> {
        // After the magic string come the version, and the header's length in two bytes or, from version 2, in four.
        let (start, length) = match *source.peek(12).strip_prefix(NPY_MAGIC).ok_or("no NumPy array starts here")? {
            [1, _, low, high, ..] => (10, usize::from(u16::from_le_bytes([low, high]))),
            [_, _, low, high, 0, 0, ..] => (12, usize::from(u16::from_le_bytes([low, high]))),
            _ => return Err("the NumPy header is malformed".into()),
        };
        let header = source.peek(start + length).get(..start + length).ok_or("the NumPy header is cut short")?;
        // The crate's parser is slow on nested values, and multiplies the lengths without a check.
        let count = |wanted: &[u8]| header[start..].iter().filter(|byte| wanted.contains(byte)).count();
        if count(b"([{xX") > 2 || count(b"0123456789") > 20 {
            return Err(NO_COLUMNS.into());
        }
        let header = NpyHeader::from_reader(header).map_err(|_| "the NumPy header is malformed")?;
        source.consume(start + length);
        let (number, boards, n) = match (header.dtype(), header.shape()) {
            (DType::Plain(number), &[boards, n]) if n > 0 || boards == 0 => (number, boards, n),
            (DType::Plain(number), &[n]) => (number, n.min(1), n),
            _ => return Err(NO_COLUMNS.into()),
        };
        if !matches!(number.type_char(), TypeChar::Int | TypeChar::Uint) {
            return Err(NO_COLUMNS.into());
        } else if n > MAX_BOARD as u64 {
            return Err(format!("a board is larger than the limit of {MAX_BOARD}").into());
        } else if header.order() == Order::Fortran && boards > 1 {
            return Err("this NumPy array is in Fortran order; save numpy.ascontiguousarray of it".into());
        }
        Ok(Layout {
            n: n as usize,
            width: number.size_field() as usize,
            is_signed: number.type_char() == TypeChar::Int,
            is_big_endian: number.endianness() == Endianness::Big,
            left: Some(boards),
        })
    }

    /// The next board. The outer error says that nothing more can be read.
    pub fn next(
        &mut self,
        source: &mut Source<impl Read>,
        settings: &Settings,
    ) -> Result<Option<Result<Board, Fault>>, Fault> {
        // Arrays may follow each other, as the pieces of a list do.
        while self.left == Some(0) && !source.peek(1).is_empty() {
            *self = Layout::of_npy(source)?;
        }
        let length = self.n * self.width;
        let bytes = match (source.peek(length.max(1)), self.left) {
            ([], None | Some(0)) => return Ok(None),
            (bytes, _) if bytes.len() >= length => &bytes[..length],
            (_, Some(left)) => return Err(format!("the NumPy array is cut short: {left} board(s) are missing").into()),
            (bytes, None) => {
                return Err(format!("the last board is cut short: it has {} of {length} bytes", bytes.len()).into());
            }
        };
        let columns = Columns::of_numbers(bytes.chunks(self.width).map(|bytes| self.number(bytes)));
        let base = if self.left.is_some() { settings.base } else { Some(0) };
        source.consume(length);
        self.left = self.left.map(|left| left - 1);
        Ok(Some(columns.and_then(|columns| columns.board(base, false, settings.puzzles))))
    }

    fn number(&self, bytes: &[u8]) -> i128 {
        let add = |number: i128, &byte: &u8| number << 8 | i128::from(byte);
        let number = if self.is_big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) };
        let bits = 8 * bytes.len();
        if self.is_signed && number >> (bits - 1) == 1 { number - (1 << bits) } else { number }
    }
}

/// The bytes up to the first repeated one, if they are 0 to n - 1. No board of size 2 or 3 is a solution, and only
/// one of size 1 is, so an endless row of zeros is no list.
fn shown_size(source: &mut Source<impl Read>) -> Option<usize> {
    let mut seen = [false; 256];
    let first = source.peek_until(|_, byte| std::mem::replace(&mut seen[usize::from(byte)], true));
    let columns: Vec<Option<u32>> = first.iter().map(|&byte| Some(byte.into())).collect();
    let n = columns.len();
    (seen[0] && is_permutation(&columns) && (n > 3 || n == 1 && source.peek(2).len() == 1)).then_some(n)
}

/// Whether the first bytes are the columns of a board of size `n`, with one among them that no text has.
fn starts_with_columns(source: &mut Source<impl Read>, n: usize) -> bool {
    let first = source.peek_until(|at, byte| at == n.min(MAX_BYTES_BOARD) || usize::from(byte) >= n);
    first.len() == n && first.iter().any(|byte| (1..=8).contains(byte))
}
