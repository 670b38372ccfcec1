//! Counts the solutions that a turn of the board leaves unchanged. No ledger holds these tasks, so they need no plan.

use super::{Counter, Engine};
use crate::{
    backtrack::Turn,
    base::{Cancel, Stopped},
};

pub struct TurnEngine {
    pub turn: Turn,
    pub n: usize,
}

impl Engine for TurnEngine {
    fn prepare(&self, _: usize, _: &Cancel) -> Result<Counter<'_>, Stopped> {
        Ok(Box::new(|task, worker, _| self.turn.count(self.n, task, worker.cancel)))
    }
}
