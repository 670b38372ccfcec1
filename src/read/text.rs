//! Bytes to text: UTF-8, UTF-16 or Windows-1252, with any line ends.
//!
//! No crate's reader takes Windows-1252 beside UTF-8, or UTF-16 without a byte-order mark.

use std::io::Read;

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{fault::syntax, source::Source, syntax::token::is_stop};

/// Room for the largest column list, and for the largest grid as row strings.
pub const LONGEST_RECORD: usize = 128 << 20;

pub const NOT_TEXT: &str =
    "this is not text; bytes are read as boards only if the first is a solution, or their size is given";

/// A place in text that arrives bit by bit. Every line end comes as `\n`, and invisible marks do not come at all.
pub struct Text<R> {
    pub source: Source<R>,
    utf16: Option<Decoder>,
    /// What has come since the last place where a record may end.
    held: Vec<u8>,
    text: String,
    at: usize,
    after_return: bool,
    /// In the line that is being decoded. One may be a slip, and a second means that the input is binary.
    controls: usize,
    /// Of the next character, from 1.
    pub line: u64,
    pub at_line_start: bool,
}

pub fn is_control(character: char) -> bool {
    character.is_control() && !character.is_whitespace()
}

impl<R: Read> Text<R> {
    /// `text` comes before all that `source` has.
    pub fn new(source: Source<R>, text: String) -> Text<R> {
        let held = Vec::new();
        Text { source, utf16: None, held, text, at: 0, after_return: false, controls: 0, line: 1, at_line_start: true }
    }

    pub fn choose_encoding(&mut self) {
        let start = self.source.peek_until(|at, byte| at == 64 || at > 1 && byte == b'\n');
        // Without a byte-order mark, UTF-16 shows in the zero halves of its ASCII characters.
        let has_many_zeros = 4 * start.iter().filter(|&&byte| byte == 0).count() >= start.len();
        let zero = start.iter().position(|&byte| byte == 0).filter(|_| has_many_zeros);
        let shown = zero.map(|at| if at % 2 == 0 { UTF_16BE } else { UTF_16LE });
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        self.utf16 = marked.or(shown).filter(|&encoding| encoding != encoding_rs::UTF_8).map(Encoding::new_decoder);
    }

    /// The text from here on. However the input arrives, it reaches at least to the next stop, so a look at it
    /// gives the same result every time if it goes no further than that.
    pub fn rest(&mut self) -> &str {
        while self.at == self.text.len() && self.decode() {}
        &self.text[self.at..]
    }

    pub fn peek(&mut self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.advance(next.len_utf8(), (next == '\n').into());
        Some(next)
    }

    /// Moves over some bytes of [`rest`](Text::rest), which hold `lines` line ends.
    pub fn advance(&mut self, length: usize, lines: u64) {
        self.at += length;
        self.line += lines;
        self.at_line_start = self.text[..self.at].ends_with('\n');
    }

    pub fn skip_while(&mut self, skip: impl Fn(char) -> bool) {
        while self.peek().is_some_and(&skip) {
            self.next();
        }
    }

    /// Replaces the text with the next stretch that ends in a stop. Returns false at the end of the input.
    fn decode(&mut self) -> bool {
        if self.controls > 1 {
            self.source.fail(syntax(self.line, NOT_TEXT));
            self.held.clear();
        }
        let length = self.fetch();
        self.text.clear();
        self.at = 0;
        let bytes = &self.held[..length];
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\t');
        if self.controls == 0 && !self.after_return && bytes.iter().fold(true, |all, &byte| all & is_plain(byte)) {
            self.text.push_str(str::from_utf8(bytes).expect("it is ASCII"));
        } else {
            'all: for chunk in bytes.utf8_chunks() {
                let legacy = WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
                for character in chunk.valid().chars().chain(legacy.chars()) {
                    match (character, std::mem::replace(&mut self.after_return, character == '\r')) {
                        ('\n', true) | ('\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1a}', _) => {}
                        ('\r' | '\n', _) => {
                            self.text.push('\n');
                            self.controls = 0;
                        }
                        _ => self.text.push(character),
                    }
                    // Escapes colour text.
                    self.controls += usize::from(is_control(character) && !matches!(character, '\u{1a}' | '\u{1b}'));
                    if self.controls > 1 {
                        break 'all;
                    }
                }
            }
        }
        self.held.drain(..length);
        length > 0
    }

    /// Reads until what is held has a stop, and returns the length up to the last one.
    fn fetch(&mut self) -> usize {
        loop {
            let (start, bytes) = (self.held.len(), self.source.peek(1));
            let length = bytes.len();
            match self.utf16.as_mut().filter(|_| length > 0) {
                Some(decoder) => {
                    let mut text = String::with_capacity(2 * length + 16);
                    let _ = decoder.decode_to_string(bytes, &mut text, false);
                    self.held.extend(text.as_bytes());
                }
                None => self.held.extend(bytes),
            }
            self.source.consume(length);
            match self.held[start..].iter().rposition(|&byte| is_stop(byte.into())) {
                Some(at) => return start + at + 1,
                None if length == 0 || self.held.len() > LONGEST_RECORD => return self.held.len(),
                None => {}
            }
        }
    }
}
