//! Adds tiles up by cell.
//!
//! Only the light colour is counted so. Its quarters have at most 8 queens, so a count is at most 8!^2 < 2^31.

use super::{
    Sheet, Sheets,
    tile::{BITS, GROUPS, SIXTEENS, Tile},
};
use crate::{
    simd::{Isa, Simd512, Vector, Words, with_simd512},
    split::{
        context::Context,
        strips::Strips,
        tree::{MOST_CELLS, Visit},
    },
};

/// A worker's memory. Each count is what its sheet holds, plus what its strip does.
#[derive(Default)]
pub struct Counts {
    /// A sheet for each tile. Between tiles, no half of a word has any of `full_bits`.
    rows: Vec<Words>,
    full_bits: u32,
    strips: Vec<u32>,
    /// Of a sheet and of a strip: a multiple of 16.
    stride: usize,
    groups: usize,
    cells: usize,
}

impl Counts {
    pub fn clear(&mut self, context: Context<'_>, groups: usize, cells: usize) {
        (self.groups, self.cells, self.stride) = (groups, cells, cells.next_multiple_of(16));
        self.full_bits = (0x1_0000 - (1 << context.tuning.digit_bits)) * 0x1_0001;
        let used = groups.div_ceil(GROUPS) * self.stride;
        self.rows.resize(self.rows.len().max(used + MOST_CELLS), Words::ZERO);
        self.rows[..used].fill(Words::ZERO);
        self.strips.clear();
        self.strips.resize(groups.next_multiple_of(GROUPS) * self.stride, 0);
    }

    pub fn finish(&mut self, isa: Isa) -> Strips<'_> {
        let tiles = self.rows.chunks(self.stride).zip(self.strips.chunks_mut(GROUPS * self.stride));
        let squares = self.stride / 16;
        with_simd512!(isa, simd => for (sheet, strips) in tiles {
            let strips = strips.as_chunks_mut::<16>().0;
            let mut pairs = [Words::ZERO; 16];
            for (square, rows) in sheet.as_chunks::<16>().0.iter().enumerate() {
                simd.transpose(rows, &mut pairs);
                for (word, pair) in pairs.iter().enumerate() {
                    for (half, counts) in [pair.load(simd) & simd.splat(0xffff), pair.load(simd) >> 16].into_iter().enumerate() {
                        let sums = &mut strips[(2 * word + half) * squares + square];
                        (simd.load(sums) + counts).write(sums);
                    }
                }
            }
        });
        Strips { values: &self.strips, stride: self.stride, groups: self.groups, cells: self.cells }
    }

    /// Moves a row of a sheet into the strips.
    fn empty_if_full(&mut self, number: usize, cell: usize) {
        let row = &mut self.rows[number * self.stride + cell];
        if row.0.iter().fold(0, |all, word| all | word) & self.full_bits != 0 {
            let counts = std::mem::take(row).0.into_iter().flat_map(|word| [word & 0xffff, word >> 16]);
            for (group, count) in (GROUPS * number..).zip(counts) {
                self.strips[group * self.stride + cell] += count;
            }
        }
    }
}

impl Sheets for Counts {
    fn sheet(&self, number: usize) -> &Sheet {
        self.rows[number * self.stride..].first_chunk().expect("there is room after the last sheet")
    }

    /// Between checks, a half starts below 2^15 and gains under 2^8 for each of 2^7 lanes. So it never carries.
    fn take(&mut self, isa: Isa, number: usize, tile: &mut Tile, shift: u32, visit: Visit<'_>) {
        tile.turn(isa);
        for first in (0..SIXTEENS).step_by(8) {
            let sheet: &mut Sheet = self.rows[number * self.stride..].first_chunk_mut().expect("as in `sheet`");
            let is_any_full = with_simd512!(isa, simd => {
                // A shift that the compiler knows costs nothing.
                let all_bits = match shift {
                    0 => tile.add_to(simd, sheet, visit.cells, first..first + 8, 0),
                    BITS => tile.add_to(simd, sheet, visit.cells, first..first + 8, BITS),
                    _ => panic!("a tile is counted at most twice"),
                };
                simd.any(all_bits & simd.splat(self.full_bits))
            });
            if is_any_full {
                visit.cells[16 * first..][..16 * 8].iter().for_each(|&cell| self.empty_if_full(number, cell.into()));
            }
        }
    }

    fn take_one(&mut self, group: usize, cell: usize, count: u32) {
        self.strips[group * self.stride + cell] += count;
    }
}
