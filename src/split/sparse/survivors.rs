//! Tests partners against a leaf, finds the surviving lanes one by one, and adds up the values of their cells.

use fearless_simd::{prelude::*, u32x16};

use super::{SLACK, Values, values::Tally};
use crate::{
    bits::members,
    split::{
        leaf::{LANES, Words, any},
        tables::{Tables, offset},
    },
    vector::{Selection, lowest_positions},
    work,
};

/// Partners tested before their survivors are tallied: one a bit of a `u64`.
pub const BATCH: usize = 64;

/// The results of a batch that hold a survivor.
pub struct Queue {
    survivors: [Words; BATCH],
    strips: [u32; BATCH],
    /// Single survivors, as `LANES * (start of the strip) + 32 * word + bit`.
    found: [u32; 16 * BATCH + SLACK],
}

impl Default for Queue {
    fn default() -> Queue {
        Queue { survivors: [Words::ZERO; _], strips: [0; _], found: [0; _] }
    }
}

#[inline(always)]
fn survivors<S: Simd, const PAIRS: usize>(simd: S, tables: &Tables, front: u32, back: u32) -> u32x16<S> {
    let mut survivors = tables.entry(simd, offset(0, front as u8));
    for pair in 1..PAIRS {
        let columns = if pair < 4 { front } else { back } >> (pair % 4 * 8);
        survivors &= tables.entry(simd, offset(pair, columns as u8));
    }
    survivors
}

impl Queue {
    /// Queues the results that hold a survivor, and returns how many there are.
    #[inline(always)]
    pub fn test<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        fronts: &[u32],
        backs: &[u32],
    ) -> usize {
        // Most results are empty. Finding the others first is cheaper than a store whose place depends on each.
        let mut alive: u64 = 0;
        for (&front, &back) in fronts.iter().zip(backs).rev() {
            alive = 2 * alive + u64::from(any(simd, survivors::<S, PAIRS>(simd, tables, front, back)));
        }
        for (at, partner) in members(alive).enumerate() {
            let (front, back) = (fronts[partner], backs[partner]);
            self.put(at, survivors::<S, PAIRS>(simd, tables, front, back), back >> 16);
        }
        alive.count_ones() as usize
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, at: usize, survivors: u32x16<S>, strip: u32) {
        self.survivors[at % BATCH].store(survivors);
        self.strips[at % BATCH] = strip;
    }

    /// Takes the lowest bit of every word, round after round, so that no branch depends on a bit.
    #[inline(always)]
    pub fn drain<S: Simd>(
        &mut self,
        simd: S,
        mut len: usize,
        cells: &[u16; LANES],
        values: Values<'_>,
        tally: &mut Tally,
    ) {
        let width = S::u32s::LEN;
        let word_tags = S::u32s::from_fn(simd, |word| 32 * word as u32);
        let strip_tag = (values.stride * LANES) as u32;
        while len > 0 {
            let mut kept = 0;
            let mut found = 0;
            for at in 0..len.min(BATCH) {
                let survivors = self.survivors[at];
                let strip = self.strips[at];
                for (part, words) in survivors.0.chunks_exact(width).enumerate() {
                    let words = S::u32s::from_slice(simd, words);
                    let tags = word_tags + (strip * strip_tag + (32 * width * part) as u32);
                    let alive = Selection::new(simd, words.simd_ne(0));
                    alive.pack(tags + lowest_positions(simd, words), &mut self.found, found);
                    found += alive.len();
                }
                let rest = survivors.load(simd) & (survivors.load(simd) - 1);
                self.put(kept, rest, strip);
                kept += usize::from(any(simd, rest));
            }
            let place = |&tag: &u32| tag / LANES as u32 + u32::from(cells[tag as usize % LANES]);
            tally.add(values, self.found[..found].iter().map(place));
            work::add(work::Step::Survivor, || found);
            len = kept;
        }
    }
}
