//! Boards that are not text: raw bytes, and NumPy arrays.

mod npy;

use self::npy::Number;
use super::notation::{Columns, grid};
use super::{Bytes, Context, InputFormat, Refusal, Settings, syntax::is_permutation};
use crate::board::{MAX_BOARD, MAX_GRID, is_solution};
use crate::{Board, Setting, Square};

const MAX_BYTES_BOARD: usize = 256;
/// If so many numbers at the start of an array are all 0 or 1, they are squares.
const NUMBERS_TO_TELL: usize = 1 << 16;

/// How the boards lie in the input.
#[derive(Clone, Copy)]
pub struct Layout {
    pub n: usize,
    /// There is a number for each square, rather than for each row.
    has_squares: bool,
    number: Number,
    /// The bytes of one board.
    length: usize,
    base: Option<u32>,
    /// How many more boards a NumPy header has promised. Raw bytes have no header.
    left: Option<usize>,
}

impl Layout {
    /// It is `None` for text.
    pub fn of(input: &mut Bytes, settings: &Settings) -> Result<Option<Layout>, Refusal> {
        let is_npy = input.peek_until(|at, byte| npy::MAGIC.get(at) != Some(&byte)) == npy::MAGIC;
        let given = settings.size;
        let no_size = || Refusal::open("the bytes do not start with a solution, which would show n", Setting::Size);
        let n = match settings.format {
            InputFormat::Bytes if input.peek(1).is_empty() => None,
            InputFormat::Bytes => Some(given.or_else(|| shown_size(input)).ok_or_else(no_size)?),
            format if is_npy || format == InputFormat::Npy => return Layout::of_npy(input, settings).map(Some),
            InputFormat::Auto => given.filter(|&n| starts_with_columns(input, n)).or_else(|| shown_size(input)),
            _ => None,
        };
        if n.is_some_and(|n| !(1..=MAX_BYTES_BOARD).contains(&n)) {
            return Err(format!("a board of bytes has a size from 1 to {MAX_BYTES_BOARD}").into());
        }
        Ok(n.map(|n| Layout { n, has_squares: false, number: Number::BYTE, length: n, base: Some(0), left: None }))
    }

    fn of_npy(input: &mut Bytes, settings: &Settings) -> Result<Layout, Refusal> {
        let (number, shape) = npy::open(input)?;
        let (rows, width) = match shape[..] {
            [width] => (width.min(1), width),
            [rows, width] if width > 0 || rows == 0 => (rows, width),
            [boards, n, width] if n == width && n > 0 => (boards, n.saturating_mul(n)),
            _ => return Err("a NumPy array must have the shape (n,), (n, n), (boards, n) or (boards, n, n)".into()),
        };
        let (sample, bytes) = (rows.saturating_mul(width).min(NUMBERS_TO_TELL), number.width);
        let value = |at| input.peek((at + 1) * bytes).chunks_exact(bytes).nth(at).map_or(0, |it| number.read(it));
        let first: Vec<i64> = (0..sample).map(value).take_while(|value| matches!(value, 0 | 1)).collect();
        let is_binary = first.len() == sample && sample > 1 && settings.format != InputFormat::Columns;
        let side = grid::side_of_line(width, settings.context());
        // Sixteen boards of 16 squares have the shape of one matrix, whose rows have fewer queens.
        let queens: i64 = first.iter().take(width).sum();
        let is_matrix = rows == width && queens < 3 && settings.allows(InputFormat::Grid);
        let (boards, n, has_squares) = match (&shape[..], side) {
            (&[_, n, _], _) => (rows, n, true),
            (_, Some(n)) if is_binary && (!is_matrix || settings.size == side) => (rows, n, true),
            _ if is_binary && rows == width => (1, width, true),
            _ => (rows, width, false),
        };
        let length = n.saturating_mul(if has_squares { n } else { 1 }).saturating_mul(number.width);
        match if has_squares { MAX_GRID } else { MAX_BOARD } {
            limit if n > limit => Err(format!("a board is larger than the limit of {limit}").into()),
            _ => Ok(Layout { n, has_squares, number, length, base: settings.base, left: Some(boards) }),
        }
    }

    /// Passes over the boards that have arrived, while they are column lists of solutions that `accept` takes.
    pub fn skip_solutions(&mut self, input: &mut Bytes, mut accept: impl FnMut(&[u8]) -> bool) -> u64 {
        let (mut columns, length, Layout { number, base, left, .. }) = ([0; 32], self.length, *self);
        let Some(columns) = columns.get_mut(..self.n).filter(|_| !self.has_squares && length > 0) else { return 0 };
        let is_taken = |&bytes: &&[u8]| {
            if number.width == 1 && base != Some(1) && is_solution(bytes) {
                return accept(bytes);
            }
            let column = |bytes| number.read(bytes).try_into().unwrap_or(u8::MAX);
            columns.iter_mut().zip(bytes.chunks_exact(number.width)).for_each(|(to, from)| *to = column(from));
            let base = base.unwrap_or((!columns.contains(&0)).into()) as u8;
            columns.iter_mut().for_each(|column| *column = column.wrapping_sub(base));
            is_solution(columns) && accept(columns)
        };
        let count = input.peek(0).chunks_exact(length).take(left.unwrap_or(usize::MAX)).take_while(is_taken).count();
        input.consume(count * length);
        self.left = self.left.map(|left| left - count);
        count as u64
    }

    /// The next board. The outer error says that nothing more can be read.
    pub fn next(&mut self, input: &mut Bytes, context: Context) -> Result<Option<Result<Board, Refusal>>, Refusal> {
        // Arrays may follow each other, as the shards of a list do.
        while self.left == Some(0) && !input.peek(1).is_empty() {
            *self = Layout::of_npy(input, context.settings)?;
            if context.settings.one_list {
                return Err("a second array starts here, which numpy.load would not see; concatenate them".into());
            }
        }
        let (length, bytes) = match (self.length, &*input.peek(self.length.max(1)), self.left) {
            (_, [], None | Some(0)) => return Ok(None),
            (length, bytes, _) if bytes.len() >= length => (length, &bytes[..length]),
            _ => return Err(format!("the last board is cut short, or missing: each has {} bytes", self.length).into()),
        };
        let numbers = bytes.chunks_exact(self.number.width).map(|bytes| self.number.read(bytes));
        let of_list = |columns: Columns| columns.board(self.base.map_or_else(|| columns.base(context), Ok)?);
        let board = if self.has_squares { matrix(numbers, self.n) } else { of_list(Columns::new(numbers.collect())) };
        input.consume(length);
        self.left = self.left.map(|left| left - 1);
        Ok(Some(board.and_then(|board| context.fit(board))))
    }
}

fn matrix(numbers: impl Iterator<Item = i64>, n: usize) -> Result<Board, Refusal> {
    let queen = |(at, number)| (number == 1).then(|| Square { row: (at / n) as u32, column: (at % n) as u32 });
    let queens: Option<_> = numbers.enumerate().filter(|&(_, number)| number != 0).map(queen).collect();
    Ok(Board::from_squares(n, queens.ok_or("a square of this matrix is neither 0 nor 1")?, Vec::new()))
}

/// The bytes up to the first repeated one, if they are 0 to n - 1. No board of size 2 or 3 is a solution, and only
/// one of size 1 is, so an endless row of zeros is no list.
fn shown_size(input: &mut Bytes) -> Option<usize> {
    let mut seen = [false; 256];
    let first = input.peek_until(|_, byte| std::mem::replace(&mut seen[usize::from(byte)], true));
    let (n, is_whole) = (first.len(), is_permutation(first.iter().map(|&byte| byte.into())));
    (seen[0] && is_whole && (n > 3 || n == 1 && input.peek(2).len() == 1)).then_some(n)
}

/// Whether the first bytes are the columns of a board of size `n`, with one among them that no text has.
fn starts_with_columns(input: &mut Bytes, n: usize) -> bool {
    let first = input.peek_until(|at, byte| at == n.min(MAX_BYTES_BOARD) || usize::from(byte) >= n);
    first.len() == n && first.iter().any(|&byte| byte <= 8)
}
