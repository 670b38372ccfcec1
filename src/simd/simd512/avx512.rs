//! The operations in the AVX-512 of Skylake, which all later processors with AVX-512 have too.
#![allow(unsafe_code)]

use std::{arch::x86_64::*, ops};

use super::{Simd512, Vector, Words, low_halves};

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

impl ops::BitOrAssign for Register {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Register) {
        *self = *self | other;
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

    const FETCHES_EARLY: bool = true;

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

    /// Interleaving the two halves of a list turns each word's position left by a bit, so four times transposes it.
    #[inline(always)]
    fn transpose_words(self, from: &[Words; 16], to: &mut [Words; 16]) {
        let low = self.load(&[0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23]);
        let orders = [low, low + self.splat(8)];
        let mut rows = [self.splat(0); 16];
        for (row, words) in rows.iter_mut().zip(from) {
            *row = words.load(self);
        }
        for _ in 0..4 {
            let old = rows;
            for (index, row) in rows.iter_mut().enumerate() {
                row.0 = proven!(_mm512_permutex2var_epi32(old[index / 2].0, orders[index % 2].0, old[index / 2 + 8].0));
            }
        }
        for (words, row) in to.iter_mut().zip(rows) {
            words.store(row);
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
        for (Register(values), list) in values.into_iter().zip(lists) {
            // Merging into `values` spares Zen a false dependency on the register that is written.
            let packed = Register(proven!(_mm512_mask_compress_epi32(values, taken, values)));
            packed.write((&mut list[at..at + 16]).try_into().expect("the range has 16 words"));
        }
        taken.count_ones() as usize
    }
}
