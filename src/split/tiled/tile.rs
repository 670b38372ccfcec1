//! A tile: how many partners of each of 32 groups survive in each lane of one leaf.
//!
//! It is counted a group at a time, in planes, and read a lane at a time:
//!
//! ```text
//!   counted   [group][bit of the count]   a plane of 512 lanes
//!   stored    [group]                     512 counts, in 4 bits each
//!   turned    [lane]                      32 counts, 16 bits apart, to meet a row of a sheet
//! ```

use std::ops::Range;

use super::{Sheet, runs::RunEnd};
use crate::{
    base::bits::members,
    simd::{Isa, Simd512, Vector, Words, add_four, transpose_bits, with_simd512},
    split::{
        leaf::LANES,
        prefetch::{Needed, prefetch},
        tree::{Cells, Entries, Visit},
    },
};

/// Groups in a tile. In a row, word `w` has group `2 * w` in its low half, and the next in its high half.
pub const GROUPS: usize = 32;

/// A tile keeps so many bits of each count. Few counts are larger, and each time that one *wraps* is listed.
pub const BITS: u32 = 4;

/// The lanes are read sixteen at a time, in the order of their [`Cells`].
pub const SIXTEENS: usize = LANES / 16;

/// Rows that are needed now are asked for so many sixteens before they are read.
const AHEAD: usize = 2;

#[derive(Default)]
pub struct Tile {
    /// Square `r` has the counts of the lanes in bits `r`, `r + 4` and so on of each word, and `[r + 1][g]` stores those
    /// of group `g`. A turn moves each square down by one, so as to take less of the first-level cache. Then
    /// `[r][16 * h + w]` has the counts of four lanes, four bits apart: those in half `h` of word `w`.
    squares: [[Words; GROUPS]; 5],
    /// Planes of the lanes whose counts wrapped, each after its group.
    pub wraps: Vec<(usize, Words)>,
    /// Rows needed later are asked for while it is counted, and those needed now just before they are read.
    pub fetch: Option<Needed>,
}

impl Tile {
    /// Counts those of `runs` that are in the tile of the first, which starts `at` a partner. Returns how many they are.
    /// Meanwhile each group asks for a share of what is read next, which spreads the wait for it.
    #[inline(always)]
    pub fn count<S: Simd512, const PAIRS: usize>(
        &mut self,
        simd: S,
        entries: Entries<'_, PAIRS>,
        runs: &[RunEnd],
        mut at: usize,
        (sheet, visit): (&Sheet, Visit<'_>),
    ) -> usize {
        self.wraps.clear();
        let mut idle = u32::MAX;
        let first_group = runs[0].group() / GROUPS * GROUPS;
        for run in runs {
            let (slot @ ..GROUPS, end) = (run.group() - first_group, run.end()) else { break };
            idle ^= 1 << slot;
            fetch(self.fetch, sheet, visit, slot);
            let (three, odd) = (entries.part(at, 3), (end - at) % 4);
            let mut ones = three.survivors(simd, 0, odd > 0);
            let twos = simd.add_bits(&mut ones, three.survivors(simd, 1, odd > 1), three.survivors(simd, 2, odd > 2));
            let mut count = [ones, twos, simd.splat(0), simd.splat(0)];
            at += odd;
            while at < end {
                let four = entries.part(at, 4);
                let carry = add_four(
                    simd,
                    &mut count,
                    #[inline(always)]
                    |partner| four.survivors(simd, partner, true),
                );
                at += 4;
                if simd.any(carry) {
                    note_wraps(&mut self.wraps, run.group(), carry);
                }
            }
            store(simd, &mut self.squares, slot, count);
        }
        for slot in members(idle) {
            fetch(self.fetch, sheet, visit, slot);
            self.squares[1..].iter_mut().for_each(|square| square[slot] = Words::ZERO);
        }
        idle.count_zeros() as usize
    }

    /// Makes this a tile of the wraps: the next four bits of each count.
    pub fn count_wraps(&mut self, isa: Isa) {
        self.squares[1..].fill([Words::ZERO; _]);
        let (mut at, all) = (0, self.wraps.len());
        with_simd512!(isa, simd => while at < all {
            let (group, mut count) = (self.wraps[at].0, [simd.splat(0); 4]);
            while at < all && self.wraps[at].0 == group {
                let mut carry = self.wraps[at].1.load(simd);
                at += 1;
                for plane in &mut count {
                    (*plane, carry) = (*plane ^ carry, *plane & carry);
                }
                if simd.any(carry) {
                    note_wraps(&mut self.wraps, group, carry);
                }
            }
            store(simd, &mut self.squares, group % GROUPS, count);
        });
        self.wraps.drain(..all);
    }

    /// Hands over the group and the cell of each wrap.
    pub fn wraps(&self, cells: &Cells, mut take: impl FnMut(usize, usize)) {
        for (group, Words(lanes)) in &self.wraps {
            let words = (0..16).fold(0, |words: u16, word| words | u16::from(lanes[word] != 0) << word);
            for word in members(words) {
                members(lanes[word]).for_each(|bit| take(*group, cells[32 * word + bit].into()));
            }
        }
    }

    /// The lanes that have any count. It gives all of them as soon as it seems that there are over `most`.
    #[inline(always)]
    pub fn busy_lanes<S: Simd512>(&self, simd: S, most: u32) -> Words {
        let mut busy = Words::ZERO;
        for (square, stored) in (0..).zip(&self.squares[1..]) {
            let mut any = simd.splat(0);
            for counts in stored {
                any = any | counts.load(simd);
            }
            any = any | any >> 2;
            busy.store(busy.load(simd) | ((any | any >> 1) & simd.splat(0x1111_1111)) << square);
            if 4 * busy.count_ones() > (square + 1) * most {
                return Words::FULL;
            }
        }
        busy
    }

    /// Makes the counts ready to be read.
    pub fn turn(&mut self, isa: Isa) {
        with_simd512!(isa, simd => for square in 0..4 {
            let (turned, stored) = self.squares.split_at_mut(square + 1);
            simd.transpose(&stored[0], &mut turned[square]);
        });
    }

    /// Adds the counts of some `sixteens` of lanes, `shift` bits up, to their rows. Returns the OR of the sums.
    #[inline(always)]
    pub fn add_to<S: Simd512>(
        &self,
        simd: S,
        sheet: &mut Sheet,
        cells: &Cells,
        sixteens: Range<usize>,
        shift: u32,
    ) -> S::Vector {
        let mut all_bits = simd.splat(0);
        for sixteen in sixteens {
            for square in 0..4 {
                let (counts, cells) = self.four(simd, (sheet, cells), sixteen, square);
                for (digit, &cell) in cells.iter().enumerate() {
                    let row = &mut sheet[cell];
                    let sums = row.load(simd) + ((counts >> (BITS * digit as u32) & simd.splat(0x000f_000f)) << shift);
                    row.store(sums);
                    all_bits = all_bits | sums;
                }
            }
        }
        all_bits
    }

    /// The sum of the products of all counts with their values in `sheet`, which are below 2^15, in 16 parts.
    ///
    /// Every other count is multiplied where it lies, four bits up. A word of that sum gains at most 2 * 240 * 2^15 for
    /// each of 2^8 lanes, so it stays below 2^32.
    #[inline(always)]
    pub fn dot<S: Simd512>(&self, simd: S, sheet: &Sheet, cells: &Cells) -> S::Vector {
        let mut sums = [simd.splat(0); 2];
        for sixteen in 0..SIXTEENS {
            for square in 0..4 {
                let (counts, cells) = self.four(simd, (sheet, cells), sixteen, square);
                for (digit, &cell) in cells.iter().enumerate() {
                    let counts = counts >> (digit as u32 / 2 * 8) & simd.splat(0x000f_000f << (digit % 2 * 4));
                    sums[digit % 2] += simd.multiply_halves(counts, sheet[cell].load(simd));
                }
            }
        }
        sums[0] + (sums[1] >> 4)
    }

    /// Likewise, for only the `lanes` of a plane. That takes over twice as long for each.
    #[inline(always)]
    pub fn dot_of_some<S: Simd512>(&self, simd: S, sheet: &Sheet, cells: &Cells, lanes: Words) -> S::Vector {
        let (mut positions, mut len) = ([0; LANES], 0);
        for (index, &[low, high]) in lanes.0.as_chunks().0.iter().enumerate() {
            for position in members(u64::from(low) | u64::from(high) << 32).map(|bit| 64 * index + bit) {
                prefetch(&sheet[usize::from(cells[position])], Needed::Now);
                positions[len % LANES] = position as u16;
                len += 1;
            }
        }
        let mut sum = simd.splat(0);
        for position in positions[..len].iter().map(|&position| usize::from(position) % LANES) {
            let counts = self.turned(position / 16, position % 4).load(simd) >> (position as u32 & 12);
            let values = sheet[usize::from(cells[position])].load(simd);
            sum += simd.multiply_halves(counts & simd.splat(0x000f_000f), values);
        }
        sum
    }

    /// The counts of four lanes, and their cells.
    #[inline(always)]
    fn four<S: Simd512>(
        &self,
        simd: S,
        (sheet, cells): (&Sheet, &Cells),
        sixteen: usize,
        square: usize,
    ) -> (S::Vector, [usize; 4]) {
        let sixteens = cells.as_chunks::<16>().0;
        if self.fetch == Some(Needed::Now) {
            for &cell in &sixteens[(sixteen + AHEAD) % SIXTEENS][4 * square..][..4] {
                prefetch(&sheet[usize::from(cell)], Needed::Now);
            }
        }
        let cell = |digit: usize| usize::from(sixteens[sixteen][4 * digit + square]);
        (self.turned(sixteen, square).load(simd), [cell(0), cell(1), cell(2), cell(3)])
    }

    #[inline(always)]
    fn turned(&self, sixteen: usize, square: usize) -> &Words {
        &self.squares[square][sixteen % 2 * 16 + sixteen / 2]
    }
}

/// It is cold, so that the counts keep their registers.
#[cold]
#[inline(always)]
fn note_wraps(wraps: &mut Vec<(usize, Words)>, group: usize, lanes: impl Vector) {
    let mut plane = Words::ZERO;
    plane.store(lanes);
    wraps.push((group, plane));
}

/// The next leaf, and where that pays, the rows of this one.
#[inline(always)]
fn fetch(rows: Option<Needed>, sheet: &Sheet, visit: Visit<'_>, slot: usize) {
    visit.fetch_next_leaf(slot);
    if rows == Some(Needed::Later) {
        for &cell in &visit.cells.as_chunks::<16>().0[slot] {
            prefetch(&sheet[usize::from(cell)], Needed::Later);
        }
    }
}

#[inline(always)]
fn store<S: Simd512>(simd: S, squares: &mut [[Words; GROUPS]; 5], slot: usize, mut count: [S::Vector; 4]) {
    transpose_bits(simd, &mut count);
    // To iterate over `count` by value would copy it through memory, which takes longer than all the rest.
    for square in 0..4 {
        squares[square + 1][slot].store(count[square]);
    }
}
