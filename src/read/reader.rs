//! The reader as its users see it.

use std::{io::Read, iter, mem, str::FromStr};

use super::text::{Boards, read_field};
use super::{Context, Input, InputFormat, Mark, Refusal, Settings, binary::Layout, input::Decoded};
use crate::{Board, Error, Solution, board::is_solution};

/// Reads boards one at a time, as people and other solvers write them: grids, lists, pairs, JSON, MiniZinc and more.
///
/// What is ambiguous or malformed is an [`Error::Syntax`], and the iterator then ends, unless it is to
/// [`keep_going`](BoardReader::keep_going). An answer that stands beside its own puzzle, in a row of a table or in an
/// object, has a [`flaw`](Board::flaw) if it departs from that. `docs/notations.md` lists the notations and the limits.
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
#[derive(derive_more::Debug)]
#[debug("BoardReader at line {line}")]
#[must_use]
pub struct BoardReader<R> {
    settings: Settings,
    state: State<R>,
    line: u64,
    has_ended: bool,
}

enum State<R> {
    /// Whether the input is text depends on settings that may yet be made.
    New(Input<R>),
    Text(Box<Boards<Decoded<R>>>),
    Binary(Input<R>, Layout),
    Failed,
}

impl<R: Read> BoardReader<R> {
    /// Reads the first bytes, so that an input that cannot be read is an error here.
    pub fn new(input: R) -> Result<BoardReader<R>, Error> {
        let mut input = Input::new(input);
        input.peek(1);
        input.failure.take().map_or(Ok(()), Err)?;
        Ok(BoardReader { settings: Settings::default(), state: State::New(input), line: 0, has_ended: false })
    }

    /// Says what a character stands for in a grid, in place of any usual meaning.
    pub fn mark(mut self, character: char, mark: Mark) -> BoardReader<R> {
        self.settings.marks.0.push((character, mark));
        self
    }

    /// Says what column lists and pairs count from, 0 or 1. By default each shows that by holding 0 or its size.
    pub fn base(mut self, base: u32) -> BoardReader<R> {
        self.settings.base = Some(base);
        self
    }

    /// Demands boards of this size. Square names and pairs may then be fewer than the rows.
    pub fn size(mut self, size: usize) -> BoardReader<R> {
        self.settings.size = Some(size);
        self
    }

    /// Reads every board by the grammar of this notation, which settles what could be read in two ways.
    pub fn format(mut self, format: InputFormat) -> BoardReader<R> {
        self.settings.format = format;
        self
    }

    /// With `true`, the boards are puzzles, whose rows may be empty. A column list with 0 twice then needs a
    /// [`base`](BoardReader::base), because 0 may mark an empty row. In an answer it is wrong either way.
    pub fn puzzles(mut self, puzzles: bool) -> BoardReader<R> {
        self.settings.puzzles = puzzles;
        self
    }

    /// With `true`, a malformed board is one [`Error::Syntax`], and reading resumes at the next board.
    pub fn keep_going(mut self, keep_going: bool) -> BoardReader<R> {
        self.settings.keep_going = keep_going;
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
        self.settings.strict = strict;
        self
    }

    /// Names the column of a table, or the field of an object, that holds the answer. Other fields are then left
    /// alone, except for a size and a puzzle under their usual names.
    pub fn field(mut self, name: impl Into<String>) -> BoardReader<R> {
        self.settings.field = Some(name.into());
        self
    }

    /// Names the column or the field that holds the puzzle.
    pub fn puzzle_field(mut self, name: impl Into<String>) -> BoardReader<R> {
        self.settings.puzzle_field = Some(name.into());
        self
    }

    /// With `true`, the input must be one list to other programs too. So a second NumPy array is an error, since
    /// `numpy.load` sees only the first.
    pub fn one_list(mut self, one_list: bool) -> BoardReader<R> {
        self.settings.one_list = one_list;
        self
    }

    /// The one board of the input. It is an error if there is none, or anything else that is no title.
    pub fn only(&mut self) -> Result<Board, Error> {
        let board = self.next().ok_or_else(|| Error::Invalid("there is no board in it".into()))??;
        match self.next().transpose()? {
            Some(_) => Err(Refusal::from("a second board starts here, where there must be one").at(self.line)),
            None => Ok(board),
        }
    }

    /// Passes over the next boards while they are solutions that `accept` takes, given their columns, and returns how
    /// many. It allocates nothing, so it is far faster than [`next`](Iterator::next). It may stop at any board, and
    /// does where it would have to wait for input, so call the two by turns.
    pub fn skip_solutions(&mut self, mut accept: impl FnMut(&[u8]) -> bool) -> u64 {
        match &mut self.state {
            State::Binary(input, layout) if !self.has_ended && self.settings.size.is_none_or(|n| n == layout.n) => {
                let count = layout.skip_solutions(input, accept);
                self.line += count;
                count
            }
            State::Text(boards) if !self.has_ended => {
                let boards: &mut Boards<dyn Read> = &mut **boards;
                let lines = iter::from_fn(|| boards.listed(|columns| is_solution(columns) && accept(columns)));
                lines.map(|line| self.line = line).count() as u64
            }
            _ => 0,
        }
    }

    /// The line, from 1, on which the latest board starts. In bytes and NumPy arrays, each board counts as a line.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Once reading has begun, the size that a NumPy array's header states, even if it has no boards.
    pub fn stated_size(&self) -> Option<usize> {
        if let State::Binary(_, layout) = &self.state { Some(layout.n) } else { None }
    }

    /// How many lines have been passed over as titles, footers or comments.
    pub fn text_lines(&self) -> u64 {
        if let State::Text(boards) = &self.state { boards.records.place.text_lines } else { 0 }
    }

    /// The number of the first of those lines, and how it starts.
    pub fn first_text_line(&self) -> Option<(u64, &str)> {
        let State::Text(boards) = &self.state else { return None };
        boards.records.place.first_text.as_ref().map(|(line, text)| (*line, text.as_str()))
    }

    fn start(&self, mut input: Input<R>) -> Result<State<R>, Error> {
        if let Some(base @ 2..) = self.settings.base {
            return Err(Error::Invalid(format!("columns count from 0 or 1, not {base}")));
        }
        let layout = Layout::of(&mut input, &self.settings);
        input.failure.take().map_or(Ok(()), Err)?;
        Ok(match layout.map_err(|refusal| refusal.at(1))? {
            Some(layout) => State::Binary(input, layout),
            None => State::Text(Box::new(Boards::new(input.decoded(), self.settings.clone()))),
        })
    }

    /// The next board. The outer error says that nothing more can be read.
    fn read(&mut self) -> Result<Option<Result<Board, Error>>, Error> {
        self.state = match mem::replace(&mut self.state, State::Failed) {
            State::New(input) => self.start(input)?,
            started => started,
        };
        let context = Context { read_text: Some(read_field), ..self.settings.context() };
        match &mut self.state {
            State::Text(boards) => {
                let boards: &mut Boards<dyn Read> = &mut **boards;
                let next = boards.next(context);
                // A board that a failed read has ended may be cut short. One that stands above bad text is whole.
                let is_due = |error: &mut Error| next.is_none() || matches!(error, Error::Io(_));
                let failure = boards.records.input.failure.take_if(is_due);
                self.line = next.as_ref().map_or(self.line, |next| next.1);
                failure.map_or(Ok(next.map(|next| next.0)), Err)
            }
            State::Binary(input, layout) => {
                let next = layout.next(input, context);
                self.line += u64::from(!matches!(next, Ok(None)));
                input.failure.take().map_or(Ok(()), Err)?;
                let at = |refusal: Refusal| refusal.at(self.line);
                Ok(next.map_err(at)?.map(|board| board.map_err(at)))
            }
            State::New(_) | State::Failed => Ok(None),
        }
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Result<Board, Error>> {
        if self.has_ended {
            return None;
        }
        let next = self.read();
        self.has_ended = !matches!(&next, Ok(Some(board)) if board.is_ok() || self.settings.keep_going);
        next.unwrap_or_else(|error| Some(Err(error)))
    }
}

/// The text must hold exactly one board.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        BoardReader::new(text.as_bytes())?.puzzles(true).only()
    }
}

impl FromStr for Solution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Solution, Error> {
        Solution::try_from(&BoardReader::new(text.as_bytes())?.only()?)
    }
}
