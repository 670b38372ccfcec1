//! Multiplies tiles with the worth of their cells, in digits of 15 bits.

use super::{
    Sheet, Sheets,
    tile::{GROUPS, Tile},
};
use crate::{
    simd::{Isa, Simd512, Words, with_simd512},
    split::{
        context::Context,
        strips::Strips,
        tree::{MOST_CELLS, Visit},
    },
};

/// So few lanes are best read one by one.
const FEW_LANES: u32 = 192;

/// A worker's memory. The lowest digit comes first.
#[derive(Default)]
pub struct Worth(Vec<Digit>);

#[derive(Default)]
struct Digit {
    shift: u32,
    /// A sheet for each tile.
    rows: Vec<Words>,
    /// By cell. Few have a second digit, so the lanes that do are looked for in each leaf.
    is_used: Vec<bool>,
    /// The lanes of this leaf whose cells may use it.
    lanes: Words,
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
        (self.shift, self.sum, self.lanes) = (shift, 0, Words::FULL);
        self.rows.resize(self.rows.len().max(16 * squares * worth.groups.div_ceil(GROUPS) + MOST_CELLS), Words::ZERO);
        self.is_used.clear();
        self.is_used.resize(16 * squares, false);
        let sheets = self.rows.as_chunks_mut::<16>().0.chunks_mut(squares);
        with_simd512!(isa, simd => for (first_group, sheet) in (0..worth.groups).step_by(GROUPS).zip(sheets) {
            let mask = simd.splat((1 << bits) - 1);
            let mut pairs = [Words::ZERO; 16];
            for (square, (rows, is_used)) in sheet.iter_mut().zip(self.is_used.as_chunks_mut::<16>().0).enumerate() {
                let mut all_bits = Words::ZERO;
                for (group, pair) in (first_group..).step_by(2).zip(&mut pairs) {
                    let low = worth.sixteen(simd, group, 16 * square) >> shift & mask;
                    let high = worth.sixteen(simd, group + 1, 16 * square) >> shift & mask;
                    pair.store(low | high << 16);
                    all_bits.store(all_bits.load(simd) | low | high);
                }
                simd.transpose(&pairs, rows);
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
            for (word, cells) in lanes.0.iter_mut().zip(visit.cells.as_chunks::<32>().0) {
                *word = cells.iter().rev().fold(0, |bits, &cell| 2 * bits + u32::from(is_used[usize::from(cell)]));
            }
        }
    }

    fn sheet(&self, number: usize) -> &Sheet {
        self.digits[0].sheet(number)
    }

    /// A word gains under 2 * 2^4 * 2^15 for each of 2^9 lanes, so it stays below 2^29.
    fn take(&mut self, isa: Isa, number: usize, tile: &mut Tile, shift: u32, visit: Visit<'_>) {
        with_simd512!(isa, simd => {
            let busy = tile.busy_lanes(simd, FEW_LANES);
            tile.turn(isa);
            for digit in self.digits.iter_mut() {
                let (mut lanes, mut sums, sheet) = (Words::ZERO, Words::ZERO, digit.sheet(number));
                lanes.store(busy.load(simd) & digit.lanes.load(simd));
                sums.store(match lanes.count_ones() <= FEW_LANES {
                    true => tile.dot_of_some(simd, sheet, visit.cells, lanes),
                    false => tile.dot(simd, sheet, visit.cells),
                });
                digit.sum += u128::from(sums.0.iter().map(|&sum| u64::from(sum)).sum::<u64>()) << shift;
            }
        });
    }

    fn take_one(&mut self, group: usize, cell: usize, count: u32) {
        self.of_wraps += u128::from(count) * u128::from(self.worth.strip(group)[cell]);
    }
}
