//! The bytes of the input, with a look ahead, and the same as UTF-8.

use std::io::{Chain, Cursor, ErrorKind, Read, Take};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::Error;

/// The layers above take any reader as this, so that they are compiled only once.
pub type Bytes<'a> = Input<dyn Read + 'a>;
pub type Decoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, Take<R>>, Vec<u8>>;

pub struct Input<R: ?Sized> {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    has_ended: bool,
    /// In text, whose line ends all become `\n`, whether the latest byte was `\r`.
    after_return: Option<bool>,
    /// Why the input ended early. The layers above see only an end, and the reader reports this in place of a board.
    pub failure: Option<Error>,
    reader: R,
}

impl<R: Read> Input<R> {
    pub fn new(reader: R) -> Input<R> {
        Input { buffer: Vec::new(), start: 0, end: 0, has_ended: false, after_return: None, failure: None, reader }
    }

    /// UTF-8, or what a byte-order mark names. Bytes that are no UTF-8 are left for the records to replace.
    pub fn decoded(self) -> Input<Decoded<R>> {
        let rest = self.reader.take(if self.has_ended { 0 } else { u64::MAX });
        let bytes = Cursor::new(self.buffer[..self.end].to_vec()).chain(rest);
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Input { after_return: Some(false), ..Input::new(text) }
    }
}

impl<R: Read + ?Sized> Input<R> {
    /// What has arrived. It is at least `count` bytes, unless the input ends sooner.
    #[inline]
    pub fn peek(&mut self, count: usize) -> &mut [u8] {
        while self.end - self.start < count && !self.has_ended {
            self.fetch();
        }
        &mut self.buffer[self.start..self.end]
    }

    #[inline]
    pub fn byte(&mut self, at: usize) -> Option<u8> {
        self.peek(at + 1).get(at).copied()
    }

    /// The bytes before the first that `is_end` holds for. It waits for no more than that.
    pub fn peek_until(&mut self, mut is_end: impl FnMut(usize, u8) -> bool) -> &[u8] {
        let mut length = 0;
        while self.byte(length).is_some_and(|byte| !is_end(length, byte)) {
            length += 1;
        }
        &self.peek(0)[..length]
    }

    pub fn consume(&mut self, count: usize) {
        self.start = self.end.min(self.start + count);
    }

    pub fn fail(&mut self, error: Error) {
        (self.start, self.has_ended, self.failure) = (self.end, true, self.failure.take().or(Some(error)));
    }

    fn fetch(&mut self) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
        }
        (self.start, self.end) = (0, self.end - self.start);
        // It starts small, since many inputs are one short string.
        let room = (2 * self.buffer.len()).clamp(256, 1 << 16);
        self.buffer.resize(self.buffer.len().max(self.end + room), 0);
        let read = self.reader.read(&mut self.buffer[self.end..]);
        let has_no_return = |length| !self.buffer[self.end..][..length].contains(&b'\r');
        match read {
            Ok(0) => self.has_ended = true,
            Ok(length) if self.after_return.is_none_or(|after| !after && has_no_return(length)) => self.end += length,
            Ok(length) => {
                for at in self.end..self.end + length {
                    let byte = self.buffer[at];
                    self.buffer[self.end] = if byte == b'\r' { b'\n' } else { byte };
                    self.end += usize::from(self.after_return.replace(byte == b'\r') == Some(false) || byte != b'\n');
                }
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => (self.has_ended, self.failure) = (true, Some(error.into())),
        }
    }
}
