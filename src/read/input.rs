//! The bytes of the input, with a look ahead, and the same as UTF-8.

use std::io::{self, Chain, Cursor, ErrorKind, Read, Take};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::Error;

/// The layers above take it as `Input<dyn Read>`, so that they are compiled only once.
pub struct Input<R: ?Sized> {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    has_ended: bool,
    /// Why the input ended early. The layers above see only an end, and the reader reports this in place of a board.
    pub failure: Option<Error>,
    reader: R,
}

impl<R: Read> Input<R> {
    pub fn new(reader: R) -> Input<R> {
        Input { buffer: Vec::new(), start: 0, end: 0, has_ended: false, failure: None, reader }
    }

    /// UTF-8, or what a byte-order mark names. Bytes that are no UTF-8 are left for the records to replace.
    pub fn decoded(self) -> Input<Decoded<R>> {
        let bytes = Cursor::new(self.buffer[self.start..self.end].to_vec())
            .chain(self.reader.take(if self.has_ended { 0 } else { u64::MAX }));
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Input::new(Decoded { text, after_return: false })
    }
}

impl<R: Read + ?Sized> Input<R> {
    /// What has arrived. It is at least `count` bytes, unless the input ends sooner.
    #[inline]
    pub fn peek(&mut self, count: usize) -> &[u8] {
        while self.end - self.start < count && !self.has_ended {
            self.fetch();
        }
        &self.buffer[self.start..self.end]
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

    pub fn arrived_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..self.end]
    }

    pub fn consume(&mut self, count: usize) {
        self.start = self.end.min(self.start + count);
    }

    pub fn fail(&mut self, error: Error) {
        (self.start, self.has_ended) = (self.end, true);
        self.failure.get_or_insert(error);
    }

    fn fetch(&mut self) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        // It starts small, since many inputs are one short string.
        let room = (2 * self.buffer.len()).clamp(256, 1 << 16);
        self.buffer.resize(self.buffer.len().max(self.end + room), 0);
        match self.reader.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.has_ended = true,
            Ok(length) => self.end += length,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => (self.has_ended, self.failure) = (true, Some(error.into())),
        }
    }
}

/// Text in which every line ends with `\n`.
pub struct Decoded<R> {
    text: DecodeReaderBytes<Chain<Cursor<Vec<u8>>, Take<R>>, Vec<u8>>,
    after_return: bool,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        if length == 0 || !self.after_return && !buffer[..length].contains(&b'\r') {
            return Ok(length);
        }
        let mut kept = 0;
        for at in 0..length {
            let byte = buffer[at];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(self.after_return && byte == b'\n'));
            self.after_return = byte == b'\r';
        }
        if kept == 0 { self.read(buffer) } else { Ok(kept) }
    }
}
