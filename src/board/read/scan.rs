//! Characters to pieces: plain lines, and the innermost lists of bracketed text.
//!
//! A JSON listing is one line of any length, so brackets are followed character by character.

use std::io::Read;

use super::{decode::Characters, syntax};
use crate::{board::format::MAX_GRID, error::Error};

/// Room for the largest column list, and for the largest grid as row strings.
const LONGEST_PIECE: usize = 128 << 20;
const DEEPEST: usize = 8;

pub enum Piece {
    Line(String),
    List(List),
    /// A list of lists has closed.
    End,
}

#[derive(Default)]
pub struct List {
    /// Each field, and a newline after it.
    pub fields: String,
    /// The line of each quoted field, for as many as a grid has rows.
    pub quoted_lines: Vec<u64>,
}

pub struct Scanner<R> {
    characters: Characters<R>,
    /// The closing bracket and the line of each open list.
    open: Vec<(char, u64)>,
}

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '“' | '”' | '„' | '‘' | '’')
}

fn closing(bracket: char) -> Option<char> {
    [('[', ']'), ('(', ')'), ('{', '}')].into_iter().find(|pair| pair.0 == bracket).map(|pair| pair.1)
}

impl<R: Read> Scanner<R> {
    pub fn new(input: R) -> Result<Scanner<R>, Error> {
        Ok(Scanner { characters: Characters::new(input)?, open: Vec::new() })
    }

    /// The next piece, and the line on which it starts.
    pub fn next(&mut self) -> Result<Option<(Piece, u64)>, Error> {
        let line = self.characters.line;
        if !self.open.is_empty() {
            return self.list(false).map(Some);
        }
        let mut text = String::new();
        // Whether a bracket here would open a list: at the start of the line, or after a label such as `Output:`.
        let (mut may_open, mut is_comment) = (true, false);
        loop {
            match self.characters.next()? {
                None if text.is_empty() => return Ok(None),
                None | Some('\n') => return Ok(Some((Piece::Line(text), line))),
                Some(character) => {
                    if let Some(bracket) = closing(character).filter(|_| may_open && !is_comment) {
                        self.open.push((bracket, line));
                        return self.list(true).map(Some);
                    }
                    is_comment |= character == '#' || character == '/';
                    may_open = matches!(character, ':' | '=')
                        || may_open && (character.is_whitespace() || is_quote(character));
                    self.push(&mut text, character)?;
                    if !may_open {
                        self.characters.take_plain(&mut text);
                    }
                }
            }
        }
    }

    /// After an error inside a list, goes on with the next line.
    pub fn leave_lists(&mut self) -> Result<(), Error> {
        if !std::mem::take(&mut self.open).is_empty() {
            self.characters.skip_while(|next| next != '\n')?;
        }
        Ok(())
    }

    fn push(&self, text: &mut String, character: char) -> Result<(), Error> {
        if text.len() >= LONGEST_PIECE {
            return Err(self.error(format!("a line or list is longer than the limit of {} MiB", LONGEST_PIECE >> 20)));
        } else if character.is_control() && !character.is_whitespace() {
            return Err(self.error(format!("this is not text: it holds the control character {character:?}")));
        }
        text.push(character);
        Ok(())
    }

    fn error(&self, cause: String) -> Error {
        syntax(self.characters.line, cause)
    }

    /// Reads up to the next closing bracket. `innermost` says that the open list has had no list in it.
    fn list(&mut self, mut innermost: bool) -> Result<(Piece, u64), Error> {
        let mut list = List::default();
        loop {
            let (expected, opened) = self.open[self.open.len() - 1];
            let Some(character) = self.characters.next()? else {
                return Err(syntax(opened, format!("the list that opens here has no closing {expected}")));
            };
            if character.is_whitespace() || matches!(character, ',' | ';') || self.skip_comment(character)? {
                list.end_field();
            } else if character == expected {
                return self.close(list, innermost);
            } else if matches!(character, ']' | ')' | '}') {
                return Err(self.error(format!("found {character} where {expected} should close the list")));
            } else if let (Some(bracket), true) = (closing(character), list.fields.is_empty()) {
                if self.open.len() == DEEPEST {
                    return Err(self.error(format!("lists are nested deeper than the limit of {DEEPEST}")));
                }
                self.open.push((bracket, self.characters.line));
                innermost = true;
            } else if !innermost || closing(character).is_some() {
                return Err(self.error("a list holds both lists and other values".into()));
            } else if is_quote(character) {
                self.string(&mut list)?;
            } else {
                self.push(&mut list.fields, character)?;
            }
        }
    }

    fn close(&mut self, mut list: List, innermost: bool) -> Result<(Piece, u64), Error> {
        let opened = self.open.pop().map_or(self.characters.line, |(_, line)| line);
        if self.open.is_empty() {
            self.characters.skip_while(|next| matches!(next, ',' | ';' | ' ' | '\t') || is_quote(next))?;
        }
        list.end_field();
        Ok((if innermost && !list.fields.is_empty() { Piece::List(list) } else { Piece::End }, opened))
    }

    fn string(&mut self, list: &mut List) -> Result<(), Error> {
        list.end_field();
        let line = self.characters.line;
        loop {
            match self.characters.next()? {
                None | Some('\n') => return Err(syntax(line, "a string has no closing quote".into())),
                Some(character) if is_quote(character) => break,
                Some(character) => self.push(&mut list.fields, character)?,
            }
        }
        list.quoted_lines.extend((list.quoted_lines.len() <= MAX_GRID).then_some(line));
        self.push(&mut list.fields, '\n')
    }

    /// Says whether `first` began a comment: `#` or `//` to the end of the line, or `/* */`.
    fn skip_comment(&mut self, first: char) -> Result<bool, Error> {
        match (first, self.characters.peek()?) {
            ('#', _) | ('/', Some('/')) => self.characters.skip_while(|next| next != '\n')?,
            ('/', Some('*')) => {
                self.characters.next()?;
                loop {
                    self.characters.skip_while(|next| next != '*')?;
                    self.characters.skip_while(|next| next == '*')?;
                    if matches!(self.characters.next()?, None | Some('/')) {
                        break;
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl List {
    fn end_field(&mut self) {
        if !self.fields.is_empty() && !self.fields.ends_with('\n') {
            self.fields.push('\n');
        }
    }
}
