//! Whether a list fits in memory.

use super::request::{List, Stretch};
use crate::{
    backtrack::Branch,
    base::Error,
    run::{Options, available_memory},
};

/// Only Linux tells its free memory.
const ASSUMED_MEMORY: u64 = 64 << 30;
/// A guess follows so many branches down the tree. That takes some milliseconds.
const BRANCHES_FOLLOWED: usize = 2000;
/// A list is refused without a count only if so many guesses all exceed the room by this factor. A guess is right on
/// average, and seldom off by more than a half.
const GUESSES: u64 = 4;
const MARGIN: f64 = 4.0;

impl List {
    /// How many boards to make room for, to hold them all at so many bytes each: the limit if that fits, or else their
    /// number. It fails with [`Error::OutOfMemory`] if they do not fit, and at once where a count would take years.
    ///
    /// ```
    /// use nqueens::{Board, Error, List, Options};
    ///
    /// assert_eq!(List::new(Board::new(8)?).capacity(8, &Options::new())?, 92);
    /// assert!(matches!(List::new(Board::new(30)?).capacity(30, &Options::new()), Err(Error::OutOfMemory(_))));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn capacity(&self, bytes_a_board: usize, options: &Options) -> Result<usize, Error> {
        let memory = available_memory().unwrap_or(ASSUMED_MEMORY).min(isize::MAX as u64);
        let (stretch, room) = (self.stretch()?, memory / bytes_a_board.max(1) as u64);
        let boards = match stretch.limit {
            Some(limit) if limit <= room => Some(limit.into()),
            _ if is_surely_longer(&stretch, room) => None,
            _ => Some(self.clone().limit(room + 1).count(options)?),
        };
        let too_many = || Error::OutOfMemory(format!("there are more boards than the {room} that fit in memory"));
        boards.filter(|&boards| boards <= room.into()).map(|boards| boards as usize).ok_or_else(too_many)
    }
}

fn is_surely_longer(stretch: &Stretch, boards: u64) -> bool {
    // A tree that is pruned to the first boards of their classes still has some of the others.
    let margin = if stretch.root.as_ref().is_some_and(Branch::is_unique) { 8.0 * MARGIN } else { MARGIN };
    (0..GUESSES).all(|seed| guess_length(stretch, seed) / margin > stretch.skip as f64 + boards as f64)
}

/// Goes down the tree a row at a time, with a random choice of branches that stand for all the others.
fn guess_length(stretch: &Stretch, seed: u64) -> f64 {
    let is_in_span = |branch: &Branch| branch.span().start < stretch.span.end && stretch.span.start < branch.span().end;
    let (mut branches, mut weight) = (Vec::from_iter(stretch.root.clone()), 1.0);
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..stretch.n {
        branches = branches.iter().flat_map(Branch::children).filter(is_in_span).collect();
        weight *= (branches.len() as f64 / BRANCHES_FOLLOWED as f64).max(1.0);
        branches = random.choose_multiple(branches, BRANCHES_FOLLOWED);
    }
    weight * branches.len() as f64
}
