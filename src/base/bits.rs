//! Sets of lines and diagonals, as the bits of a word. Plans use these too, so no result of them may change.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn members(set: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut left: u64 = set.into();
    std::iter::from_fn(move || {
        let lowest = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        lowest
    })
}

/// The set `0..n`, for `n` up to 64.
pub(crate) fn first(n: usize) -> u64 {
    u64::MAX.checked_shr(64 - n as u32).unwrap_or(0)
}

/// `set` seen from the other edge of a board of size `n`, for `n` from 1 to 32.
pub(crate) fn mirrored(set: u32, n: usize) -> u32 {
    set.reverse_bits() >> (32 - n)
}
