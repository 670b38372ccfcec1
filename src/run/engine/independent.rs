//! Counts blocks by other code than an ordinary count takes, to confirm it.

use std::ops::Range;

use super::{Begun, Demand, Engine, SplitEngine};
use crate::{
    base::{Cancel, Stopped},
    plan::task::Tasks,
    run::Needs,
    simd::Isa,
    split::{Pick, Tuning, independent::Shared},
};

/// Backtracking has only one vector search, so there the other code is the plain one.
pub fn independent(tasks: &Tasks, isa: Isa) -> Box<dyn Engine + '_> {
    match tasks {
        Tasks::Subtrees(_) => super::plain(tasks),
        Tasks::Blocks(blocks) => {
            let tuning = Tuning { pick: Pick::Swapped, ..Tuning::BEST };
            Box::new(IndependentOf(SplitEngine { blocks: &**blocks, isa, tuning }))
        }
    }
}

/// It takes only the blocks and the settings of the engine in it.
pub struct IndependentOf<'a>(pub SplitEngine<'a>);

impl Engine for IndependentOf<'_> {
    fn siblings(&self, task: usize) -> Range<usize> {
        self.0.blocks.band(task).tasks
    }

    fn needs(&self, task: usize) -> Needs {
        let bytes = Shared::bytes(self.0.context(&self.0.blocks.band(task), &Cancel::new()));
        Needs { largest_bundle: bytes.shared, ..Needs::per_thread(bytes.per_thread) }
    }

    fn begin(&self, task: usize, demand: Demand, cancel: &Cancel) -> Result<Begun<'_>, Stopped> {
        let band = self.0.blocks.band(task);
        let engine = self.0.suited_to(demand, &band);
        let shared = Shared::build(engine.context(&band, cancel))?;
        Ok(Begun::whole(move |task, worker, _| {
            shared.count(engine.context(&band, worker.cancel), &engine.blocks.block(task), worker.scratch())
        }))
    }
}
