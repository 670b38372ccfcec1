//! The sparse join: finds each pair of the heavy colour, and adds up the light colour's count for its cell.
//!
//! It skips nearly all pairs but pays for each survivor, so it suits colours with many queens.

mod partners;
mod survivors;
mod tree;
mod values;

use std::ops::Range;

use fearless_simd::prelude::*;
pub use tree::{Pooled, Tree};
pub use values::{MOST_VALUES, Values};

use self::{
    partners::Partners,
    survivors::{BATCH, Queue},
    values::Tally,
};
use super::{
    leaf::prefetch,
    quarter::{KEYS, Placement, Quarter},
    tables::{MAX_PAIRS, Tables},
};
use crate::{
    cancel::{Cancel, Stopped},
    kernel::{Isa, with_simd},
    work,
};

/// A vector store may run this far past the end of a list.
const SLACK: usize = 16;

/// A worker's memory for sparse joins.
#[derive(Default)]
pub struct SparseJoin {
    partners: Partners,
    queue: Box<Queue>,
    tally: Tally,
}

impl SparseJoin {
    /// Takes the groups to stream, each after the number of its strip of values.
    pub fn load<'a>(&mut self, groups: impl Iterator<Item = (usize, &'a [Placement])>) {
        self.partners.start(groups);
    }

    /// The sum, over all pairs from `tree` and the loaded groups with no diagonal in common, of the value of their cell.
    pub fn run(
        &mut self,
        isa: Isa,
        tables: &mut Tables,
        tree: &Tree,
        quarter: &Quarter,
        values: Values<'_>,
        cancel: &Cancel,
    ) -> Result<u128, Stopped> {
        assert!(quarter.rows.len() <= 2 * MAX_PAIRS, "a partner must fit in 64 bits");
        assert!(values.narrow.len() <= MOST_VALUES, "a survivor must fit in 32 bits");
        if self.partners.len == 0 {
            return Ok(0);
        }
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
        self.tally.clear();
        let mut position = 0;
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
                work::add(work::Step::LeafTest, || list.len());
                tree.leaves.prefetch(leaf + 1);
                prefetch(tree.cells.get(leaf + 1).map_or(&[][..], |cells| cells));
                for (fronts, backs) in fronts.chunks(BATCH).zip(backs.chunks(BATCH)) {
                    let alive = self.queue.test::<S, PAIRS>(simd, tables, fronts, backs);
                    self.queue.drain(simd, alive, &tree.cells[leaf], values, &mut self.tally);
                }
            }
            position += 1;
        }
        Ok(self.tally.sum(values))
    }
}
