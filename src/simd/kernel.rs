//! The choice of instruction set. Each algorithm is written once, over `fearless_simd`, and compiled for every kernel.

use fearless_simd::Level;

#[cfg(target_arch = "x86_64")]
use super::simd512;
use crate::base::{Error, parse_by_name};

/// The instruction set that the inner loops use. All kernels give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kernel {
    /// The fastest that this processor has.
    #[default]
    Auto,
    /// Portable code that runs on every processor.
    Scalar,
    /// x86-64 with AVX2 (Haswell, Zen and later).
    Avx2,
    /// x86-64 with AVX-512 (Skylake's servers, Zen 4 and later). Before Ice Lake, only the colour split uses it.
    Avx512,
    /// 64-bit Arm.
    Neon,
}

/// Proof that this processor runs a kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    Scalar(fearless_simd::Fallback),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512, simd512::Avx512),
    /// AVX-512 before Ice Lake. It has too little for `fearless_simd`, so what is written in that runs as AVX2.
    #[cfg(target_arch = "x86_64")]
    EarlyAvx512(fearless_simd::Avx2, simd512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Kernel {
    const FASTEST_FIRST: [Kernel; 4] = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Scalar];

    /// The kernels that this processor runs, fastest first. The first is what [`Kernel::Auto`] means.
    pub fn available() -> Vec<Kernel> {
        Kernel::FASTEST_FIRST.into_iter().filter(|kernel| kernel.detect().is_some()).collect()
    }

    fn detect(self) -> Option<Isa> {
        match self {
            Kernel::Auto => Kernel::FASTEST_FIRST.into_iter().find_map(Kernel::detect),
            Kernel::Scalar => Some(Isa::Scalar(fearless_simd::Fallback::new())),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => Level::new().as_avx2().map(Isa::Avx2),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => {
                let avx2 = Level::new().as_avx2()?;
                let early = simd512::Avx512::detect(avx2)?;
                Some(Level::new().as_avx512().map_or(Isa::EarlyAvx512(avx2, early), |all| Isa::Avx512(all, early)))
            }
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon => Level::new().as_neon().map(Isa::Neon),
            _ => None,
        }
    }

    pub(crate) fn isa(self) -> Result<Isa, Error> {
        self.detect().ok_or_else(|| {
            let names: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
            Error::Unsupported(format!("this processor cannot run the {self} kernel; it has {}", names.join(", ")))
        })
    }
}

impl Isa {
    pub(crate) fn kernel(self) -> Kernel {
        match self {
            Isa::Scalar(_) => Kernel::Scalar,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(..) | Isa::EarlyAvx512(..) => Kernel::Avx512,
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(_) => Kernel::Neon,
        }
    }

    /// The kernel whose code [`with_simd!`] runs, and so backtracking.
    pub(crate) fn backtracks_as(self) -> Kernel {
        match self {
            #[cfg(target_arch = "x86_64")]
            Isa::EarlyAvx512(..) => Kernel::Avx2,
            _ => self.kernel(),
        }
    }

    /// Every kernel that runs here. The others are named once as skipped, past the test runner's capture.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Isa> {
        use std::io::Write;
        static NAMED: std::sync::Once = std::sync::Once::new();
        NAMED.call_once(|| {
            for kernel in Kernel::FASTEST_FIRST.iter().filter(|kernel| kernel.detect().is_none()) {
                writeln!(std::io::stderr(), "skipped: this processor lacks {kernel}; see scripts/test-kernel").unwrap();
            }
        });
        Kernel::FASTEST_FIRST.into_iter().filter_map(Kernel::detect).collect()
    }
}

parse_by_name!(Kernel, "kernel");

/// Evaluates `$body` with `$simd` bound to the token of `$isa`. What it calls must be `#[inline(always)]`, or that
/// code is compiled for the baseline processor.
macro_rules! with_simd {
    ($isa:expr, $simd:ident => $body:expr) => {
        match $isa {
            $crate::simd::Isa::Scalar($simd) => $crate::simd::vectorized!($simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx2($simd) | $crate::simd::Isa::EarlyAvx512($simd, _) => {
                $crate::simd::vectorized!($simd, $body)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx512($simd, _) => $crate::simd::vectorized!($simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Isa::Neon($simd) => $crate::simd::vectorized!($simd, $body),
        }
    };
}

/// Likewise, for code that needs only a [`Simd512`](crate::simd::Simd512).
macro_rules! with_simd512 {
    ($isa:expr, $simd:ident => $body:expr) => {
        match $isa {
            $crate::simd::Isa::Scalar($simd) => $crate::simd::vectorized!($simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx2($simd) => $crate::simd::vectorized!($simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx512(_, $simd) | $crate::simd::Isa::EarlyAvx512(_, $simd) => $simd.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Isa::Neon($simd) => $crate::simd::vectorized!($simd, $body),
        }
    };
}

macro_rules! vectorized {
    ($simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

pub(crate) use {vectorized, with_simd, with_simd512};
