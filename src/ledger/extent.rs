//! The length and checksum of a whole file.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

/// Tells whether a file still has the bytes that it had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub length: u64,
    checksum: u32,
}

impl Extent {
    pub fn add(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        *self = Extent { length: self.length + bytes.len() as u64, checksum: hasher.finalize() };
    }

    pub fn of_file(path: &Path) -> io::Result<Extent> {
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut extent = Extent::default();
        while let bytes @ [_, ..] = reader.fill_buf()? {
            let len = bytes.len();
            extent.add(bytes);
            reader.consume(len);
        }
        Ok(extent)
    }
}
