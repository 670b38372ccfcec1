//! The random numbers: Blackman and Vigna's xoshiro256++, started through SplitMix64.

/// Each board of a sample has a stream of its own, so it does not matter which thread draws it, or when.
#[derive(Clone)]
pub struct Random([u64; 4]);

impl Random {
    /// No two pairs of a seed and an index share a start, and no start is all zeros.
    pub fn new(seed: u64, index: u64) -> Random {
        let first = split_mix(seed);
        let second = split_mix(first ^ index);
        let third = split_mix(second);
        Random([first, second, third, split_mix(third)])
    }

    #[inline(always)]
    fn bits(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// Every number below `bound`, which must not be 0, is exactly as likely.
    pub fn below(&mut self, bound: u128) -> u128 {
        let mask = u128::MAX >> bound.leading_zeros();
        loop {
            let number = (u128::from(self.bits()) << 64 | u128::from(self.bits())) & mask;
            if number < bound {
                return number;
            }
        }
    }

    #[inline(always)]
    pub fn fraction(&mut self) -> Fraction {
        Fraction(self.bits())
    }
}

/// A number from 0 to 1, in units of 2^-64, from which a few small choices are taken like digits. The chance of an
/// outcome is off by at most 2^-64.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Fraction(u64);

impl Fraction {
    pub fn one_in(cases: usize) -> Fraction {
        Fraction(u64::MAX / cases as u64)
    }

    /// A number below `choices`, or 0 if there are none.
    #[inline(always)]
    pub fn choose(&mut self, choices: usize) -> usize {
        let product = u128::from(self.0) * choices as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }
}

fn split_mix(state: u64) -> u64 {
    let bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are those of the authors' reference programs.
    #[test]
    fn the_generators_are_the_published_ones() {
        assert_eq!(split_mix(1_477_776_061_723_855_037), 1_985_237_415_132_408_290);
        let mut random = Random([1, 2, 3, 4]);
        let expected =
            [41_943_041, 58_720_359, 3_588_806_011_781_223, 3_591_011_842_654_386, 9_228_616_714_210_784_205];
        assert_eq!(expected.map(|_| random.bits()), expected);
    }

    #[test]
    fn positions_past_64_bits_are_drawn_evenly() {
        let mut thirds = [0; 3];
        (0..3000).for_each(|index| thirds[(Random::new(1, index).below(3 << 70) >> 70) as usize] += 1);
        assert!(thirds.iter().all(|third| (900..1100).contains(third)), "{thirds:?}");
    }
}
