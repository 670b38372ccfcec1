//! A place in text that arrives bit by bit.

use std::io::{self, Read};

use super::{decode::Decoder, fields::is_spreadsheet_error};

/// Room for the largest column list, and for the largest grid as row strings.
pub const LONGEST_PIECE: usize = 128 << 20;

pub struct Cursor<R> {
    /// `None` if all the text is there from the start.
    decoder: Option<Decoder<R>>,
    text: String,
    at: usize,
    /// Of the next character, from 1.
    pub line: u64,
    pub at_line_start: bool,
}

impl<R: Read> Cursor<R> {
    pub fn new(decoder: Option<Decoder<R>>, text: String) -> Cursor<R> {
        Cursor { decoder, text, at: 0, line: 1, at_line_start: true }
    }

    pub fn has_more_at_hand(&self) -> bool {
        self.at < self.text.len() || self.decoder.as_ref().is_some_and(Decoder::has_more_at_hand)
    }

    /// After a `peek`, this reaches at least to the next line end or closing bracket.
    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    pub fn peek(&mut self) -> io::Result<Option<char>> {
        while self.at == self.text.len() {
            self.text.clear();
            self.at = 0;
            let Some(decoder) = &mut self.decoder else { break };
            if !decoder.read(&mut self.text, LONGEST_PIECE)? {
                // A terminal would go on after the end of the input.
                self.decoder = None;
            }
        }
        Ok(self.rest().chars().next())
    }

    pub fn next(&mut self) -> io::Result<Option<char>> {
        let next = self.peek()?;
        self.at += next.map_or(0, char::len_utf8);
        self.at_line_start = next == Some('\n');
        self.line += u64::from(self.at_line_start);
        Ok(next)
    }

    /// Moves to `text`, all at once, a run of characters that mean nothing to a scanner.
    pub fn take_plain(&mut self, text: &mut String) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b' ' | b',' | b'-');
        let length = self.rest().bytes().take_while(is_plain).count();
        text.push_str(&self.rest()[..length]);
        self.at += length;
    }

    pub fn skip_while(&mut self, skip: impl Fn(char) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&skip) {
            self.next()?;
        }
        Ok(())
    }

    /// Passes over a comment inside a list, if one starts here: `#`, `%`, `$` or `//` to the line end, or `/* */`.
    pub fn skip_comment(&mut self) -> io::Result<bool> {
        let rest = self.rest();
        let is_value = is_spreadsheet_error(rest) || rest.chars().nth(1).is_some_and(|next| ",])".contains(next));
        if rest.starts_with(['#', '%', '$']) && !is_value || rest.starts_with("//") {
            self.skip_while(|next| next != '\n')?;
        } else if rest.starts_with("/*") {
            self.skip_block_comment()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// From `/*` on. Returns whether it has an end.
    pub fn skip_block_comment(&mut self) -> io::Result<bool> {
        self.at += "/*".len();
        loop {
            self.skip_while(|next| next != '*')?;
            self.skip_while(|next| next == '*')?;
            match self.next()? {
                None => return Ok(false),
                Some('/') => return Ok(true),
                Some(_) => {}
            }
        }
    }
}
