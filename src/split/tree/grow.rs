//! Sorts a pool of placements into a tree.

use super::{Node, Tree};
use crate::{
    base::{Cancel, Stopped, bits::members},
    simd::{Isa, with_simd512},
    split::{
        leaf::{LANES, Leaves, Unsliced},
        quarter::{KEYS, Placement},
    },
};

/// A placement in the pool. Packed, because a pool has millions.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct Pooled {
    diagonals: u64,
    /// Its place in a strip of values.
    cell: u16,
}

impl Pooled {
    pub fn all(group: &[Placement], cell: usize) -> impl Iterator<Item = Pooled> {
        let cell = u16::try_from(cell).expect("a pool has at most 2^16 cells");
        group.iter().map(move |placement| Pooled { diagonals: placement.diagonals, cell })
    }
}

impl Tree {
    pub fn new(
        isa: Isa,
        n: usize,
        mut pool: Vec<Pooled>,
        chance_free: &[f32; KEYS],
        cancel: &Cancel,
    ) -> Result<Tree, Stopped> {
        let leaves = pool.len().div_ceil(LANES);
        let tree = Tree { nodes: vec![], leaves: Leaves::with_capacity(n, leaves), cells: Vec::with_capacity(leaves) };
        let mut grower = Grower { isa, chance_free, cancel, tree };
        grower.grow(&mut pool, 0, 0)?;
        Ok(grower.tree)
    }
}

struct Grower<'a> {
    isa: Isa,
    chance_free: &'a [f32; KEYS],
    cancel: &'a Cancel,
    tree: Tree,
}

impl Grower<'_> {
    /// Adds a node for `pool`, which all take `pattern`. Children get whole leaves only, so no lane is wasted.
    fn grow(&mut self, mut pool: &mut [Pooled], pattern: u32, key: u32) -> Result<(), Stopped> {
        self.cancel.check()?;
        let node = self.tree.nodes.len();
        self.tree.nodes.push(Node { depth: pattern.count_ones() as usize, key, next: 0, leaves: 0..0 });
        let mut tried = pattern;
        while let Some(key) = self.best_key(pool, tried) {
            tried |= key;
            let whole_leaves = move_users_first(pool, key) / LANES * LANES;
            let (users, rest) = pool.split_at_mut(whole_leaves);
            if !users.is_empty() {
                self.grow(users, pattern | key, key)?;
            }
            pool = rest;
        }
        let first_leaf = self.tree.leaves.len();
        for leaf in pool.chunks(LANES) {
            let mut placements = Unsliced::new();
            let mut cells = [0; LANES];
            for (lane, pooled) in leaf.iter().enumerate() {
                placements.put(lane, pooled.diagonals);
                cells[lane % 16 * 32 + lane / 16] = pooled.cell;
            }
            with_simd512!(self.isa, simd => self.tree.leaves.push(simd, pattern, &placements));
            self.tree.cells.push(cells);
        }
        self.tree.nodes[node].leaves = first_leaf..self.tree.leaves.len();
        self.tree.nodes[node].next = self.tree.nodes.len();
        Ok(())
    }

    /// A key that fills a leaf, is common here, and turns many partners away; judged from a sample.
    fn best_key(&self, pool: &[Pooled], tried: u32) -> Option<u32> {
        if pool.len() <= LANES {
            return None;
        }
        // At most 255 samples, so that each key's count fits in a byte.
        let step = pool.len().div_ceil(255);
        let mut bytes = [0u32; 8];
        for pooled in pool.iter().step_by(step) {
            for (shift, sums) in bytes.iter_mut().enumerate() {
                *sums += pooled.diagonals as u32 >> shift & 0x0101_0101;
            }
        }
        let users = |key: usize| usize::from((bytes[key % 8] >> (key / 8 * 8)) as u8) * step;
        let merit = |key: usize| (users(key) as f32).sqrt() / self.chance_free[key];
        let best = members(!tried).filter(|&key| users(key) >= LANES).max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
        best.map(|key| 1 << key)
    }
}

/// Returns how many take `key`. It swaps every time, so that no branch depends on a placement.
fn move_users_first(pool: &mut [Pooled], key: u32) -> usize {
    let mut users = 0;
    for index in 0..pool.len() {
        let is_user = pool[index].diagonals as u32 & key != 0;
        pool.swap(index, users);
        users += usize::from(is_user);
    }
    users
}
