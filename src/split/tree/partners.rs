//! The placements that are streamed down a tree. Each is two words, or three if it has more than eight queens:
//!
//! ```text
//!           byte 3   byte 2   byte 1   byte 0
//!   keys    group    -------- 24 keys -------     with a back, all 32 keys
//!   front   pair 3   pair 2   pair 1   pair 0     the columns of two queens each
//!   back    group    pair 5            pair 4
//! ```
//!
//! The word that has the group is its *tag*.

use std::ops::Range;

use super::{Cells, TAG_KEYS, Tree};
use crate::{
    base::{Cancel, Stopped, work},
    simd::{Isa, Simd512, Words, with_simd512},
    split::{
        leaf::Leaf,
        prefetch::{Needed, prefetch},
        quarter::{KEYS, Placement, Quarter},
    },
};

/// Lists start on a multiple of this, and a vector store may run this far past the end of one.
const WIDTH: usize = 16;

/// What follows a list. It takes every key, and its group comes after all.
const PADDING: u32 = u32::MAX;

/// The groups of one walk.
pub const MOST_GROUPS: usize = (PADDING >> TAG_KEYS) as usize;

/// The next leaf is fetched in so many shares, one for each group of a tile.
pub const LEAF_SHARES: usize = 32;

/// A leaf, and the partners that avoid its pattern, in the order of their groups.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub leaf: Leaf<'a>,
    pub cells: &'a Cells,
    pub len: usize,
    /// After `len` partners these have sixteen more, of a group that comes after all.
    pub tags: &'a [u32],
    pub fronts: &'a [u32],
    pub backs: &'a [u32],
}

impl Visit<'_> {
    /// Asks for a share of the next leaf. That comes from main memory, and to ask for it all at once would
    /// hold up the loads of this one.
    #[inline(always)]
    pub fn fetch_next_leaf(self, share: usize) {
        prefetch(self.leaf.free.as_ptr_range().end.wrapping_add(2 * share), Needed::Later);
        prefetch(self.leaf.free.as_ptr_range().end.wrapping_add(2 * share + 1), Needed::Later);
        prefetch(self.cells.as_ptr_range().end.wrapping_add(16 * share), Needed::Later);
    }
}

/// A stack of lists, one for each depth of the tree: the streamed placements that have come that far.
/// They are copied whole, because following an index would miss the cache.
#[derive(Default)]
pub struct Partners {
    /// Of the list at the root.
    len: usize,
    has_backs: bool,
    /// Keys, fronts and backs.
    words: [Vec<Words>; 3],
}

impl Partners {
    /// Takes the groups to stream.
    pub fn load<'a>(&mut self, quarter: &Quarter, groups: impl Iterator<Item = &'a [Placement]>) {
        (self.len, self.has_backs) = (0, quarter.has_backs());
        for (number, group) in groups.enumerate() {
            assert!(number < MOST_GROUPS, "the number of a group must fit in a tag");
            let places = self.len..self.len + group.len();
            self.reserve(places.end);
            let (has_backs, group_byte) = (self.has_backs, (number as u32) << TAG_KEYS);
            let [keys, fronts, backs] = self.lists().map(|list| &mut list[places.clone()]);
            for (((placement, keys), front), back) in group.iter().zip(keys).zip(fronts).zip(backs) {
                let pairs = placement.columns.to_le_bytes().map(u32::from);
                *keys = if has_backs { placement.keys() } else { group_byte | (placement.keys() % (1 << TAG_KEYS)) };
                *front = placement.columns as u32;
                *back = group_byte | pairs[5] << 16 | pairs[4];
            }
            self.len = places.end;
        }
    }

    /// Visits each leaf that has partners.
    pub fn walk(
        &mut self,
        isa: Isa,
        tree: &Tree,
        cancel: &Cancel,
        mut visit: impl FnMut(Visit<'_>),
    ) -> Result<(), Stopped> {
        self.reserve(self.len);
        let mut lists: [Range<usize>; KEYS + 1] = std::array::from_fn(|_| 0..self.len);
        let mut position = 0;
        while let Some(node) = tree.nodes.get(position) {
            if position % 64 == 0 || node.depth <= 2 {
                cancel.check()?;
            }
            prefetch(tree.nodes.as_ptr().wrapping_add(position + 4), Needed::Now);
            if node.depth > 0 {
                assert!(self.has_backs || node.pattern >> TAG_KEYS == 0, "this tree was grown for other partners");
                let above = lists[node.depth - 1].clone();
                work::add(work::Step::Filtered, || above.len());
                lists[node.depth] = match (self.has_backs, node.next == position + 1) {
                    (false, _) => self.push_avoiding::<0, 2>(isa, above, node.pattern),
                    (true, false) => self.push_avoiding::<0, 3>(isa, above, node.pattern),
                    // No node below needs the keys.
                    (true, true) => self.push_avoiding::<1, 2>(isa, above, node.pattern),
                };
            }
            let list = lists[node.depth].clone();
            if list.is_empty() {
                position = node.next;
                continue;
            }
            let has_backs = self.has_backs;
            let [keys, fronts, backs] = self.lists().map(|all| &mut all[list.start..list.end + WIDTH]);
            keys[list.len()..][..WIDTH].fill(PADDING);
            if has_backs {
                backs[list.len()..][..WIDTH].fill(PADDING);
            }
            for leaf in node.leaves.clone() {
                work::add(work::Step::LeafTest, || list.len());
                // Filling the tables would otherwise wait for each plane in turn.
                tree.leaves.fetch(leaf, Needed::Now);
                visit(Visit {
                    leaf: tree.leaves.get(leaf),
                    cells: &tree.cells[leaf],
                    len: list.len(),
                    tags: if has_backs { backs } else { keys },
                    fronts,
                    backs,
                });
            }
            position += 1;
        }
        Ok(())
    }

    fn lists(&mut self) -> [&mut [u32]; 3] {
        self.words.each_mut().map(|list| bytemuck::cast_slice_mut(list))
    }

    fn reserve(&mut self, len: usize) {
        let vectors = len.div_ceil(WIDTH) + 1;
        if self.words[0].len() < vectors {
            self.words.iter_mut().for_each(|list| list.resize(vectors, Words::ZERO));
        }
    }

    /// Pushes `N` words, from the `FIRST` on, of those of `list` that avoid `pattern`. The list is the top of the stack,
    /// and the pattern has a key, which turns the padding away.
    fn push_avoiding<const FIRST: usize, const N: usize>(
        &mut self,
        isa: Isa,
        list: Range<usize>,
        pattern: u32,
    ) -> Range<usize> {
        let (first, vectors) = (list.start / WIDTH, list.len().div_ceil(WIDTH));
        let start = list.start + WIDTH * vectors;
        self.reserve(start + WIDTH * vectors);
        let [(keys, a), (fronts, b), (backs, c)] = self.words.each_mut().map(|all| all[first..].split_at_mut(vectors));
        let mut rooms = [a, b, c].into_iter().skip(FIRST).map(bytemuck::cast_slice_mut::<Words, u32>);
        let mut new: [&mut [u32]; N] = std::array::from_fn(|_| rooms.next().expect("there are three"));
        with_simd512!(isa, simd => {
            // With equal lengths, one check of bounds serves all.
            let old = [&keys[..vectors], &fronts[..vectors], &backs[..vectors]];
            for room in &mut new {
                *room = &mut std::mem::take(room)[..WIDTH * vectors];
            }
            let (mut new, pattern) = (new, simd.splat(pattern));
            let mut kept = 0;
            for (vector, keys) in old[0].iter().enumerate() {
                let mut partners = [simd.splat(0); N];
                for index in 0..N {
                    partners[index] = old[FIRST + index][vector].load(simd);
                }
                kept += simd.pack::<true, N>(keys.load(simd) & pattern, partners, &mut new, kept);
            }
            start..start + kept
        })
    }
}
