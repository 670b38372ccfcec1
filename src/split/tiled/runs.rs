//! The partners of a leaf, laid out for counting: where each group's *run* of them ends, and their table entries.

use crate::{
    simd::{Simd512, Vector},
    split::{
        tables::{MAX_PAIRS, NOBODY, Tables, offset},
        tree::Visit,
    },
};

/// A worker's memory.
#[derive(Default)]
pub struct Runs {
    len: usize,
    ends: Vec<u32>,
    groups: Vec<u32>,
    /// For each pair of queens and each partner. To work them out a vector at a time saves a third of a test.
    offsets: [Vec<[u32; 16]>; MAX_PAIRS],
}

/// The table entries of the partners.
#[derive(Clone, Copy)]
pub struct Entries<'a, const PAIRS: usize> {
    tables: &'a Tables,
    offsets: [&'a [u32]; PAIRS],
}

impl Runs {
    #[inline(always)]
    pub fn load<S: Simd512>(&mut self, simd: S, pairs: usize, visit: Visit<'_>) {
        let vectors = visit.len.div_ceil(16);
        if self.offsets[0].len() <= vectors {
            self.offsets.iter_mut().for_each(|offsets| offsets.resize(vectors + 1, [0; 16]));
            self.ends.resize(16 * (vectors + 1), 0);
            self.groups.resize(16 * (vectors + 1), 0);
        }
        let [fronts, backs] = [visit.fronts, visit.backs].map(|all| &all.as_chunks::<16>().0[..vectors]);
        for (pair, offsets) in self.offsets[..pairs].iter_mut().enumerate() {
            let first_entry = simd.splat(offset(pair, 0).into());
            for (offsets, columns) in offsets.iter_mut().zip(if pair < 4 { fronts } else { backs }) {
                let columns = simd.load(columns) >> (pair as u32 % 4 * 8) & simd.splat(0xff);
                (first_entry + (columns << 4)).write(offsets);
            }
        }
        let mut ends = simd.load(&std::array::from_fn(|word| word as u32 + 1));
        let mut lists = [&mut self.ends[..], &mut self.groups[..]];
        let mut len = 0;
        for (backs, next) in backs.iter().zip(visit.backs[1..].as_chunks::<16>().0) {
            let groups = simd.load(backs) >> 16;
            len += simd.pack::<false, 2>(groups ^ simd.load(next) >> 16, [ends, groups], &mut lists, len);
            ends += simd.splat(16);
        }
        self.len = len;
    }

    /// For each run, its group and its end.
    #[inline(always)]
    pub fn all(&self) -> (&[u32], &[u32]) {
        (&self.groups[..self.len], &self.ends[..self.len])
    }

    #[inline(always)]
    pub fn entries<'a, const PAIRS: usize>(&'a self, tables: &'a Tables) -> Entries<'a, PAIRS> {
        let len = self.offsets[0].len();
        let mut offsets = [&[][..]; PAIRS];
        for (offsets, all) in offsets.iter_mut().zip(&self.offsets) {
            *offsets = all[..len].as_flattened();
        }
        Entries { tables, offsets }
    }
}

impl<const PAIRS: usize> Entries<'_, PAIRS> {
    /// The survivors of `N` partners from `at` on. Those past the first `wanted` have none.
    #[inline(always)]
    pub fn survivors<S: Simd512, const N: usize>(self, simd: S, at: u32, wanted: u32) -> [S::Vector; N] {
        let mut all = [simd.splat(0); N];
        for (pair, offsets) in self.offsets.into_iter().enumerate() {
            for (index, &entry) in offsets[at as usize..at as usize + N].iter().enumerate() {
                all[index] = match pair {
                    0 => {
                        let is_wanted = (index as u32) < wanted;
                        let entry = std::hint::select_unpredictable(is_wanted, entry as u16, offset(0, NOBODY));
                        self.tables.entry(simd, entry)
                    }
                    _ => all[index] & self.tables.entry(simd, entry as u16),
                };
            }
        }
        all
    }
}
