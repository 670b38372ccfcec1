//! Each operation, on each kernel, against a loop over words.

use std::array::from_fn;

use super::*;
use crate::simd::{Isa, with_simd512};

/// Runs `check` on some seeded squares, in which about a third of the words are zero.
fn for_squares(check: impl Fn(Isa, [Words; 16])) {
    let mut rng = fastrand::Rng::with_seed(8);
    for isa in Isa::all() {
        for _ in 0..50 {
            check(isa, from_fn(|_| Words(from_fn(|_| rng.u32(..).unbounded_shl(rng.u32(0..48))))));
        }
    }
}

#[inline(always)]
fn words(vector: impl Vector) -> [u32; 16] {
    let mut words = [0; 16];
    vector.write(&mut words);
    words
}

#[test]
fn halves_are_multiplied_and_lowest_bits_found() {
    for_squares(|isa, [a, b, sets, ..]| {
        let [a, b] = [a, b].map(|halves| halves.0.map(|word| word & 0x7fff_7fff));
        let [products, positions] = with_simd512!(isa, simd => {
            [simd.multiply_halves(simd.load(&a), simd.load(&b)), simd.lowest_positions(sets.load(simd))].map(words)
        });
        for word in 0..16 {
            let (a, b, set) = (a[word], b[word], sets.0[word]);
            assert_eq!(products[word], (a & 0xffff) * (b & 0xffff) + (a >> 16) * (b >> 16), "{isa:?}");
            assert!(set == 0 || positions[word] == set.trailing_zeros(), "{isa:?}");
        }
    });
}

#[test]
fn squares_of_words_of_halves_and_of_bits_are_transposed() {
    for_squares(|isa, square| {
        let (mut turned, mut halves) = ([Words::ZERO; 16], [Words::ZERO; 32]);
        let tall: [Words; 32] = from_fn(|row| Words(square[row % 16].0.map(|word| word.rotate_left(row as u32))));
        let bits = with_simd512!(isa, simd => {
            simd.transpose(&square, &mut turned);
            simd.transpose(&tall, &mut halves);
            let mut rows: [_; 16] = from_fn(|row| square[row].load(simd));
            transpose_bits(simd, &mut rows);
            rows.map(words)
        });
        for (i, j) in (0..256).map(|place| (place / 16, place % 16)) {
            assert_eq!(turned[i].0[j], square[j].0[i], "{isa:?}");
            let expected = square[j].0.map(|word| word >> i & 0x1_0001);
            assert_eq!(bits[i].map(|word| word >> j & 0x1_0001), expected, "{isa:?}");
        }
        let half = |words: &Words, half: usize| words.0[half / 2] >> (half % 2 * 16) & 0xffff;
        for (i, j) in (0..1024).map(|place| (place / 32, place % 32)) {
            assert_eq!(half(&halves[i % 2 * 16 + i / 2], j), half(&tall[j], i), "{isa:?}");
        }
    });
}

#[test]
fn packing_keeps_the_order_and_what_lies_before() {
    for_squares(|isa, [test, values, ..]| {
        let (mut at_zeros, mut at_others) = ([7; 19], [7; 19]);
        let lens = with_simd512!(isa, simd => [
            simd.pack::<true, 1>(test.load(simd), [values.load(simd)], &mut [&mut at_zeros], 3),
            simd.pack::<false, 1>(test.load(simd), [values.load(simd)], &mut [&mut at_others], 3),
        ]);
        for (list, len, is_zero) in [(at_zeros, lens[0], true), (at_others, lens[1], false)] {
            let taken = (0..16).filter(|&word| (test.0[word] == 0) == is_zero).map(|word| values.0[word]);
            assert_eq!(list[..3 + len], Vec::from_iter([7; 3].into_iter().chain(taken)), "{isa:?}");
        }
    });
}
