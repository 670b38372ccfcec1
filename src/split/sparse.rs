//! The sparse join: finds each pair of the heavy colour, and adds up the light colour's count for its cell.
//!
//! It skips nearly all pairs but pays for each survivor, so it suits colours with many queens.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use super::{
    block::{Block, LANES, any, prefetch},
    quarter::{Groups, KEYS, Quarter},
    tables::{MAX_PAIRS, Tables, offset},
    tree::Tree,
};
use crate::{
    bits::members,
    cancel::{Cancel, Stopped},
    kernel::{Isa, with_simd},
    vector::{Selection, lowest_positions},
};

/// Partners tested before their survivors are tallied: one a bit of a `u64`.
const BATCH: usize = 64;
/// A vector store may run this far past the end of a list.
const SLACK: usize = 16;

/// The light colour's weighted counts: a line for each streamed group.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub cells: &'a [u16],
    /// Cells in a line.
    pub stride: usize,
}

/// A worker's memory for sparse joins.
#[derive(Default)]
pub struct SparseJoin {
    partners: Partners,
    queue: Box<Queue>,
}

impl SparseJoin {
    /// The sum, over all pairs from `tree` and `groups` with no diagonal in common, of the value of their cell.
    pub fn run(
        &mut self,
        isa: Isa,
        tables: &mut Tables,
        tree: &Tree,
        (quarter, groups): &(Quarter, Groups),
        values: Values<'_>,
        cancel: &Cancel,
    ) -> Result<u128, Stopped> {
        assert!(groups.len() <= 1 << 16 && quarter.rows.len() <= 2 * MAX_PAIRS, "a partner must fit in 64 bits");
        assert!(values.cells.len() * LANES <= 1 << 32, "a survivor must fit in 32 bits");
        self.partners.start(groups);
        macro_rules! walk {
            ($pairs:expr) => {
                with_simd!(isa, simd => self.walk::<_, { $pairs }>(simd, tables, tree, quarter, values, cancel))
            };
        }
        match quarter.rows.len().div_ceil(2) {
            0..=3 => walk!(3),
            4 => walk!(4),
            5 => walk!(5),
            _ => walk!(MAX_PAIRS),
        }
    }

    #[inline(always)]
    fn walk<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &mut Tables,
        tree: &Tree,
        quarter: &Quarter,
        values: Values<'_>,
        cancel: &Cancel,
    ) -> Result<u128, Stopped> {
        let mut lists: [Range<usize>; KEYS + 1] = std::array::from_fn(|_| 0..self.partners.len);
        let (mut total, mut position) = (0u128, 0);
        while let Some(node) = tree.nodes.get(position) {
            if node.depth <= 4 {
                cancel.check()?;
            }
            if node.depth > 0 {
                lists[node.depth] = self.partners.push_avoiding(simd, lists[node.depth - 1].clone(), node.key);
            }
            let list = &lists[node.depth];
            if list.is_empty() {
                position = node.next;
                continue;
            }
            let (fronts, backs) = (&self.partners.fronts[list.clone()], &self.partners.backs[list.clone()]);
            for leaf in node.leaves.clone() {
                tables.fill::<S, PAIRS>(simd, tree.leaves.get(leaf), quarter);
                tree.leaves.prefetch(leaf + 1);
                prefetch(tree.cells.get(leaf + 1).map_or(&[][..], |cells| cells));
                for (fronts, backs) in fronts.chunks(BATCH).zip(backs.chunks(BATCH)) {
                    let alive = self.queue.test::<S, PAIRS>(simd, tables, fronts, backs);
                    total += u128::from(self.queue.tally(simd, alive, &tree.cells[leaf], values));
                }
            }
            position += 1;
        }
        Ok(total)
    }
}

/// A stack of lists, one for each depth of the tree: the streamed placements that have come that far.
/// They are copied whole, because following an index would miss the cache.
#[derive(Default)]
struct Partners {
    /// Of the list at the root.
    len: usize,
    keys: Vec<u32>,
    /// The columns of the first eight queens.
    fronts: Vec<u32>,
    /// The columns of the last four, and above them the placement's group.
    backs: Vec<u32>,
}

impl Partners {
    fn start(&mut self, groups: &Groups) {
        self.len = 0;
        self.reserve(groups.placements.len());
        for (line, group) in groups.iter().enumerate() {
            for (at, placement) in (self.len..).zip(group) {
                self.keys[at] = placement.keys();
                self.fronts[at] = placement.columns as u32;
                self.backs[at] = (placement.columns >> 32) as u32 | (line as u32) << 16;
            }
            self.len += group.len();
        }
    }

    fn reserve(&mut self, len: usize) {
        if self.keys.len() < len + SLACK {
            for list in [&mut self.keys, &mut self.fronts, &mut self.backs] {
                list.resize(len + SLACK, 0);
            }
        }
    }

    /// Pushes those of `list`, the top of the stack, that leave `key` free.
    #[inline(always)]
    fn push_avoiding<S: Simd>(&mut self, simd: S, list: Range<usize>, key: u32) -> Range<usize> {
        let width = S::u32s::LEN;
        let start = list.end.next_multiple_of(SLACK);
        self.reserve(start + list.len());
        // The padding takes every key, so it is never kept.
        self.keys[list.end..start].fill(u32::MAX);
        let len = self.keys.len();
        let mut lists = [&mut self.keys[..len], &mut self.fronts[..len], &mut self.backs[..len]];
        let mut end = start;
        for from in list.step_by(width) {
            let free =
                Selection::new(simd, (S::u32s::from_slice(simd, &lists[0][from..from + width]) & key).simd_eq(0));
            for list in &mut lists {
                free.pack(S::u32s::from_slice(simd, &list[from..from + width]), list, end);
            }
            end += free.len();
        }
        start..end
    }
}

/// The results of a batch that hold a survivor.
struct Queue {
    survivors: [Block; BATCH],
    lines: [u32; BATCH],
    /// Single survivors, as `LANES * (start of the line) + 32 * word + bit`.
    found: [u32; 16 * BATCH + SLACK],
}

impl Default for Queue {
    fn default() -> Queue {
        Queue { survivors: [Block::EMPTY; _], lines: [0; _], found: [0; _] }
    }
}

#[inline(always)]
fn survivors<S: Simd, const PAIRS: usize>(simd: S, tables: &Tables, front: u32, back: u32) -> u32x16<S> {
    let mut survivors = tables.entry(simd, offset(0, front as u8));
    for pair in 1..PAIRS {
        let columns = if pair < 4 { front } else { back } >> (pair % 4 * 8);
        survivors &= tables.entry(simd, offset(pair, columns as u8));
    }
    survivors
}

impl Queue {
    /// Queues the results that hold a survivor, and returns how many there are.
    #[inline(always)]
    fn test<S: Simd, const PAIRS: usize>(&mut self, simd: S, tables: &Tables, fronts: &[u32], backs: &[u32]) -> usize {
        // Most results are empty. Finding the others first is cheaper than a store whose place depends on each.
        let mut alive: u64 = 0;
        for (&front, &back) in fronts.iter().zip(backs).rev() {
            alive = 2 * alive + u64::from(any(simd, survivors::<S, PAIRS>(simd, tables, front, back)));
        }
        for (at, partner) in members(alive).enumerate() {
            let (front, back) = (fronts[partner], backs[partner]);
            self.put(at, survivors::<S, PAIRS>(simd, tables, front, back), back >> 16);
        }
        alive.count_ones() as usize
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, at: usize, survivors: u32x16<S>, line: u32) {
        self.survivors[at % BATCH].store(survivors);
        self.lines[at % BATCH] = line;
    }

    /// Takes the lowest bit of every word, round after round, so that no branch depends on a bit.
    /// A batch has at most 2^15 survivors and a value is below 2^16, so the sum fits.
    #[inline(always)]
    fn tally<S: Simd>(&mut self, simd: S, mut len: usize, cells: &[u16; LANES], values: Values<'_>) -> u64 {
        let width = S::u32s::LEN;
        let word_tags = S::u32s::from_fn(simd, |word| 32 * word as u32);
        let line_tag = (values.stride * LANES) as u32;
        let mut sum: u64 = 0;
        while len > 0 {
            let (mut kept, mut found) = (0, 0);
            for at in 0..len.min(BATCH) {
                let (survivors, line) = (self.survivors[at], self.lines[at]);
                for (part, words) in survivors.0.chunks_exact(width).enumerate() {
                    let words = S::u32s::from_slice(simd, words);
                    let tags = word_tags + (line * line_tag + (32 * width * part) as u32);
                    let alive = Selection::new(simd, words.simd_ne(0));
                    alive.pack(tags + lowest_positions(simd, words), &mut self.found, found);
                    found += alive.len();
                }
                let rest = survivors.load(simd) & (survivors.load(simd) - 1);
                self.put(kept, rest, line);
                kept += usize::from(any(simd, rest));
            }
            for &tag in &self.found[..found] {
                sum += u64::from(values.cells[tag as usize / LANES + usize::from(cells[tag as usize % LANES])]);
            }
            len = kept;
        }
        sum
    }
}
