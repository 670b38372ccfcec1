//! Writes a file of boards: its opening, whole boards, and its closing.

use std::io::{self, Seek, SeekFrom, Write};

use super::{format::Format, solution::Solution};
use crate::base::{Cancel, Error};

/// The most that is written at once, unless one board is longer. A slow reader delays a stop by no more than this.
const MOST_AT_ONCE: usize = 128 << 10;

/// What was written, whether or not the work came to its end. None of its numbers could reach 2^64 in centuries.
#[derive(Clone, Debug, Default)]
pub struct Written {
    /// The number of boards.
    pub boards: u64,
    /// The length of the output up to the end of the last of them.
    pub bytes: u64,
    /// The last of them.
    pub last: Option<Solution>,
    /// `false` if the work was cancelled, so that more boards may be missing.
    pub is_complete: bool,
}

/// Is told the text of some whole boards that have gone to the output, and the sum of all so far.
type OnBoards<W> = fn(&mut W, &[u8], &Written) -> io::Result<()>;

pub(crate) struct BoardWriter<W> {
    pub format: Format,
    n: usize,
    output: W,
    written: Written,
    on_boards: OnBoards<W>,
    /// Where the header of a NumPy file lies, if we can go back to it.
    header_at: Option<u64>,
    is_open: bool,
    /// It may be set before the first board, so that the output can be joined to that of earlier boards.
    pub needs_separator: bool,
}

impl<W: Write + Seek> BoardWriter<W> {
    /// Writes nothing yet. An output that cannot seek goes in an [`Unseekable`].
    pub fn new(format: Format, n: usize, output: W) -> Result<BoardWriter<W>, Error> {
        BoardWriter::resume(format, n, output, Written::default(), |_, _, _| Ok(()))
    }

    /// Goes on after what is `written` already, from the very start of the output.
    pub fn resume(
        format: Format,
        n: usize,
        mut output: W,
        written: Written,
        on_boards: OnBoards<W>,
    ) -> Result<BoardWriter<W>, Error> {
        format.check_size(n)?;
        let has_boards = written.boards > 0;
        if has_boards {
            output.rewind()?;
        }
        let header_at = if format == Format::Npy { output.stream_position().ok() } else { None };
        Ok(BoardWriter {
            format,
            n,
            output,
            written,
            on_boards,
            header_at,
            is_open: false,
            needs_separator: has_boards,
        })
    }

    pub fn written(&self) -> &Written {
        &self.written
    }

    /// Whether [`open`](BoardWriter::open) must be told the true number of boards.
    pub fn needs_count(&self) -> bool {
        self.format == Format::Npy && self.header_at.is_none()
    }

    pub fn open(&mut self, boards: u128) -> io::Result<()> {
        self.is_open = true;
        let opening = self.format.opening(self.n, if self.needs_count() { boards } else { self.written.boards.into() });
        self.output.write_all(&opening)?;
        if self.written.boards > 0 {
            return self.output.seek(SeekFrom::Start(self.written.bytes)).map(drop);
        }
        self.written.bytes = opening.len() as u64;
        Ok(())
    }

    /// Writes the `text` that [`Format::append`] made of these boards. If cancelled, it stops after a whole one.
    pub fn write<T: Copy + Into<u32>>(&mut self, columns: &[T], text: &[u8], cancel: &Cancel) -> Result<(), Error> {
        let bytes_a_board = text.len() / (columns.len() / self.n);
        let at_once = (MOST_AT_ONCE / bytes_a_board).max(1);
        let mut parts = columns.chunks(at_once * self.n).zip(text.chunks(at_once * bytes_a_board));
        let result: Result<(), Error> = parts.try_for_each(|(columns, text)| {
            cancel.check()?;
            let start = if self.needs_separator { 0 } else { self.format.separator().len() };
            let mut rest = &text[start..];
            let result = write_and_advance(&mut self.output, &mut rest);
            // Even a write that fails may have got some boards out.
            let boards = (text.len() - rest.len()) / bytes_a_board;
            if let Some(last) = columns[..boards * self.n].rchunks_exact(self.n).next() {
                self.account_for(boards, &text[start..boards * bytes_a_board], last)?;
            }
            Ok(result?)
        });
        let amended = self.amend_header().and_then(|()| self.output.flush());
        result.and(amended.map_err(Error::Io))
    }

    fn account_for<T: Copy + Into<u32>>(&mut self, boards: usize, text: &[u8], last: &[T]) -> io::Result<()> {
        self.needs_separator = true;
        self.written.boards += boards as u64;
        self.written.bytes += text.len() as u64;
        self.written.last = Some(Solution::new(last.iter().map(|&column| column.into()).collect()));
        (self.on_boards)(&mut self.output, text, &self.written)
    }

    /// Lets `write` open it and write the boards. Even if that is cancelled, the output is then closed as a valid file.
    pub fn fill(mut self, write: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<Written, Error> {
        self.written.is_complete = match write(&mut self) {
            Err(Error::Cancelled) => false,
            result => result.map(|()| true)?,
        };
        if !self.is_open {
            self.open(0)?;
        }
        self.output.write_all(self.format.closing())?;
        self.output.flush()?;
        Ok(self.written)
    }

    /// This is done all along, so that even the file of a process that is killed can be loaded.
    fn amend_header(&mut self) -> io::Result<()> {
        let Some(header_at) = self.header_at else { return Ok(()) };
        let end = self.output.stream_position()?;
        self.output.seek(SeekFrom::Start(header_at))?;
        self.output.write_all(&self.format.opening(self.n, self.written.boards.into()))?;
        self.output.seek(SeekFrom::Start(end)).map(drop)
    }
}

impl Written {
    /// The number of boards, for a caller to whom a cancellation is an error.
    pub(crate) fn all_boards(self) -> Result<u64, Error> {
        if self.is_complete { Ok(self.boards) } else { Err(Error::Cancelled) }
    }
}

/// Unlike `write_all`, it leaves in `rest` what was not written.
fn write_and_advance(output: &mut impl Write, rest: &mut &[u8]) -> io::Result<()> {
    while !rest.is_empty() {
        match output.write(rest) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(length) => *rest = &rest[length..],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Any output, as one that refuses to seek, as a pipe does.
pub(crate) struct Unseekable<W>(pub W);

impl<W: Write> Write for Unseekable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W> Seek for Unseekable<W> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}
