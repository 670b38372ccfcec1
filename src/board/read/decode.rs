//! Bytes to characters: UTF-8, UTF-16 or Windows-1252, with any line ends.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const SNIFFED: u64 = 64;

type Sniffed<R> = io::Chain<io::Cursor<Vec<u8>>, R>;

pub struct Characters<R> {
    input: BufReader<DecodeReaderBytes<Sniffed<R>, Vec<u8>>>,
    /// Decoded and not yet taken, last first.
    ahead: Vec<char>,
    after_return: bool,
    /// Of the next character, from 1.
    pub line: u64,
}

impl<R: Read> Characters<R> {
    pub fn new(mut input: R) -> io::Result<Characters<R>> {
        let mut start = Vec::new();
        input.by_ref().take(SNIFFED).read_to_end(&mut start)?;
        // Without a byte-order mark, UTF-16 shows in the zero halves of its ASCII characters.
        let utf16 = start.iter().position(|&byte| byte == 0).map(|at| if at % 2 == 0 { UTF_16BE } else { UTF_16LE });
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(utf16).bom_override(true).utf8_passthru(true).strip_bom(true);
        let input = BufReader::new(builder.build(io::Cursor::new(start).chain(input)));
        Ok(Characters { input, ahead: Vec::new(), after_return: false, line: 1 })
    }

    /// Every kind of line end comes as `\n`, and invisible marks do not come at all.
    pub fn peek(&mut self) -> io::Result<Option<char>> {
        while self.ahead.is_empty() && self.decode_some()? {}
        Ok(self.ahead.last().copied())
    }

    pub fn next(&mut self) -> io::Result<Option<char>> {
        let next = self.peek()?;
        self.line += u64::from(self.ahead.pop() == Some('\n'));
        Ok(next)
    }

    /// Moves to `text` those characters, already decoded, that cannot end a line or matter to a scanner.
    pub fn take_plain(&mut self, text: &mut String) {
        let is_plain = |next: &&char| next.is_ascii_alphanumeric() || matches!(next, '.' | ' ' | ',');
        let kept = self.ahead.len() - self.ahead.iter().rev().take_while(is_plain).count();
        text.extend(self.ahead.drain(kept..).rev());
    }

    pub fn skip_while(&mut self, skip: impl Fn(char) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&skip) {
            self.next()?;
        }
        Ok(())
    }

    /// Returns false at the end of the input.
    fn decode_some(&mut self) -> io::Result<bool> {
        let mut bytes = self.input.fill_buf()?.to_vec();
        self.input.consume(bytes.len());
        // Do not cut a character in two.
        while let Some(&next @ 0x80..0xc0) = self.peek_byte_after(&bytes)? {
            bytes.push(next);
            self.input.consume(1);
        }
        for chunk in bytes.utf8_chunks() {
            let legacy = WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            for character in chunk.valid().chars().chain(legacy.chars()) {
                match (character, std::mem::replace(&mut self.after_return, character == '\r')) {
                    ('\n', true) | ('\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1a}', _) => {}
                    ('\r', _) => self.ahead.push('\n'),
                    _ => self.ahead.push(character),
                }
            }
        }
        self.ahead.reverse();
        Ok(!bytes.is_empty())
    }

    /// The next byte, if `bytes` end in the middle of a character.
    fn peek_byte_after(&mut self, bytes: &[u8]) -> io::Result<Option<&u8>> {
        let tail = &bytes[bytes.len().saturating_sub(3)..];
        let started = tail.iter().rposition(|&byte| byte >= 0xc0).map_or(&[][..], |at| &tail[at..]);
        let is_cut = std::str::from_utf8(started).is_err_and(|error| error.error_len().is_none());
        Ok(if is_cut { self.input.fill_buf()?.first() } else { None })
    }
}
