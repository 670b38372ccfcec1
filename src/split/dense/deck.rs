//! A deck: up to 512 groups, sliced so that a lane keeps to one group in every leaf.
//!
//! The dense join can then count survivors by adding whole planes. A lane's *hand* is the placements that it gets.
//! Where there are fewer groups than lanes, large groups are dealt into several hands:
//!
//! ```text
//!   lanes      0..16       16..32      32..48      48..64
//!   groups     0..16       0..16       16..32      32..48     groups 0..16 are large, so they have two copies
//!   leaf 0     ########    ########    ########    ###.####   # is a placement that takes the leaf's pattern
//!   leaf 1     ########    ####.###    ########    ########
//!   leaf 2     ##.#..##    #...#...    ###..###    .#...#..   hands run out
//! ```
//!
//! What is left to choose is which placement of each hand goes into which leaf, and a greedy search picks those that
//! have the most diagonals in common.

use fearless_simd::{prelude::*, u32x16};

use super::counter::{Owners, bit_layout};
use crate::{
    base::{Cancel, Stopped},
    simd::{Isa, Simd512, Words, with_simd},
    split::{
        leaf::{LANES, Leaves},
        quarter::{KEYS, Placement},
    },
};

/// A leaf costs about as much as this many tests for each partner group, whatever its pattern.
const LEAF_OVERHEAD: f32 = 7.0;

pub struct Deck {
    pub leaves: Leaves,
    /// Each 16 groups have one word apiece, and some neighbouring bits of it. Spare bits go to large groups.
    pub owners: Owners,
}

impl Deck {
    /// Deals out up to 512 `groups`, for partners that leave each key free with the chance given.
    pub fn new(
        isa: Isa,
        n: usize,
        groups: &[&[Placement]],
        chance_free: &[f32; KEYS],
        partner_group: f32,
        cancel: &Cancel,
    ) -> Result<Deck, Stopped> {
        let copies = share_lanes(groups);
        let overhead = LEAF_OVERHEAD / partner_group;
        let leaves =
            with_simd!(isa, simd => Dealer::new(isa, simd, n, groups, &copies).deal(n, chance_free, overhead, cancel))?;
        Ok(Deck { leaves, owners: Owners::new(&copies) })
    }
}

fn share_lanes(groups: &[&[Placement]]) -> Vec<u8> {
    let sizes: Vec<usize> = groups.iter().map(|group| group.len()).collect();
    let largest: Vec<usize> = sizes.chunks(16).map(|sixteen| sixteen.iter().copied().max().unwrap_or(0)).collect();
    let mut copies: Vec<u8> = vec![1; largest.len()];
    for _ in largest.len()..32 {
        let hand = |&index: &usize| largest[index].div_ceil(copies[index].into());
        // A lane for each placement is enough, and more would only take time to read.
        let Some(fullest) = (0..largest.len()).max_by_key(hand).filter(|index| hand(index) > 1) else { break };
        copies[fullest] += 1;
    }
    copies
}

/// Lanes of one layer of the stock.
#[derive(Clone, Copy)]
struct Cards<S: Simd> {
    layer: usize,
    lanes: u32x16<S>,
}

struct Dealer<S: Simd> {
    simd: S,
    /// Layer `i` holds the `i`th placement of each lane.
    stock: Leaves,
    undealt: Vec<Cards<S>>,
    /// How many placements each lane has left: at most 8!.
    left: [Words; 32],
}

impl<S: Simd> Dealer<S> {
    #[inline(always)]
    fn new(isa: Isa, simd: S, n: usize, groups: &[&[Placement]], copies: &[u8]) -> Dealer<S> {
        let mut hands = Vec::with_capacity(LANES);
        let mut left = [Words::ZERO; 32];
        for (bit, (sixteen, copy)) in bit_layout(copies).enumerate() {
            for (word, group) in (16 * sixteen..groups.len()).take(16).enumerate() {
                let hand = groups[group].iter().skip(copy.into()).step_by(copies[sixteen].into());
                left[bit].0[word] = hand.len() as u32;
                hands.push((16 * bit + word, hand));
            }
        }
        let layers = hands.iter().map(|(_, hand)| hand.len()).max().unwrap_or(0);
        let mut stock = Leaves::with_capacity(n, layers);
        let mut undealt = Vec::with_capacity(layers);
        for layer in 0..layers {
            let (mut low, mut high) = ([u32::MAX; LANES], [u32::MAX; LANES]);
            hands.retain_mut(|(lane, hand)| {
                let Some(Placement { diagonals, .. }) = hand.next() else { return false };
                (low[*lane], high[*lane]) = (*diagonals as u32, (diagonals >> 32) as u32);
                true
            });
            stock.push(isa, 0, [&low, &high]);
            undealt.push(Cards { layer, lanes: stock.get(layer).occupied.load(simd) });
        }
        Dealer { simd, stock, undealt, left }
    }

    #[inline(always)]
    fn deal(mut self, n: usize, chance_free: &[f32; KEYS], overhead: f32, cancel: &Cancel) -> Result<Leaves, Stopped> {
        let mut leaves = Leaves::with_capacity(n, self.stock.len() * 5 / 4 + 1);
        let mut matching = Vec::new();
        while !self.undealt.is_empty() {
            cancel.check()?;
            let pattern = self.choose_pattern(chance_free, overhead, &mut matching);
            self.take(&matching, leaves.push_empty(pattern));
        }
        Ok(leaves)
    }

    /// Grows a pattern while the lanes that it fills, for each partner that must be tested, keep rising.
    /// `matching` gets the undealt placements that have it.
    #[inline(always)]
    fn choose_pattern(&self, chance_free: &[f32; KEYS], overhead: f32, matching: &mut Vec<Cards<S>>) -> u32 {
        let simd = self.simd;
        let none = u32x16::splat(simd, 0);
        let urgency = self.urgency();
        matching.clone_from(&self.undealt);
        let mut filled = none;
        for cards in matching.iter() {
            filled |= cards.lanes;
        }
        let mut pattern: u32 = 0;
        let mut tested = 1.0;
        let mut gain = worth(filled, &urgency) / (1.0 + overhead);
        let keys = self.stock.get(0).free.len().min(KEYS);
        let sample = (self.stock.len() / 4).max(64);
        loop {
            let (mut best_promise, mut best_key) = (0.0, 0);
            for key in (0..keys).filter(|key| pattern >> key & 1 == 0) {
                let (mut once, mut twice) = (none, none);
                for cards in matching.iter().take(sample) {
                    let users = cards.lanes & !self.stock.get(cards.layer).free[key].load(simd);
                    twice |= once & users;
                    once |= users;
                }
                // Lanes with a second match are the ones that can afford a further diagonal.
                let cost = tested * chance_free[key] + overhead;
                let promise = (worth(once, &urgency) + worth(twice, &urgency)) / cost;
                if promise > best_promise {
                    (best_promise, best_key) = (promise, key);
                }
            }
            let mut filled = none;
            for cards in matching.iter() {
                filled |= cards.lanes & !self.stock.get(cards.layer).free[best_key].load(simd);
            }
            let best_gain = worth(filled, &urgency) / (tested * chance_free[best_key] + overhead);
            if best_promise == 0.0 || best_gain <= gain {
                return pattern;
            }
            pattern |= 1 << best_key;
            tested *= chance_free[best_key];
            gain = best_gain;
            for cards in matching.iter_mut() {
                cards.lanes &= !self.stock.get(cards.layer).free[best_key].load(simd);
            }
            drop_empty(simd, matching);
        }
    }

    /// The lanes with over a half, and over three quarters, of the most placements left. They decide how many leaves
    /// are still to come, so filling them is worth more.
    #[inline(always)]
    fn urgency(&self) -> [u32x16<S>; 2] {
        let simd = self.simd;
        let none = u32x16::splat(simd, 0);
        let mut most = none;
        for left in &self.left {
            most = most.max(left.load(simd));
        }
        let most = most.reduce_max();
        let mut urgency = [none; 2];
        for (lanes, threshold) in urgency.iter_mut().zip([most / 2, most * 3 / 4]) {
            for (bit, left) in self.left.iter().enumerate() {
                *lanes = left.load(simd).simd_gt(u32x16::splat(simd, threshold)).select(*lanes | 1 << bit, *lanes);
            }
        }
        urgency
    }

    /// Moves each lane's first match into a leaf.
    #[inline(always)]
    fn take(&mut self, matching: &[Cards<S>], (occupied, free): (&mut Words, &mut [Words])) {
        let simd = self.simd;
        let mut filled = u32x16::splat(simd, 0);
        let mut position = 0;
        for cards in matching {
            let taken = cards.lanes & !filled;
            if simd.any(taken) {
                filled |= taken;
                for (plane, source) in free.iter_mut().zip(self.stock.get(cards.layer).free) {
                    plane.store(plane.load(simd) | source.load(simd) & taken);
                }
                while self.undealt[position].layer != cards.layer {
                    position += 1;
                }
                self.undealt[position].lanes ^= taken;
            }
        }
        occupied.store(filled);
        for (bit, left) in self.left.iter_mut().enumerate() {
            left.store(left.load(simd) - (filled >> bit as u32 & 1));
        }
        drop_empty(simd, &mut self.undealt);
    }
}

#[inline(always)]
fn worth<S: Simd>(lanes: u32x16<S>, urgency: &[u32x16<S>; 2]) -> f32 {
    (lanes.count_ones() + ((lanes & urgency[0]).count_ones() << 2) + ((lanes & urgency[1]).count_ones() << 4))
        .reduce_sum() as f32
}

#[inline(always)]
fn drop_empty<S: Simd>(simd: S, cards: &mut Vec<Cards<S>>) {
    let mut len = 0;
    for index in 0..cards.len() {
        cards[len] = cards[index];
        len += usize::from(simd.any(cards[len].lanes));
    }
    cards.truncate(len);
}
