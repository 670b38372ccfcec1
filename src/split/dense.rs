//! The dense join: counts one colour's placements for a whole line of cells, by adding bit planes.
//!
//! Its cost does not depend on how many pairs survive, so it suits colours with few queens.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use super::{
    block::any,
    counter::{Counter, add_four},
    deck::Deck,
    quarter::{Groups, KEYS, Quarter},
    tables::{NOBODY, Tables, offset},
};
use crate::{
    bits::{first, members},
    cancel::{Cancel, Stopped},
    kernel::{Isa, with_simd},
};

/// A streamed placement has room for four table offsets.
pub const MAX_QUEENS: usize = 8;

/// The placements that are run past a deck, in words of up to 64 from one group.
pub struct Stream {
    quarter: Quarter,
    /// Each placement's table entries. The 65th is `NOBODY`: the lowest bit of an exhausted mask points there.
    offsets: Vec<[[u16; 4]; 65]>,
    occupied: Vec<u64>,
    /// `users[key][word]` marks the placements that take that diagonal.
    users: [Vec<u64>; KEYS],
    first_words: Vec<usize>,
}

impl Stream {
    pub fn new(isa: Isa, quarter: Quarter, mut groups: Groups) -> Stream {
        assert!(quarter.rows.len() <= MAX_QUEENS);
        if groups.placements.len() > 64 * groups.len() {
            // Placements with the same central diagonals pass or skip a leaf together, which empties whole words.
            groups.sort_by(|placement| placement.keys().reverse_bits());
        }
        let words: usize = groups.iter().map(|group| group.len().div_ceil(64)).sum();
        let mut stream = Stream {
            quarter,
            offsets: vec![[[offset(0, NOBODY); 4]; 65]; words],
            occupied: vec![0; words],
            users: std::array::from_fn(|_| vec![0; words]),
            first_words: vec![0],
        };
        with_simd!(isa, simd => stream.fill(simd, &groups));
        stream
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, groups: &Groups) {
        let mut word = 0;
        for group in groups.iter() {
            for placements in group.chunks(64) {
                let mut keys = [0u32; 64];
                for (bit, placement) in placements.iter().enumerate() {
                    let columns = placement.columns.to_le_bytes();
                    self.offsets[word][bit] = std::array::from_fn(|pair| offset(pair, columns[pair]));
                    keys[bit] = placement.keys();
                }
                self.occupied[word] = first(placements.len());
                for (part, sixteen) in keys.as_chunks::<16>().0[..placements.len().div_ceil(16)].iter().enumerate() {
                    let keys = u32x16::load_array_ref(simd, sixteen);
                    for (key, users) in self.users.iter_mut().enumerate() {
                        users[word] |= (keys & 1 << key).simd_ne(u32x16::splat(simd, 0)).to_bitmask() << (16 * part);
                    }
                }
                word += 1;
            }
            self.first_words.push(word);
        }
    }
}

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
                with_simd!(isa, simd => self.add::<_, $pairs, $low>(simd, tables, deck, stream, first_words, cancel))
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
    fn add<S: Simd, const PAIRS: usize, const LOW: usize>(
        &mut self,
        simd: S,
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
            tables.fill::<S, PAIRS>(simd, leaf, &stream.quarter);
            deck.leaves.prefetch(index + 1);
            self.partners.clear();
            self.partners.extend_from_slice(&stream.occupied[words.clone()]);
            for key in members(leaf.pattern) {
                for (partners, users) in self.partners.iter_mut().zip(&stream.users[key][words.clone()]) {
                    *partners &= !users;
                }
            }
            let (all_partners, all_offsets) = (&self.partners[..words.len()], &stream.offsets[words.clone()]);
            let mut word = 0;
            for (counter, &end) in counters.iter_mut().zip(&first_words[1..]) {
                let mut low = counter.low::<S, LOW>(simd);
                while word < (end - words.start).min(words.len()) {
                    let (mut partners, offsets) = (all_partners[word], &all_offsets[word]);
                    word += 1;
                    while partners != 0 {
                        let mut four = [u32x16::splat(simd, 0); 4];
                        for survivors in &mut four {
                            let offsets = &offsets[partners.trailing_zeros() as usize];
                            *survivors = tables.entry(simd, offsets[0]);
                            for &offset in &offsets[1..PAIRS] {
                                *survivors &= tables.entry(simd, offset);
                            }
                            partners &= partners.wrapping_sub(1);
                        }
                        let carry = add_four(simd, &mut low, four);
                        if any(simd, carry) {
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
