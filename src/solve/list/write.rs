//! A list as a file.

use std::{
    io::{Seek, Write},
    time::Duration,
};

use super::{
    request::{List, Stretch},
    skip,
    source::{self, Source},
};
use crate::{
    backtrack::Place,
    base::Error,
    board::{BoardWriter, Format, Solution, Unseekable, Written},
    run::Options,
};

impl List {
    /// Writes the solutions and returns how many they were. The workers do the formatting, so this is much faster than
    /// printing a [`stream`](List::stream).
    ///
    /// The header of [`Format::Npy`] has the number of boards, so for that format they are counted first.
    pub fn write(&self, format: Format, output: impl Write, options: &Options) -> Result<u64, Error> {
        Ok(self.write_timed(format, output, options)?.0)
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
        let mut writer = BoardWriter::new(format, self.board.size(), output)?;
        let mut last = None;
        let is_complete = match self.write_boards(format, &mut writer, &mut last, options) {
            Err(Error::Cancelled) => false,
            result => result.map(|_| true)?,
        };
        writer.close()?;
        Ok(Written { boards: writer.boards(), last, is_complete })
    }

    /// Also returns how long each worker was busy.
    pub(crate) fn write_timed(
        &self,
        format: Format,
        output: impl Write,
        options: &Options,
    ) -> Result<(u64, Vec<Duration>), Error> {
        let mut writer = BoardWriter::new(format, self.board.size(), Unseekable(output))?;
        let busy = self.write_boards(format, &mut writer, &mut None, options)?;
        writer.close()?;
        Ok((writer.boards(), busy))
    }

    /// Keeps the `last` board that is written, and returns how long each worker was busy.
    fn write_boards(
        &self,
        format: Format,
        writer: &mut BoardWriter<impl Write + Seek>,
        last: &mut Option<Solution>,
        options: &Options,
    ) -> Result<Vec<Duration>, Error> {
        let mut stretch = self.stretch()?;
        options.note_contradiction(&self.board);
        let (n, earlier) = (stretch.n, Stretch { span: Place::START..stretch.span.start, ..stretch.clone() });
        let mut promised = None;
        if writer.needs_count() {
            skip::apply(&mut stretch, options)?;
            promised = Some(source::count(&stretch, options)?);
        }
        let mut source = Source::start(stretch, format, options)?;
        writer.open(promised.unwrap_or(0))?;
        while let Some(boards) = source.next()? {
            let before = writer.boards();
            // The blank line between two grids belongs to the later one, so that pieces can be joined as they are.
            if before == 0 && format == Format::Grid && (self.goes_on_after_a_board() || has_boards(&earlier, options)?)
            {
                writer.follow_earlier_boards();
            }
            let result = writer.write(boards.text(), boards.packed.len() / n, &options.cancel);
            let written = &boards.packed[..(writer.boards() - before) as usize * n];
            *last = written.rchunks_exact(n).next().map(Solution::from_bytes).or(last.take());
            result?;
        }
        match promised.filter(|&promised| promised != writer.boards().into()) {
            Some(promised) => Err(Error::Mismatch(format!(
                "WRONG LIST: {promised} boards were counted, but {} listed",
                writer.boards()
            ))),
            None => Ok(source.into_busy_times()),
        }
    }
}

fn has_boards(stretch: &Stretch, options: &Options) -> Result<bool, Error> {
    let stretch = Stretch { skip: 0, limit: Some(1), ..stretch.clone() };
    Ok(!stretch.span.is_empty()
        && Source::start(stretch, Format::Bytes, &options.without_progress())?.next()?.is_some())
}
