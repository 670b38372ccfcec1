//! Arithmetic on a strip of cells, 16 at a time.

use fearless_simd::{prelude::*, u64x8};

use crate::{
    plan::task::{Left, StripWeights},
    simd::{Simd512, Words},
};

/// Multiplies the count of each of a strip's `cells` by its weight. A count is below 2^29 and a weight at most 8, so the product
/// fits. The padding of a strip has no placements.
#[inline(always)]
pub fn weigh<S: Simd512>(simd: S, counts: &[Words], weights: StripWeights, cells: usize, strip: &mut [Words]) {
    // Weights never rise along a strip, so where two are equal, so are all between them.
    let first_weight = weights.of(Left(0));
    if first_weight == weights.of(Left(cells - 1)) {
        for (counts, weighted) in counts.iter().zip(strip) {
            weighted.store(counts.load(simd) * simd.splat(first_weight));
        }
        return;
    }
    for (first, (counts, weighted)) in (0..).step_by(16).zip(counts.iter().zip(strip)) {
        let weight = |word: usize| weights.of(Left(first + word));
        let weights =
            if weight(0) == weight(15) { simd.splat(weight(0)) } else { simd.load(&std::array::from_fn(weight)) };
        weighted.store(counts.load(simd) * weights);
    }
}

/// A product is below 2^61, so two fit in 64 bits. Their halves are summed apart, at most 256 of each.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, weighted: &[Words], counts: &[Words; 32]) -> u128 {
    let (mut low, mut high) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
    for (left, right) in weighted.iter().zip(counts) {
        let (left, right): (u64x8<S>, u64x8<S>) = (left.load(simd).bitcast(), right.load(simd).bitcast());
        let products = (left & 0xffff_ffff) * (right & 0xffff_ffff) + (left >> 32) * (right >> 32);
        low += products & 0xffff_ffff;
        high += products >> 32;
    }
    u128::from(low.reduce_sum()) + (u128::from(high.reduce_sum()) << 32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Isa, with_simd};

    #[test]
    fn the_largest_strip_does_not_wrap() {
        let (weighted, counts) = ([Words([u32::MAX; 16]); 32], [Words([(1 << 29) - 1; 16]); 32]);
        for isa in Isa::all() {
            let sum = with_simd!(isa, simd => dot(simd, &weighted, &counts));
            assert_eq!(sum, 512 * u128::from(u32::MAX) * ((1 << 29) - 1), "{isa:?}");
        }
    }
}
