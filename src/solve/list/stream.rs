//! A list as an iterator.

use std::fmt;

use super::{
    request::List,
    skip,
    source::{self, Source},
};
use crate::{
    base::Error,
    board::{Format, Solution},
    run::Options,
};

impl List {
    /// Starts the workers, and returns the solutions as an iterator that may be dropped at any time.
    pub fn stream(&self, options: &Options) -> Result<Solutions, Error> {
        Ok(Solutions { batches: self.packed(options)?, batch: Vec::new(), taken: 0 })
    }

    /// Like [`stream`](List::stream), but hands over thousands of boards at a time, with no allocation for each. A board
    /// is n bytes, the queen's column in each row, and the boards of a batch lie end to end.
    ///
    /// ```
    /// use nqueens::{Board, List, Options};
    ///
    /// let mut in_corner = 0;
    /// for batch in List::new(Board::new(8)?).packed(&Options::new())? {
    ///     in_corner += batch?.chunks_exact(8).filter(|board| board[0] == 0).count();
    /// }
    /// assert_eq!(in_corner, 4);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn packed(&self, options: &Options) -> Result<PackedBoards, Error> {
        let source = Source::start(self.stretch()?, Format::Bytes, options)?;
        options.note_contradiction(&self.board);
        Ok(PackedBoards { source: Some(source), n: self.board.size() })
    }

    /// How many boards the list has, with its shard, skip and limit. They are counted without being listed.
    ///
    /// ```
    /// use nqueens::{Board, List, Options};
    ///
    /// assert_eq!(List::new(Board::new(8)?).skip(90).limit(5).count(&Options::new())?, 2);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn count(&self, options: &Options) -> Result<u128, Error> {
        let mut stretch = self.stretch()?;
        skip::apply(&mut stretch, options)?;
        source::count(&stretch, options)
    }
}

/// The iterator of [`List::packed`]. No batch is empty. After a cancellation it yields [`Error::Cancelled`] and ends.
pub struct PackedBoards {
    source: Option<Source>,
    n: usize,
}

impl Iterator for PackedBoards {
    type Item = Result<Vec<u8>, Error>;

    fn next(&mut self) -> Option<Result<Vec<u8>, Error>> {
        let mut source = self.source.take()?;
        let boards = source.next().transpose()?;
        self.source = boards.is_ok().then_some(source);
        Some(boards.map(|boards| boards.packed))
    }
}

impl fmt::Debug for PackedBoards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PackedBoards").field("n", &self.n).finish_non_exhaustive()
    }
}

/// The iterator of [`List::stream`]. After a cancellation it yields [`Error::Cancelled`] and ends, so a cut list is
/// never taken for a whole one.
pub struct Solutions {
    batches: PackedBoards,
    batch: Vec<u8>,
    /// The bytes of the batch that have been handed out.
    taken: usize,
}

impl Iterator for Solutions {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Result<Solution, Error>> {
        if self.taken == self.batch.len() {
            match self.batches.next()? {
                Ok(batch) => (self.batch, self.taken) = (batch, 0),
                Err(error) => return Some(Err(error)),
            }
        }
        let board = &self.batch[self.taken..][..self.batches.n];
        self.taken += board.len();
        Some(Ok(Solution::from_bytes(board)))
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("n", &self.batches.n).finish_non_exhaustive()
    }
}
