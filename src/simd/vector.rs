//! Steps of the vector searches for which the portable instruction is slow on some kernel.

#[cfg(target_arch = "x86_64")]
use fearless_simd::Level;
use fearless_simd::prelude::*;

/// For each set of eight lanes, its members in order, four bits each. As whole words they would take a quarter of the
/// first-level cache.
#[cfg(target_arch = "x86_64")]
static MEMBERS: [u32; 256] = {
    let mut table = [0; 256];
    let mut set = 1;
    while set < 256 {
        table[set] = table[set & (set - 1)] << 4 | set.trailing_zeros();
        set += 1;
    }
    table
};

/// Some lanes, to be packed out of any number of vectors.
#[derive(Clone, Copy)]
pub struct Selection<S: Simd> {
    simd: S,
    lanes: S::mask32s,
    /// Their positions, on AVX2. Its `compress` would fetch them anew for each vector, and clear the other lanes.
    #[cfg(target_arch = "x86_64")]
    members: u32,
}

impl<S: Simd> Selection<S> {
    #[inline(always)]
    pub fn new(simd: S, lanes: S::mask32s) -> Selection<S> {
        Selection {
            simd,
            lanes,
            #[cfg(target_arch = "x86_64")]
            members: MEMBERS[lanes.to_bitmask() as usize % 256],
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.lanes.to_bitmask().count_ones() as usize
    }

    /// Writes the selected lanes of `values` from `list[at]` on, and then anything, up to the width of a vector.
    #[inline(always)]
    pub fn pack(self, values: S::u32s, list: &mut [u32], at: usize) {
        let place = &mut list[at..at + S::u32s::LEN];
        #[cfg(target_arch = "x86_64")]
        if let Level::Avx2(avx2) = self.simd.level() {
            use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};

            use fearless_simd::u32x8;
            fearless_simd::kernel!(
                #[inline(always)]
                fn permute(avx2: Avx2, values: __m256i, order: __m256i) -> __m256i {
                    _mm256_permutevar8x32_epi32(values, order)
                }
            );
            let values = u32x8::from_slice(avx2, values.as_slice());
            let order = u32x8::splat(avx2, self.members) >> u32x8::load_array(avx2, [0, 4, 8, 12, 16, 20, 24, 28]);
            return u32x8::simd_from(avx2, permute(avx2, values.into(), order.into())).store_slice(place);
        }
        let _ = self.simd;
        values.compress(self.lanes).store_slice(place);
    }
}

/// The position of the lowest bit of each lane. A lane with none gives anything below 33.
#[inline(always)]
pub fn lowest_positions<S: Simd>(simd: S, sets: S::u32s) -> S::u32s {
    let lowest = sets & (S::u32s::splat(simd, 0) - sets);
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(_) = simd.level() {
        // AVX2 cannot count bits, but a power of two is an exact float, whose exponent is the position plus 127.
        let floats: S::f32s = lowest.bitcast::<S::i32s>().to_float();
        return ((floats.bitcast::<S::u32s>() >> 23) + 1) & 31;
    }
    (lowest - 1).count_ones()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Isa, with_simd};

    #[inline(always)]
    fn check<S: Simd>(simd: S) {
        let values = S::u32s::from_fn(simd, |lane| 100 + lane as u32);
        for set in 0..1u32 << S::u32s::LEN {
            let selection = Selection::new(simd, S::u32s::from_fn(simd, |lane| set >> lane & 1).simd_ne(0));
            let expected: Vec<u32> = (0..32).filter(|lane| set >> lane & 1 == 1).map(|lane| 100 + lane).collect();
            let mut list = [7; 17];
            selection.pack(values, &mut list, 1);
            assert_eq!((list[0], &list[1..=selection.len()]), (7, &expected[..]));
        }
        for position in 0..32 {
            for set in [1 << position, u32::MAX << position] {
                let positions = lowest_positions(simd, S::u32s::splat(simd, set));
                assert_eq!(positions.as_slice(), vec![position; S::u32s::LEN]);
            }
        }
    }

    #[test]
    fn every_selection_and_position_is_right() {
        for isa in Isa::all() {
            with_simd!(isa, simd => check(simd));
        }
    }
}
