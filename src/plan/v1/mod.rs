//! Plan 1. It is released, so no number that it computes may change; `tests/vectors/plan-1.tsv` holds it to that.

mod auto;
mod bands;
mod level;
mod model;
mod orient;
mod subtrees;

use std::ops::Range;

pub use auto::{faster_method, faster_method_at};
pub use bands::{BandPlan, Limits, black_queens, even_parts};
pub use level::Level;
pub use model::{cell_time, group_size};
use subtrees::SubtreePlan;

use super::{
    Grid, Method, Shard,
    outline::{Costs, Outline, Section},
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

/// Deals a section out to the shards in stretches, forth and back, and twice so if it is long. Neighbouring tasks
/// share their set-up, and the model's errors cancel, both between sections and where they drift along one.
pub fn deal(costs: &Costs, section: Range<usize>, shard: Shard) -> Vec<Range<usize>> {
    let (index, of) = (u128::from(shard.index), u128::from(shard.of));
    let passes = if section.len() as u128 >= 4 * of * SHORTEST_STRETCH { 4 } else { 2 };
    let part = |pass: u128| pass * of + if pass.is_multiple_of(2) { index - 1 } else { of - index };
    (0..passes).map(|pass| costs.part(section.clone(), part(pass), passes * of)).collect()
}
