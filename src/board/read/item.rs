//! What a line or a list means by itself.

use super::{
    Star,
    row::{Cell, Digits, Row, Rows},
    scan::{List, is_quote},
    syntax,
    title::{is_decoration, is_title, stated_size},
};
use crate::{
    board::{Board, format::MAX_GRID, position::MAX_BOARD, square::ChessName},
    error::Error,
};

pub enum Item {
    Row(Row),
    /// All rows at once, from a list of row strings.
    Grid(Board),
    Columns(Vec<u32>),
    Squares(Vec<ChessName>),
    /// A number alone: the size of the next board.
    Size(usize),
    /// A title, or the end of a list. No grid goes on past it.
    Boundary,
    /// A blank line, a comment or a border.
    Nothing,
}

impl Item {
    pub fn size(&self) -> Option<usize> {
        match self {
            Item::Row(row) => Some(row.width()),
            Item::Grid(board) => Some(board.size()),
            Item::Columns(columns) => Some(columns.len()),
            Item::Squares(squares) => Some(squares.len()),
            Item::Size(_) | Item::Boundary | Item::Nothing => None,
        }
    }
}

pub struct Classifier<'a> {
    pub star: Option<Star>,
    pub line: u64,
    /// The line of each field, where that is known.
    pub field_lines: &'a [u64],
}

impl Classifier<'_> {
    pub fn list(&self, list: &List) -> Result<Item, Error> {
        let words = || list.quoted_lines.is_empty() && is_title(&list.fields);
        self.fields(list.fields.split_terminator('\n'))
            .or_else(|error| if words() { Ok(Item::Boundary) } else { Err(error) })
    }

    pub fn line(&self, text: &str) -> Result<Item, Error> {
        // Listings have millions of these.
        if !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'.' | b'Q')) {
            return self.single(text).map_err(|cause| syntax(self.line, cause));
        }
        let text = text.split_once("//").map_or(text, |(before, _)| before);
        if is_decoration(text) {
            return Ok(Item::Nothing);
        }
        self.data(text).or_else(|error| {
            // A label must not hide the board after it.
            let labelled = text.rsplit_once([':', '=']).map(|(_, rest)| self.data(rest.trim()));
            match (labelled, stated_size(text)) {
                _ if text.trim_start().starts_with('#') && is_title(text) => Ok(Item::Nothing),
                (_, Some(size)) => Ok(Item::Size(size)),
                (Some(Ok(item)), _) if item.size().is_some_and(|size| size > 3) => Ok(item),
                _ if is_title(text) => Ok(Item::Boundary),
                _ => Err(error),
            }
        })
    }

    fn data(&self, text: &str) -> Result<Item, Error> {
        let Some(separator) = ['|', ';', ',', '\t'].into_iter().find(|&separator| text.contains(separator)) else {
            return self.fields(text.split_whitespace().map(|field| field.trim_matches(is_quote)));
        };
        let fields = text.split(separator).map(|field| field.trim().trim_matches(is_quote));
        let mut filled = fields.clone().filter(|field| !field.is_empty());
        // The whole row may sit in one cell of a table, or after an indenting tab.
        if let (Some(only), None) = (filled.next(), filled.next())
            && !(only.chars().count() == 1 && only.chars().all(Cell::is_mark))
        {
            return self.data(only);
        } else if text.trim_start().starts_with(is_quote)
            && text.trim_end().ends_with(is_quote)
            && text.matches(is_quote).count() == 2
        {
            return self.data(text.trim().trim_matches(is_quote));
        }
        // Blanks at the ends are squares only in a row that could leave its free squares blank.
        let is_square = |field: &str| field.is_empty() || matches!(self.cell(field), Ok(Cell::Queen | Cell::Blocked));
        let inside = text.trim_matches(|character: char| character == separator || character.is_whitespace());
        let inside = inside.split(separator).map(|field| field.trim().trim_matches(is_quote));
        if !fields.clone().all(is_square) && inside.clone().all(|field| !field.is_empty()) && separator != '|' {
            return self.fields(inside);
        }
        match self.fields(fields.clone()) {
            Ok(Item::Row(mut row)) if separator == '|' => {
                row.barred = matches!(row.cells[..], [Cell::Blank, _, .., Cell::Blank]);
                Ok(Item::Row(row))
            }
            Err(_) if separator == '|' => self.fields(inside),
            item => item,
        }
    }

    fn cell(&self, field: &str) -> Result<Cell, String> {
        let mut characters = field.trim().chars();
        match (characters.next(), characters.next()) {
            (None, _) => Ok(Cell::Blank),
            (Some(character), None) => Cell::parse(character, self.star),
            _ => Err(format!("{} is no square, column or square name", quoted(field))),
        }
    }

    fn fields<'a>(&self, fields: impl Iterator<Item = &'a str> + Clone) -> Result<Item, Error> {
        let only = fields.clone().next().unwrap_or("");
        let (fields, fail) = (fields.map(without_decimals), |cause: String| syntax(self.line, cause));
        let is_number = |field: &str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
        let (count, first) = (fields.clone().take(MAX_BOARD + 1).count(), fields.clone().next().unwrap_or(""));
        let is_binary =
            |length: usize| fields.clone().all(|f| f.len() == length && f.bytes().all(|b| b == b'0' || b == b'1'));
        if count > MAX_BOARD {
            Err(fail(format!("a board is larger than the limit of {MAX_BOARD}")))
        } else if count == 0 {
            Ok(Item::Nothing)
        } else if ChessName::parse(first).is_some() && !fields.clone().flat_map(str::chars).all(Cell::is_mark) {
            let name = |field: &str| {
                ChessName::parse(field).ok_or_else(|| fail(format!("{} is no square name", quoted(field))))
            };
            Ok(Item::Squares(fields.map(name).collect::<Result<_, _>>()?))
        } else if count == 1 && !first.contains(char::is_whitespace) {
            self.single(only).map_err(fail)
        } else if is_binary(1) && count <= MAX_GRID {
            let row = Row::new(fields.map(|field| self.cell(field))).map_err(fail)?;
            Ok(Item::Row(Row { digits: Digits::Separated, ..row }))
        } else if fields.clone().any(|field| is_number(field) && !matches!(field, "0" | "1")) && !is_binary(first.len())
            || is_binary(1)
        {
            let column =
                |field: &str| field.parse().map_err(|_| fail(format!("{} is no column number", quoted(field))));
            Ok(Item::Columns(fields.map(column).collect::<Result<_, _>>()?))
        } else if fields.clone().all(|field| field.trim().chars().count() != 1 || field == "…")
            && !first.trim().is_empty()
        {
            self.row_strings(fields, count)
        } else {
            Ok(Item::Row(Row::new(fields.map(|field| self.cell(field))).map_err(fail)?))
        }
    }

    fn single(&self, text: &str) -> Result<Item, String> {
        let number: Option<usize> = text.parse().ok().filter(|_| !text.starts_with(['0', '+']));
        match (Row::new(text.chars().map(|character| Cell::parse(character, self.star))), number) {
            _ if text == "0" => Ok(Item::Row(Row { cells: vec![Cell::Queen], barred: false, digits: Digits::Bare(0) })),
            (Ok(row), number) => Ok(Item::Row(Row { digits: number.map_or(Digits::No, Digits::Bare), ..row })),
            (Err(_), Some(size)) => Ok(Item::Size(size)),
            (Err(cause), None) => Err(cause),
        }
    }

    /// The number of rows says how many dots an ellipsis stands for.
    fn row_strings<'a>(&self, strings: impl Iterator<Item = &'a str>, n: usize) -> Result<Item, Error> {
        let mut rows: Option<Rows> = None;
        for (index, string) in strings.enumerate() {
            let line = self.field_lines.get(index).copied().unwrap_or(self.line);
            let marks = || string.chars().filter(|character| !character.is_whitespace());
            let ellipsis = marks().position(|character| character == '…');
            let dots = (n + 1).saturating_sub(marks().count()).max(1);
            let cells = marks().enumerate().flat_map(|(at, mark)| {
                let (mark, times) = if Some(at) == ellipsis { ('.', dots) } else { (mark, 1) };
                std::iter::repeat_n(Cell::parse(mark, self.star), times)
            });
            let row = Row::new(cells).map_err(|cause| syntax(line, cause))?;
            if row.width() != n {
                return Err(syntax(
                    line,
                    format!("row {} has {} squares, but the board has {n} rows", quoted(string), row.width()),
                ));
            }
            match &mut rows {
                Some(rows) => rows.push(row, line)?,
                None => rows = Some(Rows::new(row, line)),
            }
        }
        rows.map_or(Ok(Item::Nothing), |rows| rows.into_board().map(Item::Grid))
    }
}

/// Spreadsheets and NumPy write 1 as `1.0`, `1.` or `1.000e+00`.
fn without_decimals(field: &str) -> &str {
    let rest = field.trim_start_matches(|character: char| character.is_ascii_digit());
    let (fraction, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "+00"));
    let is_zero = fraction.is_empty() || fraction.trim_end_matches('0') == ".";
    if is_zero && exponent == "+00" && rest.len() < field.len() { &field[..field.len() - rest.len()] } else { field }
}

/// For a message, and never long.
fn quoted(field: &str) -> String {
    let start: String = field.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < field.len() { "..." } else { "" })
}
