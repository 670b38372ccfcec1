//! The engines whose tasks share no set-up. Each task is one search.

use super::{Begun, Demand, Engine, Worker};
use crate::{
    backtrack,
    base::{Cancel, LoopCoverage, Stopped},
    plan::task::Tasks,
    run::Needs,
    split,
};

/// Counts each task by a call of its function.
struct Searches<F>(F);

impl<F: Fn(usize, &mut Worker<'_>, &mut LoopCoverage) -> Result<u128, Stopped> + Send + Sync> Engine for Searches<F> {
    fn begin(&self, _: usize, _: Demand, _: &Cancel) -> Result<Begun<'_>, Stopped> {
        Ok(Begun::whole(&self.0))
    }
}

pub fn searches<'a>(
    count: impl Fn(usize, &mut Worker<'_>, &mut LoopCoverage) -> Result<u128, Stopped> + Send + Sync + 'a,
) -> Box<dyn Engine + 'a> {
    Box::new(Searches(count))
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
