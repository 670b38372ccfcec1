//! The operations for every kernel of `fearless_simd`.

use fearless_simd::{prelude::*, u32x16};

use super::{Simd512, Vector, Words, low_halves};
use crate::simd::{Selection, lowest_positions};

impl<S: Simd> Vector for u32x16<S> {
    #[inline(always)]
    fn write(self, words: &mut [u32; 16]) {
        self.store_array(words);
    }
}

impl<S: Simd> Simd512 for S {
    type Vector = u32x16<S>;

    #[inline(always)]
    fn splat(self, word: u32) -> u32x16<S> {
        u32x16::splat(self, word)
    }

    #[inline(always)]
    fn load(self, words: &[u32; 16]) -> u32x16<S> {
        u32x16::load_array_ref(self, words)
    }

    #[inline(always)]
    fn any(self, bits: u32x16<S>) -> bool {
        bits.simd_ne(u32x16::splat(self, 0)).any_true()
    }

    #[inline(always)]
    fn add_bits(self, sum: &mut u32x16<S>, a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
        let carry = a & b | (a ^ b) & *sum;
        *sum ^= a ^ b;
        carry
    }

    #[inline(always)]
    fn multiply_halves(self, a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
        #[cfg(target_arch = "x86_64")]
        if let fearless_simd::Level::Avx2(simd) = self.level() {
            return self.load(&avx2::multiply_halves(simd, a.to_array(), b.to_array()));
        }
        (a & 0xffff) * (b & 0xffff) + (a >> 16) * (b >> 16)
    }

    #[inline(always)]
    fn lowest_positions(self, sets: u32x16<S>) -> u32x16<S> {
        let mut words = sets.to_array();
        for part in words.chunks_exact_mut(S::u32s::LEN) {
            lowest_positions(self, S::u32s::from_slice(self, part)).store_slice(part);
        }
        self.load(&words)
    }

    #[inline(always)]
    fn swap_bits(self, a: u32x16<S>, b: u32x16<S>, step: u32) -> [u32x16<S>; 2] {
        let differences = (a >> step ^ b) & low_halves(step);
        [a ^ differences << step, b ^ differences]
    }

    #[inline(always)]
    fn transpose<const N: usize>(self, from: &[Words; N], to: &mut [Words; N]) {
        #[cfg(target_arch = "x86_64")]
        if let fearless_simd::Level::Avx2(simd) = self.level() {
            return avx2::transpose(simd, from, to);
        }
        for (half, to) in to.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            for (top, left) in (0..16).map(|part| (part / 4 * 4, part % 4 * 4)) {
                let four = |row: usize| fearless_simd::u32x4::from_slice(self, &from[row].0[left..left + 4]);
                let row = |row: usize| match (N, half) {
                    (16, _) => four(row),
                    (_, 0) => four(2 * row) & 0xffff | four(2 * row + 1) << 16,
                    _ => four(2 * row) >> 16 | four(2 * row + 1) & 0xffff_0000,
                };
                let ((a, b), (c, d)) = (row(top).interleave(row(top + 2)), row(top + 1).interleave(row(top + 3)));
                let ((a, b), (c, d)) = (a.interleave(c), b.interleave(d));
                for (column, words) in [a, b, c, d].into_iter().enumerate() {
                    words.store_slice(&mut to[left + column].0[top..top + 4]);
                }
            }
        }
    }

    #[inline(always)]
    fn pack<const IS_ZERO: bool, const N: usize>(
        self,
        test: u32x16<S>,
        values: [u32x16<S>; N],
        lists: &mut [&mut [u32]; N],
        at: usize,
    ) -> usize {
        let width = S::u32s::LEN;
        // The bounds are checked once for all parts.
        let rooms = lists.each_mut().map(|list| &mut list[at..at + 16]);
        let mut len = 0;
        for part in 0..16 / width {
            let part = part * width..(part + 1) * width;
            let is_zero = S::u32s::from_slice(self, &test.to_array()[part.clone()]).simd_eq(0);
            let taken = Selection::new(self, if IS_ZERO { is_zero } else { !is_zero });
            for index in 0..N {
                taken.pack(S::u32s::from_slice(self, &values[index].to_array()[part.clone()]), rooms[index], len);
            }
            len += taken.len();
        }
        len
    }
}

/// What takes several times as many instructions in portable words.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_mut};
    use fearless_simd::{prelude::*, u32x4};

    use crate::simd::simd512::{Words, place};

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn multiply_halves(_simd: Avx2, a: [u32; 16], b: [u32; 16]) -> [u32; 16] {
            let [a, b]: [[__m256i; 2]; 2] = cast([a, b]);
            cast([_mm256_madd_epi16(a[0], b[0]), _mm256_madd_epi16(a[1], b[1])])
        }
    );

    fearless_simd::kernel!(
        /// Transposes 16 x 16 words, or 32 x 32 halves, by two squares of 128 bits at a time. It is the loads that put
        /// those side by side, since a shuffle from one to the other is slow.
        #[inline(always)]
        pub fn transpose<const N: usize>(simd: Avx2, from: &[Words; N], to: &mut [Words; N]) {
            let side = N / 4;
            for (part, from) in from.chunks_exact(2 * side).enumerate() {
                for across in 0..4 {
                    let quarter = |row: usize| u32x4::from_slice(simd, &from[row].0[4 * across..][..4]).into();
                    let mut rows = [_mm256_setzero_si256(); 8];
                    for (row, both) in rows[..side].iter_mut().enumerate() {
                        *both = _mm256_set_m128i(quarter(side + row), quarter(row));
                    }
                    // Interleaving the two halves of a list turns each item's position left by a bit.
                    for _ in 0..side.ilog2() {
                        let old = rows;
                        for (row, pair) in rows[..side].chunks_exact_mut(2).enumerate() {
                            let (a, b) = (old[row], old[row + side / 2]);
                            pair[0] = if N == 16 { _mm256_unpacklo_epi32(a, b) } else { _mm256_unpacklo_epi16(a, b) };
                            pair[1] = if N == 16 { _mm256_unpackhi_epi32(a, b) } else { _mm256_unpackhi_epi16(a, b) };
                        }
                    }
                    for (row, &both) in rows[..side].iter().enumerate() {
                        cast_mut::<Words, [__m256i; 2]>(&mut to[4 * across + place::<N>(row)])[part] = both;
                    }
                }
            }
        }
    );
}
