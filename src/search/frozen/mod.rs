//! All that decides which boards a seed stands for.
//!
//! Data sets are cited by their seeds, so once this is released, no result of it may change. It may only be made faster.
//! It computes with integers alone, and takes nothing from code that may be tuned but facts about the puzzle, such as
//! how many solutions it has. `tests/vectors/sample.tsv` and the tests here hold it to that.

mod choice;
mod open;
mod random;
#[cfg(test)]
mod tests;
mod trial;
mod walk;

pub(crate) use choice::{ExactWay, ExactWays, most_held};
pub(crate) use open::{MAX_SAMPLED, OpenRows};
pub(crate) use trial::{Trial, try_walks};
pub(crate) use walk::Pace;

use self::{random::Random, walk::Walk};
use crate::base::{Cancel, Stopped};

/// Where in the sorted list of `solutions` the exact method takes board number `index` from.
pub(crate) fn position(seed: u64, index: u64, solutions: u128) -> u128 {
    Random::new(seed, index).below(solutions)
}

/// Appends the columns of the walk's board number `index`. Each board has a walk of its own, from the start, so the
/// boards are independent. The puzzle must have a solution.
pub(crate) fn append_walked(
    puzzle: &OpenRows,
    visits: u64,
    seed: u64,
    index: u64,
    boards: &mut Vec<u16>,
    cancel: &Cancel,
) -> Result<(), Stopped> {
    let mut walk = Walk::new(puzzle, Random::new(seed, index));
    walk.reach(visits, u64::MAX, cancel)?;
    boards.extend_from_slice(walk.queens());
    Ok(())
}
