//! The forms in which a list is handed over.

use std::io::{Seek, Write};

use super::{
    listing::{self, Listing},
    request::{List, Stretch},
};
use crate::{
    backtrack::Place,
    base::Error,
    board::{BoardWriter, Format, Solution, Unseekable, Written},
    run::Options,
    solve::{
        Results,
        boards::{self, Boards, Resumable},
    },
};

impl List {
    /// Starts the workers, and returns the solutions as an iterator that may be dropped at any time.
    pub fn stream(&self, options: &Options) -> Result<Results<Solution>, Error> {
        Ok(boards::solutions(self.board.size(), self.start(options)?))
    }

    /// Like [`stream`](List::stream), but hands over thousands of boards at a time, with no allocation for each. A board
    /// is n bytes, the queen's column in each row, and the boards of a batch lie end to end. No batch is empty.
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
    pub fn packed(&self, options: &Options) -> Result<Results<Vec<u8>>, Error> {
        Ok(Results::new(self.start(options)?.map(|boards| Ok(boards?.columns))))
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
        listing::count(&mut self.stretch()?, options)
    }

    /// Writes the solutions and returns how many they were. The workers do the formatting, so this is much faster than
    /// printing a [`stream`](List::stream).
    ///
    /// The header of [`Format::Npy`] has the number of boards, so for that format they are counted first.
    pub fn write(&self, format: Format, output: impl Write, options: &Options) -> Result<u64, Error> {
        self.save(format, Unseekable(output), options)?.all_boards()
    }

    /// Like [`write`](List::write), for a list that may be cancelled and taken up again. A cancellation is no error
    /// here. The output then ends on a whole board and is closed as its format demands, and the result has the board to
    /// go on [`after`](List::after).
    ///
    /// The header of [`Format::Npy`] is kept up to date by seeking, so the output must not be in append mode. If it
    /// refuses to seek, as a pipe does, the boards are counted first, and a cancelled list has fewer than it promised.
    ///
    /// ```
    /// use std::{io::Cursor, time::Duration};
    /// use nqueens::{Board, Cancel, Format, List, Options};
    ///
    /// let options = Options::new().cancel(Cancel::new().after(Duration::from_millis(50)));
    /// let (list, mut file) = (List::new(Board::new(20)?), Cursor::new(Vec::new()));
    /// let written = list.save(Format::Bytes, &mut file, &options)?;
    /// assert!(!written.is_complete);
    /// assert_eq!(file.get_ref().len() as u64, 20 * written.boards);
    /// let rest = written.last.into_iter().fold(list, List::after);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn save(&self, format: Format, output: impl Write + Seek, options: &Options) -> Result<Written, Error> {
        BoardWriter::new(format, self.board.size(), output)?.fill(|writer| self.write_boards(writer, options))
    }

    /// Writes what is missing from an output that this same list, in this format, was begun in. It ends with the bytes
    /// of one whole [`save`](List::save), and is closed in the same way before [`Error::Cancelled`] is returned.
    pub fn resume(&self, format: Format, output: &mut impl Resumable, options: &Options) -> Result<u64, Error> {
        let writer = boards::resume(format, self.board.size(), output)?;
        writer.fill(|writer| self.rest(writer.written()).write_boards(writer, options))?.all_boards()
    }

    fn start(&self, options: &Options) -> Result<Results<Boards<u8>>, Error> {
        let listing = Listing::start(self.stretch()?, Format::Bytes, options)?;
        options.note_contradiction(&self.board);
        Ok(listing)
    }

    fn write_boards(&self, writer: &mut BoardWriter<impl Write + Seek>, options: &Options) -> Result<(), Error> {
        let mut stretch = self.stretch()?;
        options.note_contradiction(&self.board);
        let earlier = Stretch { span: Place::START..stretch.span.start, ..stretch.clone() };
        let promised = writer.needs_count().then(|| listing::count(&mut stretch, options)).transpose()?;
        let mut listing = Listing::start(stretch, writer.format, options)?;
        writer.open(promised.unwrap_or(0))?;
        while let Some(boards) = listing.next().transpose()? {
            // The blank line between two grids belongs to the later one, so that parts can be joined as they are.
            if writer.format == Format::Grid && !writer.needs_separator {
                writer.needs_separator = self.after.is_some() || has_boards(&earlier, options)?;
            }
            writer.write(&boards.columns, boards.text.as_ref().unwrap_or(&boards.columns), &options.cancel)?;
        }
        let listed = writer.written().boards;
        match promised.filter(|&promised| promised != listed.into()) {
            Some(counted) => {
                Err(Error::Mismatch(format!("WRONG LIST: {counted} boards were counted, but {listed} listed")))
            }
            None => Ok(()),
        }
    }
}

fn has_boards(stretch: &Stretch, options: &Options) -> Result<bool, Error> {
    let stretch = Stretch { skip: 0, limit: Some(1), ..stretch.clone() };
    Ok(!stretch.span.is_empty()
        && Listing::start(stretch, Format::Bytes, &options.without_progress())?.next().transpose()?.is_some())
}
