//! One row of a grid: `.Q..`, `0,1,0,0` or `4 | . Q . . |`.

use super::columns::{self, Columns};
use crate::{
    board::MAX_GRID,
    read::{
        fault::{Fault, quoted},
        marks::{self, Mark, Marks},
        syntax::{
            run::{Run, without_blank_ends},
            token::{is_digits, is_null, is_quote, whole_number, without_numpy_type},
        },
    },
};

/// The squares of the widest grid, with a border and a label on either side.
const MOST_CELLS: usize = MAX_GRID + 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Marked(Mark),
    /// Nothing between two separators. It is a free square, or only padding around the row.
    Blank,
    /// A number from 2 up, at either end.
    Label,
}

pub const QUEEN: Cell = Cell::Marked(Mark::Queen);
pub const FREE: Cell = Cell::Marked(Mark::Free);

#[derive(Default)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub has_bars: bool,
    /// The numbers at its two ends, where there are any. A 0 or 1 may be a label or a square.
    pub ends: [Option<i64>; 2],
    /// What a row such as `10` is as a number.
    pub number: Option<usize>,
    /// What a row such as `1 1 0` is as a column list, if it stands alone.
    pub as_columns: Option<Columns>,
    /// Why it cannot be read. Its width still says where its grid ends.
    pub fault: Option<Box<Fault>>,
}

impl Row {
    /// `squares` gives each cell, or else the text that is none.
    fn new<T: ToString>(squares: impl Iterator<Item = Result<Cell, T>>) -> Row {
        let mut row = Row { cells: Vec::with_capacity(16), ..Row::default() };
        for square in squares.take(MOST_CELLS + 1) {
            row.cells.push(*square.as_ref().unwrap_or(&FREE));
            if let (Err(text), None) = (square, &row.fault) {
                let text = text.to_string();
                let other = |_| format!("{} is no square, column or square name", quoted(&text)).into();
                row.fault = Some(Box::new(text.parse().map_or_else(other, marks::unknown)));
            }
        }
        if row.cells.len() > MOST_CELLS {
            row.fault = Some(Box::new(too_wide()));
        }
        row
    }

    pub fn of_characters(characters: impl Iterator<Item = char>, marks: &Marks) -> Row {
        Row::new(characters.map(|character| marks.meaning(character).map(Cell::Marked).ok_or(character)))
    }

    /// A line that can only be a row. Spaces are squares too, if the user has said so.
    pub fn plain(line: &str, marks: &Marks) -> Option<Row> {
        let is_plain = match marks.given(' ') {
            Some(_) => line.chars().all(|character| marks.has(character)),
            None => line.bytes().all(|byte| matches!(byte, b'.' | b'Q' | b'x')),
        };
        (is_plain && !line.is_empty()).then(|| Row::of_characters(line.chars(), marks))
    }

    pub fn separated(run: &Run, marks: &Marks) -> Row {
        let values = &run.values[..];
        let is_labelled = !values.iter().all(|value| cell(value, marks).is_some()) && is_labelled(values, marks);
        let mut row = Row::new(values.iter().flat_map(|&value| {
            let label = || whole_number(value).filter(|_| is_labelled).map(|_| Cell::Label);
            let cell = cell(value, marks).or_else(label);
            // Beside a label, the squares may be one string.
            let is_string = cell.is_none() && is_labelled;
            let string = if is_string { value } else { "" }.split("").filter(|mark| !mark.trim().is_empty());
            let whole = (!is_string).then(|| cell.ok_or(value));
            whole.into_iter().chain(string.map(|mark| self::cell(mark, marks).ok_or(mark)))
        }));
        let inside = without_blank_ends(values);
        row.has_bars = run.has_bars;
        row.ends = [inside.first(), inside.last()].map(|value| value.and_then(|value| whole_number(value)));
        if values.iter().all(|value| columns::is_column(value) && !marks.any_given_in(value)) {
            row.as_columns = Columns::parse(run).ok();
        }
        row
    }

    /// A line such as `2 0 0 1 0` is a column list by itself, and a labelled row below rows 0 and 1.
    pub fn of_labelled_digits(columns: &Columns) -> Option<Row> {
        let (&label, digits) = columns.values.split_first()?;
        let squares = digits.iter().map(|&digit| [FREE, QUEEN].get(digit.unwrap_or(0) as usize).copied());
        let cells = [Some(Cell::Label)].into_iter().chain(squares).collect::<Option<_>>()?;
        Some(Row { cells, ends: [Some(label.filter(|&label| label > 1)?.into()), None], ..Row::default() })
    }

    /// It starts and ends with a bar, which may be a border or may follow a blank square.
    pub fn is_barred(&self) -> bool {
        self.has_bars && matches!(self.cells[..], [Cell::Blank, _, .., Cell::Blank])
    }

    /// Its width, as far as it shows that by itself.
    pub fn squares(&self) -> usize {
        (self.cells.len() - self.count(Cell::Label)).saturating_sub(if self.is_barred() { 2 } else { 0 })
    }

    pub fn count(&self, wanted: Cell) -> usize {
        self.cells.iter().filter(|&&cell| cell == wanted).count()
    }

    /// A free row, or just an empty line of a spreadsheet.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|&cell| cell == Cell::Blank)
    }
}

pub fn too_wide() -> Fault {
    format!("a grid is wider than the limit of {MAX_GRID} squares").into()
}

pub fn cell(value: &str, marks: &Marks) -> Option<Cell> {
    let value = without_numpy_type(value.trim());
    let character = match value.parse() {
        Ok(character) => character,
        _ if value.is_empty() => return Some(Cell::Blank),
        _ if value.eq_ignore_ascii_case("true") => '1',
        _ if value.eq_ignore_ascii_case("false") || is_null(value) => '0',
        // `01` is a row of two squares.
        _ => char::from_digit(whole_number(value).filter(|_| !is_digits(value))?.try_into().ok()?, 2)?,
    };
    marks.meaning(character).map(Cell::Marked)
}

/// Several squares without anything between them.
pub fn is_string(value: &str, marks: &Marks) -> bool {
    value.chars().nth(1).is_some() && value.chars().all(|character| marks.has(character))
}

/// Squares with the row's number before them, after them, or both: `8 . . Q .` and `8 |..Q.| 8`.
pub fn is_labelled(values: &[&str], marks: &Marks) -> bool {
    let is_number = |value: &str| whole_number(value).is_some_and(|number| number >= 0);
    let squares = match (values, without_blank_ends(values)) {
        // Between bars, an empty row is blank up to the end of the line.
        ([label, _, _, _, ..] | ["", label, _, _, _, ..], [only]) if label == only => return is_number(label),
        (_, [left, squares @ .., right]) if is_number(left) && is_number(right) => squares,
        (_, [label, squares @ ..] | [squares @ .., label]) if is_number(label) => squares,
        _ => return false,
    };
    match squares {
        [] => false,
        [string] if string.len() > 1 => {
            string.split_whitespace().flat_map(str::chars).all(|mark| marks.has(mark) && !mark.is_ascii_digit())
        }
        _ => {
            values.len() > 2
                && squares.iter().all(|value| whole_number(value).is_none() && cell(value, marks).is_some())
        }
    }
}

/// The values of a line, without the blank cells of a spreadsheet around them. Blanks at the ends are squares only in
/// a row that could leave its free squares blank.
pub fn unpadded<'a>(run: Run<'a>, marks: &Marks) -> Run<'a> {
    let (inside, text) = (without_blank_ends(&run.values), run.text.trim());
    let is_square = |value: &&str| cell(value, marks).is_some_and(|cell| cell != FREE || run.has_bars);
    let quotes = || text.match_indices(is_quote);
    match inside {
        _ if run.is_closed || run.values.len() < 2 || run.has_bars && is_labelled(&run.values, marks) => run,
        // The whole row may sit in one cell of a table, or after an indenting tab.
        [only] if !only.parse().is_ok_and(|character| marks.has(character)) => unpadded(Run::split(only), marks),
        _ if run.is_quoted && quotes().map(|(at, quote)| at == 0 || at + quote.len() == text.len()).eq([true; 2]) => {
            unpadded(Run::split(text.trim_matches(is_quote)), marks)
        }
        _ if inside.len() == run.values.len() && !run.has_bars => run,
        _ if run.values.iter().all(is_square) || inside.contains(&"") && !run.has_bars => run,
        _ => {
            let padding = if run.has_bars { 0 } else { run.values.len() - inside.len() };
            Run { values: inside.to_vec(), has_bars: false, padding, ..run }
        }
    }
}
