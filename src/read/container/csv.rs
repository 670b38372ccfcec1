//! Tables with a header, as spreadsheets and pandas save them. The header says which fields are the board.

use std::borrow::Cow;

use csv::{ReaderBuilder, Trim};

use super::field::{self, COLUMN, ROW};
use crate::{
    board::ChessName,
    read::{
        choice,
        item::Item,
        settings::{InputFormat, Settings},
        statement,
        syntax::{
            comment,
            label::{self, Name, Role},
            prose,
            run::Run,
            token::{is_opening, whole_number},
        },
    },
};

pub struct Table {
    header: String,
    delimiter: char,
    names: Vec<String>,
    layout: Layout,
    /// The other fields that may name a part of a puzzle.
    parts: Vec<usize>,
}

enum Layout {
    /// These fields are a column list, a row of a grid, or a row and a column.
    Values(Vec<usize>),
    /// One field holds a board in any notation, and another perhaps its size.
    Cell { board: usize, size: Option<usize> },
}

fn split(line: &str, delimiter: char) -> Vec<Cow<'_, str>> {
    // To set up the crate's reader takes far longer than to split a line.
    if !line.contains('"') {
        return line.split(delimiter).map(|field| field.trim().into()).collect();
    }
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter as u8).trim(Trim::All).buffer_capacity(256);
    let record = builder.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
    record.iter().map(|field| field.to_string().into()).collect()
}

impl Table {
    /// `is_first` says that no table has come before.
    pub fn from_header(line: &str, is_first: bool, settings: &Settings) -> Option<Table> {
        let is_demanded = settings.format == InputFormat::Csv && is_first;
        let first = line.trim_start_matches(['"', ' ']);
        let is_of_pandas = first.starts_with([',', ';', '\t'])
            && first.trim_start_matches([',', ';', '\t', '"']).starts_with(['0', 'a']);
        let starts_well = first.starts_with(char::is_alphabetic) && !line.starts_with("Q,") || is_of_pandas;
        if !is_demanded && (!starts_well || line.contains(is_opening)) {
            return None;
        }
        let delimiter =
            [';', ',', '\t'].into_iter().find(|&sign| line.contains(sign)).or((line == "row0").then_some(','))?;
        let names: Vec<String> = split(line, delimiter).iter().map(|name| name.to_lowercase()).collect();
        let find = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
        // Of a puzzle and its solution, each reader takes the one that it is for.
        let last_board = names.iter().rposition(|name| name.len() > 1 && label::names_board(name));
        let board = if settings.puzzles { find(&["puzzle"]).or(last_board) } else { last_board.or(find(&["puzzle"])) };
        // Every line may end in a delimiter.
        let named = if names.len() > 2 { names.strip_suffix(&[String::new()]).unwrap_or(&names) } else { &names };
        let is_all_names = named.iter().skip(1).all(|name| name.starts_with(char::is_alphabetic));
        let layout = match (field::series(&names), find(&ROW).zip(find(&COLUMN)), board) {
            (Some(fields), ..) => Layout::Values(fields),
            (_, Some(pair), _) => Layout::Values(vec![pair.0, pair.1]),
            (.., Some(board)) if is_all_names => Layout::Cell { board, size: find(&["n", "size"]) },
            _ if is_demanded => Layout::Values((0..names.len()).collect()),
            _ => return None,
        };
        let is_part = |name: &str| label::role(name) != Role::Unknown && !label::names_board(name) && name != "puzzle";
        let parts = (0..names.len()).filter(|&at| is_part(&names[at])).collect();
        Some(Table { header: line.into(), delimiter, names, layout, parts })
    }

    /// `c1,c2,c3,c4` is a list of square names, and `,0,1,2,3` one of columns, unless a record follows.
    pub fn may_precede(&self, next: Option<&str>) -> bool {
        let is_name = |field: &str| field.starts_with(char::is_alphabetic) && field.ends_with(char::is_numeric);
        let is_record =
            |fields: Vec<Cow<str>>| fields.len() == self.names.len() && !fields.iter().all(|field| is_name(field));
        let is_value = |name: &String| ChessName::parse(name).is_some() || whole_number(name).is_some();
        next.is_some_and(|next| is_record(split(next, self.delimiter)))
            || !self.names.iter().any(is_value) && (next.is_none() || self.names[0] == "row0")
    }

    /// What a line below the header holds. It is `None` for a line that is no record of this table.
    pub fn record(&self, line: &str, after_gap: bool, settings: &Settings) -> Option<Item> {
        let record = self.fields(line, after_gap, settings)?;
        (!matches!(record, Item::Damaged(_)) || !is_solution(line, settings)).then_some(record)
    }

    fn fields(&self, line: &str, after_gap: bool, settings: &Settings) -> Option<Item> {
        let (mut fields, width) = (split(line, self.delimiter), self.names.len());
        while fields.len() > width && fields.pop_if(|field| field.is_empty()).is_some() {}
        if line == self.header {
            return Some(Item::Boundary);
        } else if fields.iter().all(|field| field.is_empty()) {
            return Some(Item::Gap);
        } else if fields.len() != width {
            let is_other = after_gap || line.starts_with(|first: char| first.is_alphabetic() || is_opening(first));
            let is_near = fields.len() > 1 && fields.len().abs_diff(width) == 1;
            let cause = format!("this record has {} fields, but its header has {width}", fields.len());
            return (is_near && !is_other && !prose::is_text(line)).then(|| Item::damaged(cause));
        }
        let (size, board) = match self.layout {
            Layout::Values(ref places) => (None, values(places.iter().map(|&at| &*fields[at]).collect(), settings)),
            Layout::Cell { board, .. } if fields[board].is_empty() => return Some(Item::Text),
            Layout::Cell { board, size: None } if fields[board].len() < 4 => {
                return Some(Item::damaged("this record's board is too short to be one"));
            }
            // Under these names, each record may be one row of a grid.
            Layout::Cell { board, size: None } if matches!(&self.names[board][..], "board" | "grid") => {
                (None, Item::Embedded(fields[board].to_string()))
            }
            Layout::Cell { board, size } => {
                let size = size.map(|at| &fields[at]).filter(|size| !size.is_empty());
                let size = size.map(|size| whole_number(size).and_then(|size| size.try_into().ok()).ok_or(()));
                (size.transpose().ok()?, field::board(&fields[board], settings))
            }
        };
        let part = |&at: &usize| {
            let item =
                statement::part(&self.names[at], &fields[at], matches!(self.layout, Layout::Cell { .. }), settings);
            Some((Some(Name::of_key(&self.names[at])), item?))
        };
        let mut parts: Vec<_> = self.parts.iter().filter_map(part).collect();
        if size.is_none() && parts.is_empty() {
            return Some(board);
        }
        let size = size.map(|size| (None, Item::Size { size, is_data: false }));
        parts.splice(..0, size.into_iter().chain([(Some(Name::of_key("board")), board)]));
        Some(Item::apart(parts))
    }
}

/// A solution with a label, in brackets or of another size may stand below a table, and is no damaged record of it.
fn is_solution(line: &str, settings: &Settings) -> bool {
    matches!(statement::parse(line, settings).item, Item::Columns(columns) if columns.is_solution(settings.base))
}

/// In a column list, a blank field is an empty row.
fn values(mut values: Vec<&str>, settings: &Settings) -> Item {
    values.iter_mut().for_each(|value| *value = comment::without_trailing(value).trim_end());
    if values.contains(&"") && values.iter().any(|value| whole_number(value) > Some(1)) {
        values.iter_mut().filter(|value| value.is_empty()).for_each(|value| *value = "_");
    }
    let run = Run::closed(values, "");
    match statement::sound(choice::run(&run, settings)) {
        Ok(item) => item,
        Err(_) if prose::is_text(&run.values.join(",")) => Item::Text,
        Err(fault) => Item::Damaged(fault),
    }
}
