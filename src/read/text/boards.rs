//! The boards of a text. Each record is tried against the grammars in a fixed order, and that of titles comes last.

use std::{collections::VecDeque, io::Read};

use super::records::{Kind, Place, Record, Records};
use super::{gather, grids, surroundings::Surroundings};
use crate::read::container::fields::{self, Drafts};
use crate::read::notation::{Columns, Draft, listed};
use crate::read::syntax::{DIGIT_LISTS, Field, Value, has_word, is_digit_list, is_digits, label, title};
use crate::read::{Context, Input, InputFormat, Refusal, Settings, quoted};
use crate::{Board, Error, Setting};

pub struct Boards<R: ?Sized> {
    /// Each with the line on which it starts.
    ready: VecDeque<(Result<Board, Error>, u64)>,
    around: Surroundings,
    /// How many values the latest board had, if it stood on one line.
    line_width: usize,
    /// The last line of the grid above, and whether its rows have names, or those of the grid below its files' names.
    grid_end: (Option<u64>, bool),
    /// The latest record was a board of size 4 or more, and no setting rules out the short cut.
    may_be_listed: bool,
    pub records: Records<R>,
}

impl<R> Boards<R> {
    pub fn new(input: Input<R>, settings: Settings) -> Boards<R> {
        let (ready, around, line_width, grid_end, may_be_listed) = Default::default();
        let records = Records { settings, ready: VecDeque::new(), place: Place::default(), input };
        Boards { ready, around, line_width, grid_end, may_be_listed, records }
    }
}

/// A field's text must be one board, and nothing else.
pub fn read_field(text: &str, context: Context) -> Result<Board, Refusal> {
    let settings = &Settings { strict: true, format: InputFormat::Auto, ..context.settings.clone() };
    let boards: &mut Boards<dyn Read> = &mut Boards::new(Input::new(text.as_bytes()), settings.clone());
    boards.records.place.is_past_start = true;
    let context = Context { settings, size: None, likely_size: context.size, read_text: None, ..context };
    match (boards.next(context).map(|first| first.0), boards.next(context), &boards.records.input.failure) {
        (Some(Ok(board)), None, None) => Ok(board),
        (Some(Err(Error::Syntax { cause, setting, .. })), ..) if !has_word(text) => Err(Refusal { cause, setting }),
        _ => Err(format!("{} is not one board and nothing else", quoted(text)).into()),
    }
}

impl Boards<dyn Read + '_> {
    pub fn next(&mut self, context: Context) -> Option<(Result<Board, Error>, u64)> {
        let mut board = None;
        if let Some(line) = self.listed(|columns| board.replace(Board::from_columns(columns)).is_none()) {
            return Some((Ok(board?), line));
        }
        while self.ready.is_empty() && self.records.peek(0).is_some() {
            self.may_be_listed = false;
            self.read_record(self.around.context(context));
            self.take_findings();
        }
        if self.ready.is_empty() {
            self.around.finish(self.records.place.lines);
            self.take_findings();
        }
        self.ready.pop_front()
    }

    /// Offers `accept` the next board, if it has arrived and is spelled as a list is written. Returns its line if taken.
    #[inline]
    pub fn listed(&mut self, mut accept: impl FnMut(&[u8]) -> bool) -> Option<u64> {
        let (Records { settings, ready, place, input }, mut columns) = (&mut self.records, [0; listed::LARGEST]);
        let is_next = self.may_be_listed && self.ready.is_empty() && ready.is_empty();
        let columns = columns.get_mut(..self.around.latest_size).filter(|_| is_next)?;
        let (length, lines) = match place.table {
            Some(_) => listed::record(input.peek(0), settings.base, columns)?,
            None => listed::board(input.peek(0), place.is_in_list, settings.base, columns)?,
        };
        let line = accept(columns).then(|| place.lines + 1 + u64::from(input.byte(0) == Some(b'\n')))?;
        input.consume(length);
        (place.lines, self.around.boards) = (place.lines + lines, self.around.boards + 1);
        Some(line)
    }

    fn take_findings(&mut self) {
        let advice = "is neither a board nor a comment; if it is only text, start it with //";
        for (line, finding) in self.around.findings.drain(..) {
            let strictly = |text: String| Refusal::from(format!("{} {advice}", quoted(&text)));
            match finding {
                Ok(text) if !self.records.settings.strict => self.records.count_text(&text, line),
                _ => self.ready.push_back((Err(finding.map_or_else(|refusal| refusal, strictly).at(line)), line)),
            }
        }
    }

    fn emit(&mut self, line: u64, board: Result<Board, Error>, context: Context) {
        let board = self.around.admit(line, board, context);
        self.take_findings();
        self.records.place.is_past_start |= board.is_ok();
        let Records { settings, place, .. } = &self.records;
        let rows = (0..self.around.latest_size).map(|row| format!("row{row}"));
        let has_no_other_header = place.table.as_ref().is_none_or(|table| table.header.split(',').eq(rows));
        let is_plain = settings.format == InputFormat::Auto && settings.marks.0.is_empty() && has_no_other_header;
        self.may_be_listed = is_plain && context.fields == [None; 2] && board.is_ok() && self.around.latest_size > 3;
        self.ready.push_back((board, line));
    }

    fn emit_all(&mut self, line: u64, drafts: impl IntoIterator<Item = Result<Draft, Refusal>>, context: Context) {
        for draft in drafts {
            self.emit(line, draft.and_then(|draft| draft.board(context)).map_err(|refusal| refusal.at(line)), context);
        }
    }

    fn read_record(&mut self, context: Context) {
        let Record { line, ref kind, ref text } = self.records.ready[0];
        let is_bracketed = text.trim_start().starts_with(['[', '{']);
        let needs_fields = context.fields != [None; 2] || context.settings.format == InputFormat::Json;
        if matches!(kind, Kind::Line | Kind::Row(_)) && !is_bracketed && needs_fields {
            let record = self.records.take(1).remove(0);
            return self.title_or(&record, "this is no JSON array or object, nor a record of a table".into(), context);
        } else if !matches!(kind, Kind::Line | Kind::Row(_) | Kind::Rule(_)) {
            return self.single(context);
        } else if self.number(context) || self.statements(context) || self.file_names(context) {
            return;
        }
        let records = &mut self.records;
        let has_names = grids::take_rank_names(records, 0, &context.settings.marks) || self.grid_end == (None, true);
        if let Some(draft) = gather::solver_lines(records, context).or_else(|| gather::places(records, context)) {
            self.emit_all(line, [draft], context);
        } else if let Some(height) = grids::height(records, context, self.line_width) {
            let rows = records.take(height);
            (self.line_width, self.grid_end) = (0, (Some(rows[height - 1].line), has_names));
            self.emit(line, grids::board(rows, context), context);
        } else {
            self.single(context);
        }
    }

    /// A record that needs no other.
    fn single(&mut self, context: Context) {
        let record = self.records.ready.pop_front().expect("it has been seen");
        let Record { line, ref text, ref kind } = record;
        let is_first = self.around.boards == 0;
        let mut drafts = match (kind, &self.records.place.table) {
            (Kind::Rule(_), _) => return,
            (Kind::Broken(refusal), _) => vec![Err(refusal.clone())],
            (Kind::Cells(cells), Some(table)) => fields::of_object(&table.fields(cells), context),
            _ => fields::of_line(label::after_number(text).unwrap_or(text), context),
        };
        match &drafts[..] {
            [Err(refusal)] if matches!(kind, Kind::Line | Kind::Row(_)) && !text.starts_with('{') => {
                let is_sentence = text.split_once(' ').is_some_and(|(first, _)| has_word(first)) || text.contains('<');
                let refusal = if is_sentence { title::NO_TITLE.into() } else { refusal.clone() };
                match self.labelled(line, text, context) {
                    Some(labelled) => drafts = labelled,
                    None => return self.title_or(&record, refusal, context),
                }
            }
            [] => self.around.findings.push((line, Ok(text.clone()))),
            // The list of a size without solutions.
            _ if text == "[]" && !context.is_puzzle && is_first && self.records.peek(0).is_none() => return,
            [Ok(Draft::Columns(columns))] => self.line_width = columns.values.len(),
            [Ok(Draft::Drawn(board))] if matches!(kind, Kind::Row(_)) => self.line_width = board.size() * board.size(),
            _ => {}
        }
        let is_columns = matches!(drafts[..], [Ok(Draft::Columns(_))]);
        let digits = text.trim().rsplit([' ', ':']).next().filter(|last| is_columns && is_digit_list(last));
        self.around.digits_size = digits.map(str::len).or(self.around.digits_size);
        self.emit_all(line, drafts, context);
    }

    /// The boards after a label. Fewer than four values there are figures, as in `Nodes: 1,234,567`.
    fn labelled(&mut self, line: u64, text: &str, context: Context) -> Option<Drafts> {
        label::cuts(text).find_map(|(label, value)| {
            let (drafts, names_board) = (fields::of_line(value, context), label::names_board(label));
            let is_board = match drafts.first()? {
                _ if context.settings.strict && label.split_whitespace().count() > 3 => false,
                _ if is_digits(value) && value.len() < 16 => names_board && value.len() > 3,
                Ok(Draft::Pairs(_) | Draft::Squares(_)) if context.is_puzzle => names_board || label.contains("uzzle"),
                Ok(draft) if draft.board(context).is_ok_and(|board| board.size() > 3) => true,
                _ => names_board && value.starts_with('['),
            };
            is_board.then(|| self.around.add_label(line, label, context.is_puzzle)).map(|()| drafts)
        })
    }

    fn title_or(&mut self, record: &Record, refusal: Refusal, context: Context) {
        if let Some(contents) = title::parse(&record.text, context.is_puzzle) {
            return self.around.add_title(record.line, &record.text, &contents, context.is_puzzle);
        }
        // The rest of a grid whose first row is damaged is no further board.
        let is_rest = |next: &Record| matches!(&next.kind, Kind::Row(row) if row.width > 1 && row.queens.len() < 3);
        let is_above = !has_word(&record.text) && self.records.peek_up_to(0, record.line + 1).is_some();
        let rest = self.records.run(0, 1, if is_above { record.text.len() } else { 0 }, is_rest);
        self.records.take(rest);
        self.emit_all(record.line, [Err(refusal)], context);
    }

    /// A number alone on its line, unless it is a board or the first row of one.
    fn number(&mut self, context: Context) -> bool {
        let Record { line, ref text, ref kind } = self.records.ready[0];
        let width = if let Kind::Row(row) = kind { row.width } else { 0 };
        let digits = if width > 2 { text.trim() } else { text.trim().trim_end_matches([',', ';', '.']) }.to_string();
        let is_number = digits.len() < 16 && !is_digit_list(&digits);
        let Some(value) = digits.parse().ok().filter(|_| is_number) else { return false };
        let may_be_board = matches!(text.trim_end(), "0" | "1") && self.around.latest_size <= 1;
        let next = (width > 0).then(|| self.records.peek(1)).flatten();
        let length = |record: &Record| record.text.trim().chars().count();
        let is_like_next = next.is_some_and(|next| grids::row(next).is_some() && length(next) == width);
        let is_like_boards = digits.len() == self.around.latest_size && DIGIT_LISTS.contains(&digits.len());
        let is_board = may_be_board && (value == 0 || next.is_none_or(|next| matches!(&*next.text, "0" | "1")));
        if is_board || self.around.digits_size == Some(digits.len()) && !is_like_next {
            self.emit_all(line, [Ok(Draft::Columns(Columns::of_digits(&digits)))], context);
        } else if width > 1 && (is_like_next || digits.starts_with('0')) {
            return false;
        } else if is_like_boards || self.around.digits_size.is_some() && digits.len() > 3 {
            self.emit_all(line, [Err("as a column list, these digits need separators".into())], context);
        } else {
            self.around.add_number(line, value);
        }
        self.records.take(1);
        true
    }

    /// `0 1 2 3` may also be a wrong board, so it is passed over only beside a grid that leaves room for it.
    fn file_names(&mut self, context: Context) -> bool {
        let Record { line, ref text, .. } = self.records.ready[0];
        let Some(n) = grids::file_names(text) else { return false };
        let is_set_off = |text: &str| text.starts_with(' ') || text.contains([',', ';', '\t', '|']);
        let (are_letters, may_head) = (text.contains(['a', 'A']), is_set_off(text));
        let is_below = matches!(self.grid_end, (Some(end), named) if line <= end + 2 && (are_letters || named));
        let has_names = grids::take_rank_names(&mut self.records, 1, &context.settings.marks);
        let (next, fits) = (self.records.peek_up_to(1, line + 2), self.around.latest_size == n);
        let is_headed = |next: &&Record| are_letters || has_names || may_head && is_set_off(&next.text);
        if is_below && fits || next.filter(is_headed).and_then(grids::row).is_some_and(|row| row.width == n) {
            self.grid_end = (None, has_names);
        } else if line == 1 && may_head && !are_letters && next.is_some() && context.settings.allows(InputFormat::Csv) {
            let refusal = Refusal::open("this line may be a board, or the header of a table", Setting::Format("csv"));
            self.emit_all(line, [Err(refusal)], context);
        } else {
            return false;
        }
        self.records.take(1);
        true
    }

    /// Statements such as `n = 4; q = [2, _, _, _];` are the fields of one record.
    fn statements(&mut self, context: Context) -> bool {
        let count = gather::statements(&mut self.records);
        let records = self.records.take(count);
        let Some(&Record { line, .. }) = records.first() else { return false };
        let is_csplib = context.is_csplib || records.iter().any(|record| record.text.starts_with("letting"));
        let is_minizinc = records.iter().any(|record| record.text.trim_end().ends_with(';'));
        let context = Context { is_csplib, likely_base: is_minizinc.then_some(1).or(context.likely_base), ..context };
        let named = records.iter().filter_map(|record| label::statements(&record.text)).flatten();
        let fields: Vec<Field> = named.map(|(name, value)| (name.into(), Value::Quoted(value.into()))).collect();
        let mut drafts = fields::of_record(&fields, context).unwrap_or_else(|refusal| vec![Err(refusal)]);
        if drafts.is_empty() {
            let size = fields::size(&fields);
            for record in records.iter().filter(|_| size.is_none() || fields.len() > 1) {
                self.title_or(record, title::NO_TITLE.into(), context);
            }
            // A data file that gives only the size describes the empty board.
            let is_last = self.records.peek(0).is_none_or(|next| label::statements(&next.text).is_some());
            let empty = size.filter(|_| (is_csplib || is_minizinc) && is_last);
            drafts.extend(empty.map(|n| fields::empty(n).map(Draft::Drawn)));
            self.around.stated_size = size.or(self.around.stated_size);
        }
        self.emit_all(line, drafts, context);
        true
    }
}
