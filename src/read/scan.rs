//! Text to pieces. A piece is a line, which runs on over further lines while a list in it is open.
//!
//! A JSON listing is one line of any length. So a list of lists is never held whole: it comes as an `Open`, a piece
//! for each list in it, and a `Close`.

use std::{
    collections::VecDeque,
    io::{self, Read},
};

use super::{
    brackets::{closing, is_closing, is_double_quote, is_opening, is_quote, without_array_call},
    cursor::{Cursor, LONGEST_PIECE},
    decode::Decoder,
};

pub const DEEPEST: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Line,
    Open,
    Close,
    /// Malformed. The text says how.
    Broken,
}

pub struct Piece {
    pub kind: Kind,
    pub text: String,
    pub line: u64,
    /// It is inside a list of lists.
    pub nested: bool,
    /// How many times it has been cut out of a larger piece.
    pub generation: usize,
}

/// An open list of lists.
struct Outer {
    closing: char,
    line: u64,
    has_flat_list: bool,
}

/// What an opening bracket turns out to begin.
enum List {
    Whole,
    OfLists(Outer),
    Broken { cause: String, line: u64 },
}

pub struct Scanner<R> {
    cursor: Cursor<R>,
    outer: Vec<Outer>,
    /// The last list of lists has just closed, and its line has yet to end.
    after_close: bool,
}

/// The pieces of text that was found inside another piece.
pub fn rescan(text: String) -> io::Result<VecDeque<Piece>> {
    let mut scanner = Scanner::<io::Empty> { cursor: Cursor::new(None, text), outer: Vec::new(), after_close: false };
    let mut pieces = VecDeque::new();
    while scanner.scan(&mut pieces)? {}
    Ok(pieces)
}

impl<R: Read> Scanner<R> {
    pub fn new(input: R) -> io::Result<Scanner<R>> {
        let cursor = Cursor::new(Some(Decoder::new(input)?), String::new());
        Ok(Scanner { cursor, outer: Vec::new(), after_close: false })
    }

    pub fn has_more_at_hand(&self) -> bool {
        self.cursor.has_more_at_hand()
    }

    /// Reads on a little, and adds the pieces found. Returns false at the end of the input.
    pub fn scan(&mut self, pieces: &mut VecDeque<Piece>) -> io::Result<bool> {
        if !self.outer.is_empty() {
            self.element(pieces)?;
        } else if std::mem::take(&mut self.after_close) {
            self.cursor.skip_while(|next| ",;. \t".contains(next) || is_quote(next))?;
            if self.cursor.peek()? == Some('\n') {
                self.cursor.next()?;
            }
        } else if self.cursor.peek()?.is_some() {
            self.line(pieces)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn piece(&self, kind: Kind, text: String, line: u64) -> Piece {
        Piece { kind, text, line, nested: !self.outer.is_empty(), generation: 0 }
    }

    fn line(&mut self, pieces: &mut VecDeque<Piece>) -> io::Result<()> {
        let line = self.cursor.line;
        let mut text = String::new();
        let mut is_comment = self.cursor.rest().trim_start_matches([' ', '\t']).starts_with(['#', '%', '$']);
        let mut has_list = false;
        while let Some(character) = self.cursor.peek()? {
            is_comment |= character == '/' && self.cursor.rest().starts_with("//");
            let list = if character == '\n' {
                self.cursor.next()?;
                break;
            } else if !is_comment && self.cursor.rest().starts_with("/*") && may_precede_comment(&text) {
                if self.cursor.skip_block_comment()? {
                    pieces.push_back(self.piece(Kind::Line, "//".into(), line));
                    List::Whole
                } else {
                    List::Broken { cause: "the comment that opens here has no closing */".into(), line }
                }
            } else if is_opening(character) && !is_comment && opens_list(&text, self.cursor.rest()) {
                // In a field of a table, a list of lists must stay with its record.
                let may_stream = !std::mem::replace(&mut has_list, true) && !text.ends_with(",\"");
                self.list(&mut text, may_stream)?
            } else {
                self.take(&mut text)?.unwrap_or(List::Whole)
            };
            match list {
                List::Whole => {}
                List::OfLists(outer) => {
                    let label = text.trim_end_matches("array").trim_end_matches("np.").trim().trim_matches(is_quote);
                    if !label.is_empty() {
                        pieces.push_back(self.piece(Kind::Line, label.into(), line));
                    }
                    return self.open(outer, pieces);
                }
                List::Broken { cause, line } => {
                    if !self.cursor.at_line_start {
                        self.cursor.skip_while(|next| next != '\n')?;
                    }
                    pieces.push_back(self.piece(Kind::Broken, cause, line));
                    // An unclosed list has taken in the empty line that parts it from the next board.
                    if text.ends_with("\n\n") {
                        pieces.push_back(self.piece(Kind::Line, String::new(), self.cursor.line - 1));
                    }
                    return Ok(());
                }
            }
        }
        pieces.push_back(self.piece(Kind::Line, text, line));
        Ok(())
    }

    /// Moves the next character to `text`, with the plain ones after it, or says why it cannot.
    fn take(&mut self, text: &mut String) -> io::Result<Option<List>> {
        let Some(character) = self.cursor.next()? else { return Ok(None) };
        text.push(character);
        if !is_closing(character) && !is_opening(character) {
            self.cursor.take_plain(text);
        }
        Ok(if text.len() > LONGEST_PIECE {
            Some(self.broken(format!("a line or list is longer than the limit of {} MiB", LONGEST_PIECE >> 20)))
        } else if character.is_control() && !character.is_whitespace() {
            Some(self.broken(format!("this is not text: it holds the control character {character:?}")))
        } else {
            None
        })
    }

    fn broken(&self, cause: String) -> List {
        List::Broken { cause, line: self.cursor.line }
    }

    fn open(&mut self, outer: Outer, pieces: &mut VecDeque<Piece>) -> io::Result<()> {
        if self.outer.len() == DEEPEST {
            self.abandon(format!("lists are nested deeper than the limit of {DEEPEST}"), outer.line, pieces);
            return self.cursor.skip_while(|next| next != '\n');
        }
        pieces.push_back(self.piece(Kind::Open, String::new(), outer.line));
        self.outer.push(outer);
        Ok(())
    }

    fn close(&mut self, pieces: &mut VecDeque<Piece>) {
        self.outer.pop();
        pieces.push_back(self.piece(Kind::Close, String::new(), self.cursor.line));
    }

    /// Reports a fault, and gives up all the open lists.
    fn abandon(&mut self, cause: String, line: u64, pieces: &mut VecDeque<Piece>) {
        pieces.push_back(self.piece(Kind::Broken, cause, line));
        self.outer.truncate(1);
        self.close(pieces);
    }

    /// Reads what comes next in a list of lists.
    fn element(&mut self, pieces: &mut VecDeque<Piece>) -> io::Result<()> {
        self.cursor.skip_while(|next| next.is_whitespace() || matches!(next, ',' | ';'))?;
        let Some(&Outer { closing, line: opened, has_flat_list }) = self.outer.last() else { return Ok(()) };
        let line = self.cursor.line;
        let is_unindented = self.cursor.at_line_start;
        let next = self.cursor.peek()?;
        let rest = self.cursor.rest();
        if next == Some(closing) {
            self.cursor.next()?;
            self.close(pieces);
            self.after_close = self.outer.is_empty();
        } else if without_array_call(rest).starts_with(is_opening) {
            self.cursor.skip_while(|next| !is_opening(next))?;
            let mut text = String::new();
            match self.list(&mut text, true)? {
                List::Whole => {
                    pieces.push_back(self.piece(Kind::Line, text, line));
                    self.outer.iter_mut().rev().take(1).for_each(|outer| outer.has_flat_list = true);
                }
                List::OfLists(outer) => {
                    if is_unindented && has_flat_list {
                        pieces.push_back(self.piece(Kind::Broken, unclosed(closing), opened));
                        self.close(pieces);
                    }
                    self.open(outer, pieces)?;
                }
                List::Broken { cause, line } if self.cursor.peek()?.is_none() => self.abandon(cause, line, pieces),
                List::Broken { cause, line } => pieces.push_back(self.piece(Kind::Broken, cause, line)),
            }
        } else if rest.starts_with("dtype=") {
            self.cursor.skip_while(|next| next != closing)?;
        } else if rest.starts_with("int(") {
            // Essence ends a matrix with its indices.
            self.cursor.skip_while(|next| next != ')')?;
            self.cursor.next()?;
        } else if self.cursor.skip_comment()? {
        } else if let Some(other) = next.filter(|&next| is_closing(next)) {
            self.abandon(mismatched(other, closing), line, pieces);
            self.cursor.skip_while(|next| next != '\n')?;
        } else if next.is_none() || is_unindented {
            self.abandon(unclosed(closing), opened, pieces);
        } else {
            pieces.push_back(self.piece(Kind::Broken, MIXED.into(), line));
            self.cursor.skip_while(|next| next != '\n' && !is_opening(next) && !is_closing(next))?;
        }
        Ok(())
    }

    /// Reads from an opening bracket to its closing one, and adds all but the comments to `text`.
    fn list(&mut self, text: &mut String, may_stream: bool) -> io::Result<List> {
        let start = text.len();
        let line = self.cursor.line;
        let mut expected: Vec<char> = Vec::new();
        let mut is_empty = true;
        while let Some(character) = self.cursor.peek()? {
            let previous = text.chars().next_back().unwrap_or(' ');
            if let [.., closing] = expected[..] {
                // `50%` and `US$` begin no comment.
                let is_sign = matches!(character, '%' | '$') && previous.is_alphanumeric();
                if !is_sign && self.cursor.skip_comment()? {
                    text.push(' ');
                    continue;
                } else if is_empty && may_stream && without_array_call(self.cursor.rest()).starts_with(is_opening) {
                    text.truncate(start);
                    return Ok(List::OfLists(Outer { closing, line, has_flat_list: false }));
                } else if self.cursor.at_line_start && starts_anew(&text[start..], self.cursor.rest(), closing) {
                    break;
                }
                is_empty &= character.is_whitespace();
            }
            let broken = if is_quote(character) && !previous.is_alphanumeric() {
                self.string(text)?
            } else if character.is_whitespace() && text.len() < LONGEST_PIECE {
                text.extend(self.cursor.next()?);
                None
            } else {
                self.take(text)?
            };
            if let Some(broken) = broken {
                return Ok(broken);
            }
            expected.extend(closing(character));
            if expected.len() > DEEPEST {
                return Ok(self.broken(format!("lists are nested deeper than the limit of {DEEPEST}")));
            }
            match expected.pop_if(|_| is_closing(character)) {
                Some(closing) if closing != character => return Ok(self.broken(mismatched(character, closing))),
                Some(_) if expected.is_empty() => return Ok(List::Whole),
                _ => {}
            }
        }
        Ok(List::Broken { cause: unclosed(expected.first().copied().unwrap_or(']')), line })
    }

    fn string(&mut self, text: &mut String) -> io::Result<Option<List>> {
        let is_double = self.cursor.peek()?.is_some_and(is_double_quote);
        text.extend(self.cursor.next()?);
        let mut is_escaped = false;
        loop {
            match self.cursor.peek()? {
                None | Some('\n') => return Ok(Some(self.broken("a string has no closing quote".into()))),
                Some(quote) if is_quote(quote) && is_double_quote(quote) == is_double && !is_escaped => {
                    text.extend(self.cursor.next()?);
                    return Ok(None);
                }
                Some(_) => {
                    if let Some(broken) = self.take(text)? {
                        return Ok(Some(broken));
                    }
                    is_escaped = !is_escaped && text.ends_with('\\');
                }
            }
        }
    }
}

pub const MIXED: &str = "a list holds both lists and other values";

fn unclosed(closing: char) -> String {
    format!("the list that opens here has no closing {closing}")
}

fn mismatched(found: char, closing: char) -> String {
    format!("found {found} where {closing} should close the list")
}

/// Elsewhere `/*` may be part of a path.
fn may_precede_comment(before: &str) -> bool {
    before.is_empty() || before.ends_with([' ', '\t', ';'])
}

/// Whether the bracket that `rest` starts with opens a list, and is not part of a sentence.
fn opens_list(before: &str, rest: &str) -> bool {
    let label = before.trim_end_matches(|character: char| character.is_whitespace() || is_quote(character));
    label.is_empty()
        || label.ends_with([':', '='])
        || ["array", "array1d", "array2d", "matrix", "tensor"].iter().any(|call| before.ends_with(call))
        || rest.strip_prefix('[').is_some_and(|inside| !inside.starts_with(char::is_alphabetic))
}

/// Whether a line cannot be more of the open `list`. One lost bracket must not swallow all the boards below it.
fn starts_anew(list: &str, line: &str, closing: char) -> bool {
    if line.starts_with(char::is_whitespace) {
        return false;
    }
    let list = list.trim_end();
    let follows_bracket = list.trim_end_matches(',').ends_with(|last| is_opening(last) || is_closing(last));
    match line.chars().next() {
        Some('{') => !list.ends_with([':', '[']) && !list.ends_with("},"),
        Some('[') => closing != ')' && !list.ends_with(':') && !follows_bracket,
        Some(first) if list.ends_with(']') && (first.is_alphanumeric() || matches!(first, '.' | '-')) => true,
        Some(first) if first.is_alphabetic() => {
            closing == ']'
                && (line.starts_with("letting") || line.lines().next().is_some_and(|line| line.contains('=')))
        }
        _ => false,
    }
}
