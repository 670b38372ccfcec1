//! What a surviving pair adds to the sum.
//!
//! The table is read at random. So a value is asked for when its pair is found, and added up long after.

use crate::{
    simd::{Isa, with_simd512},
    split::{
        leaf::LANES,
        prefetch::{Needed, prefetch},
        strips::Strips,
        tuning::Tuning,
    },
};

/// A survivor is known by its lane and the start of its strip, in 32 bits.
pub const MOST_VALUES: usize = (1 << 32) / LANES;

/// Survivors that wait before their values are added up.
const WAITING: usize = 1024;

/// While they are added up, a value is asked for so many places before it is read.
const AHEAD: usize = 32;

/// The worth in 16 bits, which stay in the cache better. Weights are powers of two, so it is shifted right.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    /// The strips, end to end. `u16::MAX` stands for a value that must be read from `wide`.
    narrow: &'a [u16],
    pub wide: Strips<'a>,
    pub shift: u32,
}

impl<'a> Values<'a> {
    /// Values with more bits than a digit are left in `wide`.
    pub fn new(isa: Isa, wide: Strips<'a>, tuning: Tuning, narrow: &'a mut Vec<u16>) -> Values<'a> {
        let len = wide.groups * wide.cells;
        assert!(len <= MOST_VALUES, "a survivor must fit in 32 bits");
        narrow.resize(narrow.len().max(len), 0);
        let shift = (wide.all_bits(isa) | 1 << 31).trailing_zeros();
        with_simd512!(isa, _simd => for (group, narrow) in narrow[..len].chunks_mut(wide.cells).enumerate() {
            for (&wide, narrow) in wide.strip(group).iter().zip(narrow) {
                *narrow = if wide >> shift >> tuning.digit_bits == 0 { (wide >> shift) as u16 } else { u16::MAX };
            }
        });
        Values { narrow: &narrow[..len], wide, shift }
    }

    /// There are a few thousand `places` at most, with values below 2^32, so the sum fits in 64 bits.
    #[inline(always)]
    fn sum(self, places: impl Iterator<Item = u32>) -> u128 {
        let value = |place: usize| match self.narrow[place] {
            u16::MAX => self.wide_value(place),
            narrow => narrow.into(),
        };
        let mut sum: u64 = 0;
        for place in places {
            sum += u64::from(value(place as usize));
        }
        sum.into()
    }

    #[inline(always)]
    fn fetch(self, place: u32, needed: Needed) {
        prefetch(self.narrow.as_ptr().wrapping_add(place as usize), needed);
    }

    #[cold]
    fn wide_value(self, place: usize) -> u32 {
        self.wide.strip(place / self.wide.cells)[place % self.wide.cells] >> self.shift
    }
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
        // Unlike `inspect`, `map` tells `extend` its length, which spares a check for each.
        self.waiting.extend(places.map(|place| (values.fetch(place, Needed::Later), place).1));
        if self.waiting.len() >= WAITING {
            self.sum(values);
        }
    }

    #[inline(never)]
    pub fn sum(&mut self, values: Values<'_>) -> u128 {
        // Zen drops prefetches that come in a burst, so each value is asked for once more.
        let ahead = self.waiting.get(AHEAD..).unwrap_or_default();
        let (most, last) = self.waiting.split_at(ahead.len());
        self.sum += values.sum(most.iter().zip(ahead).map(|(&place, &later)| {
            values.fetch(later, Needed::Now);
            place
        }));
        self.sum += values.sum(last.iter().copied());
        self.waiting.clear();
        self.sum
    }
}
