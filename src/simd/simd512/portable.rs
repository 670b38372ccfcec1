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
    fn transpose_words(self, square: &mut [Words; 16]) {
        #[cfg(target_arch = "x86_64")]
        if let fearless_simd::Level::Avx2(simd) = self.level() {
            return avx2::transpose_words(simd, square);
        }
        let from = *square;
        for (top, left) in (0..16).map(|part| (part / 4 * 4, part % 4 * 4)) {
            let row = |row: usize| fearless_simd::u32x4::from_slice(self, &from[top + row].0[left..left + 4]);
            let ((a, b), (c, d)) = (row(0).interleave(row(2)), row(1).interleave(row(3)));
            let ((a, b), (c, d)) = (a.interleave(c), b.interleave(d));
            for (column, words) in [a, b, c, d].into_iter().enumerate() {
                words.store_slice(&mut square[left + column].0[top..top + 4]);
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
        let mut end = at;
        for part in 0..16 / width {
            let part = part * width..(part + 1) * width;
            let is_zero = S::u32s::from_slice(self, &test.to_array()[part.clone()]).simd_eq(0);
            let taken = Selection::new(self, if IS_ZERO { is_zero } else { !is_zero });
            for index in 0..N {
                taken.pack(S::u32s::from_slice(self, &values[index].to_array()[part.clone()]), lists[index], end);
            }
            end += taken.len();
        }
        end - at
    }
}

/// What takes several times as many instructions in portable words.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, prelude::*, u32x8};

    use super::Words;

    #[inline(always)]
    fn half(simd: Avx2, words: &[u32; 16], half: usize) -> __m256i {
        u32x8::from_slice(simd, &words[8 * half..][..8]).into()
    }

    #[inline(always)]
    fn set_half(simd: Avx2, words: &mut [u32; 16], half: usize, value: __m256i) {
        u32x8::simd_from(simd, value).store_slice(&mut words[8 * half..][..8]);
    }

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn multiply_halves(simd: Avx2, a: [u32; 16], b: [u32; 16]) -> [u32; 16] {
            let mut sums = [0; 16];
            for part in 0..2 {
                set_half(simd, &mut sums, part, _mm256_madd_epi16(half(simd, &a, part), half(simd, &b, part)));
            }
            sums
        }
    );

    #[inline(always)]
    pub fn transpose_words(simd: Avx2, square: &mut [Words; 16]) {
        let above = transposed_quadrant(simd, square, 0, 1);
        let below = transposed_quadrant(simd, square, 1, 0);
        set_quadrant(simd, square, 0, 1, below);
        set_quadrant(simd, square, 1, 0, above);
        for half in 0..2 {
            let on_diagonal = transposed_quadrant(simd, square, half, half);
            set_quadrant(simd, square, half, half, on_diagonal);
        }
    }

    #[inline(always)]
    fn set_quadrant(simd: Avx2, square: &mut [Words; 16], down: usize, across: usize, rows: [__m256i; 8]) {
        for (index, row) in rows.into_iter().enumerate() {
            set_half(simd, &mut square[8 * down + index].0, across, row);
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn transposed_quadrant(simd: Avx2, square: &[Words; 16], down: usize, across: usize) -> [__m256i; 8] {
            // Each four rows first become two transposed squares of 4 x 4, side by side.
            let mut fours = [[_mm256_setzero_si256(); 4]; 2];
            for (index, four) in fours.iter_mut().enumerate() {
                let row = |row: usize| half(simd, &square[8 * down + 4 * index + row].0, across);
                let (a, b) = (_mm256_unpacklo_epi32(row(0), row(1)), _mm256_unpackhi_epi32(row(0), row(1)));
                let (c, d) = (_mm256_unpacklo_epi32(row(2), row(3)), _mm256_unpackhi_epi32(row(2), row(3)));
                four[0] = _mm256_unpacklo_epi64(a, c);
                four[1] = _mm256_unpackhi_epi64(a, c);
                four[2] = _mm256_unpacklo_epi64(b, d);
                four[3] = _mm256_unpackhi_epi64(b, d);
            }
            let mut rows = [_mm256_setzero_si256(); 8];
            for row in 0..4 {
                rows[row] = _mm256_permute2x128_si256::<0x20>(fours[0][row], fours[1][row]);
                rows[row + 4] = _mm256_permute2x128_si256::<0x31>(fours[0][row], fours[1][row]);
            }
            rows
        }
    );
}
