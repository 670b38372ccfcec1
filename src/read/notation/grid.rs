//! Grids: a mark for each square, as rows, as a list of row strings, or all on one line.

use std::ops::Range;

use super::row::{self, Cell, FREE, Row};
use crate::{
    base::{Error, Setting},
    board::{Board, MAX_BOARD, MAX_GRID, Square},
    read::{
        fault::{Fault, quoted, syntax},
        marks::{Mark, Marks},
        syntax::{prose::LEAST_BOARD, run::Run},
    },
};

pub const DASHES: [char; 4] = ['-', '_', '–', '—'];
const SIDE_BY_SIDE: &str = "if these are several grids side by side, put each below the last";

/// A grid so far.
pub struct Grid {
    pub rows: Vec<Row>,
    /// Where the first row of the right width is. The margins are those of it and the rows like it.
    model: usize,
    pub first_line: u64,
    pub last_line: u64,
    /// The first row's text.
    top: String,
    /// Its rows end in different places, as they do where spaces stand for squares.
    is_uneven: bool,
    /// Every row has a bar at both ends.
    is_bordered: bool,
    /// Every row ends in a bar.
    is_closed: bool,
    /// On the left, and on the right. No single row shows them: its 1 may be a label or a queen.
    pub has_labels: [bool; 2],
    pub fault: Option<Error>,
}

/// A line of dashes, which may be a free row, a border, or the line between two boards.
pub fn is_rule(text: &str) -> bool {
    let mut marks = text.chars().filter(|character| !character.is_whitespace());
    marks.next().is_some_and(|first| DASHES.contains(&first) && marks.clone().count() > 1 && marks.all(|m| m == first))
}

pub fn spaces_for_squares() -> Fault {
    Fault::open("the free squares here seem to be spaces, which count only as a mark", Setting::Mark(' '))
}

impl Grid {
    pub fn new(first: Row, text: String, line: u64) -> Grid {
        let mut grid = Grid {
            rows: Vec::with_capacity(16),
            model: 0,
            first_line: line,
            last_line: line,
            top: String::new(),
            is_uneven: false,
            is_bordered: true,
            is_closed: true,
            has_labels: [false; 2],
            fault: None,
        };
        grid.push(first, &text, line);
        Grid { top: text, is_uneven: false, ..grid }
    }

    /// With borders and labels.
    pub fn cells(&self) -> usize {
        self.rows[self.model].cells.len()
    }

    pub fn width(&self) -> usize {
        self.squares().len()
    }

    /// The cells of a row that are squares.
    fn squares(&self) -> Range<usize> {
        let [left, right] = self.has_labels;
        let has_right_border = self.is_bordered || left && self.is_closed;
        let start = usize::from(self.is_bordered) + usize::from(left);
        start..self.cells().saturating_sub(usize::from(has_right_border) + usize::from(right)).max(start)
    }

    pub fn push(&mut self, mut row: Row, text: &str, line: u64) {
        let fits = self.rows.is_empty() || row.cells.len() == self.cells();
        if fits {
            let inside = if row.is_barred() { &row.cells[1..row.cells.len() - 1] } else { &row.cells };
            self.is_bordered &= row.is_barred();
            self.is_closed &= row.has_bars && row.cells.last() == Some(&Cell::Blank);
            self.has_labels[0] |= inside.first() == Some(&Cell::Label);
            self.has_labels[1] |= inside.len() > 1 && inside.last() == Some(&Cell::Label);
        }
        if let Some(fault) = row.fault.take() {
            self.fault.get_or_insert(fault.at(line));
        } else if !fits {
            let (squares, first, width) = (row.squares(), self.first_line, self.width());
            let cause = format!("this row has {squares} squares, but that on line {first} has {width}");
            self.fault.get_or_insert(syntax(line, cause));
        }
        // If it is the first row whose width is wrong, the next two say where the grid ends.
        if !fits && self.rows.len() == 2 && self.rows[1].cells.len() == row.cells.len() {
            (self.model, self.is_bordered) = (1, row.is_barred());
        }
        self.is_uneven |= text.trim_end().len() != self.top.trim_end().len();
        self.last_line = line;
        self.rows.push(row);
    }

    /// Whether the labels count up or down by one, and no number stands among the squares.
    fn are_labels_in_order(&self) -> bool {
        let is_in_order = |side: usize| {
            let labels = || self.rows.iter().map(|row| row.ends[side]).zip(0..);
            let steps = |first: i64, step: i64| labels().all(|(label, at)| label == first.checked_add(step * at));
            self.rows[0].ends[side].is_some_and(|first| steps(first, 1) || steps(first, -1))
        };
        (0..2).all(|side| !self.has_labels[side] || is_in_order(side))
            && self.rows.iter().all(|row| !row.cells[self.squares()].contains(&Cell::Label))
    }

    pub fn into_board(self) -> Result<Board, Error> {
        let (n, height, first, top) = (self.width(), self.rows.len(), self.first_line, self.top.trim());
        let has_free_square =
            || self.rows.iter().any(|row| row.cells.contains(&FREE) || row.cells.contains(&Cell::Blank));
        let is_spaced = || top.contains(' ') && top.is_ascii() && !top.contains([',', ';', '|', '[']);
        if height == 1 && matches!(top, "..." | "…") {
            Err(syntax(first, "this line stands for boards that were left out; delete it, or start it with //"))
        } else if let Some(fault) = self.fault {
            Err(fault)
        } else if n > MAX_GRID {
            Err(row::too_wide().at(first))
        } else if height != n {
            let cause =
                format!("the grid that starts on line {first} is not square: it has {height} row(s) of {n} squares");
            Err(match side_of(n) {
                Some(_) => Fault::open(cause + ", or each is a whole board", Setting::Format("line")),
                None if height > 1 && n > height && n % height == 0 => format!("{cause}; {SIDE_BY_SIDE}").into(),
                None => cause.into(),
            }
            .at(self.last_line))
        } else if !self.are_labels_in_order() {
            Err(syntax(first, "the numbers beside this grid do not count its rows"))
        } else if self.is_uneven && !has_free_square() && is_spaced() {
            Err(spaces_for_squares().at(first))
        } else {
            board(n, self.rows.iter().map(|row| &row.cells[self.squares()])).map_err(|fault| fault.at(first))
        }
    }
}

/// From `n` rows of `n` cells.
pub fn board<'a>(n: usize, rows: impl Iterator<Item = &'a [Cell]>) -> Result<Board, Fault> {
    let (mut queens, mut blocked) = (Vec::with_capacity(n), Vec::new());
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Marked(Mark::Queen) => queens.push(Square { row, column }),
                Cell::Marked(Mark::Blocked) => blocked.push(Square { row, column }),
                _ => {}
            }
        }
        if queens.len().max(blocked.len()) > MAX_BOARD {
            return Err(format!("a grid has more than the limit of {MAX_BOARD} marked squares").into());
        }
    }
    Ok(Board::from_squares(n, queens, blocked))
}

/// The size of the board that has this many squares, if it is large enough to be told from a row.
pub fn side_of(squares: usize) -> Option<usize> {
    Some(squares.isqrt()).filter(|&n| n >= LEAST_BOARD && n * n == squares)
}

/// All the rows of a board, one after another.
pub fn from_line(line: &Row) -> Result<Board, Fault> {
    let (squares, n) = (line.cells.len(), line.cells.len().isqrt());
    match &line.fault {
        Some(fault) => Err(Fault::clone(fault)),
        None if n > 0 && n * n == squares && line.count(Cell::Label) == 0 => board(n, line.cells.chunks(n)),
        None => Err(format!("a board on one line has n x n squares, but this has {squares}").into()),
    }
}

/// A list of row strings. Their number says how many dots an ellipsis stands for.
pub fn from_strings(run: &Run, marks: &Marks) -> Result<Board, Fault> {
    let n = run.values.len();
    if n > MAX_GRID {
        return Err(row::too_wide());
    } else if run.values.contains(&"") && run.text.contains('|') {
        return Err(format!("this line has several rows; {SIDE_BY_SIDE}").into());
    }
    let mut rows = Vec::with_capacity(n);
    for string in &run.values {
        let characters = || string.chars().filter(|&mark| !mark.is_whitespace() || marks.given(mark).is_some());
        let dots =
            ".".repeat(if string.contains('…') { (n + 1).saturating_sub(characters().count()).max(1) } else { 0 });
        let row = match dots.is_empty() {
            true => Row::of_characters(characters(), marks),
            false => Row::of_characters(String::from_iter(characters()).replacen('…', &dots, 1).chars(), marks),
        };
        let squares = row.cells.len();
        let misfit = || format!("row {} has {squares} squares, but the board has {n} rows", quoted(string)).into();
        if let Some(fault) = row.fault.map(|fault| *fault).or_else(|| (squares != n).then(misfit)) {
            let offset = string.as_ptr().addr().saturating_sub(run.text.as_ptr().addr());
            let lines_down = run.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64;
            return Err(Fault { lines_down, ..fault });
        }
        rows.push(row.cells);
    }
    board(n, rows.iter().map(Vec::as_slice))
}
