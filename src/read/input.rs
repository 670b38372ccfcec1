//! The recognised entries of the input, with a look ahead.
//!
//! A fault is an entry like any other, so looking ahead never blames one board for the next.

use std::{
    collections::VecDeque,
    io::{self, Read},
};

use super::{
    item::{Entry, Item},
    label::Name,
    lookalike::PassedLines,
    marks::Mark,
    notation::{
        grid::is_rule,
        table::{self, Table},
    },
    recognise::{Recognised, recognise},
    scan::{DEEPEST, Kind, Piece, Scanner, rescan},
    settings::{InputFormat, Settings},
};

/// Between a header and its first record.
const MOST_BLANK_LINES: usize = 100;

pub struct Input<R> {
    scanner: Scanner<R>,
    pieces: VecDeque<Piece>,
    entries: VecDeque<Entry>,
    table: Option<Table>,
    /// A name whose value is still to come.
    name: Option<Name>,
    after_gap: bool,
    pub settings: Settings,
    pub on_note: Option<fn(&str)>,
    /// Those of `*` and `.` that no row has shown yet.
    unseen_marks: Vec<char>,
    passed_lines: PassedLines,
    /// The latest line that holds only spaces.
    pub line_of_spaces: Option<u64>,
    pub text_lines: u64,
}

impl<R: Read> Input<R> {
    pub fn new(input: R) -> io::Result<Input<R>> {
        Ok(Input {
            scanner: Scanner::new(input)?,
            pieces: VecDeque::new(),
            entries: VecDeque::new(),
            table: None,
            name: None,
            after_gap: true,
            settings: Settings::default(),
            on_note: None,
            unseen_marks: vec!['*', '.'],
            passed_lines: PassedLines::default(),
            line_of_spaces: None,
            text_lines: 0,
        })
    }

    pub fn next(&mut self) -> io::Result<Option<Entry>> {
        self.peek(0)?;
        Ok(self.entries.pop_front())
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(&Entry) -> bool) -> io::Result<Option<Entry>> {
        Ok(if self.peek(0)?.is_some_and(is_wanted) { self.entries.pop_front() } else { None })
    }

    pub fn put_back(&mut self, entry: Entry) {
        self.entries.push_front(entry);
    }

    /// The entry after the next `skipped`.
    pub fn peek(&mut self, skipped: usize) -> io::Result<Option<&Entry>> {
        while self.entries.len() <= skipped && self.advance()? {}
        Ok(self.entries.get(skipped))
    }

    /// Whether an entry follows that has already arrived. It lets a board be checked against it without a wait.
    pub fn is_next_at_hand(&mut self) -> io::Result<bool> {
        while self.entries.is_empty()
            && (!self.pieces.is_empty() || self.scanner.has_more_at_hand())
            && self.advance()?
        {}
        Ok(!self.entries.is_empty())
    }

    /// Takes one step: scans, or recognises a piece. Returns false at the end of the input.
    fn advance(&mut self) -> io::Result<bool> {
        let Some(mut piece) = self.pieces.pop_front() else { return self.scanner.scan(&mut self.pieces) };
        let Recognised { item, name } = match piece.kind {
            Kind::Open | Kind::Close => Item::Bracket.into(),
            Kind::Broken => Item::damaged(piece.text.clone()).into(),
            Kind::Line => match self.table_item(&piece)? {
                Some(item) => item.into(),
                None => recognise(&piece.text, &self.settings),
            },
        };
        if let Some(name) = name {
            self.name = Some(Name { line: piece.line, ..name });
        }
        match self.in_context(item, &mut piece) {
            Item::Gap => {
                self.after_gap = true;
                if piece.text.starts_with(' ') {
                    self.line_of_spaces = Some(piece.line);
                }
            }
            Item::Decoration => {}
            Item::Comment => self.text_lines += 1,
            Item::Inner(text) if piece.generation < DEEPEST => {
                for inner in rescan(text)?.into_iter().rev() {
                    self.pieces.push_front(Piece { line: piece.line, generation: piece.generation + 1, ..inner });
                }
            }
            Item::Inner(_) => {
                let cause = format!("values are nested deeper than the limit of {DEEPEST}");
                self.add(Item::damaged(cause), piece, false);
            }
            item => {
                let precedes_value = piece.kind == Kind::Open || matches!(item, Item::Text) && name.is_some();
                self.add(item, piece, precedes_value);
            }
        }
        Ok(true)
    }

    fn add(&mut self, item: Item, piece: Piece, precedes_value: bool) {
        let name = if precedes_value { None } else { self.name.take() };
        match item {
            Item::Text if precedes_value && self.name.is_some_and(|name| name.is_assigned) => return,
            Item::Text => self.text_lines += 1,
            Item::Row(_) | Item::Board(_) => self.note_star_beside_dot(&piece),
            _ => {}
        }
        let after_gap = std::mem::take(&mut self.after_gap);
        self.entries.push_back(Entry {
            item,
            text: piece.text,
            line: piece.line,
            name,
            nested: piece.nested,
            after_gap,
        });
    }

    /// Where `*` is free, some sources block squares with `.`.
    fn note_star_beside_dot(&mut self, piece: &Piece) {
        let marks = &self.settings.marks;
        if marks.given('*') != Some(Mark::Free) || marks.given('.').is_some() || self.unseen_marks.is_empty() {
            return;
        }
        self.unseen_marks.retain(|&mark| !piece.text.contains(mark));
        if let Some(note) = self.on_note.filter(|_| self.unseen_marks.is_empty()) {
            let line = piece.line;
            note(&format!("line {line}: both * and . are read as free; if . is blocked, add --mark .=blocked"));
        }
    }

    /// Refuses what is fine as a line by itself, but not after the lines above or in the demanded format.
    fn in_context(&mut self, item: Item, piece: &mut Piece) -> Item {
        if matches!(item, Item::Text | Item::Comment | Item::Decoration) && !piece.text.contains("//") {
            if !self.passed_lines.add(&piece.text) {
                return item;
            }
            piece.line = piece.line.saturating_sub(self.passed_lines.height() as u64 - 1).max(1);
            return Item::damaged("these lines look like a grid; say what its marks are with --mark CHAR=MEANING");
        }
        self.passed_lines = PassedLines::default();
        let is_bare = piece.generation == 0 && !piece.nested && !piece.text.trim_start().starts_with(['[', '{']);
        if self.settings.format == InputFormat::Json && is_bare && item.size().is_some() && !is_rule(&piece.text) {
            return Item::damaged("this is no array or object, but --input-format is json");
        }
        item
    }

    /// What a line is as the header or a record of a table, if it is either.
    fn table_item(&mut self, piece: &Piece) -> io::Result<Option<Item>> {
        if piece.generation > 0 || piece.nested || piece.text.trim().is_empty() {
            return Ok(None);
        }
        if let Some(record) = self.table.as_ref().and_then(|table| table.record(&piece.text)) {
            return Ok(Some(record));
        }
        let is_demanded = self.settings.format == InputFormat::Csv && self.table.is_none();
        let Some(table) = Table::from_header(&piece.text, is_demanded) else {
            self.table.take_if(|_| self.settings.format != InputFormat::Csv);
            return Ok(None);
        };
        if !is_demanded && !table.may_precede(self.next_filled_line()?) {
            return Ok(None);
        }
        self.table = Some(table);
        Ok(Some(Item::Text))
    }

    fn next_filled_line(&mut self) -> io::Result<Option<&str>> {
        let mut at = 0;
        loop {
            while self.pieces.len() <= at && self.scanner.scan(&mut self.pieces)? {}
            if !self.pieces.get(at).is_some_and(|piece| piece.kind == Kind::Line && table::is_blank(&piece.text))
                || at == MOST_BLANK_LINES
            {
                return Ok(self.pieces.get(at).map(|piece| piece.text.as_str()));
            }
            at += 1;
        }
    }
}
