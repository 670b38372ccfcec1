//! What a list and a sample share: their boards come many at a time, and go to an iterator or to a file.

use std::io::{self, Seek, Write};

use super::results::Results;
use crate::{
    base::Error,
    board::{BoardWriter, Format, Solution, Written},
};

/// Some boards that follow each other, and at least one.
pub(super) struct Boards<T> {
    pub columns: Vec<T>,
    /// The same in the format that was asked for, if a worker has done that.
    pub text: Option<Vec<u8>>,
}

/// The boards of size `n`, one by one.
pub(super) fn solutions<T: Into<u32> + Send + Sync + 'static>(
    n: usize,
    mut many: Results<Boards<T>>,
) -> Results<Solution> {
    let mut columns = Vec::new().into_iter();
    Results::from_fn(move || {
        if columns.len() == 0 {
            let Some(boards) = many.next() else { return Ok(None) };
            columns = boards?.columns.into_iter();
        }
        Ok(Some(Solution::new(columns.by_ref().take(n).map(Into::into).collect())))
    })
}

/// An output that keeps count of its boards, for [`List::resume`](crate::List::resume) and
/// [`Sample::resume`](crate::Sample::resume). It need be able to seek only if it has boards from an earlier run.
pub trait Resumable: Write + Seek {
    /// What it was last told, in this run or an earlier one. It must hold nothing past that.
    fn written(&self) -> Written;

    /// The `text` of some whole boards has gone to it, and is the end of what is now `written`.
    fn on_boards(&mut self, text: &[u8], written: &Written) -> io::Result<()>;
}

pub(super) fn resume<W: Resumable>(format: Format, n: usize, output: &mut W) -> Result<BoardWriter<&mut W>, Error> {
    let written = output.written();
    BoardWriter::resume(format, n, output, written, |output, text, written| output.on_boards(text, written))
}
