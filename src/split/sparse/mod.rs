//! The sparse join: walks a tree, finds each pair that survives, and adds up the worth of its cell.
//!
//! It skips nearly all pairs but pays for each survivor, so it suits colours with many queens.

mod survivors;
mod values;

pub use values::MOST_VALUES;

use self::{
    survivors::{BATCH, Survivors},
    values::{Tally, Values},
};
use super::{context::Context, strips::Strips, tables::with_pairs, tree::Walk};
use crate::{base::Stopped, simd::with_simd512};

/// A worker's memory for sparse joins.
#[derive(Default)]
pub struct SparseJoin {
    survivors: Box<Survivors>,
    tally: Tally,
    narrow: Vec<u16>,
}

impl SparseJoin {
    /// The sum, over all pairs with no diagonal in common, of the worth of their cell.
    pub fn sum(&mut self, walk: Walk<'_>, worth: Strips<'_>) -> Result<u128, Stopped> {
        let Walk { context: Context { isa, cancel, tuning, .. }, tree, quarter, partners, tables, offsets } = walk;
        let SparseJoin { survivors, tally, narrow } = self;
        let values = Values::new(isa, worth, tuning, narrow);
        tally.clear();
        let pairs = with_pairs!(quarter, PAIRS => PAIRS);
        partners.walk(isa, tree, cancel, |visit| {
            tables.fill(isa, pairs, visit.leaf, quarter);
            let batches = (0..visit.len).step_by(BATCH).map(|start| start..visit.len.min(start + BATCH));
            with_simd512!(isa, simd => offsets.load(simd, pairs, visit));
            with_pairs!(quarter, PAIRS => with_simd512!(isa, simd => for batch in batches {
                if survivors.test::<_, PAIRS>(simd, offsets.entries(tables), visit, batch, worth.cells) {
                    survivors.drain(isa, visit.cells, values, tally);
                }
            }));
            for share in visit.len.div_ceil(4)..32 {
                visit.fetch_next_leaf(share)
            }
            survivors.drain(isa, visit.cells, values, tally);
        })?;
        Ok(tally.sum(values) << values.shift)
    }
}
