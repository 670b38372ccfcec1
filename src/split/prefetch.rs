//! Asks for memory before it is read. This steers speed, never a result.

/// When the memory will be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Needed {
    /// It goes to the first-level cache.
    Now,
    /// It waits in the second-level cache, and leaves the first to the work in hand.
    Later,
}

/// Starts loading what `address` points to.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(address: *const T, needed: Needed) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes memory.
        unsafe {
            match needed {
                Needed::Now => _mm_prefetch::<_MM_HINT_T0>(address.cast()),
                Needed::Later => _mm_prefetch::<_MM_HINT_T1>(address.cast()),
            }
        }
    }
    let _ = (address, needed);
}
