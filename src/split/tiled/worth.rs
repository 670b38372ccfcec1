//! Multiplies tiles with the worth of their cells, in digits of 15 bits.

use super::{
    Sheet, Sheets,
    tile::{GROUPS, Tile, WRAP},
};
use crate::{
    simd::{Isa, Simd512, Words, with_simd512},
    split::{
        context::Context,
        strips::Strips,
        tree::{MOST_CELLS, Visit},
    },
};

/// A worker's memory. The lowest digit comes first.
#[derive(Default)]
pub struct Worth(Vec<Digit>);

#[derive(Default)]
struct Digit {
    shift: u32,
    /// A sheet for each tile.
    rows: Vec<Words>,
    /// By cell. Few have a second digit, so only the first is read for every lane.
    is_used: Vec<bool>,
    /// The lanes of this leaf whose cells use it.
    lanes: Vec<u16>,
    sum: u128,
}

pub struct Sum<'a> {
    digits: &'a mut [Digit],
    worth: Strips<'a>,
    of_wraps: u128,
}

impl Worth {
    pub fn load<'a>(&'a mut self, context: Context<'_>, worth: Strips<'a>) -> Sum<'a> {
        let bits = context.tuning.digit_bits;
        // Weights are powers of two, so the lowest bits are seldom used.
        let all_bits = worth.all_bits(context.isa).max(1);
        let shifts = (all_bits.trailing_zeros()..=all_bits.ilog2()).step_by(bits as usize);
        let len = shifts.clone().count();
        self.0.resize_with(self.0.len().max(len), Digit::default);
        for (digit, shift) in self.0.iter_mut().zip(shifts) {
            digit.load(context.isa, worth, shift, bits);
        }
        Sum { digits: &mut self.0[..len], worth, of_wraps: 0 }
    }
}

impl Digit {
    fn load(&mut self, isa: Isa, worth: Strips<'_>, shift: u32, bits: u32) {
        let squares = worth.cells.div_ceil(16);
        (self.shift, self.sum) = (shift, 0);
        self.rows.resize(self.rows.len().max(16 * squares * worth.groups.div_ceil(GROUPS) + MOST_CELLS), Words::ZERO);
        self.is_used.clear();
        self.is_used.resize(16 * squares, false);
        let sheets = self.rows.as_chunks_mut::<16>().0.chunks_mut(squares);
        with_simd512!(isa, simd => for (first_group, sheet) in (0..worth.groups).step_by(GROUPS).zip(sheets) {
            let mask = simd.splat((1 << bits) - 1);
            for (square, (rows, is_used)) in sheet.iter_mut().zip(self.is_used.as_chunks_mut::<16>().0).enumerate() {
                let mut all_bits = Words::ZERO;
                for (group, pair) in (first_group..).step_by(2).zip(&mut *rows) {
                    let low = worth.sixteen(simd, group, 16 * square) >> shift & mask;
                    let high = worth.sixteen(simd, group + 1, 16 * square) >> shift & mask;
                    pair.store(low | high << 16);
                    all_bits.store(all_bits.load(simd) | low | high);
                }
                simd.transpose_words(rows);
                for (is_used, bits) in is_used.iter_mut().zip(all_bits.0) {
                    *is_used |= bits != 0;
                }
            }
        });
    }

    fn sheet(&self, number: usize) -> &Sheet {
        self.rows[number * self.is_used.len()..].first_chunk().expect("there is room after the last sheet")
    }
}

impl Sum<'_> {
    /// It is part of a count, which is below 2^118.
    pub fn total(&self) -> u128 {
        self.of_wraps + self.digits.iter().map(|digit| digit.sum << digit.shift).sum::<u128>()
    }
}

impl Sheets for Sum<'_> {
    fn start_leaf(&mut self, visit: Visit<'_>) {
        for Digit { lanes, is_used, .. } in &mut self.digits[1..] {
            lanes.resize(visit.cells.len(), 0);
            let mut len = 0;
            for (lane, &cell) in (0..).zip(visit.cells) {
                lanes[len] = lane;
                len += usize::from(is_used[usize::from(cell)]);
            }
            lanes.truncate(len);
        }
    }

    fn sheet(&self, number: usize) -> &Sheet {
        self.digits[0].sheet(number)
    }

    /// A word gains under 2 * 2^4 * 2^15 for each of 2^9 lanes, so it stays below 2^29.
    fn take(&mut self, isa: Isa, number: usize, tile: &mut Tile, visit: Visit<'_>) {
        with_simd512!(isa, simd => {
            tile.turn(simd);
            for (index, digit) in self.digits.iter_mut().enumerate() {
                let sheet = digit.sheet(number);
                let mut sums = if index == 0 { tile.dot(simd, visit.cells, sheet) } else { simd.splat(0) };
                for lane in digit.lanes.iter().map(|&lane| usize::from(lane)) {
                    let worth = sheet[usize::from(visit.cells[lane])].load(simd);
                    sums += simd.multiply_halves(tile.row(simd, lane), worth);
                }
                let mut words = Words::ZERO;
                words.store(sums);
                digit.sum += u128::from(words.0.iter().map(|&sum| u64::from(sum)).sum::<u64>());
            }
            tile.wraps(visit.cells, |group, cell| {
                self.of_wraps += u128::from(WRAP) * u128::from(self.worth.strip(group)[cell]);
            });
        });
    }
}
