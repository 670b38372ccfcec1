//! What a list and a sample share: their boards come many at a time, and go to an iterator or to a file.

use std::{
    io::{self, Seek, Write},
    iter,
};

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

/// A list or a sample that is under way.
pub(super) trait Supply: Sized + Send + Sync + 'static {
    type Column: Copy + Into<u32> + Send + Sync;

    fn next(&mut self) -> Result<Option<Boards<Self::Column>>, Error>;

    /// The columns of many boards at a time.
    fn into_columns(mut self) -> Results<Vec<Self::Column>> {
        Results::new(iter::from_fn(move || Some(self.next().transpose()?.map(|boards| boards.columns))))
    }

    fn into_solutions(self, n: usize) -> Results<Solution> {
        let (mut supply, mut columns) = (self.into_columns(), Vec::new().into_iter());
        Results::new(iter::from_fn(move || {
            if columns.len() == 0 {
                match supply.next()? {
                    Ok(next) => columns = next.into_iter(),
                    Err(error) => return Some(Err(error)),
                }
            }
            Some(Ok(Solution::new(columns.by_ref().take(n).map(Into::into).collect())))
        }))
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
