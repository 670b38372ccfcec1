//! Counts the tasks of either method with a plain scalar search.

use super::{Begun, Demand, Engine};
use crate::{
    backtrack,
    base::{Cancel, Stopped},
    plan::task::Tasks,
    run::Needs,
    split,
};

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
