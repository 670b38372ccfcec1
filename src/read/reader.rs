//! The reader as its users see it.

use std::{fmt, io::Read};

use super::{
    binary::Layout,
    entries::Entries,
    gather::boards::Boards,
    marks::Mark,
    settings::{InputFormat, Settings},
    source::Source,
};
use crate::{base::Error, board::Board};

/// Reads boards one at a time, as people and other solvers write them: grids, lists, pairs, JSON, MiniZinc and more.
///
/// It never guesses: what is ambiguous or malformed is an [`Error::Syntax`], and the iterator then ends, unless it is
/// to [`keep_going`](BoardReader::keep_going). `docs/notations.md` lists the notations and the limits.
///
/// ```
/// use nqueens::BoardReader;
///
/// let text = "Solution 1:\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n\n[2, 4, 1, 3]\nb4 d3 a2 c1\n";
/// let boards = BoardReader::new(text.as_bytes())?.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(boards.len(), 3);
/// assert!(boards.iter().all(|board| *board == boards[0] && board.flaw().is_none()));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[must_use]
pub struct BoardReader<R> {
    boards: Boards<R>,
    state: State,
}

enum State {
    /// Whether the input is text depends on settings that may yet be made.
    New,
    Text,
    Binary(Layout),
    Ended,
}

impl<R: Read> BoardReader<R> {
    /// Reads the first bytes, so that an input that cannot be read is an error here.
    pub fn new(input: R) -> Result<BoardReader<R>, Error> {
        let mut source = Source::new(input);
        source.peek(1);
        source
            .failure
            .take()
            .map_or(Ok(BoardReader { boards: Boards::new(Entries::new(source)), state: State::New }), Err)
    }

    fn settings(&mut self) -> &mut Settings {
        &mut self.boards.entries.settings
    }

    /// Says what `*` stands for. Public sources use it for all three marks, so it is never guessed.
    pub fn star(self, star: Mark) -> BoardReader<R> {
        self.mark('*', star)
    }

    /// Says what a character stands for in a grid, in place of any usual meaning.
    pub fn mark(mut self, character: char, mark: Mark) -> BoardReader<R> {
        self.settings().marks.0.push((character, mark));
        self
    }

    /// Says what column lists and pairs count from, 0 or 1. By default each shows that by holding 0 or its size.
    pub fn base(mut self, base: u32) -> BoardReader<R> {
        self.settings().base = Some(base);
        self
    }

    /// Demands boards of this size. Square names and pairs may then be fewer than the rows.
    pub fn size(mut self, size: usize) -> BoardReader<R> {
        self.settings().size = Some(size);
        self
    }

    /// Reads every board by the grammar of this notation, which settles what could be read in two ways.
    pub fn format(mut self, format: InputFormat) -> BoardReader<R> {
        self.settings().format = format;
        self
    }

    /// With `true`, the boards are puzzles, whose rows may be empty. A column list with 0 twice then needs a
    /// [`base`](BoardReader::base), because 0 may mark an empty row. In an answer it is wrong either way.
    pub fn puzzles(mut self, puzzles: bool) -> BoardReader<R> {
        self.settings().puzzles = puzzles;
        self
    }

    /// With `true`, a malformed board is one [`Error::Syntax`], and reading resumes at the next board.
    pub fn keep_going(mut self, keep_going: bool) -> BoardReader<R> {
        self.settings().keep_going = keep_going;
        self
    }

    /// With `true`, nothing is passed over but empty lines and comments, so a title or a footer is an error.
    ///
    /// ```
    /// let mut reader = nqueens::BoardReader::new("1 3 0 2\nTime: 0.1".as_bytes())?.strict(true);
    /// assert!(reader.next().unwrap().is_ok());
    /// assert!(reader.next().unwrap().is_err());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn strict(mut self, strict: bool) -> BoardReader<R> {
        self.settings().strict = strict;
        self
    }

    /// Has `report` told if `.` is read as free beside a free `*`, since it may then mean blocked.
    pub fn on_note(mut self, report: fn(&str)) -> BoardReader<R> {
        self.settings().on_note = Some(report);
        self
    }

    /// The line, from 1, on which the latest board starts. In bytes and NumPy arrays, each board counts as a line.
    pub fn line(&self) -> u64 {
        self.boards.line
    }

    /// How many lines have been passed over as titles, footers or comments.
    pub fn text_lines(&self) -> u64 {
        self.boards.entries.text_lines
    }

    /// The number of the first of those lines, and how it starts.
    pub fn first_text_line(&self) -> Option<(u64, &str)> {
        self.boards.entries.first_text.as_ref().map(|(line, text)| (*line, text.as_str()))
    }

    /// The next board. The outer error says that nothing more can be read.
    fn read(&mut self) -> Result<Option<Result<Board, Error>>, Error> {
        let Entries { settings, records, .. } = &mut self.boards.entries;
        match &mut self.state {
            State::New => {
                if let Some(base @ 2..) = settings.base {
                    return Err(Error::Invalid(format!("columns count from 0 or 1, not {base}")));
                }
                let layout = Layout::of(&mut records.text.source, settings).map_err(|fault| fault.at(1))?;
                if layout.is_none() {
                    records.text.choose_encoding();
                }
                self.state = layout.map_or(State::Text, State::Binary);
                self.read()
            }
            State::Text => Ok(self.boards.next()),
            State::Binary(layout) => {
                let line = self.boards.line + 1;
                let board = layout.next(&mut records.text.source, settings).map_err(|fault| fault.at(line))?;
                self.boards.line += u64::from(board.is_some());
                Ok(board.map(|board| self.boards.sized(board.map_err(|fault| fault.at(line))?, None)))
            }
            State::Ended => Ok(None),
        }
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Result<Board, Error>> {
        let board = self.read();
        let failure = self.boards.entries.records.text.source.failure.take();
        match failure.map_or(board, Err) {
            Ok(Some(Err(error))) if self.settings().keep_going => Some(Err(error)),
            Ok(Some(Err(error))) | Err(error) => {
                self.state = State::Ended;
                Some(Err(error))
            }
            Ok(board) => board,
        }
    }
}

impl<R> fmt::Debug for BoardReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardReader").field("line", &self.boards.line).finish_non_exhaustive()
    }
}
