//! Counts the solutions that a turn of the board leaves unchanged. No ledger holds these tasks, so they need no plan.

use super::{Begun, Demand, Engine};
use crate::{
    backtrack::Turn,
    base::{Cancel, Stopped},
};

pub struct TurnEngine {
    pub turn: Turn,
    pub n: usize,
}

impl Engine for TurnEngine {
    fn begin(&self, _: usize, _: Demand, _: &Cancel) -> Result<Begun<'_>, Stopped> {
        Ok(Begun::whole(|task, worker, _| self.turn.count(self.n, task, worker.cancel)))
    }
}
