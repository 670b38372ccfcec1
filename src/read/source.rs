//! The bytes of the input, with a look ahead.

use std::io::{ErrorKind, Read};

use crate::base::Error;

pub struct Source<R> {
    input: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    has_ended: bool,
    /// Why the input ended early. The layers above see only an end, and the reader reports this in place of a board.
    pub failure: Option<Error>,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Source<R> {
        Source { input, buffer: Vec::new(), start: 0, end: 0, has_ended: false, failure: None }
    }

    /// What has arrived. It is at least `count` bytes, unless the input ends sooner.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        while self.end - self.start < count && !self.has_ended {
            if self.start > 0 {
                self.buffer.copy_within(self.start..self.end, 0);
                (self.start, self.end) = (0, self.end - self.start);
            }
            // It starts small, since many inputs are one short string.
            self.buffer.resize((2 * self.buffer.len()).clamp(512, 1 << 16).max(count), 0);
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.has_ended = true,
                Ok(length) => self.end += length,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.fail(error.into()),
            }
        }
        &self.buffer[self.start..self.end]
    }

    /// The bytes before the first that `is_end` holds for. It waits for no more than that.
    pub fn peek_until(&mut self, mut is_end: impl FnMut(usize, u8) -> bool) -> &[u8] {
        let length = (0..).find(|&at| self.peek(at + 1).get(at).is_none_or(|&byte| is_end(at, byte)));
        &self.peek(0)[..length.unwrap_or(0)]
    }

    pub fn consume(&mut self, count: usize) {
        self.start += count;
    }

    pub fn fail(&mut self, error: Error) {
        (self.start, self.has_ended) = (self.end, true);
        self.failure.get_or_insert(error);
    }
}
