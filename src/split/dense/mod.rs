//! The dense join: counts one colour's placements for up to 512 cells at once, by adding whole planes.
//!
//! Its cost does not depend on how many pairs survive, so it suits colours with few queens.

mod counter;
mod deck;
mod stream;

use std::ops::Range;

pub use deck::Deck;
pub use stream::{MAX_QUEENS, Stream};

use self::counter::Counter;
use super::{prefetch::Needed, tables::Tables};
use crate::{
    base::{Cancel, Stopped, bits::members, work},
    simd::{Isa, Simd512, add_four, with_simd512},
};

/// A worker's memory for dense joins.
#[derive(Default)]
pub struct DenseJoin {
    counters: Vec<Counter>,
    partners: Vec<u64>,
}

impl DenseJoin {
    /// Counts, for each of `groups` and each lane of `deck`, the pairs with no diagonal in common.
    /// Returns a counter for each group.
    pub fn run(
        &mut self,
        isa: Isa,
        tables: &mut Tables,
        deck: &Deck,
        stream: &Stream,
        groups: Range<usize>,
        cancel: &Cancel,
    ) -> Result<&[Counter], Stopped> {
        if groups.is_empty() {
            return Ok(&[]);
        }
        if self.counters.len() < groups.len() {
            self.counters.resize(groups.len(), Counter::ZERO);
        }
        let first_words = &stream.first_words[groups.start..=groups.end];
        macro_rules! add {
            ($pairs:literal, $low:literal) => {
                with_simd512!(isa, simd => self.add::<_, $pairs, $low>((isa, simd), tables, deck, stream, first_words, cancel))
            };
        }
        // More queens make larger counts, which would spill a short number too often.
        match stream.quarter.rows.len() {
            0..=4 => add!(2, 4),
            5 => add!(3, 4),
            6 => add!(3, 6),
            _ => add!(4, 6),
        }?;
        Ok(&self.counters[..groups.len()])
    }

    #[inline(always)]
    fn add<S: Simd512, const PAIRS: usize, const LOW: usize>(
        &mut self,
        (isa, simd): (Isa, S),
        tables: &mut Tables,
        deck: &Deck,
        stream: &Stream,
        first_words: &[usize],
        cancel: &Cancel,
    ) -> Result<(), Stopped> {
        let words = first_words[0]..first_words[first_words.len() - 1];
        let counters = &mut self.counters[..first_words.len() - 1];
        counters.iter_mut().for_each(Counter::clear::<LOW>);
        for index in 0..deck.leaves.len() {
            if index % 64 == 0 {
                cancel.check()?;
            }
            let leaf = deck.leaves.get(index);
            tables.fill(isa, PAIRS, leaf, &stream.quarter);
            deck.leaves.fetch(index + 1, Needed::Later);
            self.partners.clear();
            self.partners.extend_from_slice(&stream.occupied[words.clone()]);
            for key in members(leaf.pattern) {
                for (partners, users) in self.partners.iter_mut().zip(&stream.users[key][words.clone()]) {
                    *partners &= !users;
                }
            }
            work::add(work::Step::LeafTest, || self.partners.iter().map(|word| word.count_ones() as usize).sum());
            let all_partners = &self.partners[..words.len()];
            let starts = &stream.starts[words.clone()];
            let mut word = 0;
            for (counter, &end) in counters.iter_mut().zip(&first_words[1..]) {
                let mut low = counter.low::<S, LOW>(simd);
                while word < (end - words.start).min(words.len()) {
                    let mut partners = all_partners[word];
                    let offsets = &stream.offsets[starts[word]..][..65];
                    word += 1;
                    while partners != 0 {
                        let carry = add_four(
                            simd,
                            &mut low,
                            #[inline(always)]
                            |_| {
                                let offsets = &offsets[partners.trailing_zeros() as usize];
                                partners &= partners.wrapping_sub(1);
                                let mut survivors = tables.entry(simd, offsets[0]);
                                for &offset in &offsets[1..PAIRS] {
                                    survivors = survivors & tables.entry(simd, offset);
                                }
                                survivors
                            },
                        );
                        if simd.any(carry) {
                            counter.spill(simd, &mut low, carry);
                        }
                    }
                }
                counter.set_low(&low);
            }
        }
        for counter in counters {
            counter.finish::<S, LOW>(simd);
        }
        Ok(())
    }
}
