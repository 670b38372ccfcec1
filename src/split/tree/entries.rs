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
    /// The survivors of `N` partners from `at` on: the lanes that have no diagonal in common with each. Those past the
    /// first `wanted` have none.
    #[inline(always)]
    pub fn survivors<S: Simd512, const N: usize>(self, simd: S, at: usize, wanted: usize) -> [S::Vector; N] {
        let mut all = [simd.splat(0); N];
        for (word, &[_, high]) in HALVES[..PAIRS.div_ceil(2)].iter().enumerate() {
            for (index, &offsets) in self.offsets[word][at..at + N].iter().enumerate() {
                all[index] = match word {
                    0 => {
                        let entry = std::hint::select_unpredictable(index < wanted, offsets as u16, offset(0, NOBODY));
                        self.tables.entry(simd, entry)
                    }
                    _ => all[index] & self.tables.entry(simd, offsets as u16),
                };
                if high < PAIRS {
                    all[index] = all[index] & self.tables.entry(simd, (offsets >> 16) as u16);
                }
            }
        }
        all
    }
}
