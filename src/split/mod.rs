//! The colour split: counts solutions in bulk, by placing the queens on black and on white squares apart.
//!
//! Backtracking visits every solution, and there are 2 * 10^14 at n = 24. A diagonal has one colour, so the colours
//! meet only through rows and columns: once those are shared out, their counts just multiply.
//!
//! Read `reference.rs` first, which is the whole idea in plain code, and then `plan/task/band.rs` for the words. The rest
//! counts one colour faster: `quarter` lists placements, three joins pair them, and `by_cell/` or `by_shape/` takes the
//! joins through a task. `context` picks the join. All is free to tune, since no task's count changes.
//!
//! | Join | Leaves | Pays for each | Used where |
//! |---|---|---|---|
//! | `dense/` | A deck, in which a lane keeps to one group | Test | Groups are small |
//! | `tiled/` | A tree, which skips far more tests | Leaf and group | Groups have about 50 placements or more |
//! | `sparse/` | A tree | Survivor | The heavy colour leads by 3 to 6 queens, or more |

mod by_cell;
mod by_shape;
mod context;
mod dense;
pub(crate) mod independent;
mod joins;
mod leaf;
mod plain;
mod prefetch;
mod quarter;
#[cfg(test)]
mod reference;
mod sliced;
mod sparse;
mod strips;
mod tables;
#[cfg(test)]
mod tests;
mod tiled;
mod tree;
mod tuning;

pub(crate) use context::Context;
pub(crate) use plain::recount;
pub(crate) use tuning::Tuning;

use self::{joins::Joins, tuning::Join};
use crate::{
    base::{LoopCoverage, Stopped},
    plan::task::{Band, Block, ByColour},
};

/// Upper estimates of the memory that a band needs.
pub(crate) struct Bytes {
    pub shared: u64,
    pub per_thread: u64,
}

/// What the tasks of a band share: all that stands on its outer rows.
pub(crate) enum Shared {
    ByCell(Box<by_cell::Shared>),
    ByShape(Box<by_shape::Shared>),
}

/// A worker's memory, kept from task to task.
#[derive(Default)]
pub(crate) struct Scratch {
    /// Whether the last task went by shape, and its joins.
    made_for: Option<(bool, ByColour<Join>)>,
    joins: Joins,
    by_cell: by_cell::Scratch,
    by_shape: by_shape::Scratch,
}

impl Shared {
    pub fn bytes(context: Context<'_>) -> Bytes {
        if context.band.goes_by_shape() { by_shape::bytes(context) } else { by_cell::bytes(context) }
    }

    /// What a band that takes `shared` bytes takes besides, while all its portions are being built at once. A placement
    /// then needs 8 bytes in a pool, beside its 10 in a leaf.
    pub fn bytes_to_share(band: &Band<'_>, shared: u64) -> u64 {
        if band.goes_by_shape() { shared / 6 * 5 } else { 0 }
    }

    /// What is left to do comes in [`portions`](Shared::portions), which any workers may build side by side.
    pub fn begin(context: Context<'_>) -> Result<Shared, Stopped> {
        Ok(match context.band.goes_by_shape() {
            true => Shared::ByShape(Box::new(by_shape::Shared::begin(context)?)),
            false => Shared::ByCell(Box::new(by_cell::Shared::build(context)?)),
        })
    }

    /// The size of each.
    pub fn portions(&self) -> Vec<f64> {
        match self {
            Shared::ByCell(_) => Vec::new(),
            Shared::ByShape(shared) => shared.portions.iter().map(|portion| portion.placements).collect(),
        }
    }

    pub fn build_portion(&self, context: Context<'_>, portion: usize) -> Result<(), Stopped> {
        let Shared::ByShape(shared) = self else { panic!("this band has no portions") };
        shared.build_portion(context, portion)
    }

    pub fn count(
        &self,
        context: Context<'_>,
        block: &Block,
        scratch: &mut Scratch,
        coverage: &mut LoopCoverage,
    ) -> Result<u128, Stopped> {
        // What another way needed is given up, so that the needs of levels do not add up.
        let made_for = Some((context.band.goes_by_shape(), ByColour::new(|colour| context.join(colour))));
        if scratch.made_for.is_some() && scratch.made_for != made_for {
            *scratch = Scratch::default();
        }
        scratch.made_for = made_for;
        let Scratch { joins, by_cell, by_shape, .. } = scratch;
        match self {
            Shared::ByCell(shared) => shared.count(context, block, joins, by_cell, coverage),
            Shared::ByShape(shared) => shared.count(context, block, joins, by_shape, coverage),
        }
    }
}
