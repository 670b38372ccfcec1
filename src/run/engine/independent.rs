//! Counts blocks by other code than an ordinary count takes, to confirm it.

use std::ops::Range;

use super::{Counter, Engine, SplitEngine};
use crate::{
    base::{Cancel, Stopped},
    plan::task::{Band, Tasks},
    run::Needs,
    simd::Isa,
    split::{Context, Tuning, independent::Shared},
};

/// Backtracking has only one vector search, so there the other code is the plain one.
pub fn independent(tasks: &Tasks, isa: Isa) -> Box<dyn Engine + '_> {
    match tasks {
        Tasks::Subtrees(_) => super::plain(tasks),
        Tasks::Blocks(blocks) => Box::new(IndependentOf(SplitEngine { blocks: &**blocks, isa, tuning: Tuning::BEST })),
    }
}

/// It takes the blocks and the settings of the engine that it checks, and avoids that one's joins.
pub struct IndependentOf<'a>(pub SplitEngine<'a>);

impl IndependentOf<'_> {
    fn context<'a>(&self, band: &'a Band<'a>, cancel: &'a Cancel) -> Context<'a> {
        Context { band, isa: self.0.isa, tuning: self.0.tuning, cancel }
    }
}

impl Engine for IndependentOf<'_> {
    fn siblings(&self, task: usize) -> Range<usize> {
        self.0.blocks.band(task).tasks
    }

    fn needs(&self, task: usize) -> Needs {
        let bytes = Shared::bytes(self.context(&self.0.blocks.band(task), &Cancel::new()));
        Needs { largest_bundle: bytes.shared, ..Needs::per_thread(bytes.per_thread) }
    }

    fn prepare(&self, task: usize, cancel: &Cancel) -> Result<Counter<'_>, Stopped> {
        let band = self.0.blocks.band(task);
        let shared = Shared::build(self.context(&band, cancel))?;
        Ok(Box::new(move |task, worker, _| {
            shared.count(self.context(&band, worker.cancel), &self.0.blocks.block(task), worker.scratch())
        }))
    }
}
