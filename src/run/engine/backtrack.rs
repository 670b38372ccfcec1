//! Counts subtrees with the vector search.

use super::{Counter, Engine};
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
    fn prepare(&self, _: usize, _: &Cancel) -> Result<Counter<'_>, Stopped> {
        Ok(Box::new(|task, worker, coverage| {
            let mut backtracker = Backtracker { isa: self.isa, cancel: worker.cancel, search: worker.scratch() };
            backtracker.count(self.subtrees.subtree(task), coverage)
        }))
    }
}
