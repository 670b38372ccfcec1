//! A value for each pair of a streamed group and a cell of the sliced side.

use std::ops::Range;

use crate::simd::{Isa, Simd512, with_simd512};

/// A *strip* has the values of one group.
#[derive(Clone, Copy)]
pub struct Strips<'a> {
    pub values: &'a [u32],
    /// From one strip to the next.
    pub stride: usize,
    pub groups: usize,
    pub cells: usize,
}

impl<'a> Strips<'a> {
    #[inline(always)]
    pub fn strip(self, group: usize) -> &'a [u32] {
        &self.values[group * self.stride..][..self.cells]
    }

    pub fn part(self, groups: Range<usize>) -> Strips<'a> {
        Strips { values: &self.values[groups.start * self.stride..], groups: groups.len(), ..self }
    }

    /// The OR of all values.
    pub fn all_bits(self, isa: Isa) -> u32 {
        let of_strip = |group| with_simd512!(isa, _simd => self.strip(group).iter().fold(0, |all, value| all | value));
        (0..self.groups).fold(0, |all, group| all | of_strip(group))
    }

    /// The values from `cell` on. Past the last group or cell they are 0.
    #[inline(always)]
    pub fn sixteen<S: Simd512>(self, simd: S, group: usize, cell: usize) -> S::Vector {
        let values = if group < self.groups { &self.strip(group)[cell..] } else { &[] };
        if let Some(sixteen) = values.first_chunk() {
            return simd.load(sixteen);
        }
        let mut padded = [0; 16];
        padded[..values.len()].copy_from_slice(values);
        simd.load(&padded)
    }
}

/// Makes a table of values at least `len` long. A shorter one is freed first, since what it holds is not needed.
pub fn make_room(table: &mut Vec<u32>, len: usize) {
    if table.len() < len {
        *table = Vec::new();
        *table = vec![0; len];
    }
}
