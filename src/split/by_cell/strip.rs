//! Arithmetic on a strip of cells, 16 at a time.

use fearless_simd::{prelude::*, u64x8};

use crate::{
    plan::task::{Band, Right, Weights},
    simd::{Simd512, Words},
};

/// How often each cell of a strip counts: `2 * scale` before `doubled`, `scale` before `live`, and then 0.
#[derive(Clone, Copy)]
pub struct StripWeights {
    scale: u32,
    doubled: usize,
    live: usize,
    cells: usize,
}

impl StripWeights {
    #[inline(always)]
    pub fn new(band: &Band<'_>, weights: Weights, right: Right) -> StripWeights {
        let cells = band.left.len();
        let scale = if right < weights.live.right { weights.scale * u32::from(band.right_weights[right.0]) } else { 0 };
        let doubled = if right < weights.doubled.right { weights.doubled.left.0 } else { 0 };
        StripWeights { scale, doubled, live: weights.live.left.0, cells }
    }
}

/// A count is below 2^29 and a weight at most 8, so the product fits. The padding of a strip has no placements.
#[inline(always)]
pub fn weigh<S: Simd512>(simd: S, counts: &[Words], weights: StripWeights, strip: &mut [Words]) {
    let StripWeights { scale, doubled, live, cells } = weights;
    if live >= cells && (doubled == 0 || doubled >= cells) {
        let weight = simd.splat(if doubled == 0 { scale } else { 2 * scale });
        for (counts, weighted) in counts.iter().zip(strip) {
            weighted.store(counts.load(simd) * weight);
        }
        return;
    }
    let mut positions = simd.load(&std::array::from_fn(|word| word as u32));
    for (counts, weighted) in counts.iter().zip(strip) {
        let is_live = is_before(simd, positions, live.min(cells));
        let is_doubled = is_before(simd, positions, doubled.min(cells));
        weighted.store(counts.load(simd) * simd.splat(scale) * ((is_live | is_doubled) + is_doubled));
        positions += simd.splat(16);
    }
}

/// 1 or 0 for each position. A strip has at most 512 cells, so the sign of the difference tells.
#[inline(always)]
fn is_before<S: Simd512>(simd: S, positions: S::Vector, end: usize) -> S::Vector {
    (positions - simd.splat(end as u32)) >> 31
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
