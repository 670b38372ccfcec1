//! Counts subtrees with the vector search.

use super::{Begun, Demand, Engine};
use crate::{
    backtrack::Backtracker,
    base::{Cancel, Stopped},
    plan::task::Subtrees,
    simd::Isa,
};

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
