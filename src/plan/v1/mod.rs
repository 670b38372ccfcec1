//! Plan 1. It is released, so no number that it computes may change; `tests/vectors/plan-1.tsv` holds it to that.

mod auto;
mod bands;
mod level;
mod model;
mod orient;
mod subtrees;

pub use auto::{faster_method, faster_method_at};
pub use bands::{BandPlan, Limits, black_queens, even_parts};
pub use level::Level;
pub use model::{cell_time, group_size};
use subtrees::SubtreePlan;

use super::{
    Grid, Method,
    outline::{Outline, Section},
};
use crate::plan::task::Tasks;

/// Each stretch of a shard needs its own set-up, so a second pair must leave them this many tasks on average.
const SHORTEST_STRETCH: u128 = 8;

pub fn outline(rows: &[u32], method: Method) -> Outline {
    let grid = Grid::propagated(rows);
    if method == Method::Split {
        let limits = Limits::of(&grid);
        return outline_of_bands(BandPlan::new(grid, limits));
    }
    let plan = SubtreePlan::new(grid);
    Outline {
        // Subtrees are scattered, so they all count alike.
        costs: std::iter::repeat_n(1, plan.len()).collect(),
        sections: vec![Section { tasks: 0..plan.len(), black_queens: Vec::new() }],
        fingerprint: plan.fingerprint(),
        tasks: Tasks::Subtrees(Box::new(plan)),
    }
}

pub fn outline_of_bands(plan: BandPlan) -> Outline {
    Outline {
        costs: plan.costs().collect(),
        sections: plan.sections(),
        fingerprint: plan.fingerprint(),
        tasks: Tasks::Blocks(Box::new(plan)),
    }
}

/// How many stretches each of so many `shards` gets of a section with so many `tasks`.
pub fn passes(tasks: usize, shards: u128) -> u128 {
    if tasks as u128 >= 4 * shards * SHORTEST_STRETCH { 4 } else { 2 }
}
