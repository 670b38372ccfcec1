//! Arithmetic on a line of cells: the counts for one streamed set, 16 to a block.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16, u64x8};

use super::{block::Block, level::LaneWeights};

/// A count is below 2^29 and a weight at most 8, so the product fits. Cells past the end of `lanes` count nothing.
#[inline(always)]
pub fn weigh<S: Simd>(simd: S, counts: &[Block], weights: LaneWeights, lanes: &Range<usize>, line: &mut [Block]) {
    let (none, scale) = (u32x16::splat(simd, 0), u32x16::splat(simd, weights.scale));
    if weights.doubled <= lanes.start && lanes.end <= weights.live {
        for (counts, weighted) in counts.iter().zip(line) {
            weighted.store(counts.load(simd) * scale);
        }
        return;
    }
    let mut lanes = u32x16::from_fn(simd, |word| word as u32) + lanes.start as u32;
    for (counts, weighted) in counts.iter().zip(line) {
        let live = lanes.simd_lt(weights.live as u32).select(scale, none);
        weighted.store(counts.load(simd) * lanes.simd_lt(weights.doubled as u32).select(scale + scale, live));
        lanes += 16;
    }
}

/// A product is below 2^61, so two fit in 64 bits. Their halves are summed apart, at most 256 of each.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, weighted: &[Block], counts: &[Block; 32]) -> u128 {
    let (mut low, mut high) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
    for (left, right) in weighted.iter().zip(counts) {
        let (left, right): (u64x8<S>, u64x8<S>) = (left.load(simd).bitcast(), right.load(simd).bitcast());
        let products = (left & 0xffff_ffff) * (right & 0xffff_ffff) + (left >> 32) * (right >> 32);
        low += products & 0xffff_ffff;
        high += products >> 32;
    }
    u128::from(low.reduce_sum()) + (u128::from(high.reduce_sum()) << 32)
}

/// Writes up to 16 `bits` of each value, and returns the largest whole value.
#[inline(always)]
pub fn write_digits<S: Simd>(simd: S, line: &[Block], bits: Range<u32>, digits: &mut [u16]) -> u32 {
    let mut largest = u32x16::splat(simd, 0);
    for (values, digits) in line.iter().zip(digits.as_chunks_mut::<16>().0) {
        largest = largest.max(values.load(simd));
        let (first, second) = (values.load(simd) >> bits.start & ((1 << bits.len()) - 1)).split();
        first.narrow(second).store_array(digits);
    }
    largest.reduce_max()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::{Isa, with_simd};

    #[test]
    fn the_largest_line_does_not_wrap() {
        let (weighted, counts) = ([Block([u32::MAX; 16]); 32], [Block([(1 << 29) - 1; 16]); 32]);
        for isa in Isa::all() {
            let sum = with_simd!(isa, simd => dot(simd, &weighted, &counts));
            assert_eq!(sum, 512 * u128::from(u32::MAX) * ((1 << 29) - 1), "{isa:?}");
        }
    }
}
