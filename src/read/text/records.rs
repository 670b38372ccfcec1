//! The records of a text, with a look ahead. Empty lines, comments and borders leave only a gap in the line numbers.
//!
//! A fault is a record like any other, so looking ahead never blames one board for the next.

use std::{collections::VecDeque, io::Read};

use super::cut::{Cut, Extent, LONGEST_RECORD, cut, find, too_long};
use crate::read::{
    container::table::{Entry, Table},
    fault::Fault,
    input::Input,
    notation::{draft::Draft, pairs, row::Row},
    settings::{InputFormat, Settings},
    syntax::{title, token::has_word, value::Value},
};

const NOT_TEXT: &str = "this is not text; UTF-16 needs a byte-order mark, and bytes are read as boards only if the \
                        first is a solution, or their size is given";
/// Of the first line that is passed over.
const LONGEST_QUOTE: usize = 60;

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
    /// One board of a list that is too long to hold.
    Element,
    Cells(Vec<String>),
    Broken(Fault),
}

pub struct Records<R: ?Sized> {
    pub settings: Settings,
    pub ready: VecDeque<Record>,
    /// Of the next byte, from 1.
    pub line: u64,
    /// A table starts above the first board, or not at all.
    pub may_start_table: bool,
    pub table: Option<Table>,
    /// Inside a list of boards, whose elements are the records.
    pub is_in_list: bool,
    borders: u32,
    pub text_lines: u64,
    pub first_text: Option<(u64, String)>,
    pub input: Input<R>,
}

impl<R> Records<R> {
    pub fn new(input: Input<R>, settings: Settings) -> Records<R> {
        Records {
            may_start_table: settings.allows(InputFormat::Csv)
                || settings.allows(InputFormat::Line)
                || settings.allows(InputFormat::Columns),
            settings,
            ready: VecDeque::new(),
            line: 1,
            table: None,
            is_in_list: false,
            borders: 0,
            text_lines: 0,
            first_text: None,
            input,
        }
    }
}

impl Records<dyn Read + '_> {
    /// The record after the next `skipped`.
    pub fn peek(&mut self, skipped: usize) -> Option<&Record> {
        self.peek_up_to(skipped, u64::MAX)
    }

    /// The same if it starts by `last_line`. It does not wait for what is below that.
    pub fn peek_up_to(&mut self, skipped: usize, last_line: u64) -> Option<&Record> {
        while self.ready.len() <= skipped && self.line <= last_line && self.fetch() {}
        self.ready.get(skipped).filter(|record| record.line <= last_line)
    }

    pub fn skip(&mut self, count: usize) {
        self.ready.drain(..count);
    }

    pub fn count_text(&mut self, text: &str, line: u64) {
        self.text_lines += 1;
        if self.first_text.as_ref().is_none_or(|first| line < first.0) {
            self.first_text = Some((line, text.trim().chars().take(LONGEST_QUOTE).collect()));
        }
    }

    /// Reads a line or an element. Returns false at the end of the input.
    fn fetch(&mut self) -> bool {
        let line = self.line;
        let fetched = match self.input.byte(0) {
            _ if self.is_in_list => self.element(),
            None => return false,
            Some(_) if self.table.is_none() && self.opens_list_of_boards() => Ok(()),
            Some(_) => self.physical_line(0).and_then(|(text, end)| self.take_line(text, end)),
        };
        // Nothing shows where the next record starts.
        if let Err(fault) = fetched {
            self.is_in_list = false;
            self.input.fail(fault.at(line));
        }
        true
    }

    fn advance(&mut self, length: usize) {
        let bytes = self.input.peek(0);
        self.line += bytes[..length.min(bytes.len())].iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.input.consume(length);
    }

    fn push(&mut self, line: u64, text: String, kind: Kind) {
        self.borders = 0;
        self.ready.push_back(Record { line, text, kind });
    }

    /// The line that starts at `start`, and where the next does.
    fn physical_line(&mut self, start: usize) -> Result<(String, usize), Fault> {
        let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t' | 0x0c | 0x1a | 0x1b);
        let mut end = find(&mut self.input, start, is_control);
        // One such character may be a slip.
        if self.input.byte(end).is_some_and(|byte| byte != b'\n') {
            end = find(&mut self.input, end + 1, is_control);
        }
        match self.input.byte(end) {
            _ if end > LONGEST_RECORD => Err(too_long()),
            None | Some(b'\n') => Ok((cleaned(self.input.peek(0)[start..end].to_vec()), end + 1)),
            Some(_) => Err(NOT_TEXT.into()),
        }
    }

    fn take_line(&mut self, text: String, end: usize) -> Result<(), Fault> {
        let line = self.line;
        if text.contains('\u{1b}') && self.table.is_none() {
            self.push(line, text, Kind::Broken("this line has a terminal's colour codes; turn them off".into()));
        } else if self.table.is_some() && !text.starts_with("//") && !text.starts_with("# ") {
            return self.take_table_record(text, end);
        } else if is_comment(&text) {
            self.count_text(&text, line);
        } else if self.may_start_table && !text.is_empty() && self.start_table(&text, end) {
        } else if text.contains(['[', '(', '{', '/', '%', '#', '$'])
            && !self.settings.marks.0.iter().any(|mark| "[({/".contains(mark.0))
        {
            self.take_lines_of_list(text, end);
            return Ok(());
        } else {
            self.add(text, line);
        }
        self.advance(end);
        Ok(())
    }

    fn take_lines_of_list(&mut self, first: String, first_end: usize) {
        let line = self.line;
        match cut(&mut self.input, 0, Extent::Line) {
            Ok(Cut { text, end }) => {
                let text = cleaned(text);
                self.advance(end + 1);
                if text.trim().is_empty() { self.count_text(&first, line) } else { self.add(text, line) }
            }
            Err(fault) => {
                self.push(line, first, Kind::Broken(fault));
                self.advance(first_end);
                // The rest of a list over several lines is indented.
                while self.input.byte(0).is_some_and(|byte| b" \t]})".contains(&byte)) {
                    let end = find(&mut self.input, 0, |byte| byte == b'\n');
                    self.advance(end + 1);
                }
            }
        }
    }

    /// Sorts a line by what it could be.
    fn add(&mut self, text: String, line: u64) {
        let (marks, trimmed) = (&self.settings.marks, text.trim());
        if trimmed.is_empty() && !text.contains('\t') && (text.is_empty() || marks.given(' ').is_none()) {
            self.borders = 0;
            return;
        }
        let may_be_row =
            !marks.0.is_empty() || !text.contains(|sign| matches!(sign, '2'..='9' | '{')) && trimmed != "-1";
        let row = may_be_row.then(|| Row::parse(&text, marks).ok()).flatten().filter(|row| row.width > 0);
        let is_all = |signs: &str| trimmed.chars().all(|sign| signs.contains(sign) && marks.given(sign).is_none());
        let is_rule = ["-|", "_|", "–", "—", "#", ",", ";"].into_iter().any(is_all) && !is_all("|")
            || trimmed.is_empty() && text.contains('\t');
        match row {
            Some(row) if is_rule && row.width > 1 => self.push(line, text, Kind::Rule(row)),
            Some(row) if self.settings.allows(InputFormat::Grid) => self.push(line, text, Kind::Row(row)),
            None if is_border(trimmed) && self.borders < 3 => self.borders += 1,
            _ => self.push(line, text, Kind::Line),
        }
    }

    fn start_table(&mut self, header: &str, mut end: usize) -> bool {
        let settings = self.settings.clone();
        let is_row = Row::parse(header, &settings.marks).is_ok();
        let below = || loop {
            self.input.byte(end)?;
            let (text, next) = self.physical_line(end).ok()?;
            end = next;
            if text.contains(|sign: char| !sign.is_whitespace() && !",;".contains(sign)) {
                return Some(text);
            }
        };
        self.table = (!is_row).then(|| Table::headed_by(header, below, &settings)).flatten();
        self.table.is_some()
    }

    /// A line break between quotes belongs to its field.
    fn take_table_record(&mut self, mut text: String, mut end: usize) -> Result<(), Fault> {
        let (line, is_odd) = (self.line, |text: &str| text.matches('"').count() % 2 == 1);
        let mut is_open =
            is_odd(&text) && (text.starts_with('"') || [",\"", ";\"", "\t\""].iter().any(|start| text.contains(start)));
        while is_open {
            self.input.byte(end).ok_or("a quote opens in this record that is never closed")?;
            let (next, next_end) = self.physical_line(end)?;
            (text, end, is_open) = (text + "\n" + &next, next_end, !is_odd(&next));
        }
        self.advance(end);
        let Some(table) = self.table.as_mut().filter(|table| table.header != text && !text.is_empty()) else {
            return Ok(());
        };
        match table.entry(&text, &self.settings) {
            Ok(Entry::Cells(cells)) => self.push(line, text, Kind::Cells(cells)),
            Ok(Entry::Plain(text)) => self.add(text, line),
            Err(fault) => self.push(line, text, Kind::Broken(fault)),
        }
        Ok(())
    }

    /// Enters a list whose first element is a whole board, and so no row or pair.
    fn opens_list_of_boards(&mut self) -> bool {
        let start = find(&mut self.input, 0, |byte| byte != b' ');
        if self.input.byte(start) != Some(b'[') {
            return false;
        }
        let first = find(&mut self.input, start + 1, |byte| !byte.is_ascii_whitespace());
        let is_nested = matches!(self.input.byte(first), Some(b'[' | b'{'));
        let text =
            is_nested.then(|| cut(&mut self.input, first, Extent::Element).ok()).flatten().map(|cut| cleaned(cut.text));
        let is_whole = |value: Value| {
            let is_row = Row::of(&value, 0, &self.settings.marks).is_ok();
            !is_row && pairs::pair(&value).is_none() && Draft::of(&value, self.settings.context()).is_ok()
        };
        self.is_in_list = text.as_deref().is_some_and(|text| Value::parse(text).is_ok_and(is_whole));
        self.advance(if self.is_in_list { first } else { 0 });
        self.is_in_list
    }

    fn element(&mut self) -> Result<(), Fault> {
        let start = find(&mut self.input, 0, |byte| !byte.is_ascii_whitespace() && byte != b',');
        self.advance(start);
        let (line, Cut { text, end }) = (self.line, cut(&mut self.input, 0, Extent::Element)?);
        self.advance(end);
        if !text.trim_ascii().is_empty() {
            self.push(line, cleaned(text), Kind::Element);
        } else if self.input.byte(0) == Some(b']') {
            self.is_in_list = false;
            self.advance(1);
        }
        Ok(())
    }
}

/// Without invisible characters, and with plain bars for those of box drawing.
fn cleaned(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    if text.is_ascii() && !text.ends_with('\u{1a}') {
        return text;
    }
    text.replace(['\u{feff}', '\u{200b}', '\u{fe0e}', '\u{fe0f}', '\u{1a}'], "").replace(['│', '┃', '║'], "|")
}

/// A whole line that is a comment. `#`, `%`, `$` and `c` may also be marks, headings, mathematics and names.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let (sign, rest) = line.split_at_checked(1).unwrap_or_default();
    let starts_with_word =
        || rest.trim_start().starts_with(char::is_alphabetic) && (has_word(rest) || rest.contains('='));
    let is_row = || {
        title::has_marks(&line.chars().take(7).collect::<String>()) && !rest.starts_with(' ')
            || rest.split_whitespace().nth(2).is_some()
                && rest.split_whitespace().all(|word| word.chars().count() == 1 && word != "=")
    };
    match sign {
        "/" => rest.starts_with('/'),
        "%" => rest.starts_with("**") || !rest.starts_with('*') && !is_row(),
        "#" => starts_with_word() && !is_row() && !rest.starts_with("const") && !rest.starts_with(char::is_uppercase),
        "$" => {
            !rest.contains('$')
                && (rest.is_empty() || rest.starts_with(' ') && !rest.trim_start().starts_with('['))
                && !is_row()
        }
        "c" => {
            rest.is_empty()
                || rest.starts_with(' ') && !rest.trim_start().starts_with(['=', ':', '[', '|']) && !is_row()
        }
        _ => false,
    }
}

/// What frames a board or announces it, and holds nothing.
fn is_border(line: &str) -> bool {
    let is_drawn = line.chars().all(|sign| "+-=|:_~* ".contains(sign) || ('─'..='╿').contains(&sign));
    let is_fence = line.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_lowercase));
    is_drawn || is_fence || matches!(line, "SAT" | "s SATISFIABLE" | "language ESSENCE' 1.0")
}
