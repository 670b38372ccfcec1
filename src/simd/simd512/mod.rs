//! The operations on 512 bits that the inner loops of the joins are written in.
//!
//! `fearless_simd` has AVX-512 only from Ice Lake on, and no word for some instructions that the joins live by. So
//! `portable.rs` builds these from it for any kernel, and `avx512.rs` from what every processor with AVX-512 has.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx512::Avx512;

/// Sixteen words in memory: counts, or a plane. Lane `16 * bit + word` of a plane is that bit of that word.
#[derive(Clone, Copy, Default, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Words(pub [u32; 16]);

impl Words {
    pub const ZERO: Words = Words([0; 16]);
    pub const FULL: Words = Words([u32::MAX; 16]);

    #[inline(always)]
    pub fn load<S: Simd512>(&self, simd: S) -> S::Vector {
        simd.load(&self.0)
    }

    #[inline(always)]
    pub fn store(&mut self, vector: impl Vector) {
        vector.write(&mut self.0);
    }

    #[inline(always)]
    pub fn count_ones(self) -> u32 {
        bytemuck::cast::<_, [u64; 8]>(self).iter().map(|bits| bits.count_ones()).sum()
    }
}

/// Sixteen words in registers. The operators work on each word, and wrap.
pub(crate) trait Vector:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn write(self, words: &mut [u32; 16]);
}

/// Proof that this processor has the instructions.
pub(crate) trait Simd512: Copy {
    type Vector: Vector;

    fn splat(self, word: u32) -> Self::Vector;

    fn load(self, words: &[u32; 16]) -> Self::Vector;

    /// Whether any bit is set.
    fn any(self, bits: Self::Vector) -> bool;

    /// A carry-save adder: adds `a` and `b` to `sum` bit by bit, and returns the carries.
    fn add_bits(self, sum: &mut Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// For each word, the product of the low halves plus that of the high halves. Each half must be below 2^15.
    fn multiply_halves(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The position of the lowest bit of each word. A word with none gives anything.
    fn lowest_positions(self, sets: Self::Vector) -> Self::Vector;

    /// In every `2 * step` bits, the high half of `a` trades places with the low half of `b`.
    fn swap_bits(self, a: Self::Vector, b: Self::Vector, step: u32) -> [Self::Vector; 2];

    /// Of 16 rows, word `i` of `from[j]` becomes word `j` of `to[i]`. Of 32, the low or high half `h` of that word
    /// becomes half `j` of `to[16 * h + i]`.
    fn transpose<const N: usize>(self, from: &[Words; N], to: &mut [Words; N]);

    /// Takes the words at which `test` is zero, or with `!IS_ZERO` the others, out of each of `values`. Writes them to
    /// its list from `at` on, and then anything, up to 16 words. Returns how many it took.
    fn pack<const IS_ZERO: bool, const N: usize>(
        self,
        test: Self::Vector,
        values: [Self::Vector; N],
        lists: &mut [&mut [u32]; N],
        at: usize,
    ) -> usize;
}

/// Where [`Simd512::transpose`] puts an `item` of the first four words of a row.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn place<const N: usize>(item: usize) -> usize {
    if N == 16 { item } else { item % 2 * 16 + item / 2 }
}

/// Adds four planes of ones to a number, and returns the carry out of its top plane. Each `plane` is made only when it
/// is needed, since AVX2 has registers for no more than eight.
#[inline(always)]
pub(crate) fn add_four<S: Simd512, const LOW: usize>(
    simd: S,
    number: &mut [S::Vector; LOW],
    mut plane: impl FnMut(usize) -> S::Vector,
) -> S::Vector {
    let twos = simd.add_bits(&mut number[0], plane(0), plane(1));
    let more_twos = simd.add_bits(&mut number[0], plane(2), plane(3));
    let mut carry = simd.add_bits(&mut number[1], twos, more_twos);
    for plane in &mut number[2..] {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
    carry
}

/// Transposes every `N` x `N` square of bits: bit `i` of `rows[j]` trades places with bit `j` of `rows[i]`.
#[inline(always)]
pub(crate) fn transpose_bits<S: Simd512, const N: usize>(simd: S, rows: &mut [S::Vector; N]) {
    swap_corners::<S, N, 16>(simd, rows);
    swap_corners::<S, N, 8>(simd, rows);
    swap_corners::<S, N, 4>(simd, rows);
    swap_corners::<S, N, 2>(simd, rows);
    swap_corners::<S, N, 1>(simd, rows);
}

#[inline(always)]
fn swap_corners<S: Simd512, const N: usize, const STEP: usize>(simd: S, rows: &mut [S::Vector; N]) {
    for pair in 0..if STEP < N { N / 2 } else { 0 } {
        let upper = pair / STEP * 2 * STEP + pair % STEP;
        [rows[upper], rows[upper + STEP]] = simd.swap_bits(rows[upper], rows[upper + STEP], STEP as u32);
    }
}

/// The low half of every `2 * step` bits.
#[inline(always)]
fn low_halves(step: u32) -> u32 {
    u32::MAX / ((1 << step) + 1)
}
