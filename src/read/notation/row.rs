//! One row of a grid.

use super::columns::{self, Columns};
use crate::{
    board::MAX_GRID,
    read::{
        fields::{Fields, is_empty_row, is_null, whole_number, without_blank_ends, without_numpy_type},
        item::{Item, quoted},
        marks::{Mark, Marks},
        settings::{InputFormat, Settings},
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
    pub fault: Option<String>,
}

impl Row {
    pub fn new(cells: impl Iterator<Item = Result<Cell, String>>) -> Row {
        let mut row = Row { cells: Vec::with_capacity(16), ..Row::default() };
        for cell in cells.take(MOST_CELLS + 1) {
            row.cells.push(*cell.as_ref().unwrap_or(&FREE));
            row.fault = row.fault.or(cell.err());
        }
        if row.cells.len() > MOST_CELLS {
            row.fault = Some(too_wide());
        }
        row
    }

    /// It starts and ends with a bar, which may be a border or may follow a blank square.
    pub fn is_barred(&self) -> bool {
        self.has_bars && matches!(self.cells[..], [Cell::Blank, _, .., Cell::Blank])
    }

    /// Its width, as far as it shows that by itself.
    pub fn squares(&self) -> usize {
        let labels = self.cells.iter().filter(|&&cell| cell == Cell::Label).count();
        self.cells.len().saturating_sub(labels + if self.is_barred() { 2 } else { 0 })
    }

    /// A free row, or just an empty line of a spreadsheet.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|&cell| cell == Cell::Blank)
    }
}

pub fn too_wide() -> String {
    format!("a grid is wider than the limit of {MAX_GRID} squares")
}

pub fn cell(field: &str, marks: &Marks) -> Result<Cell, String> {
    let field = without_numpy_type(field.trim());
    let character = match (field.parse::<char>(), field) {
        (Ok(character), _) => character,
        (_, "") => return Ok(Cell::Blank),
        _ if field.eq_ignore_ascii_case("true") => '1',
        _ if field.eq_ignore_ascii_case("false") || is_null(field) => '0',
        // `01` is a row of two squares.
        _ => match whole_number(field).filter(|_| !field.bytes().all(|byte| byte.is_ascii_digit())) {
            Some(digit @ 0..=1) => char::from(b'0' + digit as u8),
            _ => return Err(format!("{} is no square, column or square name", quoted(field))),
        },
    };
    marks.meaning(character).map(Cell::Marked)
}

pub fn of_characters(characters: impl Iterator<Item = char>, marks: &Marks) -> Row {
    Row::new(characters.map(|character| marks.meaning(character).map(Cell::Marked)))
}

/// A line that can only be a row. Spaces are squares too, if the user has said so.
pub fn plain(text: &str, marks: &Marks) -> Option<Item> {
    let is_plain = match marks.given(' ') {
        Some(_) => text.chars().all(|character| marks.has(character)),
        None => text.bytes().all(|byte| matches!(byte, b'.' | b'Q' | b'x')),
    };
    (is_plain && !text.is_empty()).then(|| Item::Row(of_characters(text.chars(), marks)))
}

/// Anything without spaces but a word for one square, such as `true`.
pub fn is_unseparated(value: &str, marks: &Marks) -> bool {
    let is_word_for_square = cell(value, marks).is_ok() && value.chars().count() != 1 && whole_number(value).is_none();
    !is_word_for_square && !value.contains(char::is_whitespace)
}

/// One value: a row, a number, or a column list without separators.
pub fn unseparated(text: &str, settings: &Settings) -> Item {
    let number = text.parse().ok().filter(|_| text == "0" || !text.starts_with(['0', '+']));
    let mut row = of_characters(text.chars(), &settings.marks);
    let is_grid = settings.format == InputFormat::Grid;
    // The one solution of size 1, as a column list.
    if text == "0" && !is_grid {
        row.cells = vec![QUEEN];
    }
    let decimal = whole_number(text).and_then(|number| usize::try_from(number).ok()).filter(|_| text.contains(".0"));
    match (number.or(decimal), columns::from_digits(text)) {
        _ if row.fault.is_none() => Item::Row(Row { number, ..row }),
        (Some(number), _) => Item::Number(number),
        (None, Some(columns)) => Item::Columns(columns),
        (None, None) => Item::Row(row),
    }
}

pub fn is_row(values: &[&str], marks: &Marks) -> bool {
    let is_digit = |value: &&str| matches!(*value, "0" | "1");
    values.iter().all(|value| cell(value, marks).is_ok()) && (values.len() <= MAX_GRID || !values.iter().all(is_digit))
}

pub fn is_string(value: &str, marks: &Marks) -> bool {
    value.chars().count() > 1 && value.chars().all(|character| marks.has(character))
}

/// Such as `0100 0001 1000 0010`.
pub fn are_binary_strings(values: &[&str]) -> bool {
    values.iter().all(|value| value.len() == values[0].len() && value.bytes().all(|byte| matches!(byte, b'0' | b'1')))
}

/// Squares with the row's number before them, after them, or both: `8 . . Q .` and `8 |..Q.| 8`.
pub fn is_labelled(values: &[&str], marks: &Marks) -> bool {
    let is_number = |value: &str| whole_number(value).is_some_and(|number| number >= 0);
    let squares = match values {
        // Between bars, an empty row is blank up to the end of the line.
        [label, rest @ ..] | ["", label, rest @ ..]
            if is_number(label) && rest.len() > 2 && rest.iter().all(|value| value.is_empty()) =>
        {
            return true;
        }
        _ => match without_blank_ends(values) {
            [left, squares @ .., right] if is_number(left) && is_number(right) => squares,
            [label, squares @ ..] | [squares @ .., label] if is_number(label) => squares,
            _ => return false,
        },
    };
    let is_square = |value: &&str| whole_number(value).is_none() && cell(value, marks).is_ok();
    match squares {
        [] => false,
        [string] if string.len() > 1 => {
            string.split_whitespace().flat_map(str::chars).all(|mark| marks.has(mark) && !mark.is_ascii_digit())
        }
        _ => values.len() > 2 && squares.iter().all(is_square),
    }
}

pub fn separated(fields: &Fields, marks: &Marks) -> Row {
    let values = &fields.values[..];
    let inside = without_blank_ends(values);
    let is_labelled = is_labelled(values, marks);
    let mut row = Row::new(values.iter().flat_map(|value| {
        let whole = match cell(value, marks) {
            Err(_) if is_labelled && whole_number(value).is_some() => Some(Ok(Cell::Label)),
            Err(_) if is_labelled => None,
            cell => Some(cell),
        };
        // Beside a label, the squares may be one string.
        let string = if whole.is_none() { *value } else { "" };
        let squares = string.chars().filter(|mark| !mark.is_whitespace());
        whole.into_iter().chain(squares.map(|mark| marks.meaning(mark).map(Cell::Marked)))
    }));
    row.has_bars = fields.has_bars;
    row.ends = [inside.first(), inside.last()].map(|value| value.and_then(|value| whole_number(value)));
    let is_column = |value: &&str| (whole_number(value).is_some() || is_empty_row(value)) && !marks.any_given_in(value);
    if values.iter().all(is_column) {
        row.as_columns = Columns::of(values).ok();
    }
    row
}
