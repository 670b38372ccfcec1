//! Bytes to text: UTF-8, UTF-16 or Windows-1252, with any line ends.
//!
//! `encoding_rs_io` alone would read neither Windows-1252 beside UTF-8, nor UTF-16 without a byte-order mark.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const SNIFFED: usize = 64;

type Sniffed<R> = io::Chain<io::Cursor<Vec<u8>>, R>;

pub struct Decoder<R> {
    input: BufReader<DecodeReaderBytes<Sniffed<R>, Vec<u8>>>,
    bytes: Vec<u8>,
    after_return: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> io::Result<Decoder<R>> {
        let mut input = BufReader::new(input);
        let mut start = Vec::new();
        input.by_ref().take(SNIFFED as u64).read_until(b'\n', &mut start)?;
        start.extend(input.buffer());
        // Without a byte-order mark, UTF-16 shows in the zero halves of its ASCII characters.
        let zero = start.iter().take(SNIFFED).position(|&byte| byte == 0);
        let utf16 = zero.map(|at| if at % 2 == 0 { UTF_16BE } else { UTF_16LE });
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(utf16).bom_override(true).utf8_passthru(true).strip_bom(true);
        let input = BufReader::new(builder.build(io::Cursor::new(start).chain(input.into_inner())));
        Ok(Decoder { input, bytes: Vec::new(), after_return: false })
    }

    /// Whether more can be read without waiting for it.
    pub fn has_more_at_hand(&self) -> bool {
        self.input.buffer().len() > usize::from(self.after_return)
    }

    /// Appends text up to a line end or a closing bracket, where a board may end, or some more than `most` bytes.
    /// Every line end comes as `\n`, and invisible marks do not come at all. Returns false at the end of the input.
    pub fn read(&mut self, text: &mut String, most: usize) -> io::Result<bool> {
        let is_stop = |byte: &u8| matches!(byte, b']' | b'}' | b')') || *byte < b' ' && *byte != b'\t';
        self.bytes.clear();
        while !self.bytes.last().is_some_and(is_stop) && self.bytes.len() <= most {
            let buffer = self.input.fill_buf()?;
            let length = buffer.iter().position(is_stop).map_or(buffer.len(), |at| at + 1);
            if length == 0 {
                break;
            }
            self.bytes.extend(&buffer[..length]);
            self.input.consume(length);
        }
        for chunk in self.bytes.utf8_chunks() {
            let legacy = WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            for character in chunk.valid().chars().chain(legacy.chars()) {
                match (character, std::mem::replace(&mut self.after_return, character == '\r')) {
                    ('\n', true) | ('\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1a}', _) => {}
                    ('\r', _) => text.push('\n'),
                    _ => text.push(character),
                }
            }
        }
        Ok(!self.bytes.is_empty())
    }
}
