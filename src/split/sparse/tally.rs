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

/// The sum of the values at some places of the strips, which lie end to end.
pub struct Tally<'a> {
    /// The worth in 16 bits, which stay in the cache better. `u16::MAX` stands for one that must be read from `wide`.
    narrow: &'a [u16],
    wide: Strips<'a>,
    /// Weights are powers of two, so values are shifted right.
    shift: u32,
    waiting: Vec<u32>,
    sum: u128,
}

impl<'a> Tally<'a> {
    /// Values with more bits than a digit are left in `wide`.
    pub fn new(isa: Isa, wide: Strips<'a>, tuning: Tuning, narrow: &'a mut Vec<u16>) -> Tally<'a> {
        let len = wide.groups * wide.cells;
        assert!(len <= MOST_VALUES, "a survivor must fit in 32 bits");
        narrow.resize(narrow.len().max(len), 0);
        let shift = (wide.all_bits(isa) | 1 << 31).trailing_zeros();
        with_simd512!(isa, _simd => for (group, narrow) in narrow[..len].chunks_mut(wide.cells).enumerate() {
            for (&wide, narrow) in wide.strip(group).iter().zip(narrow) {
                *narrow = if wide >> shift >> tuning.digit_bits == 0 { (wide >> shift) as u16 } else { u16::MAX };
            }
        });
        Tally { narrow: &narrow[..len], wide, shift, waiting: Vec::new(), sum: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, places: impl Iterator<Item = u32>) {
        let narrow = self.narrow.as_ptr();
        #[expect(
            clippy::manual_inspect,
            reason = "only `map` tells `extend` its length, which spares a check for each"
        )]
        self.waiting.extend(places.map(|place| {
            prefetch(narrow.wrapping_add(place as usize), Needed::Later);
            place
        }));
        if self.waiting.len() >= WAITING {
            self.sum();
        }
    }

    /// A few thousand places wait at most, with values below 2^32, so their sum fits in 64 bits.
    #[inline(never)]
    pub fn sum(&mut self) -> u128 {
        let mut sum: u64 = 0;
        self.waiting.extend([0; AHEAD]);
        for (&place, &later) in self.waiting.iter().zip(&self.waiting[AHEAD..]) {
            // A burst of prefetches may be dropped in part, so each value is asked for once more.
            prefetch(self.narrow.as_ptr().wrapping_add(later as usize), Needed::Now);
            sum += match self.narrow[place as usize] {
                u16::MAX => self.wide_value(place as usize).into(),
                narrow => u64::from(narrow),
            };
        }
        self.waiting.clear();
        self.sum += u128::from(sum) << self.shift;
        self.sum
    }

    #[cold]
    fn wide_value(&self, place: usize) -> u32 {
        self.wide.strip(place / self.wide.cells)[place % self.wide.cells] >> self.shift
    }
}
