//! The colour split: counts solutions in bulk, by placing the queens on black and on white squares apart.
//!
//! Backtracking visits every solution, and there are 2 * 10^14 at n = 24. A diagonal has one colour, so the colours
//! meet only through rows and columns: once those are shared out, their counts just multiply.
//! `docs/how-it-works.md` walks through it.

mod band;
mod block;
mod counter;
mod deck;
mod dense;
mod level;
mod line;
mod model;
mod orient;
mod plain;
mod plan;
mod quarter;
mod sparse;
mod tables;
mod task;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use band::{Shared, Tile, Tuning};
pub(crate) use plain::recount;
pub(crate) use plan::SplitPlan;
pub(crate) use task::Scratch;
