//! Tables with a header, as spreadsheets and pandas save them.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use super::selection::{may_be_board, spread_board};
use crate::{
    board::ChessName,
    read::{
        fault::Fault,
        settings::{InputFormat, Settings},
        syntax::{
            name::{self, Role},
            title,
            token::{is_digits, is_opening},
            value::{Field, Value},
        },
    },
};

pub struct Table {
    pub header: String,
    names: Vec<String>,
    /// It is set up once, which takes far longer than to split a record.
    splitter: Reader<Cursor<Vec<u8>>>,
}

/// What a line below the header is.
pub enum Entry {
    Cells(Vec<String>),
    /// To be read as if it stood in plain text: a footer, or the fields of a board that may go on in the next record.
    Plain(String),
}

impl Table {
    /// The table that `line` may head. The line below, which `below` fetches, settles whether it does.
    pub fn headed_by(line: &str, below: impl FnOnce() -> Option<String>, settings: &Settings) -> Option<Table> {
        let delimiter =
            b";\t,".iter().copied().max_by_key(|&sign| line.bytes().filter(|&byte| byte == sign).count())?;
        let is_named = settings.field.is_some() || settings.puzzle_field.is_some();
        let is_demanded = settings.format == InputFormat::Csv || is_named;
        let may_be = is_demanded
            || line.contains(char::is_alphabetic)
            || line.trim_start_matches('"').starts_with(char::from(delimiter));
        if !may_be || line.trim_start().starts_with(is_opening) || !is_demanded && line.contains(['[', '{', '=']) {
            return None;
        }
        let splitter =
            ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(Cursor::default());
        let mut table = Table { header: line.into(), names: Vec::new(), splitter };
        table.names = table.split(line).ok()?;
        while table.names.pop_if(|name| name.is_empty()).is_some() {}
        let names: Vec<&str> = table.names.iter().map(String::as_str).collect();
        let series = name::series(&names);
        let is_name = |name: &&str| {
            name.starts_with(|first: char| first.is_alphabetic() || "_#".contains(first)) && !name.contains(':')
        };
        let odd = (0..names.len())
            .filter(|at| !is_name(&names[*at]) && !series.as_ref().is_some_and(|places| places.contains(at)));
        let has_names = odd
            .into_iter()
            .all(|at| names[at].starts_with("Unnamed") || names[at].is_empty() && (at == 0 || series.is_some()));
        let has_board =
            names.iter().any(|name| !matches!(Role::of(name), Role::Other | Role::Size) && !name.contains(' '));
        let is_known = series.is_some()
            || has_board
            || names.iter().any(|name| name::is_row(name)) && names.iter().any(|name| name::is_column(name));
        if names.iter().filter(|name| !name.is_empty()).count() < 2 {
            let is_field = [&settings.field, &settings.puzzle_field].iter().any(|field| field.as_deref() == Some(line));
            let is_quoted =
                || below().is_some_and(|below| below.starts_with('"') && !below.trim_end().ends_with("\","));
            return (is_field || line == "row0" || has_board && has_names && (is_demanded || is_quoted()))
                .then_some(table);
        } else if is_demanded || !has_names || !is_known && title::parse(&names.join(" "), false).is_none() {
            return is_demanded.then_some(table);
        }
        let (width, is_values) =
            (names.len(), names.iter().any(|name| is_digits(name) || ChessName::parse(name).is_some()));
        let Some(below) = below() else { return (is_known && !is_values).then_some(table) };
        let cells = table.split(&below).ok()?;
        // A quoted field may go on in later lines.
        let fits = cells.len() >= width || below.matches('"').count() % 2 == 1;
        let has_names_below = is_values && cells.iter().all(|cell| ChessName::parse(cell).is_some());
        let holds_board = || cells.iter().any(|cell| may_be_board("", &Value::Quoted(cell.into())));
        ((fits || !is_values && series.is_some()) && !has_names_below && (is_known || holds_board())).then_some(table)
    }

    fn split(&mut self, text: &str) -> Result<Vec<String>, Fault> {
        *self.splitter.get_mut() = Cursor::new(text.into());
        let mut record = StringRecord::new();
        let started = self.splitter.seek_raw(SeekFrom::Start(0), Position::new());
        let has_second = started
            .and_then(|()| self.splitter.read_record(&mut record))
            .and_then(|_| self.splitter.read_record(&mut StringRecord::new()));
        match has_second {
            Ok(false) => {
                Ok(record.iter().map(|cell| if cell.contains('\n') { cell } else { cell.trim() }.into()).collect())
            }
            _ => Err("a quote stands inside a field that does not start with one".into()),
        }
    }

    /// Whether its header is the one that a list of size `n` is written with.
    pub fn is_as_listed(&self, n: usize) -> bool {
        self.header == (0..n).map(|row| format!("row{row}")).collect::<Vec<_>>().join(",")
    }

    pub fn fields<'a>(&'a self, cells: &'a [String]) -> Vec<Field<'a>> {
        self.names.iter().zip(cells).map(|(name, cell)| (name.into(), Value::Quoted(cell.into()))).collect()
    }

    pub fn entry(&mut self, text: &str, settings: &Settings) -> Result<Entry, Fault> {
        let (mut cells, width) = (self.split(text)?, self.names.len());
        while cells.len() > width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let is_alone = cells.iter().skip(1).all(String::is_empty) && width > 1;
        if cells.len() != width && !is_alone {
            return Err(format!("this record has {} fields, but its header has {width}", cells.len()).into());
        }
        let fields = self.fields(&cells);
        let spread = spread_board(&fields).filter(|_| settings.field.is_none() && settings.puzzle_field.is_none());
        let is_sentence = cells.first().is_some_and(|first| first.contains(char::is_alphabetic) && first.contains(' '));
        if is_alone
            && (cells.len() < width || cells[0].is_empty() || is_sentence && Role::of(&self.names[0]) == Role::Other)
        {
            return Ok(Entry::Plain(cells.into_iter().next().unwrap_or_default()));
        }
        let places = match spread {
            Some((places, _)) => places,
            None if settings.format == InputFormat::Csv
                && cells.iter().all(|cell| cell.len() < 4 || is_digits(cell) && cell.len() < 8)
                && self.names.iter().all(|name| Role::of(name) == Role::Other) =>
            {
                (0..width).filter(|&at| !self.names[at].is_empty()).collect()
            }
            None => return Ok(Entry::Cells(cells)),
        };
        // Beside a row and a column, even a word or a number may say that the square is no queen's.
        let is_plain = |(name, value): &Field| match name.to_lowercase().as_str() {
            "" | "id" | "index" | "queen" => true,
            _ => {
                Role::of(name) == Role::Other && !may_be_board(name, value) && !(places.len() == 2 && settings.puzzles)
            }
        };
        if places.len() < width && !(0..width).all(|at| places.contains(&at) || is_plain(&fields[at])) {
            let unclear = "beside a queen's row and column, a table may have only an index";
            return if places.len() == 2 { Err(unclear.into()) } else { Ok(Entry::Cells(cells)) };
        }
        let values: Vec<&str> = places.iter().map(|&at| if cells[at].is_empty() { "_" } else { &cells[at] }).collect();
        Ok(Entry::Plain(values.join(",")))
    }
}
