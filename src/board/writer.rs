//! Writes a file of boards: its opening, whole boards, and its closing.

use std::io::{self, Seek, SeekFrom, Write};

use super::{format::Format, solution::Solution};
use crate::base::{Cancel, Error};

/// The most that is written at once, unless one board is longer. A slow reader delays a stop by no more than this.
const PIECE: usize = 256 << 10;

/// What was written, whether or not the work came to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The number of boards.
    pub boards: u64,
    /// The last of them.
    pub last: Option<Solution>,
    /// `false` if the work was cancelled, so that more boards may be missing.
    pub is_complete: bool,
}

pub(crate) struct BoardWriter<W> {
    format: Format,
    n: usize,
    output: W,
    /// Where the header of a NumPy file lies, if we can go back to it.
    header_at: Option<u64>,
    is_open: bool,
    needs_separator: bool,
    /// 2^64 of them would take centuries to write.
    boards: u64,
}

impl<W: Write + Seek> BoardWriter<W> {
    /// Writes nothing yet. An output that cannot seek goes in an [`Unseekable`].
    pub fn new(format: Format, n: usize, mut output: W) -> Result<BoardWriter<W>, Error> {
        format.check_size(n)?;
        let header_at = if format == Format::Npy { output.stream_position().ok() } else { None };
        Ok(BoardWriter { format, n, output, header_at, is_open: false, needs_separator: false, boards: 0 })
    }

    /// Whether [`open`](BoardWriter::open) must be told the true number of boards.
    pub fn needs_count(&self) -> bool {
        self.format == Format::Npy && self.header_at.is_none()
    }

    pub fn open(&mut self, boards: u128) -> io::Result<()> {
        self.is_open = true;
        self.output.write_all(&self.format.opening(self.n, if self.needs_count() { boards } else { 0 }))
    }

    /// Puts a separator before the first board too, so that the output can be joined to that of earlier boards.
    pub fn follow_earlier_boards(&mut self) {
        self.needs_separator = true;
    }

    /// Writes the `text` that [`Format::append`] made of so many `boards`. If cancelled, it stops after a whole one.
    pub fn write(&mut self, text: &[u8], boards: usize, cancel: &Cancel) -> Result<(), Error> {
        let Some(bytes_a_board) = text.len().checked_div(boards) else { return Ok(()) };
        for piece in text.chunks((PIECE / bytes_a_board).max(1) * bytes_a_board) {
            cancel.check()?;
            let left_out = if self.needs_separator { 0 } else { self.format.separator().len() };
            self.output.write_all(&piece[left_out..])?;
            self.needs_separator = true;
            self.boards += (piece.len() / bytes_a_board) as u64;
        }
        self.amend_header()?;
        Ok(self.output.flush()?)
    }

    /// How many have been written.
    pub fn boards(&self) -> u64 {
        self.boards
    }

    /// Makes a valid file of what has been written, unless an opening that promised more boards is out of reach.
    pub fn close(&mut self) -> io::Result<()> {
        if !self.is_open {
            self.open(0)?;
        }
        self.amend_header()?;
        self.output.write_all(self.format.closing())?;
        self.output.flush()
    }

    /// This is done all along, so that even the file of a process that is killed can be loaded.
    fn amend_header(&mut self) -> io::Result<()> {
        let Some(header_at) = self.header_at else { return Ok(()) };
        let end = self.output.stream_position()?;
        self.output.seek(SeekFrom::Start(header_at))?;
        self.output.write_all(&self.format.opening(self.n, self.boards.into()))?;
        self.output.seek(SeekFrom::Start(end)).map(drop)
    }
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
