//! A batch on the caller's rayon pool, which starts no thread.
//!
//! A pool's thread must not sleep until another has answered, for there may be no other. So the puzzles are solved in
//! rounds, in which the thread that wants the answers works too.

use std::iter;

use rayon::prelude::*;

use super::LEAD;
use crate::base::{Cancel, Stopped};

pub fn solve_in_rounds<Puzzle: Send, T: Send>(
    cancel: Cancel,
    puzzles: impl Iterator<Item = Puzzle>,
    solve: impl Fn(Puzzle, &Cancel) -> T + Sync,
) -> impl Iterator<Item = Result<T, Stopped>> {
    let mut puzzles = puzzles.fuse();
    let next_round = move || {
        let round: Vec<Puzzle> = puzzles.by_ref().take(LEAD * rayon::current_num_threads()).collect();
        let answer = |puzzle| {
            cancel.check()?;
            let answer = solve(puzzle, &cancel);
            // The end of the whole batch must not pass for the time limit of one puzzle.
            cancel.check().map(|()| answer)
        };
        (!round.is_empty()).then(|| round.into_par_iter().map(answer).collect::<Vec<_>>())
    };
    iter::from_fn(next_round).flatten()
}
