//! Pair tables: they test one placement against a leaf's 512 with one look-up for every two queens.

use super::{
    leaf::Leaf,
    quarter::{Quarter, Row},
};
use crate::{
    base::bits::members,
    simd::{Isa, Simd512, Vector, Words, with_simd512},
};

/// Up to n = 32 the bound on spread leaves no level with more than 12 queens in a quarter, as a test shows.
pub const MAX_PAIRS: usize = 6;

/// Evaluates `$body` with the constant `$pairs` set to enough tables for the queens of `$quarter`.
macro_rules! with_pairs {
    ($quarter:expr, $pairs:ident => $body:expr) => {
        with_pairs!($quarter.rows.len().div_ceil(2), $pairs => $body; 0..=3 => 3, 4 => 4, 5 => 5, 6 => 6)
    };
    ($needed:expr, $pairs:ident => $body:expr; $($case:pat => $value:literal),*) => {
        match $needed {
            $($case => {
                const $pairs: usize = $value;
                $body
            })*
            _ => panic!("a quarter has at most {} queens", 2 * $crate::split::tables::MAX_PAIRS),
        }
    };
}
pub(super) use with_pairs;

/// Columns that no placement has, since its first two queens would share one. No lane survives them.
pub const NOBODY: u8 = 0xff;

/// 256 entries, and padding that spreads the tables over the sets of the first-level cache.
const STRIDE: usize = 256 + 21;

/// Where table `pair` keeps the entry for a byte of [`Placement::columns`](super::quarter::Placement::columns).
#[inline(always)]
pub fn offset(pair: usize, columns: u8) -> u16 {
    (16 * (pair * STRIDE + usize::from(columns))) as u16
}

/// Entry `16 * c1 + c0` of table `t` marks the lanes spared by queens `2t` and `2t + 1` in columns `c0` and `c1`.
/// It is long enough for any offset, which spares the joins a bounds check.
#[repr(C)]
pub(crate) struct Tables {
    /// While a table is filled, the lanes spared by its second queen alone. It also aligns the entries.
    by_second: [Words; 16],
    entries: [u32; (1 << 16) + 16],
}

impl Default for Box<Tables> {
    fn default() -> Box<Tables> {
        Box::new(Tables { by_second: [Words::ZERO; _], entries: [0; _] })
    }
}

impl Tables {
    #[inline(always)]
    pub fn entry<S: Simd512>(&self, simd: S, offset: u16) -> S::Vector {
        simd.load(self.entries[usize::from(offset)..].first_chunk().expect("any offset fits"))
    }

    #[inline(always)]
    fn set(&mut self, pair: usize, columns: usize, lanes: impl Vector) {
        lanes.write(
            self.entries[usize::from(offset(pair, columns as u8))..].first_chunk_mut().expect("any offset fits"),
        );
    }

    /// Fills the first `pairs` tables, for the placements of `partner` that avoid the leaf's pattern.
    pub fn fill(&mut self, isa: Isa, pairs: usize, leaf: Leaf<'_>, partner: &Quarter) {
        with_simd512!(isa, simd => self.fill_with(simd, pairs, leaf, partner));
    }

    #[inline(always)]
    fn fill_with<S: Simd512>(&mut self, simd: S, pairs: usize, leaf: Leaf<'_>, partner: &Quarter) {
        let none = simd.splat(0);
        for pair in 0..pairs {
            match partner.rows.get(2 * pair..).unwrap_or_default() {
                [] => self.set(pair, 0, leaf.occupied.load(simd)),
                [only] => {
                    for column in open_columns(only, leaf) {
                        self.set(pair, column, spared(simd, leaf, only, column));
                    }
                }
                [first, second, ..] => {
                    let seconds = open_columns(second, leaf);
                    for column in seconds.clone() {
                        self.by_second[column].store(spared(simd, leaf, second, column));
                    }
                    let table: &mut [[[u32; 16]; 16]] =
                        bytemuck::cast_slice_mut(&mut self.entries[usize::from(offset(pair, 0))..][..16 * 256]);
                    let mut firsts = open_columns(first, leaf);
                    // Three at a time stay in registers. A short last three repeats a column, which does no harm.
                    while let Some(column) = firsts.next() {
                        let mut three = [(none, column); 3];
                        for (index, (by_first, column)) in three.iter_mut().enumerate() {
                            *column = if index == 0 { *column } else { firsts.next().unwrap_or(*column) };
                            *by_first = spared(simd, leaf, first, *column);
                        }
                        for column in seconds.clone() {
                            let by_second = self.by_second[column].load(simd);
                            for &(by_first, first_column) in &three {
                                (by_first & by_second).write(&mut table[column][first_column % 16]);
                            }
                        }
                    }
                }
            }
        }
        self.set(0, NOBODY.into(), none);
    }
}

#[inline(always)]
fn open_columns(row: &Row, leaf: Leaf<'_>) -> impl Iterator<Item = usize> + Clone {
    let mut open: u16 = 0;
    for (column, &keys) in row.keys.iter().enumerate() {
        open |= u16::from(keys & leaf.pattern == 0) << column;
    }
    members(open & row.allowed)
}

#[inline(always)]
fn spared<S: Simd512>(simd: S, leaf: Leaf<'_>, row: &Row, column: usize) -> S::Vector {
    let [sum, difference] = row.diagonals[column % 16];
    leaf.free[usize::from(sum)].load(simd) & leaf.free[usize::from(difference)].load(simd)
}
