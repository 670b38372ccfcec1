//! A stream: the partners of a deck, laid out so that a leaf can pick those that avoid its pattern.

use fearless_simd::{prelude::*, u32x16};

use crate::{
    simd::{Isa, with_simd},
    split::{
        quarter::{Groups, KEYS, Quarter},
        tables::{NOBODY, offset},
    },
};

/// A streamed placement has room for four table offsets.
pub const MAX_QUEENS: usize = 8;

/// The placements that are run past a deck, in words of up to 64 from one group.
pub struct Stream {
    pub(super) quarter: Quarter,
    /// Each placement's table entries. Those of a word are followed by `NOBODY`, and end at its top bit: so the lowest
    /// bit of an exhausted mask points there.
    pub(super) offsets: Vec<[u16; 4]>,
    /// For each word, the place in `offsets` that bit 0 stands for.
    pub(super) starts: Vec<usize>,
    pub(super) occupied: Vec<u64>,
    /// `users[key][word]` marks the placements that take that diagonal.
    pub(super) users: [Vec<u64>; KEYS],
    /// Where each group starts, and then the number of words.
    pub(super) first_words: Vec<usize>,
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
            offsets: vec![[offset(0, NOBODY); 4]; 64 + groups.placements.len() + words],
            starts: Vec::with_capacity(words),
            occupied: vec![0; words],
            users: std::array::from_fn(|_| vec![0; words]),
            first_words: vec![0],
        };
        with_simd!(isa, simd => stream.fill(simd, &groups));
        stream
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, groups: &Groups) {
        let (mut word, mut at) = (0, 64);
        for group in groups.iter() {
            for placements in group.chunks(64) {
                let mut keys = [0u32; 64];
                for (bit, placement) in placements.iter().enumerate() {
                    let columns = placement.columns.to_le_bytes();
                    self.offsets[at + bit] = std::array::from_fn(|pair| offset(pair, columns[pair]));
                    keys[bit] = placement.keys();
                }
                let spare = 64 - placements.len();
                self.starts.push(at - spare);
                self.occupied[word] = u64::MAX << spare;
                for (part, sixteen) in keys.as_chunks::<16>().0[..placements.len().div_ceil(16)].iter().enumerate() {
                    let keys = u32x16::load_array_ref(simd, sixteen);
                    for (key, users) in self.users.iter_mut().enumerate() {
                        users[word] |=
                            (keys & 1 << key).simd_ne(u32x16::splat(simd, 0)).to_bitmask() << (16 * part + spare);
                    }
                }
                (word, at) = (word + 1, at + placements.len() + 1);
            }
            self.first_words.push(word);
        }
    }
}
