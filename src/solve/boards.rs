//! What a list and a sample share: their boards come many at a time, and go to an iterator or to a file.

use std::{
    fmt,
    io::{self, Seek, Write},
    iter,
};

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

/// A list or a sample that is under way.
pub(super) trait Supply: Sized + Send + Sync + 'static {
    type Column: Copy + Into<u32> + Send + Sync;

    fn next(&mut self) -> Result<Option<Boards<Self::Column>>, Error>;

    /// The columns of many boards at a time. The first error ends it, and stops the workers.
    fn into_columns(self) -> impl Iterator<Item = Result<Vec<Self::Column>, Error>> + Send + Sync {
        let mut unfinished = Some(self);
        iter::from_fn(move || {
            let mut supply = unfinished.take()?;
            let boards = supply.next().transpose()?;
            unfinished = boards.is_ok().then_some(supply);
            Some(boards.map(|boards| boards.columns))
        })
    }

    fn into_solutions(self, n: usize) -> Solutions {
        let (mut supply, mut columns) = (self.into_columns(), Vec::new().into_iter());
        Solutions(Box::new(iter::from_fn(move || {
            if columns.len() == 0 {
                match supply.next()? {
                    Ok(next) => columns = next.into_iter(),
                    Err(error) => return Some(Err(error)),
                }
            }
            Some(Ok(Solution::new(columns.by_ref().take(n).map(Into::into).collect())))
        })))
    }
}

/// An iterator of solutions. After a cancellation it yields [`Error::Cancelled`] and ends, so a part is never taken for
/// the whole.
pub struct Solutions(Box<dyn Iterator<Item = Result<Solution, Error>> + Send + Sync>);

impl Iterator for Solutions {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Result<Solution, Error>> {
        self.0.next()
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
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
