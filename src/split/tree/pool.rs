//! The placements that a tree is grown from.

use std::ops::Range;

use crate::{
    simd::{Isa, Simd512, Words, with_simd512},
    split::{
        leaf::LANES,
        quarter::{KEYS, Placement},
    },
};

/// Placements that are parted at a time, in the first-level cache.
const BLOCK: usize = 512;

pub struct Pool {
    /// For each placement: its keys, its other diagonals, and its cell.
    lists: [Vec<u32>; 3],
    /// Those of one block that take a key, and the others.
    parted: Box<[[[u32; BLOCK + 16]; 3]; 2]>,
}

impl Pool {
    /// It should have room for the most there can be, since growing would copy it. Unused pages cost nothing.
    pub fn with_capacity(placements: usize) -> Pool {
        Pool { lists: std::array::from_fn(|_| Vec::with_capacity(placements)), parted: Box::new([[[0; _]; _]; _]) }
    }

    /// `cell` is the place of the group in a strip of values.
    pub fn add(&mut self, group: &[Placement], cell: usize) {
        let cell = u16::try_from(cell).expect("a pool has at most 2^16 cells");
        let [keys, others, cells] = &mut self.lists;
        keys.extend(group.iter().map(|placement| placement.keys()));
        others.extend(group.iter().map(|placement| (placement.diagonals >> KEYS) as u32));
        cells.resize(keys.len(), cell.into());
    }

    pub fn keys(&self) -> &[u32] {
        &self.lists[0]
    }

    /// The lists, with the last leaf filled up by empty lanes.
    pub fn into_leaves(mut self) -> [Vec<u32>; 3] {
        for (list, empty) in self.lists.iter_mut().zip([u32::MAX, u32::MAX, 0]) {
            list.resize(list.len().next_multiple_of(LANES), empty);
        }
        self.lists
    }

    /// Moves to the end of `range` so `many` that take the most of `keys`. They are the easiest to put in another leaf.
    pub fn move_richest_last(&mut self, range: Range<usize>, many: usize, keys: u32) {
        let riches: Vec<u8> = self.keys()[range.clone()].iter().map(|set| (set & keys).count_ones() as u8).collect();
        let mut placements = [0; KEYS + 1];
        riches.iter().for_each(|&riches| placements[usize::from(riches)] += 1);
        // All that have more than `least` move, and of those that have just as many, the first `ties`.
        let (mut least, mut ties) = (KEYS, many);
        while placements[least] < ties {
            (least, ties) = (least - 1, ties - placements[least]);
        }
        let mut end = range.end;
        for (at, riches) in range.zip(riches).rev() {
            let is_tie = usize::from(riches) == least && ties > 0;
            let moves = usize::from(riches) > least || is_tie;
            self.lists.iter_mut().for_each(|list| list.swap(at, if moves { end - 1 } else { at }));
            (end, ties) = (end - usize::from(moves), ties - usize::from(is_tie));
        }
    }

    /// Moves those of `range` that take `key` to its start, and returns how many they are.
    pub fn move_users_first(&mut self, isa: Isa, range: Range<usize>, key: u32) -> usize {
        let mut users_end = range.start;
        let vectors_end = range.end - range.len() % 16;
        for start in (range.start..vectors_end).step_by(BLOCK) {
            let end = vectors_end.min(start + BLOCK);
            let users = self.part(isa, start..end, key);
            let [new_users, new_others] = &*self.parted;
            // The others of earlier blocks lie between the users and this block. As many make way as must.
            let displaced = users.min(start - users_end);
            for ((list, new_users), new_others) in self.lists.iter_mut().zip(new_users).zip(new_others) {
                list.copy_within(users_end..users_end + displaced, start + users - displaced);
                list[users_end..users_end + users].copy_from_slice(&new_users[..users]);
                list[start + users..end].copy_from_slice(&new_others[..end - start - users]);
            }
            users_end += users;
        }
        for last in vectors_end..range.end {
            let is_user = self.keys()[last] & key != 0;
            self.lists.iter_mut().for_each(|list| list.swap(last, users_end));
            users_end += usize::from(is_user);
        }
        users_end - range.start
    }

    /// Fills `parted` from whole vectors, and returns how many take `key`.
    fn part(&mut self, isa: Isa, block: Range<usize>, key: u32) -> usize {
        let [keys, others, cells] = self.lists.each_ref().map(|list| list[block.clone()].as_chunks::<16>().0);
        let [users, rest] = &mut *self.parted;
        with_simd512!(isa, simd => {
            let ([a, b, c], [d, e, f]) = (users, rest);
            let (mut users, mut rest) = ([&mut a[..], b, c], [&mut d[..], e, f]);
            let mut kept = 0;
            for (index, ((keys, others), cells)) in keys.iter().zip(others).zip(cells).enumerate() {
                let placements = [simd.load(keys), simd.load(others), simd.load(cells)];
                let takes_key = placements[0] & simd.splat(key);
                simd.pack::<true, 3>(takes_key, placements, &mut rest, 16 * index - kept);
                kept += simd.pack::<false, 3>(takes_key, placements, &mut users, kept);
            }
            kept
        })
    }
}

/// For each key, the share of `sets` that take it. It is judged from at most so many `vectors` of 16, and at most 255.
/// There must be one.
pub fn shares(isa: Isa, sets: &[u32], vectors: usize) -> [f32; KEYS] {
    let all = sets.as_chunks::<16>().0;
    let sample = all.iter().step_by(all.len().div_ceil(vectors.min(u8::MAX.into())));
    let scale = 1.0 / (16 * sample.len()) as f32;
    with_simd512!(isa, simd => {
        // Byte `b` of a word of `bytes[s]` counts key `8 * b + s`.
        let mut bytes = [simd.splat(0); 8];
        for sets in sample {
            for (shift, sums) in bytes.iter_mut().enumerate() {
                *sums += simd.load(sets) >> shift as u32 & simd.splat(0x0101_0101);
            }
        }
        // The halves of `square[k]` count keys `k` and `k + 16`.
        let mut square = [Words::ZERO; 16];
        for (key, halves) in square.iter_mut().enumerate() {
            halves.store(bytes[key % 8] >> (key as u32 & 8) & simd.splat(0x00ff_00ff));
        }
        let mut turned = [Words::ZERO; 16];
        simd.transpose(&square, &mut turned);
        let mut sums = Words::ZERO;
        for halves in &turned {
            sums.store(sums.load(simd) + halves.load(simd));
        }
        let mut shares = [0.0; KEYS];
        for (key, sums) in sums.0.into_iter().enumerate() {
            (shares[key], shares[key + 16]) = (f32::from(sums as u16) * scale, f32::from((sums >> 16) as u16) * scale);
        }
        shares
    })
}

#[test]
fn the_shares_of_a_whole_sample_are_exact() {
    let mut rng = fastrand::Rng::with_seed(0);
    let sets: Vec<u32> = (0..16 * 128).map(|_| rng.u32(..) & rng.u32(..) | 1 << 9).collect();
    let share = |key: usize| sets.iter().filter(|&set| set >> key & 1 == 1).count() as f32 / sets.len() as f32;
    for isa in Isa::all() {
        assert_eq!(shares(isa, &sets, 128), std::array::from_fn(share), "{isa:?}");
    }
}
