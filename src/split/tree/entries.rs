//! Where the partners of a leaf find their entries in its tables. To work that out a vector at a time saves a third of
//! a test.

use super::Visit;
use crate::{
    simd::{Simd512, Words},
    split::tables::{MAX_PAIRS, NOBODY, Tables, offset},
};

/// The pairs of queens whose offsets are in the low and the high half of each word.
const HALVES: [[usize; 2]; MAX_PAIRS / 2] = [[0, 2], [1, 3], [4, 5]];

/// A worker's memory.
#[derive(Default)]
pub struct Offsets([Vec<Words>; MAX_PAIRS / 2]);

/// The table entries of the partners.
#[derive(Clone, Copy)]
pub struct Entries<'a, const PAIRS: usize> {
    tables: &'a Tables,
    offsets: [&'a [u32]; MAX_PAIRS / 2],
}

impl Offsets {
    #[inline(always)]
    pub fn load<S: Simd512>(&mut self, simd: S, pairs: usize, visit: Visit<'_>) {
        let vectors = visit.len.div_ceil(16);
        if self.0[0].len() <= vectors {
            self.0.iter_mut().for_each(|offsets| offsets.resize(vectors + 1, Words::ZERO));
        }
        for (word, &[low, high]) in HALVES[..pairs.div_ceil(2)].iter().enumerate() {
            let first_entries = simd.splat(u32::from(offset(low, 0)) | u32::from(offset(high, 0)) << 16);
            let columns = if low < 4 { visit.fronts } else { visit.backs };
            for (offsets, columns) in self.0[word][..vectors].iter_mut().zip(columns.as_chunks::<16>().0) {
                let columns = simd.load(columns) >> (8 * (low as u32 % 4)) & simd.splat(0x00ff_00ff);
                offsets.store(first_entries + (columns << 4));
            }
        }
    }

    #[inline(always)]
    pub fn entries<'a, const PAIRS: usize>(&'a self, tables: &'a Tables) -> Entries<'a, PAIRS> {
        let len = self.0[0].len();
        let [a, b, c] = &self.0;
        let words = |list: &'a [Words]| &bytemuck::cast_slice::<Words, u32>(list)[..16 * len];
        Entries { tables, offsets: [words(a), words(b), words(c)] }
    }
}

impl<const PAIRS: usize> Entries<'_, PAIRS> {
    /// Those of `len` partners from `at` on. A length that the compiler knows spares the checks of bounds.
    #[inline(always)]
    pub fn part(self, at: usize, len: usize) -> Self {
        let ([a, b, c], part) = (self.offsets, at..at + len);
        Entries { offsets: [&a[part.clone()], &b[part.clone()], &c[part]], ..self }
    }

    /// The lanes that have no diagonal in common with a `partner`, or none unless it `is_wanted`.
    #[inline(always)]
    pub fn survivors<S: Simd512>(self, simd: S, partner: usize, is_wanted: bool) -> S::Vector {
        let first = std::hint::select_unpredictable(is_wanted, self.offsets[0][partner] as u16, offset(0, NOBODY));
        let mut survivors = self.tables.entry(simd, first);
        for (word, &[low, high]) in HALVES[..PAIRS.div_ceil(2)].iter().enumerate() {
            let offsets = self.offsets[word][partner];
            if low > 0 {
                survivors = survivors & self.tables.entry(simd, offsets as u16);
            }
            if high < PAIRS {
                survivors = survivors & self.tables.entry(simd, (offsets >> 16) as u16);
            }
        }
        survivors
    }
}
