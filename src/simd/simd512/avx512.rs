//! The operations in the AVX-512 of Skylake, which all later processors with AVX-512 have too.
#![allow(unsafe_code)]

use std::{arch::x86_64::*, ops};

use super::{Simd512, Vector, Words, low_halves, place};

/// Proof that this processor has the features that [`run`](Avx512::run) enables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

/// Only an [`Avx512`] makes one, so it is the same proof.
#[derive(Clone, Copy)]
pub(crate) struct Register(__m512i);

/// Only for methods of the two proofs, and for instructions that touch no memory.
macro_rules! proven {
    ($instructions:expr) => {
        // SAFETY: `self` exists, so `detect` has found the features that these instructions need.
        unsafe { $instructions }
    };
}

impl Avx512 {
    /// `fearless_simd`'s AVX2 stands for BMI and the other features of its time.
    pub fn detect(_: fearless_simd::Avx2) -> Option<Avx512> {
        let is_present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        is_present.then_some(Avx512(()))
    }

    /// Compiles `work`, and all that is inlined into it, for these features.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        proven!(with_features(work))
    }

    /// Transposes four squares of 128 bits a side: those in one `half` of the `N / 2` rows from `top` on. It is the
    /// loads that put them side by side, since a shuffle from one to another is slow.
    #[inline(always)]
    fn squares<const N: usize>(self, from: &[Words; N], half: usize, top: usize) -> [Register; 8] {
        let (side, from, mut rows) = (N / 4, bytemuck::cast_slice::<Words, [__m256i; 2]>(from), [self.splat(0); 8]);
        for (row, both) in (top..).zip(&mut rows[..side]) {
            both.0 = proven!(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(from[row][half]), from[side + row][half]));
        }
        for _ in 0..side.ilog2() {
            let old = rows;
            for (row, [low, high]) in rows[..side].as_chunks_mut().0.iter_mut().enumerate() {
                let (Register(a), Register(b)) = (old[row], old[row + side / 2]);
                low.0 = proven!(if N == 16 { _mm512_unpacklo_epi32(a, b) } else { _mm512_unpacklo_epi16(a, b) });
                high.0 = proven!(if N == 16 { _mm512_unpackhi_epi32(a, b) } else { _mm512_unpackhi_epi16(a, b) });
            }
        }
        rows
    }
}

macro_rules! operators {
    ($($name:ident::$method:ident = $instruction:ident;)*) => {$(
        impl ops::$name for Register {
            type Output = Register;

            #[inline(always)]
            fn $method(self, other: Register) -> Register {
                Register(proven!($instruction(self.0, other.0)))
            }
        }
    )*};
}

operators! {
    BitAnd::bitand = _mm512_and_si512;
    BitOr::bitor = _mm512_or_si512;
    BitXor::bitxor = _mm512_xor_si512;
    Add::add = _mm512_add_epi32;
    Sub::sub = _mm512_sub_epi32;
    Mul::mul = _mm512_mullo_epi32;
}

impl ops::AddAssign for Register {
    #[inline(always)]
    fn add_assign(&mut self, other: Register) {
        *self = *self + other;
    }
}

impl ops::Shl<u32> for Register {
    type Output = Register;

    #[inline(always)]
    fn shl(self, by: u32) -> Register {
        Register(proven!(_mm512_sllv_epi32(self.0, _mm512_set1_epi32(by.cast_signed()))))
    }
}

impl ops::Shr<u32> for Register {
    type Output = Register;

    #[inline(always)]
    fn shr(self, by: u32) -> Register {
        Register(proven!(_mm512_srlv_epi32(self.0, _mm512_set1_epi32(by.cast_signed()))))
    }
}

impl Vector for Register {
    #[inline(always)]
    fn write(self, words: &mut [u32; 16]) {
        // SAFETY: the processor has the instruction, as above, and `words` is 64 bytes that may be written.
        unsafe { _mm512_storeu_si512(words.as_mut_ptr().cast(), self.0) }
    }
}

impl Simd512 for Avx512 {
    type Vector = Register;

    #[inline(always)]
    fn splat(self, word: u32) -> Register {
        Register(proven!(_mm512_set1_epi32(word.cast_signed())))
    }

    #[inline(always)]
    fn load(self, words: &[u32; 16]) -> Register {
        // SAFETY: the processor has the instruction, as above, and `words` is 64 bytes that may be read.
        Register(unsafe { _mm512_loadu_si512(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn any(self, Register(bits): Register) -> bool {
        proven!(_mm512_test_epi32_mask(bits, bits)) != 0
    }

    /// Two instructions, where the compiler finds four.
    #[inline(always)]
    fn add_bits(self, Register(sum): &mut Register, Register(a): Register, Register(b): Register) -> Register {
        *sum = proven!(_mm512_ternarylogic_epi32::<0x96>(*sum, a, b));
        Register(proven!(_mm512_ternarylogic_epi32::<0xb2>(a, *sum, b)))
    }

    #[inline(always)]
    fn multiply_halves(self, a: Register, b: Register) -> Register {
        Register(proven!(_mm512_madd_epi16(a.0, b.0)))
    }

    #[inline(always)]
    fn lowest_positions(self, sets: Register) -> Register {
        let lowest = sets & (self.splat(0) - sets);
        self.splat(31) - Register(proven!(_mm512_lzcnt_epi32(lowest.0)))
    }

    /// Four instructions, where the portable way has five. Each result takes its low halves from one register.
    #[inline(always)]
    fn swap_bits(self, a: Register, b: Register, step: u32) -> [Register; 2] {
        let (Register(is_low), Register(raised), Register(lowered)) =
            (self.splat(low_halves(step)), b << step, a >> step);
        [
            Register(proven!(_mm512_ternarylogic_epi32::<0xe4>(a.0, raised, is_low))),
            Register(proven!(_mm512_ternarylogic_epi32::<0xe4>(lowered, b.0, is_low))),
        ]
    }

    #[inline(always)]
    fn transpose<const N: usize>(self, from: &[Words; N], to: &mut [Words; N]) {
        let side = N / 4;
        for half in 0..2 {
            let [upper, lower] = [self.squares(from, half, 0), self.squares(from, half, 2 * side)];
            for row in 0..side {
                let (place, Register(a), Register(b)) = (8 * half + place::<N>(row), upper[row], lower[row]);
                to[place].store(Register(proven!(_mm512_shuffle_i32x4::<0x88>(a, b))));
                to[place + 4].store(Register(proven!(_mm512_shuffle_i32x4::<0xdd>(a, b))));
            }
        }
    }

    #[inline(always)]
    fn pack<const IS_ZERO: bool, const N: usize>(
        self,
        Register(test): Register,
        values: [Register; N],
        lists: &mut [&mut [u32]; N],
        at: usize,
    ) -> usize {
        let nonzero = proven!(_mm512_test_epi32_mask(test, test));
        let taken = if IS_ZERO { !nonzero } else { nonzero };
        // To compress takes longer than to permute, so it is done once. Merging spares Zen a false dependency.
        let Register(places) = self.load(&std::array::from_fn(|word| word as u32));
        let order = proven!(_mm512_mask_compress_epi32(places, taken, places));
        for (Register(values), list) in values.into_iter().zip(lists) {
            let packed = Register(proven!(_mm512_permutexvar_epi32(order, values)));
            packed.write((&mut list[at..at + 16]).try_into().expect("the range has 16 words"));
        }
        taken.count_ones() as usize
    }
}
