//! The choice of instruction set, and the vector operations. A kernel is written once, over `fearless_simd` or over
//! the few operations of `simd512`.

mod kernel;
mod simd512;
mod vector;

pub use kernel::Kernel;
pub(crate) use kernel::{Isa, vectorized, with_simd, with_simd512};
pub(crate) use simd512::{Simd512, Vector, Words, add_four, transpose_bits};
pub(crate) use vector::{Selection, lowest_positions};
