//! A count as numbered tasks, whichever the method. The numbers depend on the puzzle and the method alone.

mod meter;
mod method;
mod shard;
#[cfg(test)]
mod tests;
mod work;

use std::ops::Range;

pub(crate) use meter::Meter;
pub use method::Method;
pub(crate) use shard::Costs;
pub use shard::Shard;
pub(crate) use work::Fast;

use crate::{
    backtrack::{SubtreePlan, estimate_nodes},
    board::Grid,
    split::SplitPlan,
};

/// Stored in every ledger. A change to what a task number or a shard means needs the next one.
pub(crate) const PLAN_VERSION: u32 = 1;

/// What a board costs the vector search, on the scale of the split's model.
const NANOSECONDS_A_NODE: f64 = 0.5;

#[derive(Debug)]
pub(crate) enum Plan {
    Backtrack(SubtreePlan),
    Split(SplitPlan),
}

impl Plan {
    pub fn new(grid: &Grid, method: Method) -> Plan {
        let mut grid = grid.clone();
        grid.propagate();
        match method {
            Method::Backtrack => Plan::Backtrack(SubtreePlan::new(grid)),
            Method::Split => Plan::Split(SplitPlan::new(grid)),
            Method::Auto => Plan::faster(grid),
        }
    }

    fn faster(grid: Grid) -> Plan {
        if grid.is_symmetric() {
            return Plan::new(&grid, if grid.size() < 14 { Method::Backtrack } else { Method::Split });
        }
        let backtracking = estimate_nodes(&grid) * NANOSECONDS_A_NODE;
        // Below a few milliseconds it is not worth planning the split.
        let split = (backtracking > 5e6).then(|| SplitPlan::new(grid.clone()));
        match split {
            Some(split) if split.nanoseconds() < backtracking => Plan::Split(split),
            _ => Plan::Backtrack(SubtreePlan::new(grid)),
        }
    }

    pub fn method(&self) -> Method {
        match self {
            Plan::Backtrack(_) => Method::Backtrack,
            Plan::Split(_) => Method::Split,
        }
    }

    pub fn tasks(&self) -> usize {
        match self {
            Plan::Backtrack(plan) => plan.tasks(),
            Plan::Split(plan) => plan.tasks(),
        }
    }

    /// Never 0. Subtrees are scattered, so they all count alike.
    fn cost(&self, task: usize) -> u128 {
        match self {
            Plan::Backtrack(_) => 1,
            Plan::Split(plan) => plan.cost(&plan.bands[plan.band_of(task)], task),
        }
    }

    /// Stretches of tasks of one kind.
    fn sections(&self) -> Vec<Range<usize>> {
        match self {
            Plan::Backtrack(plan) => std::iter::once(0..plan.tasks()).collect(),
            Plan::Split(plan) => (plan.bands.chunk_by(|a, b| a.level == b.level))
                .map(|level| level[0].tasks.start..level[level.len() - 1].tasks.end)
                .collect(),
        }
    }
}
