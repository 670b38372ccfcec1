//! All that decides which boards and puzzles a seed stands for.
//!
//! Data sets are cited by their seeds, so once this is released, no result of it may change. It may only be made faster.
//! It computes with integers alone, and takes nothing from code that may be tuned but facts about the puzzle, such as
//! how many solutions it has. `sample.tsv` and `puzzle.tsv` in `tests/vectors`, and the tests here, hold it to that.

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

/// The rows of board number `index`, in the order in which their queens come off to make a puzzle. It is a Fisher-Yates
/// shuffle, on another stream than the one that drew the board.
pub(crate) fn order_of_removal(seed: u64, index: u64, n: usize) -> Vec<u32> {
    let mut random = Random::new(!seed, index);
    let mut rows: Vec<u32> = (0..n as u32).collect();
    (1..n).rev().for_each(|last| rows.swap(last, random.fraction().choose(last + 1)));
    rows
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
