//! Bit slicing: 512 placements side by side, so that one instruction tests them all.
//!
//! A *plane* is 512 bits, and a *lane* is one position in every plane. A *leaf* holds a placement in each lane:
//!
//! ```text
//!               lane 0  1  2  3 ... 511
//!   occupied         1  1  0  1      1     lane 2 holds no placement
//!   free[0]          0  0  0  0      0     all take diagonal 0, so it can be in the leaf's pattern
//!   free[1]          1  0  0  1      1
//!     ...
//!   free[2n - 1]     1  1  0  0      1     lane 3 takes the last diagonal
//! ```
//!
//! The lanes that go with some other placement are the AND of the `free` planes of its diagonals.

use super::prefetch::{Needed, prefetch};
use crate::simd::{Isa, Simd512, Words, transpose_bits, with_simd512};

pub const LANES: usize = 512;

/// A leaf: up to 512 placements that all take the diagonals of `pattern`, so partners that take one can skip it.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub pattern: u32,
    pub occupied: &'a Words,
    /// `free[d]` marks the placements that leave diagonal `d` free.
    pub free: &'a [Words],
}

/// Leaves, stored end to end, so that the next can be asked for by its address.
pub struct Leaves {
    /// A leaf's `occupied` plane and then its `2 * n` `free` planes.
    stride: usize,
    planes: Vec<Words>,
    patterns: Vec<u32>,
}

impl Leaves {
    pub fn with_capacity(n: usize, leaves: usize) -> Leaves {
        let stride = 2 * n + 1;
        Leaves { stride, planes: Vec::with_capacity(stride * leaves), patterns: Vec::with_capacity(leaves) }
    }

    pub fn len(&self) -> usize {
        self.patterns.len()
    }

    #[inline(always)]
    pub fn get(&self, leaf: usize) -> Leaf<'_> {
        let planes = &self.planes[leaf * self.stride..][..self.stride];
        Leaf { pattern: self.patterns[leaf], occupied: &planes[0], free: &planes[1..] }
    }

    /// Asks for all of a leaf's planes, if there is such a leaf.
    #[inline(always)]
    pub fn fetch(&self, leaf: usize, needed: Needed) {
        self.planes.iter().skip(leaf * self.stride).take(self.stride).for_each(|plane| prefetch(plane, needed));
    }

    /// Appends a leaf with no placements, and returns its `occupied` and `free` planes.
    #[inline(always)]
    pub fn push_empty(&mut self, pattern: u32) -> (&mut Words, &mut [Words]) {
        let start = self.planes.len();
        self.patterns.push(pattern);
        self.planes.resize(start + self.stride, Words::ZERO);
        let (occupied, free) = self.planes[start..].split_at_mut(1);
        (&mut occupied[0], free)
    }

    /// Appends a leaf, from the low and the high half of the diagonals of each lane. An empty lane takes all 64.
    pub fn push(&mut self, isa: Isa, pattern: u32, halves: [&[u32; LANES]; 2]) {
        let (occupied, free) = self.push_empty(pattern);
        with_simd512!(isa, simd => for (half, planes) in halves.iter().zip(free.chunks_mut(32)) {
            let mut rows = [simd.splat(0); 32];
            for (row, taken) in rows.iter_mut().zip(half.as_chunks().0) {
                *row = simd.load(taken) ^ simd.splat(u32::MAX);
            }
            transpose_bits(simd, &mut rows);
            for &row in &rows {
                occupied.store(occupied.load(simd) | row);
            }
            for (plane, row) in planes.iter_mut().zip(rows) {
                plane.store(row);
            }
        });
    }
}
