//! The one reader of boards.
//!
//! ```text
//! bytes -decode-> text -scan-> pieces -recognise-> entries -notation::*-> boards
//! ```
//!
//! Each module of `notation` has two halves: one parses a piece for `recognise`, and one gathers entries into a board.

mod brackets;
mod comment;
mod cursor;
mod decode;
mod fields;
mod from_str;
mod input;
mod item;
mod label;
mod labelled;
mod lookalike;
mod marks;
mod notation;
mod recognise;
mod scan;
mod settings;
mod size;
mod title;

use std::{fmt, io::Read};

use self::{
    input::Input,
    item::{Item, syntax},
    notation::Context,
    size::History,
};
pub use self::{marks::Mark, settings::InputFormat};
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
    input: Input<R>,
    context: Context,
    line: u64,
    has_ended: bool,
}

/// A size that the input gives for its next board.
#[derive(Clone, Copy)]
struct Stated {
    size: usize,
    line: u64,
    /// A data file that gives only `n` describes the empty board.
    is_a_puzzle: bool,
}

impl<R: Read> BoardReader<R> {
    /// Reads the first bytes, to tell the encoding.
    pub fn new(input: R) -> Result<BoardReader<R>, Error> {
        Ok(BoardReader { input: Input::new(input)?, context: Context::default(), line: 0, has_ended: false })
    }

    /// Says what `*` stands for. Public sources use it for all three marks, so it is never guessed.
    pub fn star(self, star: Mark) -> BoardReader<R> {
        self.mark('*', star)
    }

    /// Says what a character stands for in a grid, in place of any usual meaning.
    pub fn mark(mut self, character: char, mark: Mark) -> BoardReader<R> {
        self.input.settings.marks.add(character, mark);
        self
    }

    /// Says what column lists and pairs count from, 0 or 1. By default each shows that by holding 0 or its size.
    pub fn base(mut self, base: u32) -> BoardReader<R> {
        self.input.settings.base = Some(base);
        self
    }

    /// Demands boards of this size. Square names and pairs may then be fewer than the rows.
    pub fn size(mut self, size: usize) -> BoardReader<R> {
        self.input.settings.size = Some(size);
        self
    }

    /// Demands a notation, which settles what could be read in two ways.
    pub fn format(mut self, format: InputFormat) -> BoardReader<R> {
        self.input.settings.format = format;
        self
    }

    /// With `true`, the boards are puzzles, whose rows may be empty. A column list with 0 twice then needs a
    /// [`base`](BoardReader::base), because 0 may mark an empty row. In an answer it is wrong either way.
    pub fn puzzles(mut self, puzzles: bool) -> BoardReader<R> {
        self.input.settings.puzzles = puzzles;
        self
    }

    /// With `true`, a malformed board is one [`Error::Syntax`], and reading resumes at the next board.
    pub fn keep_going(mut self, keep_going: bool) -> BoardReader<R> {
        self.input.settings.keep_going = keep_going;
        self
    }

    /// Has `report` told of marks that may not mean what they are read as.
    pub fn on_note(mut self, report: fn(&str)) -> BoardReader<R> {
        self.input.on_note = Some(report);
        self
    }

    /// The line, from 1, on which the latest board starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// How many lines have been passed over as titles, footers or comments.
    pub fn text_lines(&self) -> u64 {
        self.input.text_lines
    }

    fn board(&mut self) -> Result<Option<Board>, Error> {
        if let Some(base @ 2..) = self.input.settings.base {
            return Err(Error::Invalid(format!("columns count from 0 or 1, not {base}")));
        }
        let mut stated: Option<Stated> = None;
        loop {
            let Some(mut entry) = self.input.next()? else {
                return stated.map_or(Ok(None), |stated| self.size_alone(stated));
            };
            size::resolve(&mut self.input, &mut entry, self.context.history)?;
            match (&entry.item, stated) {
                (Item::Text | Item::Bracket, _) => {}
                (&Item::Size(size), Some(earlier)) if earlier.size != size || earlier.is_a_puzzle => {
                    self.input.put_back(entry);
                    return self.size_alone(earlier);
                }
                (&Item::Size(size), _) => {
                    let is_data = entry.text.contains(';')
                        || entry.text.starts_with("letting")
                        || entry.text.starts_with("#const");
                    stated =
                        Some(Stated { size, line: entry.line, is_a_puzzle: is_data && self.input.settings.puzzles });
                }
                _ => {
                    self.line = entry.line;
                    self.context.size = stated.map(|stated| stated.size).or(self.input.settings.size);
                    self.context.is_sized = stated.is_some();
                    if let Some(board) = notation::read(&mut self.input, entry, &mut self.context)? {
                        return self.sized(board, stated).map(Some);
                    }
                }
            }
        }
    }

    /// What a size means that no board follows.
    fn size_alone(&mut self, stated: Stated) -> Result<Option<Board>, Error> {
        let History { last_size, was_sized, .. } = self.context.history;
        // A data file may give its size last.
        if last_size == Some(stated.size) && !was_sized && self.input.peek(0)?.is_none() {
            return Ok(None);
        }
        self.line = stated.line;
        self.context.is_sized = true;
        if !stated.is_a_puzzle {
            return Err(syntax(stated.line, size::no_board(stated.size)));
        }
        let board = Board::new(stated.size).map_err(|error| syntax(stated.line, error.to_string()))?;
        self.sized(board, None).map(Some)
    }

    fn sized(&self, board: Board, stated: Option<Stated>) -> Result<Board, Error> {
        let mut wanted = stated.map(|stated| stated.size).into_iter().chain(self.input.settings.size);
        match wanted.find(|&size| size != board.size()) {
            Some(size) => Err(syntax(self.line, format!("this board has size {}, but {size} was given", board.size()))),
            None => Ok(board),
        }
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Result<Board, Error>> {
        if self.has_ended {
            return None;
        }
        let board = self.board().transpose()?;
        let history = &mut self.context.history;
        history.boards += 1;
        history.was_sized = self.context.is_sized;
        match &board {
            Ok(board) => history.last_size = Some(board.size()),
            Err(Error::Syntax { .. }) if self.input.settings.keep_going => {}
            Err(_) => self.has_ended = true,
        }
        Some(board)
    }
}

impl<R> fmt::Debug for BoardReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardReader").field("line", &self.line).finish_non_exhaustive()
    }
}
