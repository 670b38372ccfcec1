//! Tables with a header, as spreadsheets and pandas save them.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use super::selection::{may_be_board, with_spread_board};
use crate::board::ChessName;
use crate::read::syntax::{Field, Role, Value, has_word, is_among, is_digits, is_opening, name};
use crate::read::{InputFormat, Refusal, Settings};

pub struct Table {
    pub header: String,
    names: Vec<String>,
    /// It is set up once, which takes far longer than to split a record.
    splitter: Reader<Cursor<Vec<u8>>>,
}

impl Table {
    /// The table that `line` may head. The line below, which `below` fetches, settles whether it does.
    pub fn headed_by(line: &str, below: impl FnOnce() -> String, settings: &Settings) -> Option<Table> {
        let is_demanded = settings.format == InputFormat::Csv || settings.context().fields != [None; 2];
        let has_names = line.contains(char::is_alphabetic) || line.starts_with([',', ';', '\t']);
        if line.trim_start().starts_with(is_opening) || !is_demanded && (!has_names || line.contains(['[', '='])) {
            return None;
        }
        let delimiter = b";\t,".iter().max_by_key(|&&sign| line.matches(char::from(sign)).count())?;
        let splitter = ReaderBuilder::new().flexible(true).delimiter(*delimiter).from_reader(Cursor::default());
        let mut table = Table { header: line.into(), names: Vec::new(), splitter };
        table.names = table.split(line).ok()?;
        while table.names.pop_if(|name| name.is_empty()).is_some() {}
        let is_several = table.names.len() > 1;
        if is_demanded && is_several || settings.context().fields.contains(&Some(line)) || line == "row0" {
            return Some(table);
        }
        let below = below();
        let (cells, names) = (table.split(&below).ok()?, Vec::from_iter(table.names.iter().map(String::as_str)));
        let is_name = |name: &&str| !name.starts_with(char::is_numeric) && name.split(' ').count() <= 3;
        let is_spread = name::series(&names).is_some() || name::row_and_column(&names).is_some();
        let has_board = names.iter().any(|name| Role::of(name) != Role::Other && !name.contains(char::is_numeric));
        let holds_board = cells.iter().any(|cell| may_be_board("field", &Value::Quoted(cell.into())));
        let fits = cells.len() > 1 && cells.iter().skip(names.len()).all(String::is_empty);
        // `a1,a2,a3,a4` and `,0,1,2,3` may be boards, unless a record of another kind follows.
        let is_value = |name: &str| is_digits(name) || ChessName::parse(name).is_some();
        let has_record = cells.len() >= names.len() && cells.iter().all(|cell| ChessName::parse(cell).is_none());
        let is_header = match names.iter().any(|name| is_value(name)) {
            true => is_spread && has_record,
            false if !is_several => has_board && below.starts_with('"') && !below.ends_with("\","),
            false => names.iter().all(is_name) && (is_spread || (has_board || holds_board) && fits),
        };
        is_header.then_some(table)
    }

    pub fn split(&mut self, text: &str) -> Result<Vec<String>, Refusal> {
        let (splitter, mut record) = (&mut self.splitter, StringRecord::new());
        splitter.set_headers(StringRecord::new());
        *splitter.get_mut() = Cursor::new(text.into());
        let start = splitter.seek_raw(SeekFrom::Start(0), Position::new());
        if start.and_then(|()| splitter.read_record(&mut record)).is_err() || splitter.records().next().is_some() {
            return Err("a quote stands inside a field that does not start with one".into());
        }
        Ok(record.iter().map(|cell| if cell.contains('\n') { cell } else { cell.trim() }.into()).collect())
    }

    pub fn fields<'a>(&'a self, cells: &'a [String]) -> Vec<Field<'a>> {
        self.names.iter().zip(cells).map(|(name, cell)| (name.into(), Value::Quoted(cell.into()))).collect()
    }

    /// What stands for these cells in plain text, if they are a footer, or the values of a board that may go on in the
    /// next record.
    pub fn plain(&self, cells: &[String], settings: &Settings) -> Result<Option<String>, Refusal> {
        let width = self.names.len();
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let is_footer = filled == 1 && has_word(&cells[0]) && (cells.len() == 1 || cells[0].contains(": "));
        if width > 1 && (filled == 0 || is_footer) {
            return Ok(Some(cells.concat()));
        } else if cells.len() < width || filled > width {
            return Err(format!("this record has {} fields, but its header has {width}", cells.len()).into());
        }
        let fields = self.fields(cells);
        let Some(joined) = with_spread_board(&fields).filter(|_| settings.context().fields == [None; 2]) else {
            let is_value = |field: &Field| Role::of(&field.0) == Role::Other && field.1.number().is_some();
            return Ok((settings.format == InputFormat::Csv && fields.iter().all(is_value)).then(|| cells.join(",")));
        };
        let values: Vec<&str> = joined[0].1.items().iter().filter_map(Value::token).collect();
        // Beside a row and a column, even a word or a number may say that the square is no queen's.
        let is_aside = |(name, value): &Field| Role::of(name) == Role::Other && !may_be_board(name, value);
        let is_index = |field: &Field| field.0.is_empty() || is_among(&field.0, "id index queen");
        match joined[1..].iter().all(|field| is_index(field) || values.len() != 2 && is_aside(field)) {
            false if values.len() == 2 => Err("beside a queen's row and column, there may be only an index".into()),
            is_plain => Ok(is_plain.then(|| values.join(","))),
        }
    }
}
