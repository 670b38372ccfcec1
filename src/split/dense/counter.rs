//! 512 counters at once, bit-sliced: plane `p` holds bit `p` of each.
//!
//! ```text
//!             lane 0  1  2 ... 511
//!   plane 0        1  0  1      0     adding a plane of survivors is then a few XORs and ANDs,
//!   plane 1        0  0  1      1     and reading the counts is a transposition
//!   plane 2        1  0  0      0
//!   count          5  0  3      2
//! ```

use crate::simd::{Isa, Simd512, Vector, Words, transpose_bits, with_simd512};

/// Counts stay below 2^24, or `spill` panics. The largest expected, at n = 32, are about 2^20.
const PLANES: usize = 24;
const MOST_LOW_PLANES: usize = 6;

/// The sum of a short number, which the join keeps in registers, and a long one that takes it when it overflows.
#[derive(Clone)]
pub struct Counter {
    low: [Words; MOST_LOW_PLANES],
    total: [Words; PLANES],
    /// The planes of `total` from here on count as zero, whatever they hold.
    height: usize,
}

impl Counter {
    pub const ZERO: Counter = Counter { low: [Words::ZERO; _], total: [Words::ZERO; _], height: 0 };

    #[inline(always)]
    pub fn clear<const LOW: usize>(&mut self) {
        self.low[..LOW].fill(Words::ZERO);
        self.height = 0;
    }

    #[inline(always)]
    pub fn low<S: Simd512, const LOW: usize>(&self, simd: S) -> [S::Vector; LOW] {
        let mut low = [simd.splat(0); LOW];
        for (bits, plane) in low.iter_mut().zip(&self.low) {
            *bits = plane.load(simd);
        }
        low
    }

    #[inline(always)]
    pub fn set_low<const LOW: usize>(&mut self, low: &[impl Vector; LOW]) {
        for (bits, plane) in low.iter().zip(&mut self.low) {
            plane.store(*bits);
        }
    }

    /// Moves `low`, and the plane `top` above it, into the total.
    #[inline(always)]
    pub fn spill<S: Simd512, const LOW: usize>(&mut self, simd: S, low: &mut [S::Vector; LOW], top: S::Vector) {
        let none = simd.splat(0);
        if self.height == 0 {
            self.total[..=LOW].fill(Words::ZERO);
            self.height = LOW + 1;
        }
        let mut carry = none;
        for (index, plane) in self.total[..=LOW].iter_mut().enumerate() {
            let mut sum = plane.load(simd);
            carry = simd.add_bits(&mut sum, *low.get(index).unwrap_or(&top), carry);
            plane.store(sum);
        }
        for plane in &mut self.total[LOW + 1..self.height] {
            let bits = plane.load(simd);
            plane.store(bits ^ carry);
            carry = carry & bits;
        }
        if simd.any(carry) {
            assert!(self.height < PLANES, "a count of the dense join overflowed");
            self.total[self.height].store(carry);
            self.height += 1;
        }
        *low = [none; LOW];
    }

    /// Gathers everything in the total, where `read` looks.
    #[inline(always)]
    pub fn finish<S: Simd512, const LOW: usize>(&mut self, simd: S) {
        if self.height > 0 {
            self.spill(simd, &mut self.low::<S, LOW>(simd), simd.splat(0));
        } else {
            self.low[LOW..].fill(Words::ZERO);
        }
    }

    /// Sums each bit of the words into the vector of `counts` that owns it.
    /// A group has at most 32 lanes, so each count is below 2^29.
    pub fn read(&self, isa: Isa, owners: &Owners, counts: &mut [Words; 32]) {
        let planes = if self.height > 0 { &self.total[..self.height] } else { &self.low[..] };
        let (lowest, higher) = planes.split_at(planes.len().min(8));
        with_simd512!(isa, simd => {
            add_digit(simd, lowest, 0, owners, counts);
            for (planes, shift) in higher.chunks(8).zip((8..).step_by(8)) {
                add_digit(simd, planes, shift, owners, counts);
            }
        });
    }
}

/// Each of up to 32 vectors of counts gets as many neighbouring bits as `copies` says. Yields each bit's vector and copy.
pub fn bit_layout(copies: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    copies.iter().enumerate().flat_map(|(vector, &of)| (0..of).map(move |copy| (vector, copy)))
}

/// For each bit of the words: the vector of counts that it adds to, and whether it is the first to do so.
/// A list of fixed length lets `read` be unrolled.
pub struct Owners([(u8, bool); 32]);

impl Owners {
    /// Any bits past those of `copies` must count nothing.
    pub fn new(copies: &[u8]) -> Owners {
        let mut bits = bit_layout(copies).map(|(vector, copy)| (vector as u8, copy == 0));
        Owners(std::array::from_fn(|_| bits.next().unwrap_or((0, false))))
    }
}

/// Adds up to eight planes, from bit `shift` up, to `counts`. The lowest digit starts them afresh.
#[inline(always)]
fn add_digit<S: Simd512>(simd: S, planes: &[Words], shift: u32, owners: &Owners, counts: &mut [Words; 32]) {
    let mut rows = [simd.splat(0); 8];
    for (plane, row) in rows.iter_mut().enumerate() {
        *row = planes.get(plane).unwrap_or(&Words::ZERO).load(simd);
    }
    // This leaves the digit of bit `b` in byte `b / 8` of row `b % 8`.
    transpose_bits(simd, &mut rows);
    for (byte, owners) in owners.0.as_chunks::<8>().0.iter().enumerate() {
        for (&row, &(vector, is_first)) in rows.iter().zip(owners) {
            let digit = row >> (8 * byte as u32) & simd.splat(0xff);
            let sum = &mut counts[usize::from(vector % 32)];
            sum.store(if is_first && shift == 0 { digit } else { sum.load(simd) + (digit << shift) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::add_four;

    #[test]
    fn counts_past_sixteen_bits_are_read_back() {
        for isa in Isa::all() {
            let mut counter = Counter::ZERO;
            let mut counts = [Words::ZERO; 32];
            with_simd512!(isa, simd => {
                let mut low = counter.low::<_, 4>(simd);
                let [all, first, none] = [u32::MAX, 1, 0].map(|bits| simd.splat(bits));
                for _ in 0..70_001 {
                    let carry = add_four(simd, &mut low, |plane| [all, first, none, first][plane]);
                    if simd.any(carry) {
                        counter.spill(simd, &mut low, carry);
                    }
                }
                counter.set_low(&low);
                counter.finish::<_, 4>(simd);
                counter.read(isa, &Owners::new(&[1, 31]), &mut counts);
            });
            assert_eq!(counts[..2], [Words([3 * 70_001; 16]), Words([31 * 70_001; 16])], "{isa:?}");
        }
    }

    #[test]
    #[should_panic(expected = "overflowed")]
    fn overflow_is_detected() {
        let simd = fearless_simd::Fallback::new();
        let mut full = Counter { total: [Words([1; 16]); PLANES], height: PLANES, ..Counter::ZERO };
        full.spill(simd, &mut [simd.splat(1); 4], simd.splat(0));
    }
}
