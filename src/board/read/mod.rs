//! The one reader of boards. Bytes become characters (`decode`), pieces (`scan`), items (`item`), and here boards.

mod decode;
mod item;
mod row;
mod scan;
mod title;

use std::{fmt, io::Read, str::FromStr};

use self::{
    item::{Classifier, Item},
    row::{Digits, Row, Rows},
    scan::{Piece, Scanner},
};
use super::{
    position::{Board, MAX_BOARD},
    square::{ChessName, Square},
};
use crate::error::{Error, parse_name};

/// What `*` stands for. Public sources use it for all three, so it is never guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Star {
    /// A blocked square.
    Blocked,
    /// A free square.
    Free,
    /// A queen.
    Queen,
}

impl fmt::Display for Star {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Star::Blocked => "blocked",
            Star::Free => "free",
            Star::Queen => "queen",
        })
    }
}

impl FromStr for Star {
    type Err = Error;

    fn from_str(name: &str) -> Result<Star, Error> {
        parse_name("meaning of *", name, &[Star::Blocked, Star::Free, Star::Queen])
    }
}

/// Reads boards as people write them, one at a time: grids, JSON row strings, column lists and chess square names.
///
/// It never guesses: what is ambiguous or malformed is an [`Error::Syntax`], and the iterator then ends.
/// `docs/boards.md` lists the forms and the limits.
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
    scanner: Scanner<R>,
    star: Option<Star>,
    base: Option<u32>,
    size: Option<usize>,
    /// An item that was read too early, and its line.
    ahead: Option<(Item, u64)>,
    line: u64,
    /// The line on which the latest grid ends.
    grid_end: Option<u64>,
    /// The line on which an unfinished grid starts.
    grid_start: Option<u64>,
    /// The line of an error that reading has yet to get past.
    damage: Option<u64>,
    keep_going: bool,
    failed: bool,
}

fn syntax(line: u64, cause: String) -> Error {
    Error::Syntax { line, cause }
}

impl<R: Read> BoardReader<R> {
    /// Reads the first bytes, to tell the encoding.
    pub fn new(input: R) -> Result<BoardReader<R>, Error> {
        let scanner = Scanner::new(input)?;
        Ok(BoardReader {
            scanner,
            star: None,
            base: None,
            size: None,
            ahead: None,
            line: 0,
            grid_end: None,
            grid_start: None,
            damage: None,
            keep_going: false,
            failed: false,
        })
    }

    /// Says what `*` stands for.
    pub fn star(self, star: Star) -> BoardReader<R> {
        BoardReader { star: Some(star), ..self }
    }

    /// Says what column lists count from, 0 or 1. By default each shows that by holding 0 or its own length.
    pub fn base(self, base: u32) -> BoardReader<R> {
        BoardReader { base: Some(base), ..self }
    }

    /// Demands boards of this size. A list of square names may then have fewer queens than rows.
    pub fn size(self, size: usize) -> BoardReader<R> {
        BoardReader { size: Some(size), ..self }
    }

    /// With `true`, a malformed board is one [`Error::Syntax`], and reading resumes at the next board.
    pub fn keep_going(self, keep_going: bool) -> BoardReader<R> {
        BoardReader { keep_going, ..self }
    }

    /// Passes over the other rows of a grid that is damaged on line `last`.
    fn skip_damaged_grid(&mut self, mut last: u64) -> Result<(), Error> {
        self.scanner.leave_lists()?;
        self.line = self.grid_start.take().unwrap_or(last);
        while let Some((item, line)) = self.item()? {
            if !matches!(&item, Item::Row(row) if line == last + 1 && line - self.line < row.width() as u64) {
                self.ahead = Some((item, line));
                break;
            }
            last = line;
        }
        Ok(())
    }

    /// The line, from 1, on which the latest board starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    fn item(&mut self) -> Result<Option<(Item, u64)>, Error> {
        while self.ahead.is_none() {
            let Some((piece, line)) = self.scanner.next()? else { break };
            let classifier = Classifier { star: self.star, line, field_lines: &[] };
            let item = match &piece {
                Piece::Line(text) => classifier.line(text)?,
                Piece::List(list) => Classifier { field_lines: &list.quoted_lines, ..classifier }.list(list)?,
                Piece::End => Item::Boundary,
            };
            self.ahead = Some((item, line)).filter(|(item, _)| !matches!(item, Item::Nothing));
        }
        Ok(self.ahead.take())
    }

    fn peek(&mut self) -> Result<Option<&Item>, Error> {
        self.ahead = self.item()?;
        Ok(self.ahead.as_ref().map(|(item, _)| item))
    }

    fn board(&mut self) -> Result<Option<Board>, Error> {
        // The size that a line of its own states, and that line.
        let mut stated: Option<(usize, u64)> = None;
        let no_board = |(size, line): (usize, u64)| {
            let cause =
                format!("{size} alone is the size of a board, but none follows; a column list needs separators");
            syntax(line, cause)
        };
        while let Some((item, line)) = self.item()? {
            self.line = line;
            let size = stated.map(|(size, _)| size).or(self.size);
            let board = match self.resolve_number(item)? {
                Item::Size(size) => match stated.replace((size, line)) {
                    Some(earlier) if earlier.0 != size => return Err(no_board(earlier)),
                    _ => None,
                },
                Item::Boundary | Item::Nothing => None,
                Item::Grid(board) => Some(board),
                Item::Row(first) => self.grid(first)?,
                Item::Columns(columns) => Some(self.columns(&columns)?),
                Item::Squares(names) => Some(self.squares(names, size)?),
            };
            let Some(board) = board else { continue };
            let mut wanted = stated.map(|(size, _)| size).into_iter().chain(self.size);
            return match wanted.find(|&size| size != board.size()) {
                Some(size) => {
                    Err(syntax(self.line, format!("this board has size {}, but {size} was given", board.size())))
                }
                None => Ok(Some(board)),
            };
        }
        stated.map_or(Ok(None), |stated| Err(no_board(stated)))
    }

    /// A line such as `10` is a size if a board of that size follows, and a row of a grid if not.
    fn resolve_number(&mut self, item: Item) -> Result<Item, Error> {
        let Item::Row(Row { digits: Digits::Bare(number), .. }) = item else { return Ok(item) };
        Ok(match self.peek()? {
            Some(Item::Row(Row { digits: Digits::Bare(_), .. })) if number <= 1 => item,
            Some(Item::Squares(_)) if number > 1 => Item::Size(number),
            Some(next) if next.size() == Some(number) => Item::Size(number),
            _ => item,
        })
    }

    /// A grid ends when it is square, so blank lines inside it, or none after it, change nothing.
    fn grid(&mut self, first: Row) -> Result<Option<Board>, Error> {
        let mut rows = Rows::new(first, self.line);
        self.grid_start = Some(self.line);
        while !rows.is_complete() {
            match self.item()? {
                Some((Item::Row(row), line)) => rows.push(row, line)?,
                other => {
                    self.ahead = other;
                    break;
                }
            }
        }
        self.grid_start = None;
        self.line = rows.lines.0;
        // Right below a grid, such a row is one too many for it.
        let follows_grid = self.grid_end.replace(rows.lines.1).is_some_and(|end| end + 1 == self.line);
        if rows.has_blank_row() && matches!(self.peek()?, Some(Item::Row(next)) if rows.may_go_on_with(next)) {
            let cause = "the grid has more blank rows than it needs, so it is unclear which are empty lines";
            return Err(syntax(rows.lines.1, cause.into()));
        }
        match rows.lone_columns().filter(|_| !follows_grid) {
            Some(columns) => {
                self.grid_end = None;
                self.columns(&columns).map(Some)
            }
            None if rows.is_blank() && !rows.is_complete() => Ok(None),
            None => rows.into_board().map(Some),
        }
    }

    fn columns(&self, columns: &[u32]) -> Result<Board, Error> {
        let n = columns.len() as u32;
        // A list with neither 0 nor n repeats a column, and so is wrong in either base.
        let base = match (self.base, columns.contains(&0), columns.contains(&n)) {
            (Some(base @ 2..), ..) => return Err(Error::Invalid(format!("columns count from 0 or 1, not {base}"))),
            (Some(base), ..) => base,
            (None, true, true) => {
                return Err(syntax(
                    self.line,
                    format!("a list of {n} columns holds both 0 and {n}, so it fits neither base"),
                ));
            }
            (None, _, holds_n) => holds_n.into(),
        };
        let queen = |(row, &column): (u32, &u32)| match column.checked_sub(base) {
            Some(column) if column < n => Ok(Square { row, column }),
            _ => Err(syntax(self.line, format!("column {column} is off a board of size {n}, counted from {base}"))),
        };
        Ok(Board::from_squares(columns.len(), (0..).zip(columns).map(queen).collect::<Result<_, _>>()?, Vec::new()))
    }

    /// Names may run over several lines. Unless a size is given, there is one for each row.
    fn squares(&mut self, mut names: Vec<ChessName>, size: Option<usize>) -> Result<Board, Error> {
        let one_a_line = names.len() == 1;
        let mut reach = names.iter().map(|name| name.reach()).max().unwrap_or(0);
        while let Some(Item::Squares(more)) = self.peek()? {
            let is_whole = names.len() >= size.unwrap_or(reach);
            let next_is_beyond = size.is_none() && one_a_line && more.len() == 1 && more[0].reach() > reach;
            if is_whole && !next_is_beyond || names.len() > MAX_BOARD {
                break;
            }
            reach = more.iter().fold(reach, |reach, name| reach.max(name.reach()));
            names.extend(more);
            self.ahead = None;
        }
        let n = size.unwrap_or(names.len());
        Board::new(n).map_err(|error| syntax(self.line, error.to_string()))?;
        let advice = if size.is_none() { "; if that is not its size, put N on a line above" } else { "" };
        let off = |name: &ChessName| syntax(self.line, format!("{name} is off the {n} x {n} board{advice}"));
        let queens = names.iter().map(|name| name.on(n).ok_or_else(|| off(name))).collect::<Result<_, _>>()?;
        Ok(Board::from_squares(n, queens, Vec::new()))
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Result<Board, Error>> {
        if self.failed {
            return None;
        }
        let skipped = self.damage.take().map_or(Ok(()), |line| self.skip_damaged_grid(line));
        let board = skipped.and_then(|()| self.board());
        match &board {
            Err(Error::Syntax { line, .. }) if self.keep_going => self.damage = Some(*line),
            result => self.failed = result.is_err(),
        }
        board.transpose()
    }
}

impl<R> fmt::Debug for BoardReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardReader").field("line", &self.line).finish_non_exhaustive()
    }
}
