//! The placements that are streamed down a tree.

use std::ops::Range;

use super::{Cells, Tree};
use crate::{
    base::{Cancel, Stopped, work},
    simd::{Isa, Simd512, Words, with_simd512},
    split::{
        leaf::Leaf,
        prefetch::{Needed, in_shares, prefetch_all},
        quarter::{KEYS, Placement},
        tables::{Tables, offset},
    },
};

/// Lists start on a multiple of this, and a vector store may run this far past the end of one.
const WIDTH: usize = 16;

/// A streamed placement.
#[derive(Clone, Copy)]
pub struct Partner {
    /// The columns of the first eight queens.
    pub front: u32,
    /// The columns of the last four, and above them the number of its group.
    pub back: u32,
}

impl Partner {
    #[inline(always)]
    pub fn group(self) -> u32 {
        self.back >> 16
    }

    /// The lanes that have no diagonal in common with it.
    #[inline(always)]
    pub fn survivors<S: Simd512, const PAIRS: usize>(self, simd: S, tables: &Tables) -> S::Vector {
        let mut survivors = tables.entry(simd, offset(0, self.front as u8));
        for pair in 1..PAIRS {
            let columns = if pair < 4 { self.front } else { self.back } >> (pair % 4 * 8);
            survivors = survivors & tables.entry(simd, offset(pair, columns as u8));
        }
        survivors
    }
}

/// A leaf, and the partners that avoid its pattern, in the order of their groups.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub leaf: Leaf<'a>,
    pub cells: &'a Cells,
    pub len: usize,
    /// After `len` partners these have sixteen more, of a group that comes after all.
    pub fronts: &'a [u32],
    pub backs: &'a [u32],
    next_planes: &'a [Words],
    next_cells: &'a [u16],
}

impl Visit<'_> {
    /// Asks for the next leaf, a share at each of 1 or more `calls`. That leaf comes from main memory, and to ask for it
    /// all at once would hold up the loads of this one.
    #[inline(always)]
    pub fn next_leaf_fetcher(self, calls: usize) -> impl FnMut() {
        let (mut planes, mut cells) = (in_shares(self.next_planes, calls), in_shares(self.next_cells, calls));
        #[inline(always)]
        move || {
            prefetch_all(planes.next().unwrap_or_default(), Needed::Later);
            prefetch_all(cells.next().unwrap_or_default(), Needed::Later);
        }
    }
}

/// A stack of lists, one for each depth of the tree: the streamed placements that have come that far.
/// They are copied whole, because following an index would miss the cache.
#[derive(Default)]
pub struct Partners {
    /// Of the list at the root.
    len: usize,
    keys: Vec<u32>,
    fronts: Vec<u32>,
    backs: Vec<u32>,
}

impl Partners {
    /// Takes the groups to stream.
    pub fn load<'a>(&mut self, groups: impl Iterator<Item = &'a [Placement]>) {
        self.len = 0;
        for (number, group) in groups.enumerate() {
            assert!(number < u16::MAX.into(), "an axis has at most twice C(16, 8) images");
            self.reserve(self.len + group.len());
            for (at, placement) in (self.len..).zip(group) {
                self.keys[at] = placement.keys();
                self.fronts[at] = placement.columns as u32;
                self.backs[at] = (placement.columns >> 32) as u32 | (number as u32) << 16;
            }
            self.len += group.len();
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
        let mut lists: [Range<usize>; KEYS + 1] = std::array::from_fn(|_| 0..self.len);
        let mut position = 0;
        while let Some(node) = tree.nodes.get(position) {
            if node.depth <= 4 {
                cancel.check()?;
            }
            if node.depth > 0 {
                lists[node.depth] = self.push_avoiding(isa, lists[node.depth - 1].clone(), node.key);
            }
            let list = lists[node.depth].clone();
            if list.is_empty() {
                position = node.next;
                continue;
            }
            self.backs[list.end..list.end + WIDTH].fill(u32::MAX);
            let (fronts, backs) =
                (&self.fronts[list.start..list.end + WIDTH], &self.backs[list.start..list.end + WIDTH]);
            for leaf in node.leaves.clone() {
                work::add(work::Step::LeafTest, || list.len());
                // Filling the tables would otherwise wait for each plane in turn.
                prefetch_all(tree.leaves.planes(leaf), Needed::Now);
                visit(Visit {
                    leaf: tree.leaves.get(leaf),
                    cells: &tree.cells[leaf],
                    len: list.len(),
                    fronts,
                    backs,
                    next_planes: tree.leaves.planes(leaf + 1),
                    next_cells: tree.cells.get(leaf + 1).map_or(&[], |cells| cells),
                });
            }
            position += 1;
        }
        Ok(())
    }

    fn reserve(&mut self, len: usize) {
        if self.keys.len() < len + WIDTH {
            for list in [&mut self.keys, &mut self.fronts, &mut self.backs] {
                list.resize(len + WIDTH, 0);
            }
        }
    }

    /// Pushes those of `list`, the top of the stack, that leave `key` free.
    fn push_avoiding(&mut self, isa: Isa, list: Range<usize>, key: u32) -> Range<usize> {
        let start = list.end.next_multiple_of(WIDTH);
        self.reserve(start + list.len());
        // The padding takes every key, so it is never kept.
        self.keys[list.end..start].fill(u32::MAX);
        let len = self.keys.len();
        let [(keys, new_keys), (fronts, new_fronts), (backs, new_backs)] =
            [&mut self.keys, &mut self.fronts, &mut self.backs].map(|all| all[..len].split_at_mut(start));
        let [keys, fronts, backs] = [keys, fronts, backs].map(|all| all[list.start..].as_chunks::<WIDTH>().0);
        let room = len - start;
        with_simd512!(isa, simd => {
            let mut lists = [&mut new_keys[..room], &mut new_fronts[..room], &mut new_backs[..room]];
            let mut kept = 0;
            for ((keys, fronts), backs) in keys.iter().zip(fronts).zip(backs) {
                let partners = [simd.load(keys), simd.load(fronts), simd.load(backs)];
                kept += simd.pack::<true, 3>(partners[0] & simd.splat(key), partners, &mut lists, kept);
            }
            start..start + kept
        })
    }
}
