//! Cuts text into records. Where one ends depends on the bytes alone, and nothing here knows what a board is.
//!
//! A record is a line, or one statement of a line such as `n = 8; q = [...];`. It runs on over further lines while a
//! bracket in it is open. A JSON listing is one line of any length, so a list of lists is never held whole: it comes
//! as an `Open`, a record for each list in it, and a `Close`.

use std::{collections::VecDeque, io::Read};

use super::{
    fault::{Fault, syntax},
    syntax::{
        comment,
        start::{opens_list, starts_anew, starts_statement},
        token::{DEEPEST, MIXED, closing, is_closing, is_double_quote, is_opening, is_quote, is_stop, starts_list},
    },
    text::{LONGEST_RECORD, NOT_TEXT, Text, is_control},
};

pub enum Record {
    Line(String),
    /// What stands on its line before a list of lists.
    Label(String),
    /// How a block comment starts.
    Comment(&'static str),
    Open,
    Close,
    /// Its brackets do not match, or it is not text.
    Broken(Fault),
}

/// A cause, and its line.
type Broken = (String, u64);

/// An open list of lists.
struct Outer {
    closing: char,
    line: u64,
    has_flat_list: bool,
}

pub struct Records<R> {
    pub text: Text<R>,
    /// Those that have been cut but not taken, each with its line.
    ready: VecDeque<(Record, u64)>,
    outer: Vec<Outer>,
}

impl<R: Read> Records<R> {
    pub fn new(text: Text<R>) -> Records<R> {
        Records { text, ready: VecDeque::new(), outer: Vec::new() }
    }

    pub fn next(&mut self) -> Option<(Record, u64)> {
        self.peek(0)?;
        self.ready.pop_front()
    }

    /// The record after the next `skipped`.
    pub fn peek(&mut self, skipped: usize) -> Option<&Record> {
        while self.ready.len() <= skipped {
            if !self.outer.is_empty() {
                self.element();
            } else {
                self.text.peek()?;
                self.line();
            }
        }
        Some(&self.ready[skipped].0)
    }

    /// Whether the next record starts where the text stands.
    pub fn is_between_records(&self) -> bool {
        self.ready.is_empty() && self.outer.last().map_or(self.text.at_line_start, |outer| outer.has_flat_list)
    }

    /// Whether more is to come before a line starts outside all lists.
    pub fn is_in_line(&self) -> bool {
        !self.ready.is_empty() || !self.outer.is_empty() || !self.text.at_line_start
    }

    fn take_if(&mut self, wanted: char) -> bool {
        self.text.peek() == Some(wanted) && self.text.next().is_some()
    }

    fn line(&mut self) {
        let (line, mut record) = (self.text.line, String::new());
        match self.fill_line(&mut record, line) {
            Ok(None) => self.ready.push_back((Record::Line(record), line)),
            Ok(Some(outer)) => {
                let label = record.trim_end_matches("array").trim_end_matches("np.").trim().trim_matches(is_quote);
                self.ready.extend((!label.is_empty()).then(|| (Record::Label(label.into()), line)));
                self.open(outer);
            }
            Err((cause, line)) => {
                self.ready.push_back((Record::Broken(cause.into()), line));
                if !self.text.at_line_start {
                    self.text.skip_while(|next| next != '\n');
                    self.text.next();
                } else if record.ends_with("\n\n") {
                    // An unclosed list has taken in the empty line that parts it from the next board.
                    self.ready.push_back((Record::Line(String::new()), self.text.line - 1));
                }
            }
        }
    }

    /// Reads to the end of the record, or to the start of a list of lists, which it returns.
    fn fill_line(&mut self, record: &mut String, line: u64) -> Result<Option<Outer>, Broken> {
        let mut is_comment = comment::may_start_line(self.text.rest());
        let mut may_stream = true;
        while let Some(next) = self.text.peek() {
            let rest = self.text.rest();
            is_comment |= rest.starts_with("//");
            let block = comment::block(record, rest).filter(|_| !is_comment || record.trim_start().is_empty());
            if self.take_if('\n') {
                break;
            } else if let Some(ends) = block {
                self.skip_block_comment(ends)?;
                self.ready.push_back((Record::Comment(ends.0), line));
                is_comment = comment::may_start_line(self.text.rest()) && record.trim().is_empty();
            } else if !is_comment && next == ';' && starts_statement(&self.text.rest()[1..]) && record.contains('=') {
                record.extend(self.text.next());
                break;
            } else if !is_comment && is_opening(next) && opens_list(record, self.text.rest()) {
                // In a field of a table, a list of lists must stay with its record.
                let may_stream = std::mem::take(&mut may_stream)
                    && !record.strip_suffix('"').is_some_and(|field| field.ends_with([',', ';', '\t']));
                if let Some(outer) = self.list(record, may_stream)? {
                    return Ok(Some(outer));
                }
            } else {
                self.take(record)?;
            }
        }
        Ok(None)
    }

    /// Moves the next character to `record`, and with it all the plain ones that follow it in a word or a number.
    fn take(&mut self, record: &mut String) -> Result<(), Broken> {
        let Some(character) = self.text.next() else { return Ok(()) };
        record.push(character);
        if !is_stop(character) && !is_opening(character) && !character.is_whitespace() && character != '\\' {
            let is_plain =
                |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b' ' | b',' | b'-' | b'|' | b'_');
            let rest = self.text.rest();
            let length = rest.bytes().take_while(is_plain).count();
            record.push_str(&rest[..length]);
            self.text.advance(length, 0);
        }
        let cause = if record.len() > LONGEST_RECORD {
            let cause = format!("a line or list is longer than the limit of {} MiB", LONGEST_RECORD >> 20);
            // Its end may never come.
            self.text.source.fail(syntax(self.text.line, &cause));
            cause
        } else if character == '\u{1b}' {
            "this line has a terminal's colour codes; have the program print plain text".into()
        } else if is_control(character) {
            format!("found the control character {character:?}, so {NOT_TEXT}")
        } else {
            return Ok(());
        };
        Err((cause, self.text.line))
    }

    /// ASP's comments nest, and C's do not.
    fn skip_block_comment(&mut self, (start, end): (&str, &str)) -> Result<(), Broken> {
        let (line, mut depth) = (self.text.line, 0u64);
        loop {
            let rest = self.text.rest();
            if rest.starts_with(start) && (depth == 0 || start == "%*") || rest.starts_with(end) {
                depth = if rest.starts_with(end) { depth - 1 } else { depth + 1 };
                self.text.advance(2, 0);
            } else if self.text.next().is_none() {
                return Err((format!("the comment that opens here has no closing {end}"), line));
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Passes over a comment inside a list, if one starts here.
    fn skip_comment(&mut self) -> bool {
        if self.text.rest().starts_with("/*") {
            // If it has no end, neither has the list.
            return self.skip_block_comment(("/*", "*/")).is_ok();
        }
        let is_comment = comment::starts_in_list(self.text.rest());
        self.text.skip_while(|next| is_comment && next != '\n');
        is_comment
    }

    /// Reads from an opening bracket to its closing one, and adds all but the comments to `record`. If it may, it
    /// stops as soon as that turns out to be a list of lists, and returns it.
    fn list(&mut self, record: &mut String, may_stream: bool) -> Result<Option<Outer>, Broken> {
        let (start, line) = (record.len(), self.text.line);
        let mut expected: Vec<char> = Vec::new();
        let mut is_empty = true;
        // Inside a string, whether its quotes are double.
        let mut string: Option<bool> = None;
        while let Some(next) = self.text.peek() {
            let after_word = record.ends_with(char::is_alphanumeric);
            if let (&[.., closing], None) = (&expected[..], string) {
                // `50%` and `US$` begin no comment.
                if matches!(next, '#' | '/' | '%' | '$')
                    && !(after_word && next != '#' && next != '/')
                    && self.skip_comment()
                {
                    record.push(' ');
                    continue;
                } else if is_empty && may_stream && starts_list(self.text.rest()) {
                    record.truncate(start);
                    return Ok(Some(Outer { closing, line, has_flat_list: false }));
                } else if self.text.at_line_start && starts_anew(&record[start..], self.text.rest(), closing) {
                    break;
                }
                is_empty &= next.is_whitespace();
            }
            // Only an object's strings hold brackets. In a list, a lost quote must not hide the end of the board.
            let is_hidden = string.is_some() && expected.contains(&'}');
            if matches!((next, &expected[..], after_word), ('[', [']'], _) | ('(', [')'], false))
                && !self.outer.is_empty()
            {
                break;
            } else if next == '\n' && string.is_some() {
                return Err(("a string has no closing quote".into(), self.text.line));
            }
            self.take(record)?;
            match string {
                Some(_) if next == '\\' => self.take(record)?,
                Some(is_double) if is_quote(next) && is_double == is_double_quote(next) => string = None,
                None if is_quote(next) && !after_word => string = Some(is_double_quote(next)),
                _ if is_hidden || !is_opening(next) && !is_closing(next) => {}
                _ => match (closing(next), expected.pop_if(|_| is_closing(next))) {
                    (Some(_), _) if expected.len() == DEEPEST => return Err((too_deep(), self.text.line)),
                    (Some(closing), _) => expected.push(closing),
                    (_, Some(closing)) if closing != next => return Err((mismatched(next, closing), self.text.line)),
                    _ if expected.is_empty() => return Ok(None),
                    _ => {}
                },
            }
        }
        Err((unclosed(expected.first().copied().unwrap_or(']')), line))
    }

    /// Reads what comes next in a list of lists.
    fn element(&mut self) {
        self.text.skip_while(|next| next.is_whitespace() || matches!(next, ',' | ';'));
        let Some(&Outer { closing, line: opened, has_flat_list }) = self.outer.last() else { return };
        let (line, is_unindented, next) = (self.text.line, self.text.at_line_start, self.text.peek());
        if self.take_if(closing) {
            self.close();
        } else if starts_list(self.text.rest()) {
            self.text.skip_while(|next| !is_opening(next));
            let mut record = String::new();
            match self.list(&mut record, true) {
                Ok(None) => {
                    self.ready.push_back((Record::Line(record), line));
                    self.outer.last_mut().expect("a list is open").has_flat_list = true;
                }
                Ok(Some(outer)) => {
                    if is_unindented && has_flat_list {
                        self.ready.push_back((Record::Broken(Fault::of_brackets(unclosed(closing))), opened));
                        self.outer.pop();
                        self.ready.push_back((Record::Close, line));
                    }
                    self.open(outer);
                }
                Err(broken) if self.text.peek().is_none() => self.abandon(broken),
                Err((cause, line)) => self.ready.push_back((Record::Broken(cause.into()), line)),
            }
        } else if self.text.rest().starts_with("dtype=") {
            self.text.skip_while(|next| next != closing);
        } else if self.text.rest().starts_with("int(") {
            // Essence ends a matrix with its indexes.
            self.text.skip_while(|next| next != ')');
            self.text.next();
        } else if self.skip_comment() {
        } else if let Some(other) = next.filter(|&next| is_closing(next)) {
            self.text.skip_while(|next| next != '\n');
            self.abandon((mismatched(other, closing), line));
        } else if next.is_none() || is_unindented {
            self.abandon((unclosed(closing), opened));
        } else {
            self.ready.push_back((Record::Broken(Fault::of_brackets(MIXED)), line));
            // Several values before a closing bracket are a list that has lost its opening one.
            self.text.skip_while(|next| next.is_alphanumeric() || next == '.' || is_quote(next));
            let are_several = self.text.peek().is_some_and(|next| !is_closing(next));
            self.text.skip_while(|next| next != '\n' && !is_opening(next) && !is_closing(next));
            if are_several && self.text.peek().is_some_and(is_closing) {
                self.text.next();
            }
        }
    }

    fn open(&mut self, outer: Outer) {
        if self.outer.len() == DEEPEST {
            self.text.skip_while(|next| next != '\n');
            return self.abandon((too_deep(), outer.line));
        }
        self.ready.push_back((Record::Open, outer.line));
        self.outer.push(outer);
    }

    fn close(&mut self) {
        self.outer.pop();
        self.ready.push_back((Record::Close, self.text.line));
        if self.outer.is_empty() && !self.text.at_line_start {
            self.text.skip_while(|next| ",;. \t".contains(next) || is_quote(next));
            self.take_if('\n');
        }
    }

    /// Reports a fault, and gives up all the open lists.
    fn abandon(&mut self, (cause, line): Broken) {
        self.ready.push_back((Record::Broken(Fault::of_brackets(cause)), line));
        while !self.outer.is_empty() {
            self.close();
        }
    }
}

fn unclosed(closing: char) -> String {
    format!("the list that opens here has no closing {closing}")
}

fn mismatched(found: char, closing: char) -> String {
    format!("found {found} where {closing} should close the list")
}

fn too_deep() -> String {
    format!("lists are nested deeper than the limit of {DEEPEST}")
}
