//! The items of the input in their places, with a look ahead.
//!
//! A fault is an entry like any other, so looking ahead never blames one board for the next.

use std::{
    collections::VecDeque,
    io::{self, Read},
};

use super::{
    container::{csv::Table, json},
    fault::{Fault, quoted, syntax},
    item::Item,
    marks::Mark,
    notation::{grid::is_rule, listing},
    records::{Record, Records},
    settings::{InputFormat, Settings},
    source::Source,
    statement::{self, Statement},
    syntax::{
        label::{Name, Role},
        prose::{MAY_HOLD_BOARD, PassedLines, holds_board},
        token::DEEPEST,
    },
    text::Text,
};
use crate::{
    base::{Error, Setting},
    board::Board,
};

/// Between a header and its first record.
const MOST_BLANK_LINES: usize = 100;
/// Of the first line that is passed over.
const LONGEST_QUOTE: usize = 60;

pub struct Entry {
    pub item: Item,
    pub text: String,
    pub line: u64,
    /// What it is called, as in `blocks = ...`.
    pub name: Option<Name>,
    pub label: String,
    /// How many lists of lists it is in.
    pub depth: usize,
    /// An empty line stands above it.
    pub after_gap: bool,
    /// How many empty lines, borders and comments do.
    pub distance: u64,
}

impl Entry {
    pub fn is_nested(&self) -> bool {
        self.depth > 0
    }

    /// What is wrong with it, or else `cause`.
    pub fn fault_or(&self, cause: &str) -> Error {
        if let Item::Damaged(fault) = &self.item { fault.clone().at(self.line) } else { syntax(self.line, cause) }
    }
}

pub struct Entries<R> {
    pub settings: Settings,
    pub records: Records<R>,
    ready: VecDeque<Entry>,
    /// That of the latest entry that was taken.
    last_line: u64,
    table: Option<Table>,
    /// A name whose value is still to come.
    name: Option<Name>,
    /// Of the lists of lists that are open.
    depth: usize,
    after_gap: bool,
    distance: u64,
    /// Those of `*` and `.` that no row has shown yet.
    unseen_marks: Vec<char>,
    passed_lines: PassedLines,
    /// The latest line that holds only spaces.
    pub line_of_spaces: Option<u64>,
    pub text_lines: u64,
    pub first_text: Option<(u64, String)>,
}

impl<R: Read> Entries<R> {
    pub fn new(source: Source<R>) -> Entries<R> {
        Entries {
            settings: Settings::default(),
            records: Records::new(Text::new(source, String::new())),
            ready: VecDeque::new(),
            last_line: 0,
            table: None,
            name: None,
            depth: 0,
            after_gap: false,
            distance: 0,
            unseen_marks: vec!['*', '.'],
            passed_lines: PassedLines::default(),
            line_of_spaces: None,
            text_lines: 0,
            first_text: None,
        }
    }

    /// The entry after the next `skipped`.
    pub fn peek(&mut self, skipped: usize) -> Option<&Entry> {
        self.peek_within(skipped, true)
    }

    /// Unless it is to span a gap, it does not look past an empty line, and so does not wait for what is below it.
    pub fn peek_within(&mut self, skipped: usize, spans_gap: bool) -> Option<&Entry> {
        while self.ready.len() <= skipped && (spans_gap || !self.after_gap) {
            match self.records.next() {
                Some((record, line)) => self.add_record(record, line, 0),
                None => self.refuse_lone_name()?,
            }
        }
        self.ready.get(skipped).filter(|entry| spans_gap || !entry.after_gap)
    }

    /// It does not look past the line of the latest entry, unless a list is still open there.
    pub fn peek_on_line(&mut self, skipped: usize) -> Option<&Entry> {
        while self.ready.len() <= skipped && self.records.is_in_line() {
            let (record, line) = self.records.next()?;
            self.add_record(record, line, 0);
        }
        self.ready.get(skipped).filter(|entry| entry.line <= self.last_line)
    }

    pub fn next_if(&mut self, spans_gap: bool, is_wanted: impl FnOnce(&Entry) -> bool) -> Option<Entry> {
        self.last_line = self.peek_within(0, spans_gap).filter(|next| is_wanted(next))?.line;
        self.ready.pop_front()
    }

    pub fn next(&mut self) -> Option<Entry> {
        self.next_if(true, |_| true)
    }

    pub fn skip(&mut self, count: usize) {
        (0..count).for_each(|_| drop(self.next()));
    }

    pub fn put_back(&mut self, entry: Entry) {
        self.ready.push_front(entry);
    }

    /// The next board and its line, if it has size `n` and is spelled as a list is written.
    pub fn listed(&mut self, n: usize) -> Option<(Board, u64)> {
        let is_plain = self.ready.is_empty() && self.table.is_none() && self.name.is_none();
        if !is_plain || !self.settings.marks.0.is_empty() || !self.records.is_between_records() {
            return None;
        }
        let text = &mut self.records.text;
        let listed = listing::board(text.rest().as_bytes(), n, self.depth > 0, &self.settings)?;
        let line = text.line + listed.lines_above;
        text.advance(listed.length, listed.line_ends);
        (self.after_gap, self.distance, self.passed_lines) = (false, 0, PassedLines::default());
        Some((listed.board, line))
    }

    /// Counts a line as a title or a footer, unless the reader is strict.
    pub fn pass_over(&mut self, entry: &Entry) -> Result<(), Error> {
        if self.settings.strict {
            return Err(syntax(entry.line, not_strict(&entry.text)));
        }
        self.count_text(&entry.text, entry.line);
        Ok(())
    }

    pub fn count_text(&mut self, text: &str, line: u64) {
        self.text_lines += 1;
        if self.first_text.as_ref().is_none_or(|first| line < first.0) {
            self.first_text = Some((line, text.trim().chars().take(LONGEST_QUOTE).collect()));
        }
    }

    /// `generation` is how many times its text has been found inside other text.
    fn add_record(&mut self, record: Record, line: u64, generation: usize) {
        let is_label = matches!(record, Record::Label(_));
        let (text, Statement { item, name, label }) = match record {
            Record::Open => (String::new(), Item::Open.into()),
            Record::Close => (String::new(), Item::Close.into()),
            Record::Comment(start) => (start.into(), Item::Comment.into()),
            Record::Broken(fault) => (String::new(), Item::Damaged(fault).into()),
            Record::Line(text) | Record::Label(text) => {
                let statement = self.statement(&text, generation);
                (text, statement)
            }
        };
        if let Some(name) = name {
            self.refuse_lone_name();
            self.name = Some(Name { line, ..name });
        }
        let entry = Entry { item, text, line, name, label, depth: 0, after_gap: false, distance: 0 };
        match entry.item {
            Item::Text if is_label || name.is_some_and(|name| name.is_assigned) => self.distance += 1,
            _ => self.add(entry, generation),
        }
    }

    /// A name such as `blocks =` has had no value. To pass over it could change a count.
    fn refuse_lone_name(&mut self) -> Option<()> {
        let Settings { strict, puzzles, .. } = self.settings;
        let line = self.name.filter(|name| name.is_assigned && (strict || puzzles && name.role != Role::Unknown))?.line;
        self.add_record(Record::Broken("no value follows this name".into()), line, 0);
        Some(())
    }

    fn statement(&mut self, text: &str, generation: usize) -> Statement {
        let is_outermost = generation == 0 && self.depth == 0;
        if json::is_object(text) {
            return json::parse(text, &self.settings).into();
        } else if let Some(item) = is_outermost.then(|| self.in_table(text)).flatten() {
            return item.into();
        }
        let statement = statement::parse(text, &self.settings);
        let is_bare = || is_outermost && !text.trim_start().starts_with(['[', '{']) && !is_rule(text);
        if self.settings.format == InputFormat::Json && statement.item.size().is_some() && is_bare() {
            return Item::damaged("this is no JSON array or object").into();
        }
        statement
    }

    /// What a line is as the header or a record of a table, if it is either.
    fn in_table(&mut self, line: &str) -> Option<Item> {
        if line.trim().is_empty() || line.starts_with("//") {
            return None;
        } else if let Some(item) =
            self.table.as_ref().and_then(|table| table.record(line, self.after_gap, &self.settings))
        {
            return Some(item);
        }
        let is_demanded = self.settings.format == InputFormat::Csv;
        let Some(table) = Table::from_header(line, self.table.is_none(), &self.settings) else {
            self.table.take_if(|_| !is_demanded && !line.starts_with('#'));
            return None;
        };
        let is_blank = |record: &Record| matches!(record, Record::Line(line) if line.trim_matches([' ', '\t', ',', ';']).is_empty());
        let blanks = (0..MOST_BLANK_LINES).take_while(|&at| self.records.peek(at).is_some_and(is_blank)).count();
        let next = self.records.peek(blanks).map(|next| if let Record::Line(line) = next { &line[..] } else { "" });
        (is_demanded && self.table.is_none() || table.may_precede(next)).then(|| {
            self.table = Some(table);
            Item::Boundary
        })
    }

    fn add(&mut self, mut entry: Entry, generation: usize) {
        self.refuse_passed_grid(&mut entry);
        let Entry { line, ref text, .. } = entry;
        let is_of_solver = || self.first_text.as_ref().is_some_and(|(_, first)| first.starts_with('c'));
        match entry.item {
            // A SAT solver's comments hold figures, but its first is only words.
            Item::Comment if text.starts_with("c ") && !is_of_solver() && holds_board(text) => {
                entry.item = Item::damaged(MAY_HOLD_BOARD)
            }
            Item::Figure if self.settings.strict => entry.item = Item::damaged(not_strict(text)),
            Item::Gap | Item::Decoration | Item::Comment | Item::Figure => {
                // A line of figures, or of a solver's remarks, parts two lists of pairs as an empty line does.
                self.after_gap |= matches!(entry.item, Item::Gap | Item::Figure) || text.starts_with('c');
                match entry.item {
                    Item::Gap if text.starts_with(' ') => self.line_of_spaces = Some(line),
                    Item::Comment => self.count_text(text, line),
                    Item::Figure => {
                        self.name = None;
                        self.count_text(text, line);
                    }
                    _ => {}
                }
                self.distance += 1;
                return;
            }
            Item::Fields(fields) => {
                for (name, item) in fields {
                    self.name = name.map(|name| Name { line, ..name }).or(self.name);
                    let text = if matches!(item, Item::Text) { text.clone() } else { String::new() };
                    self.add(Entry { item, text, label: String::new(), ..entry }, generation);
                }
                return;
            }
            Item::Embedded(text) if generation < DEEPEST => {
                let mut records = Records::new(Text::new(Source::new(io::empty()), text));
                while let Some((record, _)) = records.next() {
                    self.add_record(record, line, generation + 1);
                }
                return;
            }
            Item::Embedded(_) => {
                entry.item = Item::damaged(format!("values are nested deeper than the limit of {DEEPEST}"))
            }
            Item::Close => self.depth -= 1,
            Item::Row(_) | Item::Board(_) => self.note_star_beside_dot(text, line),
            _ => {}
        }
        // The name of a list of lists is that of its first value. A title such as `Blocked:` names what is below it.
        let awaits_value = matches!(entry.item, Item::Open) || matches!(entry.item, Item::Text) && entry.name.is_some();
        entry.name = self.name.take_if(|_| !awaits_value);
        entry.depth = self.depth;
        self.depth += usize::from(matches!(entry.item, Item::Open));
        (entry.after_gap, entry.distance) = (std::mem::take(&mut self.after_gap), std::mem::take(&mut self.distance));
        self.ready.push_back(entry);
    }

    /// Lines that are each a word or a border may together be a grid in unknown marks.
    fn refuse_passed_grid(&mut self, entry: &mut Entry) {
        if !matches!(entry.item, Item::Text | Item::Comment | Item::Decoration) || entry.text.contains("//") {
            self.passed_lines = PassedLines::default();
        } else if self.passed_lines.add(&entry.text) {
            entry.line = entry.line.saturating_sub(self.passed_lines.height as u64 - 1).max(1);
            let unknown = entry.text.chars().find(|&mark| !mark.is_whitespace() && !self.settings.marks.has(mark));
            let setting = unknown.map(Setting::Mark);
            entry.item =
                Item::Damaged(Fault { setting, ..Fault::from("these lines look like a grid in unknown marks") });
        }
    }

    /// Where `*` is free, some sources block squares with `.`.
    fn note_star_beside_dot(&mut self, text: &str, line: u64) {
        let marks = &self.settings.marks;
        if marks.given('*') == Some(Mark::Free) && marks.given('.').is_none() && !self.unseen_marks.is_empty() {
            self.unseen_marks.retain(|&mark| !text.contains(mark));
            if let Some(note) = self.settings.on_note.filter(|_| self.unseen_marks.is_empty()) {
                note(&format!("line {line}: both * and . are read as free, though . may mean blocked"));
            }
        }
    }
}

fn not_strict(text: &str) -> String {
    format!("{} is neither a board nor a comment; if it is only text, start it with //", quoted(text.trim()))
}
