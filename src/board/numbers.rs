//! Solutions as lines of numbers. A list of columns spends much of its time here.

use super::MAX_SIZE;
use crate::simd::Isa;

pub static SPACED: Numbers = Numbers::new(0, b' ');
pub static SPACED_FROM_ONE: Numbers = Numbers::new(1, b' ');
pub static WITH_COMMAS: Numbers = Numbers::new(0, b',');
pub static WITH_COMMAS_FROM_ONE: Numbers = Numbers::new(1, b',');

/// Text is written in whole words or vectors, which may reach this far from its start.
const REACH: usize = 256 + 8;

/// A way to write columns.
pub struct Numbers {
    base: u8,
    delimiter: u8,
    /// Each two columns of a small board with a delimiter after both, and in the last byte the length of that.
    pairs: [[u8; 8]; MAX_SIZE * MAX_SIZE],
}

impl Numbers {
    const fn new(base: u8, delimiter: u8) -> Numbers {
        let mut pairs = [[0; 8]; MAX_SIZE * MAX_SIZE];
        let mut pair = 0;
        while pair < pairs.len() {
            let len = write_number(&mut pairs[pair], 0, (pair / MAX_SIZE) as u8 + base, delimiter);
            pairs[pair][7] = write_number(&mut pairs[pair], len, (pair % MAX_SIZE) as u8 + base, delimiter) as u8;
            pair += 1;
        }
        Numbers { base, delimiter, pairs }
    }

    /// Appends a line for each of the solutions of size `n`.
    pub fn append<T: Copy + Into<u32>>(&self, n: usize, boards: &[T], text: &mut Vec<u8>) {
        let write = if n <= MAX_SIZE { Numbers::write_pairs } else { Numbers::write_digits };
        self.append_lines(n, boards.len() / n, text, |room| write(self, boards, room));
    }

    /// The same for sizes up to 32, with vectors where the kernel can pack their bytes in one step.
    pub fn append_packed(&self, isa: Isa, n: usize, boards: &[u8], text: &mut Vec<u8>) {
        self.append_lines(n, boards.len() / n, text, |room| match isa {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(simd, _) => crate::simd::vectorized!(simd, self.write_vectors(simd, boards, room)),
            _ => self.write_pairs(boards, room),
        });
    }

    /// `write` gets room that is full of delimiters, [`REACH`] more than it needs, and writes all numbers in one row.
    fn append_lines(&self, n: usize, lines: usize, text: &mut Vec<u8>, write: impl FnOnce(&mut [u8])) {
        // Every solution has each column once.
        let line_length: usize = (0..n as u32).map(|column| digits(column + u32::from(self.base)) + 1).sum();
        let (start, end) = (text.len(), text.len() + lines * line_length);
        text.resize(end + REACH, self.delimiter);
        write(&mut text[start..]);
        text.truncate(end);
        text[start..].chunks_exact_mut(line_length).for_each(|line| line[line_length - 1] = b'\n');
    }

    fn write_digits<T: Copy + Into<u32>>(&self, columns: &[T], text: &mut [u8]) {
        let mut start = 0;
        for &column in columns {
            let mut number = column.into() + u32::from(self.base);
            let end = start + digits(number);
            for digit in text[start..end].iter_mut().rev() {
                (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
            }
            start = end + 1;
        }
    }

    /// Copying whole pairs needs no branch on the number of digits.
    fn write_pairs<T: Copy + Into<u32>>(&self, columns: &[T], text: &mut [u8]) {
        let mut start = 0;
        let (groups, rest) = columns.as_chunks::<16>();
        for group in groups {
            let text: &mut [u8; REACH] = text[start..].first_chunk_mut().expect("there is room past the end");
            // Eight pairs take at most 48 bytes. Keeping the place in a byte spares a bounds check, as does the remainder.
            let mut at: u8 = 0;
            for &[first, second] in group.as_chunks().0 {
                let pair = first.into() as usize * MAX_SIZE + second.into() as usize;
                let pair = &self.pairs[pair % self.pairs.len()];
                text[at.into()..][..8].copy_from_slice(pair);
                at += pair[7];
            }
            start += usize::from(at);
        }
        text[start..][..REACH].fill(self.delimiter);
        self.write_digits(rest, &mut text[start..]);
    }

    /// Each column gets three lanes: its tens, its ones and the delimiter. Tens that are 0 are then squeezed out.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn write_vectors<S: fearless_simd::Simd>(&self, simd: S, mut columns: &[u8], mut text: &mut [u8]) {
        use fearless_simd::{prelude::*, u8x64};
        const COLUMNS: usize = 64 / 3;
        // The tens of each column, and then the ones of each.
        let digits = u8x64::from_fn(simd, |lane| match (lane / MAX_SIZE, (lane % MAX_SIZE) as u8 + self.base) {
            (0, ..10) => 0,
            (0, number) => b'0' + number / 10,
            (_, number) => b'0' + number % 10,
        });
        let spread = u8x64::from_fn(simd, |lane| (lane / 3) as u8);
        let to_ones = u8x64::from_fn(simd, |lane| if lane % 3 == 1 { MAX_SIZE as u8 } else { 0 });
        let is_digit = u8x64::from_fn(simd, |lane| u8::from(lane % 3 < 2 && lane / 3 < COLUMNS)).simd_ne(0);
        let delimiters = u8x64::from_fn(simd, |lane| if lane % 3 == 2 { self.delimiter } else { 0 });
        while let Some(next) = columns.first_chunk::<64>() {
            let places = u8x64::from_slice(simd, next).swizzle_dyn(spread) + to_ones;
            let padded = is_digit.select(digits.swizzle_dyn(places), delimiters);
            let is_text = padded.simd_ne(0);
            padded.compress(is_text).store_slice(&mut text[..64]);
            (columns, text) = (&columns[COLUMNS..], &mut text[is_text.to_bitmask().count_ones() as usize..]);
        }
        self.write_pairs(columns, text);
    }
}

fn digits(number: u32) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

/// Writes a number below 100 and the delimiter, and returns their end.
const fn write_number(text: &mut [u8; 8], at: usize, number: u8, delimiter: u8) -> usize {
    text[at] = b'0' + number / 10;
    let ones = if number < 10 { at } else { at + 1 };
    (text[ones], text[ones + 1]) = (b'0' + number % 10, delimiter);
    ones + 2
}

#[cfg(test)]
#[test]
fn every_kernel_writes_numbers_as_the_standard_library_does() {
    let mut rng = fastrand::Rng::with_seed(4);
    for n in 1..=MAX_SIZE {
        let mut boards: Vec<u8> = (0..n as u8).collect::<Vec<_>>().repeat(rng.usize(..100));
        boards.chunks_mut(n).for_each(|board| rng.shuffle(board));
        for numbers in [&SPACED, &SPACED_FROM_ONE, &WITH_COMMAS, &WITH_COMMAS_FROM_ONE] {
            let words =
                |board: &[u8]| board.iter().map(|column| (column + numbers.base).to_string()).collect::<Vec<_>>();
            let line = |board| words(board).join(&char::from(numbers.delimiter).to_string()) + "\n";
            let expected = "before".to_owned() + &boards.chunks(n).map(line).collect::<String>();
            for isa in Isa::all() {
                let mut text = b"before".to_vec();
                numbers.append_packed(isa, n, &boards, &mut text);
                assert_eq!(String::from_utf8(text).unwrap(), expected, "{n} {isa:?}");
            }
        }
    }
}
