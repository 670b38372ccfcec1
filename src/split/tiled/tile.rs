//! A tile: how many partners of each of 32 groups survive in each lane of one leaf.
//!
//! It is counted a group at a time, in planes, and read a lane at a time:
//!
//! ```text
//!   counted   [group][bit of the count]   a plane of 512 lanes
//!   read      [lane]                      a row of 32 counts, in 16 bits each
//! ```

use super::{Sheet, runs::Run};
use crate::{
    base::bits::members,
    simd::{Simd512, Vector, Words, add_four, transpose_bits},
    split::{
        leaf::LANES,
        prefetch::{Needed, prefetch},
        tree::{Cells, Entries},
    },
};

/// Groups in a tile. In a row, word `w` has group `2 * w` in its low half, and the next in its high half.
pub const GROUPS: usize = 32;

/// A tile keeps four bits of each count. Few counts are larger, and each time that one wraps is listed.
pub const WRAP: u32 = 16;

pub struct Tile {
    /// It is turned in place, to take less of the first-level cache.
    ///
    /// Counted, plane `p` of group `g` is at `[4 * (g % 2) + p][g / 2]`. Turned, `[4 * h + r][w]` has the rows of four
    /// lanes, four bits apart: those of word `w`, and of bits `16 * h + r`, and 4, 8 and 12 more.
    counts: [[Words; 16]; 8],
    /// Planes of the lanes whose counts wrapped, each after its group. The first `wrapped` are of this tile.
    wraps: Vec<(u32, Words)>,
    wrapped: usize,
}

impl Default for Tile {
    fn default() -> Tile {
        Tile { counts: [[Words::ZERO; _]; _], wraps: Vec::new(), wrapped: 0 }
    }
}

impl Tile {
    /// Counts those of `runs` that are in the tile of the first, which starts `at` a partner. Returns how many they are.
    /// Meanwhile it fetches the rows of `sheet` that `cells` name.
    #[inline(always)]
    pub fn count<S: Simd512, const PAIRS: usize>(
        &mut self,
        simd: S,
        entries: Entries<'_, PAIRS>,
        runs: &[Run],
        mut at: usize,
        (sheet, cells): (&Sheet, &Cells),
    ) -> usize {
        let nearby = &runs[..runs.len().min(GROUPS)];
        let runs = &runs[..nearby.partition_point(|run| run.group() / GROUPS == runs[0].group() / GROUPS)];
        // A call in the loop would push the counts out of the registers, so there is room for a wrap at every step.
        let steps = (runs[runs.len() - 1].end() - at) / 4;
        self.wraps.resize(self.wraps.len().max(steps), (0, Words::ZERO));
        let (wraps, mut wrapped) = (&mut self.wraps[..], 0);
        let mut idle = u32::MAX;
        for run in runs {
            let (slot, end) = (run.group() % GROUPS, run.end());
            idle ^= 1 << slot;
            fetch(sheet, cells, slot);
            let odd = (end - at) % 4;
            let [mut ones, second, third] = entries.survivors(simd, at, odd);
            let twos = simd.add_bits(&mut ones, second, third);
            let mut count = [ones, twos, simd.splat(0), simd.splat(0)];
            at += odd;
            while at < end {
                let carry = add_four(simd, &mut count, entries.survivors(simd, at, 4));
                at += 4;
                if simd.any(carry) {
                    wraps[wrapped].0 = run.group() as u32;
                    wraps[wrapped].1.store(carry);
                    wrapped += 1;
                }
            }
            set(&mut self.counts, slot, count);
        }
        self.wrapped = wrapped;
        for slot in members(idle) {
            fetch(sheet, cells, slot);
            set(&mut self.counts, slot, [simd.splat(0); 4]);
        }
        runs.len()
    }

    /// Hands over the group and the cell of each wrap.
    #[inline(always)]
    pub fn wraps(&self, cells: &Cells, mut take: impl FnMut(usize, usize)) {
        for (group, Words(lanes)) in &self.wraps[..self.wrapped] {
            let words = (0..16).fold(0, |words: u16, word| words | u16::from(lanes[word] != 0) << word);
            for word in members(words) {
                members(lanes[word]).for_each(|bit| take(*group as usize, cells[32 * word + bit].into()));
            }
        }
    }

    /// Makes the rows ready to be read.
    #[inline(always)]
    pub fn turn<S: Simd512>(&mut self, simd: S) {
        for pair in 0..16 {
            let mut halves = [[simd.splat(0); 4]; 2];
            for (plane, (even, odd)) in self.counts[..4].iter().zip(&self.counts[4..]).enumerate() {
                let (even, odd) = (even[pair].load(simd), odd[pair].load(simd));
                halves[0][plane] = even & simd.splat(0xffff) | odd << 16;
                halves[1][plane] = even >> 16 | odd & simd.splat(0xffff_0000);
            }
            for (half, squares) in halves.iter_mut().zip(self.counts.chunks_mut(4)) {
                transpose_bits(simd, half);
                for (counts, square) in half.iter().zip(squares) {
                    square[pair].store(*counts);
                }
            }
        }
        for square in &mut self.counts {
            simd.transpose_words(square);
        }
    }

    /// Hands over the row of each lane, after its cell.
    #[inline(always)]
    pub fn rows<S: Simd512>(&self, simd: S, cells: &Cells, mut take: impl FnMut(usize, S::Vector)) {
        for (word, cells) in cells.as_chunks::<32>().0.iter().enumerate() {
            for (index, packed) in self.counts.iter().enumerate() {
                for digit in 0..4 {
                    let cell = cells[index / 4 * 16 + 4 * digit + index % 4];
                    take(cell.into(), packed[word].load(simd) >> (4 * digit as u32) & simd.splat(0x000f_000f));
                }
            }
        }
    }

    /// The sum of the products of all counts with their values in `sheet`, which are below 2^15, in 16 parts.
    ///
    /// Every other count is multiplied where it lies, four bits up. A word of that sum gains at most 2 * 240 * 2^15 for
    /// each of 2^8 lanes, so it stays below 2^32.
    #[inline(always)]
    pub fn dot<S: Simd512>(&self, simd: S, cells: &Cells, sheet: &Sheet) -> S::Vector {
        let mut sums = [simd.splat(0); 2];
        for (word, cells) in cells.as_chunks::<32>().0.iter().enumerate() {
            for (half, cells) in cells.as_chunks::<16>().0.iter().enumerate() {
                for index in 0..4 {
                    let packed = self.counts[4 * half + index][word].load(simd);
                    for digit in 0..4 {
                        let values = sheet[usize::from(cells[4 * digit + index])].load(simd);
                        let counts = packed >> (digit as u32 / 2 * 8) & simd.splat(0x000f_000f << (digit % 2 * 4));
                        sums[digit % 2] += simd.multiply_halves(counts, values);
                    }
                }
            }
        }
        sums[0] + (sums[1] >> 4)
    }

    /// The row of one lane, given by its position in [`Cells`].
    #[inline(always)]
    pub fn row<S: Simd512>(&self, simd: S, lane: usize) -> S::Vector {
        let (word, bit) = (lane / 32 % 16, lane % 32);
        self.counts[bit / 16 * 4 + bit % 4][word].load(simd) >> (bit as u32 & 12) & simd.splat(0x000f_000f)
    }
}

/// Each group of a tile asks for a share of the rows, which spreads the wait for them over all the counting.
#[inline(always)]
fn fetch(sheet: &Sheet, cells: &Cells, slot: usize) {
    for &cell in &cells.as_chunks::<{ LANES / GROUPS }>().0[slot] {
        prefetch(&sheet[usize::from(cell)], Needed::Later);
    }
}

#[inline(always)]
fn set(counts: &mut [[Words; 16]; 8], slot: usize, count: [impl Vector; 4]) {
    // To iterate over `count` by value would copy it through memory, which takes longer than all the rest.
    for plane in 0..4 {
        counts[4 * (slot % 2) + plane][slot / 2 % 16].store(count[plane]);
    }
}
