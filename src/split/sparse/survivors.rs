//! Tests partners against a leaf, finds the surviving lanes one by one, and adds up the values of their cells.

use std::ops::Range;

use super::tally::Tally;
use crate::{
    base::{
        bits::{first, members},
        work,
    },
    simd::{Isa, Simd512, Vector, Words, with_simd512},
    split::{
        leaf::LANES,
        tree::{Cells, Entries, LEAF_SHARES, TAG_KEYS, Visit},
    },
};

/// Partners tested at a time: one a bit of a `u64`.
pub const BATCH: usize = 64;

/// So many words wait at most, so that they stay in the first-level cache. Another batch must fit behind them.
const WAITING: usize = 512;
const ROOM: usize = WAITING + 16 * (BATCH + 1);

/// The survivors of a leaf, on their way to the tally.
pub struct Survivors {
    /// Of each partner of a batch.
    planes: [Words; BATCH],
    /// The first `len` are the words of such planes that hold a survivor.
    words: [u32; ROOM],
    /// For each of those, `LANES * (start of its strip) + 32 * (its place in the plane)`.
    tags: [u32; ROOM],
    len: usize,
    /// Single survivors, as their tag plus their bit.
    found: [u32; ROOM],
}

impl Default for Survivors {
    fn default() -> Survivors {
        Survivors { planes: [Words::ZERO; _], words: [0; _], tags: [0; _], len: 0, found: [0; _] }
    }
}

impl Survivors {
    /// Tests a `batch` of partners, whose strips have so many `cells`. Returns whether it is time to drain.
    #[inline(always)]
    pub fn test<S: Simd512, const PAIRS: usize>(
        &mut self,
        simd: S,
        entries: Entries<'_, PAIRS>,
        visit: Visit<'_>,
        batch: Range<usize>,
        cells: usize,
    ) -> bool {
        // Most planes are empty. Finding the others first is cheaper than a branch on each.
        let mut alive: u64 = 0;
        for (index, four) in self.planes.as_chunks_mut::<4>().0[..batch.len().div_ceil(4)].iter_mut().enumerate().rev()
        {
            if batch.start < 4 * LEAF_SHARES {
                visit.fetch_next_leaf(batch.start / 4 + index);
            }
            let entries = entries.part(batch.start + 4 * index, 4);
            for (partner, plane) in four.iter_mut().enumerate().rev() {
                let survivors = entries.survivors(simd, partner, true);
                plane.store(survivors);
                alive = 2 * alive + u64::from(simd.any(survivors));
            }
        }
        let places = simd.load(&std::array::from_fn(|word| 32 * word as u32));
        let (mut lists, mut len) = ([&mut self.words[..], &mut self.tags[..]], self.len);
        for partner in members(alive & first(batch.len())) {
            let strip = simd.splat((visit.tags[batch.start + partner] >> TAG_KEYS) * (cells * LANES) as u32);
            let words = self.planes[partner].load(simd);
            len += simd.pack::<false, 2>(words, [words, strip | places], &mut lists, len);
        }
        self.len = len;
        len > WAITING
    }

    /// Takes the lowest bit of every word, round after round, so that no branch depends on a bit.
    pub fn drain(&mut self, isa: Isa, cells: &Cells, tally: &mut Tally<'_>) {
        with_simd512!(isa, simd => while self.len > 0 {
            let len = self.len;
            self.words[len..len + 16].fill(0);
            let mut kept = 0;
            for vector in 0..len.div_ceil(16) {
                let words = simd.load(&self.words.as_chunks().0[vector]);
                let tags = simd.load(&self.tags.as_chunks().0[vector]);
                (tags + simd.lowest_positions(words)).write(&mut self.found.as_chunks_mut().0[vector]);
                let rest = words & (words - simd.splat(1));
                kept += simd.pack::<false, 2>(rest, [rest, tags], &mut [&mut self.words, &mut self.tags], kept);
            }
            let place = |&tag: &u32| tag / LANES as u32 + u32::from(cells[tag as usize % LANES]);
            tally.add(self.found[..len].iter().map(place));
            work::add(work::Step::Survivor, || len);
            self.len = kept;
        });
    }
}
