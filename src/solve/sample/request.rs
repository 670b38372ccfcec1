//! What to draw, and the forms in which it is handed over.

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    io::{Seek, Write},
};

use super::{
    drawer,
    method::SampleMethod,
    source::{Boards, Draws, Source, text_of},
};
use crate::{
    base::Error,
    board::{Board, BoardWriter, Format, Solution, Unseekable, Written},
    run::Options,
};

/// Independent random solutions, each equally likely, of an empty board up to size 10,000 or a puzzle up to 1,000.
/// The same solution may come more than once.
///
/// The puzzle, the count, the seed and the method decide the boards, on any threads and machine and in every release.
/// Where the same method is used, a smaller count gives the first boards of a larger one. Memory stays bounded.
///
/// ```
/// use nqueens::{Board, Options, Sample};
///
/// let sample = Sample::new(Board::new(100)?).count(3).seed(7);
/// let boards = sample.stream(&Options::new())?.expect("there are solutions");
/// for solution in boards {
///     assert_eq!(Board::from(&solution?).flaw(), None);
/// }
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sample {
    board: Board,
    count: u64,
    seed: Option<u64>,
    method: SampleMethod,
}

impl Sample {
    /// Draws one solution of `board`.
    pub fn new(board: Board) -> Sample {
        Sample { board, count: 1, seed: None, method: SampleMethod::Auto }
    }

    /// Draws this many.
    pub fn count(self, count: u64) -> Sample {
        Sample { count, ..self }
    }

    /// Makes the boards repeatable. Without a seed, each run picks a new one, and tells it in a
    /// [note](Options::on_note) and by [`Samples::seed`].
    pub fn seed(self, seed: u64) -> Sample {
        Sample { seed: Some(seed), ..self }
    }

    /// Forces a method. The walk leaves a [note](Options::on_note) that it is uniform only in the limit. It is tried
    /// out on a puzzle first, and fails with [`Error::Invalid`] if it does not move freely between the solutions.
    /// [`SampleMethod::Auto`] then takes the exact method instead, and says so in a note.
    pub fn method(self, method: SampleMethod) -> Sample {
        Sample { method, ..self }
    }

    /// The boards, as an iterator that may be dropped at any time, or `None` if the puzzle has no solution.
    /// It returns once the solutions are counted, or the walk is tried out.
    pub fn stream(&self, options: &Options) -> Result<Option<Samples>, Error> {
        let draws = self.checked_draws(options)?;
        let source = Source::start(&self.board, draws, None, options)?;
        let (n, seed, columns) = (self.board.size(), draws.seed, Vec::new().into_iter());
        Ok(source.map(|source| Samples { n, seed, method: source.method, source: Some(source), columns }))
    }

    /// Writes the boards and returns how many they were. If there is no solution, it writes nothing and gives `None`.
    ///
    /// ```
    /// use nqueens::{Board, Format, Options, Sample};
    ///
    /// let mut bytes = Vec::new();
    /// Sample::new(Board::new(12)?).count(1000).write(Format::Bytes, &mut bytes, &Options::new())?;
    /// assert_eq!(bytes.len(), 12 * 1000);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn write(&self, format: Format, output: impl Write, options: &Options) -> Result<Option<u64>, Error> {
        match self.save(format, Unseekable(output), options)? {
            Some(Written { is_complete: false, .. }) => Err(Error::Cancelled),
            written => Ok(written.map(|written| written.boards)),
        }
    }

    /// Like [`write`](Sample::write), but a cancellation is no error. The output then ends on a whole board, and is
    /// closed as by [`List::save`](crate::List::save).
    pub fn save(&self, format: Format, output: impl Write + Seek, options: &Options) -> Result<Option<Written>, Error> {
        let mut writer = BoardWriter::new(format, self.board.size(), output)?;
        let mut last = None;
        let is_complete = match self.write_boards(format, &mut writer, &mut last, options) {
            Ok(None) => return Ok(None),
            Err(Error::Cancelled) => false,
            result => result.map(|_| true)?,
        };
        writer.close()?;
        Ok(Some(Written { boards: writer.boards(), last, is_complete }))
    }

    /// Keeps the `last` board that is written. `None` if there is no solution.
    fn write_boards(
        &self,
        format: Format,
        writer: &mut BoardWriter<impl Write + Seek>,
        last: &mut Option<Solution>,
        options: &Options,
    ) -> Result<Option<()>, Error> {
        let (n, draws) = (self.board.size(), self.checked_draws(options)?);
        let Some(mut source) = Source::start(&self.board, draws, Some(format), options)? else { return Ok(None) };
        writer.open(self.count.into())?;
        while let Some(Boards { columns, text }) = source.next()? {
            let (before, text) = (writer.boards(), text.unwrap_or_else(|| text_of(&columns, n, format)));
            let result = writer.write(&text, columns.len() / n, &options.cancel);
            let written = &columns[..(writer.boards() - before) as usize * n];
            *last = written.rchunks_exact(n).next().map(|board| solution(board.iter().copied())).or(last.take());
            result?;
        }
        Ok(Some(()))
    }

    fn checked_draws(&self, options: &Options) -> Result<Draws, Error> {
        drawer::check(&self.board, self.method)?;
        let seed = self.seed.unwrap_or_else(|| {
            // The standard library keys its hashes from the system's randomness. With 48 bits, a seed is short enough
            // for a spreadsheet or JavaScript to keep whole.
            let seed = RandomState::new().hash_one(()) >> 16;
            options.note(&format!("the seed is {seed}"));
            seed
        });
        Ok(Draws { count: self.count, seed, method: self.method })
    }
}

fn solution(columns: impl Iterator<Item = u16>) -> Solution {
    Solution::new(columns.map(u32::from).collect())
}

/// The iterator of [`Sample::stream`]. After a cancellation it yields [`Error::Cancelled`] and ends.
pub struct Samples {
    n: usize,
    seed: u64,
    method: SampleMethod,
    source: Option<Source>,
    columns: std::vec::IntoIter<u16>,
}

impl Samples {
    /// The seed that was given, or else picked.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The method that is used, which is never [`SampleMethod::Auto`].
    pub fn method(&self) -> SampleMethod {
        self.method
    }
}

impl Iterator for Samples {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Result<Solution, Error>> {
        if self.columns.len() == 0 {
            let mut source = self.source.take()?;
            match source.next().transpose()? {
                Ok(boards) => (self.columns, self.source) = (boards.columns.into_iter(), Some(source)),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(solution(self.columns.by_ref().take(self.n))))
    }
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Samples");
        fields.field("n", &self.n).field("seed", &self.seed).field("method", &self.method).finish_non_exhaustive()
    }
}
