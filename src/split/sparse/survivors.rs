//! Tests partners against a leaf, finds the surviving lanes one by one, and adds up the values of their cells.

use std::ops::Range;

use super::values::{Tally, Values};
use crate::{
    base::{bits::members, work},
    simd::{Simd512, Vector, Words},
    split::{
        leaf::LANES,
        tree::{Cells, Entries, TAG_KEYS},
    },
};

/// Partners tested before their survivors are tallied: one a bit of a `u64`.
pub const BATCH: usize = 64;

/// The results of a batch that hold a survivor.
pub struct Queue {
    survivors: [Words; BATCH],
    strips: [u32; BATCH],
    /// Single survivors, as `LANES * (start of the strip) + 32 * word + bit`.
    found: [u32; 16 * (BATCH + 1)],
}

impl Default for Queue {
    fn default() -> Queue {
        Queue { survivors: [Words::ZERO; _], strips: [0; _], found: [0; _] }
    }
}

impl Queue {
    /// Queues the results that hold a survivor, and returns how many there are.
    #[inline(always)]
    pub fn test<S: Simd512, const PAIRS: usize>(
        &mut self,
        simd: S,
        entries: Entries<'_, PAIRS>,
        tags: &[u32],
        batch: Range<usize>,
    ) -> usize {
        // Most results are empty. Finding the others first is cheaper than a store whose place depends on each.
        let mut alive: u64 = 0;
        for at in batch.clone().rev() {
            let [survivors] = entries.survivors(simd, at, 1);
            alive = 2 * alive + u64::from(simd.any(survivors));
        }
        for (place, at) in members(alive).map(|partner| batch.start + partner).enumerate() {
            let [survivors] = entries.survivors(simd, at, 1);
            self.put(place, survivors, tags[at] >> TAG_KEYS);
        }
        alive.count_ones() as usize
    }

    #[inline(always)]
    fn put(&mut self, at: usize, survivors: impl Vector, strip: u32) {
        self.survivors[at % BATCH].store(survivors);
        self.strips[at % BATCH] = strip;
    }

    /// Takes the lowest bit of every word, round after round, so that no branch depends on a bit.
    #[inline(always)]
    pub fn drain<S: Simd512>(&mut self, simd: S, mut len: usize, cells: &Cells, values: Values<'_>, tally: &mut Tally) {
        let word_tags = simd.load(&std::array::from_fn(|word| 32 * word as u32));
        let strip_tag = (values.wide.cells * LANES) as u32;
        while len > 0 {
            let mut kept = 0;
            let mut found = 0;
            for at in 0..len.min(BATCH) {
                let survivors = self.survivors[at].load(simd);
                let strip = self.strips[at];
                let tags = word_tags + simd.splat(strip * strip_tag) + simd.lowest_positions(survivors);
                found += simd.pack::<false, 1>(survivors, [tags], &mut [&mut self.found], found);
                let rest = survivors & (survivors - simd.splat(1));
                self.put(kept, rest, strip);
                kept += usize::from(simd.any(rest));
            }
            let place = |&tag: &u32| tag / LANES as u32 + u32::from(cells[tag as usize % LANES]);
            tally.add(values, self.found[..found].iter().map(place));
            work::add(work::Step::Survivor, || found);
            len = kept;
        }
    }
}
