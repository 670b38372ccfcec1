//! The engines whose tasks share no set-up. Each task is one search.

use super::{Begun, Demand, Engine};
use crate::{
    backtrack::{self, Backtracker, Turn},
    base::{Cancel, Stopped},
    plan::task::{Subtrees, Tasks},
    run::Needs,
    simd::Isa,
    split,
};

/// Counts subtrees with the vector search.
pub struct BacktrackEngine<'a> {
    pub subtrees: &'a dyn Subtrees,
    pub isa: Isa,
}

impl Engine for BacktrackEngine<'_> {
    fn begin(&self, _: usize, _: Demand, _: &Cancel) -> Result<Begun<'_>, Stopped> {
        Ok(Begun::whole(|task, worker, coverage| {
            let mut backtracker = Backtracker { isa: self.isa, cancel: worker.cancel, search: worker.scratch() };
            backtracker.count(self.subtrees.subtree(task), coverage)
        }))
    }
}

/// Counts the solutions that a turn of the board leaves unchanged. No ledger holds these tasks, so they need no plan.
pub struct TurnEngine {
    pub turn: Turn,
    pub n: usize,
}

impl Engine for TurnEngine {
    fn begin(&self, _: usize, _: Demand, _: &Cancel) -> Result<Begun<'_>, Stopped> {
        Ok(Begun::whole(|task, worker, _| self.turn.count(self.n, task, worker.cancel)))
    }
}

/// Counts the tasks of either method with a plain scalar search.
pub struct PlainEngine<'a> {
    pub tasks: &'a Tasks,
}

impl Engine for PlainEngine<'_> {
    /// The split's search holds a count of each colour for every set of columns.
    fn needs(&self, task: usize) -> Needs {
        let Tasks::Blocks(blocks) = self.tasks else { return Needs::SMALL };
        let band = blocks.band(task);
        let counts = 2 * band.left.sets().len() * band.right.sets().len();
        Needs { per_thread: Needs::SMALL.per_thread + (counts * size_of::<u64>()) as u64, ..Needs::SMALL }
    }

    fn begin(&self, _: usize, _: Demand, _: &Cancel) -> Result<Begun<'_>, Stopped> {
        Ok(Begun::whole(|task, worker, _| match self.tasks {
            Tasks::Subtrees(subtrees) => backtrack::recount(subtrees.subtree(task), worker.cancel),
            Tasks::Blocks(blocks) => split::recount(&blocks.band(task), &blocks.block(task), worker.cancel),
        }))
    }
}
