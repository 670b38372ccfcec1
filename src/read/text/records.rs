//! The records of a text, with a look ahead. Empty lines, comments and borders leave only a gap in the line numbers.
//!
//! A refusal is a record like any other, so looking ahead never blames one board for the next.

use std::{collections::VecDeque, io::Read};

use super::cut;
use crate::read::notation::{Draft, Row, pairs};
use crate::read::syntax::{Value, has_word, title};
use crate::read::{Input, InputFormat, Refusal, Settings, container::table::Table};

pub struct Record {
    pub line: u64,
    pub text: String,
    pub kind: Kind,
}

pub enum Kind {
    /// A line, and the further lines of its lists.
    Line,
    Row(Row),
    /// One mark again and again, such as `----` or `,,,`: a rule, or else an empty row.
    Rule(Row),
    /// One board of a list of boards, which may be too long to hold.
    Element,
    Cells(Vec<String>),
    Broken(Refusal),
}

pub type Text<'a> = Records<dyn Read + 'a>;

pub struct Records<R: ?Sized> {
    pub settings: Settings,
    pub ready: VecDeque<Record>,
    pub place: Place,
    pub input: Input<R>,
}

/// How far the input has been cut.
#[derive(Default)]
pub struct Place {
    pub lines: u64,
    /// A table starts above the first board, or not at all.
    pub is_past_start: bool,
    pub table: Option<Table>,
    pub is_in_list: bool,
    /// In a row. Four could be a grid in unknown marks.
    borders: u32,
    pub text_lines: u64,
    pub first_text: Option<(u64, String)>,
}

impl Text<'_> {
    /// The record after the next `skipped`.
    pub fn peek(&mut self, skipped: usize) -> Option<&Record> {
        self.peek_up_to(skipped, u64::MAX)
    }

    /// The same if it starts by `last_line`. It does not wait for what is below that.
    pub fn peek_up_to(&mut self, skipped: usize, last_line: u64) -> Option<&Record> {
        while self.ready.len() <= skipped && self.place.lines < last_line {
            if !self.place.is_in_list && self.input.byte(0).is_none() {
                break;
            } else if let Err(refusal) = self.fetch() {
                // Nothing shows where the next record starts.
                self.place.is_in_list = false;
                self.input.fail(refusal.at(self.place.lines + 1));
            }
        }
        self.ready.get(skipped).filter(|record| record.line <= last_line)
    }

    /// How many records from the one at `from` on are wanted, and no more than `step` lines apart, up to `most`.
    pub fn run(&mut self, from: usize, step: u64, most: usize, mut is_wanted: impl FnMut(&Record) -> bool) -> usize {
        let mut reach = u64::MAX;
        let mut takes = |at| {
            let record = self.peek_up_to(at, reach).filter(|record| is_wanted(record));
            record.inspect(|record| reach = record.line.saturating_add(step)).is_some()
        };
        (from..from + most).take_while(|&at| takes(at)).count()
    }

    pub fn take(&mut self, count: usize) -> Vec<Record> {
        self.ready.drain(..count).collect()
    }

    pub fn count_text(&mut self, text: &str, line: u64) {
        self.place.text_lines += 1;
        if self.place.first_text.as_ref().is_none_or(|first| line < first.0) {
            self.place.first_text = Some((line, text.trim().chars().take(60).collect()));
        }
    }

    fn advance(&mut self, length: usize) {
        self.place.lines += self.input.peek(0).iter().take(length).filter(|&&byte| byte == b'\n').count() as u64;
        self.input.consume(length);
    }

    fn push(&mut self, text: String, kind: Kind) {
        self.place.borders = 0;
        self.ready.push_back(Record { line: self.place.lines + 1, text, kind });
    }

    fn fetch(&mut self) -> Result<(), Refusal> {
        if self.place.is_in_list || self.place.table.is_none() && self.enters_list_of_boards()? {
            return self.fetch_element();
        }
        let (line, (text, mut end)) = (self.place.lines + 1, cut::line(&mut self.input, 0)?);
        if is_comment(&text) && (self.place.table.is_none() || !text.contains([',', ';', '\t'])) {
            self.count_text(&text, line);
        } else if self.place.table.is_some() {
            end = self.fetch_table_record(text, end)?;
        } else if !self.place.is_past_start && self.starts_table(&text, end) {
        } else if text.contains(['[', '(', '{', '/', '%', '#', '$', '=']) {
            match cut::record(&mut self.input, 0, false) {
                Ok((whole, whole_end)) => {
                    if whole.trim().is_empty() {
                        self.count_text(&text, line)
                    } else {
                        self.add(whole)
                    }
                    end = whole_end;
                }
                Err(refusal) => self.push(text, Kind::Broken(refusal)),
            }
        } else {
            self.add(text);
        }
        self.advance(end);
        Ok(())
    }

    /// Sorts a line by what it could be.
    fn add(&mut self, text: String) {
        let (marks, trimmed) = (&self.settings.marks, text.trim());
        let may_be_row = !marks.0.is_empty() || !text.contains(|sign| matches!(sign, '2'..='9')) && trimmed != "-1";
        let row = may_be_row.then(|| Row::parse(&text, marks).ok()).flatten();
        // A lone 0 is a column list.
        let row = row.filter(|row| row.width > usize::from(trimmed.contains('0')));
        let is_all = |signs: &str| trimmed.chars().all(|sign| signs.contains(sign) && marks.given(sign).is_none());
        let is_rule = ["-|", "_|", "–", "—", "#", ",", ";"].into_iter().any(is_all) && !text.contains("| ");
        match row {
            Some(row) if is_rule && row.width > 1 && marks.given(' ').is_none() => self.push(text, Kind::Rule(row)),
            Some(row) if self.settings.allows(InputFormat::Grid) => self.push(text, Kind::Row(row)),
            None if trimmed.is_empty() => self.place.borders = 0,
            None if is_border(trimmed) && self.place.borders < 3 => self.place.borders += 1,
            _ => self.push(text, Kind::Line),
        }
    }

    fn starts_table(&mut self, header: &str, mut end: usize) -> bool {
        let below = || {
            end = cut::find(&mut self.input, end, |byte| byte != b'\n').unwrap_or(end);
            let line = self.input.byte(end).and_then(|_| cut::line(&mut self.input, end).ok());
            line.unwrap_or_default().0
        };
        let is_row = Row::parse(header, &self.settings.marks).is_ok();
        self.place.table = (!is_row).then(|| Table::headed_by(header, below, &self.settings)).flatten();
        self.place.table.is_some()
    }

    /// A line break between quotes belongs to its field. Returns where the next record starts.
    fn fetch_table_record(&mut self, mut text: String, mut end: usize) -> Result<usize, Refusal> {
        let is_odd = |text: &str| text.matches('"').count() % 2 == 1;
        let mut is_open = is_odd(&text) && text.split([',', ';', '\t']).any(|cell| cell.starts_with('"'));
        while is_open {
            self.input.byte(end).ok_or("a quote opens in this record that is never closed")?;
            let (next, next_end) = cut::line(&mut self.input, end)?;
            (text, end, is_open) = (text + "\n" + &next, next_end, !is_odd(&next));
        }
        if let Some(table) = self.place.table.as_mut().filter(|table| table.header != text && !text.is_empty()) {
            match table.split(&text).and_then(|cells| Ok((table.plain(&cells, &self.settings)?, cells))) {
                Ok((Some(plain), _)) => self.add(plain),
                Ok((None, cells)) => self.push(text, Kind::Cells(cells)),
                Err(refusal) => self.push(text, Kind::Broken(refusal)),
            }
        }
        Ok(end)
    }

    /// Enters a list whose first element is a whole board, and so no row or pair.
    fn enters_list_of_boards(&mut self) -> Result<bool, Refusal> {
        if self.input.byte(0) == Some(b'[') && cut::opens_list(&mut self.input, 1)? {
            let (first, settings) = (cut::record(&mut self.input, 1, true).unwrap_or_default().0, &self.settings);
            let is_part = |value: &Value| Row::of(value, 0, &settings.marks).is_ok() || pairs::pair(value).is_some();
            let is_whole = |value: Value| !is_part(&value) && Draft::of(&value, settings.context()).is_ok();
            self.place.is_in_list = first.trim_end().ends_with([']', '}']) && Value::parse(&first).is_ok_and(is_whole);
            self.advance(self.place.is_in_list.into());
        }
        Ok(self.place.is_in_list)
    }

    fn fetch_element(&mut self) -> Result<(), Refusal> {
        let start = cut::find(&mut self.input, 0, |byte| !byte.is_ascii_whitespace() && byte != b',')?;
        self.advance(start);
        let (text, end) = cut::record(&mut self.input, 0, true)?;
        if !text.trim().is_empty() {
            self.push(text, Kind::Element);
        }
        self.place.is_in_list = self.input.byte(end) != Some(b']');
        self.advance(end + usize::from(!self.place.is_in_list));
        Ok(())
    }
}

/// A whole line that is a comment. `#`, `%`, `$` and `c` may also be marks, headings, mathematics and names.
fn is_comment(line: &str) -> bool {
    let (sign, rest) = line.trim_start().split_at_checked(1).unwrap_or_default();
    let is_row = || !has_word(rest) && !rest.contains(|digit| matches!(digit, '2'..='9')) && title::has_marks(line);
    let is_remark = || rest.is_empty() || rest.starts_with(' ') && !is_row();
    match sign {
        "/" => rest.starts_with('/'),
        "%" => rest.starts_with("**") || !rest.starts_with('*') && !is_row(),
        "#" => rest.trim_start().starts_with(char::is_alphabetic) && is_remark() || rest.starts_with("show"),
        "$" => !rest.contains(['$', '[']) && is_remark(),
        "c" => !rest.trim_start().starts_with(['=', ':', '[']) && is_remark(),
        _ => false,
    }
}

/// What frames a board or announces it, and holds nothing.
fn is_border(line: &str) -> bool {
    let is_drawn = line.chars().all(|sign| "+-=|:_~* ".contains(sign) || ('─'..='╿').contains(&sign));
    let is_fence = line.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_lowercase));
    is_drawn || is_fence || matches!(line, "SAT" | "s SATISFIABLE" | "language ESSENCE' 1.0")
}
