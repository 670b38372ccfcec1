//! What a surviving pair adds to the sum.
//!
//! The table is far larger than the first-level cache and is read at random, so a value is asked for when its pair is
//! found, and added up long after.

use crate::split::leaf::{LANES, prefetch};

/// A survivor is known by its lane and the start of its strip, in 32 bits.
pub const MOST_VALUES: usize = (1 << 32) / LANES;

/// Survivors that wait before their values are added up.
const WAITING: usize = 1024;

/// A strip of values for each streamed group, with one for each cell.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    /// Narrow values stay in the cache better.
    pub narrow: &'a [u16],
    /// If this is not empty, a narrow `u16::MAX` stands for the value here, shifted right.
    pub wide: &'a [u32],
    pub shift: u32,
    /// Cells in a strip.
    pub stride: usize,
}

/// The sum of the values at some places.
#[derive(Default)]
pub struct Tally {
    waiting: Vec<u32>,
    sum: u128,
}

impl Tally {
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.sum = 0;
    }

    #[inline(always)]
    pub fn add(&mut self, values: Values<'_>, places: impl Iterator<Item = u32>) {
        self.waiting.extend(places.inspect(|&place| prefetch(std::slice::from_ref(&values.narrow[place as usize]))));
        if self.waiting.len() >= WAITING {
            self.sum(values);
        }
    }

    /// A few thousand values below 2^32 wait, so their sum fits in 64 bits.
    #[inline(never)]
    pub fn sum(&mut self, values: Values<'_>) -> u128 {
        let value = |place: usize| match values.narrow[place] {
            u16::MAX if !values.wide.is_empty() => values.wide[place] >> values.shift,
            narrow => narrow.into(),
        };
        self.sum += u128::from(self.waiting.drain(..).map(|place| u64::from(value(place as usize))).sum::<u64>());
        self.sum
    }
}
