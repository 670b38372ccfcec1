//! What to draw, and the forms in which it is handed over.

use std::{
    hash::{BuildHasher, RandomState},
    io::{Seek, Write},
};

use derive_setters::Setters;

use super::{
    drawer,
    method::SampleMethod,
    source::{Drawing, Draws, text_of},
};
use crate::{
    base::Error,
    board::{Board, BoardWriter, Format, Solution, Unseekable},
    run::Options,
    solve::{
        Results,
        boards::{self, Boards, Resumable},
    },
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
#[derive(Clone, Debug, Setters)]
#[must_use]
#[setters(strip_option)]
pub struct Sample {
    #[setters(skip)]
    board: Board,
    /// Draws this many.
    count: u64,
    /// Leaves out the first so many of the [`count`](Sample::count), without drawing them.
    skip: u64,
    /// Makes the boards repeatable. Without a seed, each run picks one, and tells it in a [note](Options::on_note).
    seed: Option<u64>,
    /// Forces a method. The walk leaves a [note](Options::on_note) that it is uniform only in the limit. It is tried
    /// out on a puzzle first, and fails with [`Error::Invalid`] if it does not move freely between the solutions.
    /// [`SampleMethod::Auto`] then takes the exact method instead, and says so in a note.
    method: SampleMethod,
}

impl Sample {
    /// Draws one solution of `board`.
    pub fn new(board: Board) -> Sample {
        Sample { board, count: 1, skip: 0, seed: None, method: SampleMethod::Auto }
    }

    /// A new seed, short enough for a spreadsheet or JavaScript to keep whole.
    pub fn pick_seed() -> u64 {
        // The standard library keys its hashes from the system's randomness.
        RandomState::new().hash_one(()) >> 16
    }

    /// The boards, as an iterator that may be dropped at any time, or `None` if the puzzle has no solution.
    /// It returns once the solutions are counted, or the walk is tried out.
    pub fn stream(&self, options: &Options) -> Result<Option<Results<Solution>>, Error> {
        let drawing = Drawing::start(&self.board, self.checked_draws(options)?, None, options)?;
        Ok(drawing.map(|mut drawing| boards::solutions(self.board.size(), Results::from_fn(move || drawing.next()))))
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
        self.write_to(BoardWriter::new(format, self.board.size(), Unseekable(output))?, options)
    }

    /// Writes what is missing from an output that this same sample, with its seed, was begun in, as
    /// [`List::resume`](crate::List::resume) does.
    pub fn resume(&self, format: Format, output: &mut impl Resumable, options: &Options) -> Result<Option<u64>, Error> {
        let writer = boards::resume(format, self.board.size(), output)?;
        let rest = self.clone().skip(self.skip.saturating_add(writer.written().boards));
        rest.write_to(writer, options)
    }

    /// Refuses, without any work, a size that is past the limit of the method or of the format.
    pub fn check(&self, format: Option<Format>) -> Result<(), Error> {
        drawer::check(&self.board, self.method)?;
        format.map_or(Ok(()), |format| format.check_size(self.board.size()))
    }

    fn write_to(&self, writer: BoardWriter<impl Write + Seek>, options: &Options) -> Result<Option<u64>, Error> {
        let (draws, format) = (self.checked_draws(options)?, writer.format);
        let Some(started) = Drawing::start(&self.board, draws, Some(format), options).transpose() else {
            return Ok(None);
        };
        let written = writer.fill(|writer| {
            let mut drawing = started?;
            writer.open((draws.count - draws.first).into())?;
            while let Some(Boards { columns, text }) = drawing.next()? {
                let text = text.unwrap_or_else(|| text_of(&columns, self.board.size(), format));
                writer.write(&columns, &text, &options.cancel)?;
            }
            Ok(())
        });
        written?.all_boards().map(Some)
    }

    fn checked_draws(&self, options: &Options) -> Result<Draws, Error> {
        self.check(None)?;
        let seed = seed_or_pick(self.seed, options);
        Ok(Draws { first: self.skip.min(self.count), count: self.count, seed, method: self.method })
    }
}

pub fn seed_or_pick(seed: Option<u64>, options: &Options) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = Sample::pick_seed();
        options.note(&format!("the seed is {seed}"));
        seed
    })
}
