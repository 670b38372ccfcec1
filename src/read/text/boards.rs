//! The boards of a text. Each record is tried against the grammars in a fixed order, and that of titles comes last.

use std::{collections::VecDeque, io::Read};

use super::{
    grids::{Gathered, Grids},
    records::{Kind, Record, Records},
    surroundings::{Number, Surroundings},
};
use crate::{
    base::{Error, Setting},
    board::Board,
    read::{
        container::fields::{self, Results},
        fault::{Fault, quoted, syntax},
        input::Input,
        notation::{
            asp::{self, Facts},
            dimacs::{self, Model},
            draft::{self, Draft},
            listed::{self, Spelling},
            pairs,
            row::Row,
        },
        settings::{Context, InputFormat, Settings},
        syntax::{
            label,
            name::Role,
            title,
            token::{DIGIT_LISTS, has_word, is_digit_list, is_digits, is_opening, whole_number},
            value::{Field, Value},
        },
    },
};

pub struct Boards<R: ?Sized> {
    /// Each with the line on which it starts.
    ready: VecDeque<(Result<Board, Error>, u64)>,
    around: Surroundings,
    grids: Grids,
    /// How many values the latest board had, if it stood on one line.
    one_line_width: usize,
    /// How the latest record may have been spelled, if it was a board.
    spelling: Option<Spelling>,
    has_ended: bool,
    pub records: Records<R>,
}

impl<R> Boards<R> {
    pub fn new(input: Input<R>, settings: Settings) -> Boards<R> {
        let (ready, around, grids) = Default::default();
        Boards {
            ready,
            around,
            grids,
            one_line_width: 0,
            spelling: None,
            has_ended: false,
            records: Records::new(input, settings),
        }
    }
}

/// A field's text must be one board, and nothing else.
pub fn read_field(text: &str, context: Context) -> Result<Board, Fault> {
    let settings = Settings { strict: true, format: InputFormat::Auto, ..context.settings.clone() };
    let boards: &mut Boards<dyn Read> = &mut Boards::new(Input::new(text.as_bytes()), settings.clone());
    boards.records.may_start_table = false;
    let context = Context {
        settings: &settings,
        size: None,
        likely_size: context.size.or(context.likely_size),
        read_text: None,
        ..context
    };
    let first = boards.next(context).map(|(board, _)| board);
    match (first, boards.next(context), boards.records.input.failure.is_some()) {
        (Some(Ok(board)), None, false) => Ok(board),
        (Some(Err(Error::Syntax { cause, setting, .. })), ..) if !has_word(text) => Err(Fault { cause, setting }),
        _ => Err(format!("{} is not one board, and nothing else", quoted(text)).into()),
    }
}

impl Boards<dyn Read + '_> {
    pub fn next(&mut self, context: Context) -> Option<(Result<Board, Error>, u64)> {
        while self.ready.is_empty() && !self.has_ended {
            self.spelling = None;
            if self.records.peek(0).is_some() {
                self.read_record(self.around.context(context));
            } else {
                self.around.finish(context.is_puzzle);
                self.has_ended = true;
            }
            self.take_findings();
        }
        self.ready.pop_front()
    }

    /// Offers `accept` the next board, if it has arrived and is spelled as the latest was, and as a list is written.
    /// Returns its line if it was accepted.
    #[inline]
    pub fn listed(&mut self, accept: &mut impl FnMut(&[u8]) -> bool) -> Option<u64> {
        let (records, mut columns) = (&mut self.records, [0; listed::LARGEST]);
        let spelling = self.spelling.filter(|&spelling| (spelling == Spelling::Json) == records.is_in_list)?;
        let columns =
            columns.get_mut(..self.around.latest_size).filter(|_| self.ready.is_empty() && records.ready.is_empty())?;
        let listed = listed::board(records.input.peek(0), spelling, records.settings.base, columns)
            .filter(|_| accept(columns))?;
        records.input.consume(listed.length);
        records.line += listed.line_ends;
        self.around.boards += 1;
        Some(records.line - listed.line_ends + listed.lines_above)
    }

    fn take_findings(&mut self) {
        for error in self.around.errors.drain(..) {
            let line = if let Error::Syntax { line, .. } = error { line } else { 0 };
            self.ready.push_back((Err(error), line));
        }
        for Number { value, line } in std::mem::take(&mut self.around.passed) {
            self.pass_over(&value.to_string(), line);
        }
    }

    fn pass_over(&mut self, text: &str, line: u64) {
        if self.records.settings.strict {
            let cause = format!(
                "{} is neither a board nor a comment; if it is only text, start it with //",
                quoted(text.trim())
            );
            self.ready.push_back((Err(syntax(line, cause)), line));
        } else {
            self.records.count_text(text, line);
        }
    }

    fn emit(&mut self, board: Result<Board, Error>, line: u64) {
        let board = self.around.admit(board, line, self.records.settings.size);
        self.take_findings();
        self.records.may_start_table &= board.is_err();
        self.ready.push_back((board, line));
    }

    fn emit_all(&mut self, boards: impl IntoIterator<Item = Result<Board, Fault>>, line: u64) {
        boards.into_iter().for_each(|board| self.emit(board.map_err(|fault| fault.at(line)), line));
    }

    /// Allows the short cut for the boards after one that was read well.
    fn expect(&mut self, spelling: Spelling) {
        let Records { settings, table, .. } = &self.records;
        let is_plain = settings.marks.0.is_empty() && settings.field.is_none() && settings.puzzle_field.is_none();
        let is_sound = matches!(self.ready.back(), Some((Ok(board), _)) if board.size() >= 4);
        let fits_table = table
            .as_ref()
            .is_none_or(|table| spelling == Spelling::Columns(b',') && table.is_as_listed(self.around.latest_size));
        let notation = if matches!(spelling, Spelling::Columns(_)) { InputFormat::Columns } else { InputFormat::Grid };
        self.spelling = (is_plain && is_sound && fits_table && settings.allows(notation)).then_some(spelling);
    }

    fn read_record(&mut self, context: Context) {
        let Record { line, ref kind, ref text } = self.records.ready[0];
        let is_bare = matches!(kind, Kind::Line | Kind::Row(_)) && !text.trim_start().starts_with(['[', '{']);
        let needs_fields = context.fields != [None; 2] || context.settings.format == InputFormat::Json;
        let may_gather = matches!(kind, Kind::Line | Kind::Row(_) | Kind::Rule(_)) && !text.starts_with("{\"");
        if is_bare && needs_fields {
            let record = self.records.ready.pop_front().expect("it has been seen");
            return self.title_or(&record, "this is no JSON array or object, and no record of a table".into(), context);
        } else if may_gather
            && (self.number(context) || self.statements(context) || self.solver_lines(context) || self.places(context))
        {
            return;
        }
        match may_gather.then(|| self.grids.gather(&mut self.records, context, self.one_line_width)) {
            Some(Gathered::Decoration) => {}
            Some(Gathered::Grid(board)) => {
                self.one_line_width = 0;
                self.emit(board, line);
                self.expect(Spelling::Grid);
            }
            _ => {
                let record = self.records.ready.pop_front().expect("it has been seen");
                self.single(record, context);
            }
        }
    }

    /// A record that needs no other.
    fn single(&mut self, record: Record, context: Context) {
        let Record { line, ref text, ref kind } = record;
        let mut drafts = match (kind, &self.records.table) {
            (Kind::Broken(fault), _) => vec![Err(fault.clone())],
            (Kind::Cells(cells), Some(table)) => {
                return self.emit_all(fields::record(&table.fields(cells), context), line);
            }
            _ => fields::of_line(text, context),
        };
        let is_free_text = matches!(kind, Kind::Line | Kind::Row(_));
        if let ([Err(fault)], true) = (&drafts[..], is_free_text && !text.trim_start().starts_with('{')) {
            match self.labelled(text, line, context) {
                Ok(labelled) => drafts = labelled,
                Err(labelled) => {
                    return self.title_or(&record, labelled.unwrap_or_else(|| unread(text, fault.clone())), context);
                }
            }
        }
        match &drafts[..] {
            [] => self.pass_over(text, line),
            // The list of a size without solutions.
            [Ok(Draft::Pairs(none))]
                if none.is_empty()
                    && !context.is_puzzle
                    && self.around.boards == 0
                    && self.records.peek(0).is_none() =>
            {
                return;
            }
            [Ok(Draft::Columns(columns))]
                if is_free_text
                    && columns.may_be_numbered(self.around.boards, context)
                    && !text.contains(is_opening) =>
            {
                drafts = vec![Err(Fault::open(
                    "the first number may count the boards, or be a column",
                    Setting::Format("columns"),
                ))];
            }
            [Ok(Draft::Columns(columns))] => {
                self.one_line_width = columns.values.len();
                let is_digits =
                    text.rsplit([' ', ':', '=', '"']).find(|word| !word.is_empty()).is_some_and(is_digit_list);
                self.around.digits_size = is_digits.then_some(self.one_line_width).or(self.around.digits_size);
            }
            [Ok(Draft::Drawn(board))] if matches!(kind, Kind::Row(_)) => {
                self.one_line_width = board.size() * board.size()
            }
            _ => {}
        }
        let is_columns = matches!(drafts[..], [Ok(Draft::Columns(_))]);
        self.emit_all(drafts.into_iter().map(|draft| draft?.board(context)), line);
        match (kind, text.as_bytes()) {
            (Kind::Element, [b'[', b'"', ..]) => self.expect(Spelling::Json),
            (Kind::Line, [b'[', b'"', ..]) => self.expect(Spelling::JsonLines),
            (Kind::Line, [b'0'..=b'9', ..]) if is_columns => {
                self.expect(Spelling::Columns(if text.contains(',') { b',' } else { b' ' }))
            }
            _ => {}
        }
    }

    /// The boards after a label. Otherwise, the fault of a value that the label has announced.
    fn labelled(&mut self, text: &str, line: u64, context: Context) -> Result<Results<Draft>, Option<Fault>> {
        let mut announced = None;
        for (label, value) in label::cuts(text) {
            let (drafts, names_board) = (fields::of_line(value, context), label::names_board(label));
            let is_wordy = context.settings.strict && label.split_whitespace().count() > 3;
            match drafts.first() {
                _ if is_wordy || is_digits(value) && !names_board && has_word(label) && value.len() < 16 => {}
                Some(Ok(draft))
                    if draft.is_more_than_figures(names_board && value.starts_with(is_opening), context) =>
                {
                    self.around.add_label(label, line, context.is_puzzle);
                    return Ok(drafts);
                }
                Some(Err(fault))
                    if names_board && is_digits(value) && value.len() >= 4 && label.contains(char::is_numeric) =>
                {
                    return Ok(vec![Err(fault.clone())]);
                }
                Some(Err(fault)) if names_board || value.starts_with(is_opening) => {
                    announced = announced.or(Some(fault.clone()))
                }
                _ => {}
            }
        }
        Err(announced)
    }

    fn title_or(&mut self, record: &Record, fault: Fault, context: Context) {
        if let Some(contents) = title::parse(&record.text, context.is_puzzle) {
            self.around.add_title(&record.text, record.line, &contents, context.is_puzzle);
            if self.around.errors.is_empty() {
                self.pass_over(&record.text, record.line);
            }
            return;
        }
        // The rest of a grid whose first row is damaged is no further board.
        let length = record.text.chars().count();
        let is_like = |next: &Record| match &next.kind {
            Kind::Row(row) => next.text.chars().count().abs_diff(length) <= 1 && row.width > 1 && row.queens.len() < 3,
            _ => {
                matches!(fault.setting, Some(Setting::Mark(mark)) if next.text.contains(mark) && next.text.chars().count() == length)
            }
        };
        for line in (record.line + 1..).take(length) {
            if self.records.peek_up_to(0, line).filter(|next| is_like(next)).is_none() {
                break;
            }
            self.records.skip(1);
        }
        self.emit(Err(fault.at(record.line)), record.line);
    }

    /// A number alone on its line, unless it is a board or the first row of one.
    fn number(&mut self, context: Context) -> bool {
        let Record { line, ref text, ref kind } = self.records.ready[0];
        let width = if let Kind::Row(row) = kind { Some(row.width) } else { None };
        let digits = if width.is_some() { text.trim() } else { text.trim_matches([' ', '\t', ',', ';', '"']) };
        let Some(value) = whole_number(digits).and_then(|value| usize::try_from(value).ok()) else { return false };
        let (is_indented, length) = (text.starts_with(' '), digits.len());
        let is_like_boards = is_digits(digits)
            && DIGIT_LISTS.contains(&length)
            && (self.around.digits_size.is_some() || length == self.around.latest_size);
        if is_digit_list(digits)
            || is_digits(digits) && (length > 1 && digits.starts_with('0') || length >= 16) && !is_like_boards
        {
            return false;
        } else if is_like_boards && width.is_none() {
            let is_whole = self.around.digits_size == Some(length);
            let columns = if is_whole { draft::digit_list(digits) } else { Err(draft::NO_SEPARATORS.into()) };
            self.records.skip(1);
            self.emit_all([columns.and_then(|columns| Draft::Columns(columns).board(context))], line);
            return true;
        }
        let is_row_below =
            |next: &Record| matches!(&next.kind, Kind::Row(row) | Kind::Rule(row) if Some(row.width) == width);
        let is_digit_below = |next: &Record| matches!(next.text.trim(), "0" | "1" | "-1");
        if length == 1
            && value <= 1
            && !is_indented
            && self.around.latest_size <= 1
            && (value == 0 || self.records.peek(1).is_none_or(is_digit_below))
        {
            self.records.skip(1);
            self.emit_all(
                [draft::digit_list(&value.to_string()).and_then(|columns| Draft::Columns(columns).board(context))],
                line,
            );
            return true;
        } else if width > Some(1) && (is_like_boards || self.records.peek(1).is_some_and(is_row_below)) {
            return false;
        }
        self.records.skip(1);
        self.around.add_number(Number { value, line });
        true
    }

    /// Statements such as `n = 4; q = [2, _, _, _];` are the fields of one record, up to a name that comes again.
    fn statements(&mut self, context: Context) -> bool {
        let (mut named, mut count): (Vec<(String, String)>, _) = (Vec::new(), 0);
        let is_board = |(name, value): (&str, &str)| {
            matches!(Role::of(name), Role::Answer | Role::Board) && whole_number(value).is_none()
        };
        while let Some(next) =
            self.records.peek(count).filter(|next| matches!(next.kind, Kind::Line) && count < MOST_STATEMENTS)
        {
            let Some(new) = label::statements(&next.text, context.is_puzzle) else { break };
            let is_repeat = |&new: &(&str, &str)| {
                named.iter().any(|old| old.0 == new.0 || is_board(new) && is_board((&old.0, &old.1)))
            };
            if new.iter().any(is_repeat) {
                break;
            }
            named.extend(new.into_iter().map(|(name, value)| (name.into(), value.into())));
            count += 1;
        }
        if named.is_empty() {
            return false;
        }
        let records: Vec<Record> = self.records.ready.drain(..count).collect();
        let is_csplib =
            context.is_csplib || records.iter().any(|record| record.text.trim_start().starts_with("letting"));
        let is_minizinc = records.iter().any(|record| record.text.trim_end().ends_with(';'));
        let context = Context { is_csplib, likely_base: is_minizinc.then_some(1).or(context.likely_base), ..context };
        // A name without a value heads what is below it, but a part of a puzzle must not be lost.
        named.retain(|(name, value)| !value.is_empty() || Role::of(name).is_of_puzzle());
        let fields: Vec<Field> = named.iter().map(|(name, value)| (name.into(), Value::Quoted(value.into()))).collect();
        let line = records[0].line;
        match fields::boards(&fields, context) {
            _ if named.iter().any(|field| field.1.is_empty()) => {
                self.emit_all([Err("no value follows this name".into())], line)
            }
            Err(fault) => self.emit_all([Err(fault)], line),
            Ok((_, boards)) if !boards.is_empty() => self.emit_all(boards, line),
            Ok((size, _)) => {
                let is_size = |record: &&Record| matches!(label::statements(&record.text, false).as_deref(), Some([(name, _)]) if size.is_some() && Role::of(name) == Role::Size);
                records
                    .iter()
                    .filter(|record| !is_size(record))
                    .for_each(|record| self.title_or(record, title::MAY_HOLD_BOARD.into(), context));
                let is_followed = self.records.peek(0).is_some_and(|next| {
                    label::statements(&next.text, false).is_none() && !matches!(next.kind, Kind::Rule(_))
                });
                match size {
                    Some(n) if (is_csplib || is_minizinc) && !is_followed => self.emit_all([fields::empty(n)], line),
                    _ => self.around.stated_size = size.map(|value| Number { value, line }).or(self.around.stated_size),
                }
            }
        }
        true
    }

    /// The facts of answer set programming, or a SAT solver's model.
    fn solver_lines(&mut self, context: Context) -> bool {
        let Record { mut line, ref text, .. } = self.records.ready[0];
        let (first_line, text) = (line, text.trim());
        let starts_model = |text: &str| {
            text.starts_with(['v', '-', '1'])
                && text.contains(['v', '-'])
                && Value::parse(text).is_ok_and(|value| dimacs::starts(value.items()))
        };
        let board = if asp::starts(text) {
            let mut facts = context.settings.demand(InputFormat::Asp).and_then(|()| Facts::parse(text));
            self.records.skip(1);
            while let Some(next) = facts
                .as_ref()
                .is_ok_and(Facts::may_go_on)
                .then(|| self.records.peek(0))
                .flatten()
                .filter(|next| asp::starts(next.text.trim()))
            {
                let (after_gap, next_line) = (next.line > line + 1, next.line);
                match (Facts::parse(next.text.trim()), &mut facts) {
                    (Ok(more), Ok(facts)) => {
                        if !facts.join(more, after_gap) {
                            break;
                        }
                    }
                    (unread, _) => facts = unread,
                }
                line = next_line;
                self.records.skip(1);
            }
            facts.and_then(|facts| facts.board(context))
        } else if starts_model(text) {
            let (mut model, mut read) = (Model::default(), context.settings.demand(InputFormat::Dimacs));
            let is_more = |next: &&Record| {
                next.text.trim_start().starts_with(|first: char| first.is_ascii_digit() || "v-".contains(first))
            };
            while let Some(next) = (!model.has_ended).then(|| self.records.peek(0)).flatten().filter(is_more) {
                line = if read.is_ok() { next.line } else { line };
                read = read.and_then(|()| model.extend(Value::parse(&next.text)?.items()));
                model.has_ended |= next.text.trim_end().ends_with(" 0");
                self.records.skip(1);
            }
            read.and_then(|()| model.board(context.size))
        } else {
            return false;
        };
        self.emit(board.map_err(|fault| fault.at(line)), first_line);
        true
    }

    /// A pair, or a square name, on each line.
    fn places(&mut self, context: Context) -> bool {
        let line = self.records.ready[0].line;
        let Some(mut all) = place(&self.records.ready[0], context) else { return false };
        let (mut count, mut step) = (1, u64::MAX);
        loop {
            let above = self.records.ready[count - 1].line;
            // An answer is whole, so only that of a puzzle ends at any gap.
            let is_open = !context.is_puzzle && matches!(&all, Draft::Pairs(pairs) if pairs::filled(pairs).is_none());
            let reach = if is_open || count == 1 && !context.is_puzzle {
                u64::MAX
            } else {
                above + step.min(1 + u64::from(count > 1 && step == 2))
            };
            let Some(next) = self.records.peek_up_to(count, reach) else { break };
            step = if count == 1 { next.line - above } else { step };
            match (&mut all, place(next, context)) {
                (Draft::Pairs(pairs), Some(Draft::Pairs(more))) => pairs.extend(more),
                (Draft::Squares(names), Some(Draft::Squares(more))) => names.extend(more),
                _ => break,
            }
            count += 1;
        }
        let is_two_by_two = count <= 2 && context.size.or(context.likely_size).is_none_or(|n| n == 2);
        let is_all_rows = self.records.ready.iter().take(count).all(|record| matches!(record.kind, Kind::Row(_)));
        let board = match &all {
            _ if context.settings.format == InputFormat::Pairs => all.board(context),
            Draft::Pairs(_) if is_two_by_two && (is_all_rows || count == 1) => return false,
            Draft::Pairs(pairs) if pairs::start_with_header(pairs, context.size) => Err(Fault::open(
                "the first line may be a pair, or the size and the number of pairs",
                Setting::Format("pairs"),
            )),
            _ => all.board(context),
        };
        self.records.skip(count);
        self.emit_all([board], line);
        true
    }
}

/// Names are compared with each other, and no data file of a puzzle has more.
const MOST_STATEMENTS: usize = 1000;

/// The one square that a record names, perhaps after a label such as `3.` or `Queen 3:`.
fn place(record: &Record, context: Context) -> Option<Draft> {
    let of = |text: &str| match Draft::of(&Value::parse(text).ok()?, context).ok()?? {
        Draft::Squares(names) if names.len() == 1 => Some(Draft::Squares(names)),
        Draft::Pairs(pairs) if pairs.len() == 1 && !text.starts_with("[[") && !text.starts_with("[(") => {
            Some(Draft::Pairs(pairs))
        }
        _ => pairs::pair(&Value::parse(text).ok()?)
            .filter(|_| context.settings.allows(InputFormat::Pairs))
            .map(|pair| Draft::Pairs(vec![pair])),
    };
    let numbers = record.text.split(|sign: char| !sign.is_ascii_digit() && sign != '.').filter(|word| !word.is_empty());
    if !matches!(record.kind, Kind::Line | Kind::Row(_)) || !(1..=3).contains(&numbers.take(4).count()) {
        return None;
    }
    let is_of_queen = |label: &str| {
        !has_word(label) || label.to_lowercase().contains("queen") && !label.to_lowercase().contains("queens")
    };
    let is_short_row = |text: &str| Row::of_characters(text.chars(), &context.settings.marks).is_ok();
    let bare = of(&record.text)
        .filter(|_| !is_short_row(record.text.trim()) && !record.text.contains(':') || record.text.contains(": "));
    bare.or_else(|| label::cuts(&record.text).filter(|cut| is_of_queen(cut.0)).find_map(|cut| of(cut.1)))
}

/// Why a line that is no title is no board either. A sentence has no notation whose fault would help.
fn unread(text: &str, fault: Fault) -> Fault {
    let starts_with_word = text.split_whitespace().next().is_some_and(has_word);
    let is_sentence =
        starts_with_word && (text.trim().contains(' ') || !matches!(fault.setting, Some(Setting::Mark(_))));
    if is_sentence { title::MAY_HOLD_BOARD.into() } else { fault }
}
