//! The sparse join: walks a tree, finds each pair that survives, and adds up the worth of its cell.
//!
//! It skips nearly all pairs but pays for each survivor, so it suits colours with many queens.

mod survivors;
mod tally;

pub use tally::MOST_VALUES;

use self::{
    survivors::{BATCH, Survivors},
    tally::Tally,
};
use super::{
    context::Context,
    strips::Strips,
    tables::with_pairs,
    tree::{LEAF_SHARES, Walk},
};
use crate::{base::Stopped, simd::with_simd512};

/// A worker's memory for sparse joins.
#[derive(Default)]
pub struct SparseJoin {
    survivors: Box<Survivors>,
    narrow: Vec<u16>,
}

impl SparseJoin {
    /// The sum, over all pairs with no diagonal in common, of the worth of their cell.
    pub fn sum(&mut self, walk: Walk<'_>, worth: Strips<'_>) -> Result<u128, Stopped> {
        let Walk { context: Context { isa, cancel, tuning, .. }, tree, quarter, partners, tables, offsets } = walk;
        let (survivors, tally) = (&mut self.survivors, &mut Tally::new(isa, worth, tuning, &mut self.narrow));
        let pairs = with_pairs!(quarter, PAIRS => PAIRS);
        partners.walk(isa, tree, cancel, |visit| {
            tables.fill(isa, pairs, visit.leaf, quarter);
            let batches = (0..visit.len).step_by(BATCH).map(|start| start..visit.len.min(start + BATCH));
            with_simd512!(isa, simd => offsets.load(simd, pairs, visit));
            with_pairs!(quarter, PAIRS => with_simd512!(isa, simd => for batch in batches {
                if survivors.test::<_, PAIRS>(simd, offsets.entries(tables), visit, batch, worth.cells) {
                    survivors.drain(isa, visit.cells, tally);
                }
            }));
            // Each four tests have asked for a share.
            (visit.len.div_ceil(4)..LEAF_SHARES).for_each(|share| visit.fetch_next_leaf(share));
            survivors.drain(isa, visit.cells, tally);
        })?;
        Ok(tally.sum())
    }
}
