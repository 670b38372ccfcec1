//! Tables with a header, as spreadsheets and pandas save them. The header says which fields are the board.

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::read::{brackets::is_opening, fields::whole_number, item::Item, label};

pub struct Table {
    delimiter: u8,
    width: usize,
    layout: Layout,
}

enum Layout {
    /// These fields are a column list, a row of a grid, or a row and a column.
    Fields(Vec<usize>),
    /// One field holds a board in any notation, and another perhaps its size.
    Cell { board: usize, size: Option<usize> },
}

fn split(line: &str, delimiter: u8) -> Option<StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter).trim(Trim::All).buffer_capacity(256);
    builder.from_reader(line.as_bytes()).into_records().next()?.ok()
}

/// The `q` and the 3 of `q3`.
fn stem_and_number(name: &str) -> Option<(&str, usize)> {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}

/// The places of three or more names that count up, in the order of their numbers or letters.
pub fn series(names: &[String]) -> Option<Vec<usize>> {
    numbered(names).or_else(|| lettered(names)).filter(|fields| fields.len() > 2)
}

/// `q1,q2,q3,q4` in any order, or the `,0,1,2,3` of pandas.
fn numbered(names: &[String]) -> Option<Vec<usize>> {
    let (stem, _) = names.iter().filter_map(|name| stem_and_number(name)).find(|&(_, number)| number == 2)?;
    let number = |name| stem_and_number(name).filter(|&(other, _)| other == stem).map(|(_, number)| number);
    let mut fields: Vec<(usize, usize)> = (0..).zip(names).filter_map(|(at, name)| Some((number(name)?, at))).collect();
    // Bare numbers are a column list, unless they are in order after the blank above an index.
    if stem.is_empty() && !(names[0].is_empty() && fields.is_sorted()) {
        return None;
    }
    fields.sort_unstable();
    let counts_from = |first: usize| fields.iter().zip(first..).all(|(&(number, _), expected)| number == expected);
    (counts_from(0) || counts_from(1)).then(|| fields.iter().map(|&(_, at)| at).collect())
}

/// `a,b,c,d`.
fn lettered(names: &[String]) -> Option<Vec<usize>> {
    Some(('a'..='z').map_while(|letter| names.iter().position(|name| name.chars().eq([letter]))).collect())
}

/// Only spaces and delimiters, as in an empty row of a spreadsheet.
pub fn is_blank(line: &str) -> bool {
    line.chars().all(|character| character.is_whitespace() || matches!(character, ',' | ';'))
}

impl Table {
    pub fn from_header(line: &str, is_demanded: bool) -> Option<Table> {
        let first = line.trim_start_matches(['"', ' ']);
        let starts_well = first.starts_with(char::is_alphabetic)
            || first.trim_start_matches([',', ';', '\t', '"']).starts_with(['0', 'a'])
                && first.starts_with([',', ';', '\t']);
        if !is_demanded && (!starts_well || line.contains(is_opening) || line.starts_with("Q,")) {
            return None;
        }
        let delimiter = [b';', b',', b'\t'].into_iter().find(|&delimiter| line.contains(char::from(delimiter)))?;
        let names: Vec<String> = split(line, delimiter)?.iter().map(str::to_lowercase).collect();
        let find = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
        let board = names.iter().rposition(|name| name.len() > 1 && label::names_board(name) || name == "puzzle");
        let is_all_names = names.iter().skip(1).all(|name| name.starts_with(char::is_alphabetic));
        let layout = match (series(&names), find(&["row", "r"]).zip(find(&["col", "column", "c"])), board) {
            (Some(fields), ..) => Layout::Fields(fields),
            (_, Some((row, column)), _) => Layout::Fields(vec![row, column]),
            (.., Some(board)) if is_all_names => Layout::Cell { board, size: find(&["n", "size"]) },
            _ if is_demanded => Layout::Fields((0..names.len()).collect()),
            _ => return None,
        };
        Some(Table { delimiter, width: names.len(), layout })
    }

    /// `c1,c2,c3,c4` is a list of square names, and `,0,1,2,3` one of columns, unless a record follows.
    pub fn may_precede(&self, next: Option<&str>) -> bool {
        let is_name = |field: &str| field.starts_with(char::is_alphabetic) && field.ends_with(char::is_numeric);
        let is_record = |record: StringRecord| record.len() == self.width && !record.iter().all(is_name);
        match next {
            Some(next) => split(next, self.delimiter).is_some_and(is_record),
            None => matches!(self.layout, Layout::Cell { .. }),
        }
    }

    /// The board's part of a record. It is `None` for a line that is no record of this table.
    pub fn record(&self, line: &str) -> Option<Item> {
        let record = split(line, self.delimiter).filter(|record| record.len() == self.width)?;
        if record.iter().all(str::is_empty) {
            return Some(Item::Gap);
        }
        Some(match &self.layout {
            Layout::Fields(fields) => {
                let values: Vec<&str> = fields.iter().map(|&at| &record[at]).collect();
                let is_list = values.iter().any(|value| whole_number(value).is_some_and(|number| number > 1));
                let filled = values.iter().map(|&value| if is_list && value.is_empty() { "_" } else { value });
                Item::Inner(filled.collect::<Vec<_>>().join(","))
            }
            Layout::Cell { board, .. } if record[*board].is_empty() => Item::Text,
            Layout::Cell { board, size } => match size.map(|at| &record[at]) {
                Some(size) => Item::Inner(format!("n = {size}\n{}", &record[*board])),
                None if record[*board].len() < 4 => Item::damaged("this record's board is too short to be one"),
                None => Item::Inner(record[*board].into()),
            },
        })
    }
}
