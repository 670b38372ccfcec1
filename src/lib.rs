//! Counts, lists, finds and checks the ways to place n queens on an n x n board so that none attacks another.
//!
//! ```
//! assert_eq!(nqueens::count(8)?, 92);
//! assert_eq!(nqueens::solve_n_queens(4)?[0], [".Q..", "...Q", "Q...", "..Q."]);
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe a puzzle, or check a board | [`Board`], [`BoardReader`] |
//! | count, with checkpoints and shards | [`Count`], [`Ledgers`], [`Audit`] |
//! | predict the time of a count | [`Estimate`] |
//! | stream every solution | [`List`] |
//! | find a solution's position in the list | [`Rank`] |
//! | tell whether a list is whole | [`Completeness`] |
//! | draw random solutions | [`Sample`] |
//! | get one solution | [`find`] |
//! | tell whether a puzzle has just one solution | [`count_up_to`] |
//! | solve many puzzles at once | [`Batch`] |
//! | draw boards | [`Gallery`] |
//! | measure scaling | [`Sweep`] |
//! | choose threads, follow progress, cancel | [`Options`] |
//!
//! Rows and columns count from 0 at the top left. The library never prints and never exits. The default `cli` feature
//! is needed only by the program.

// Each module imports only from those above it.
mod base;

mod simd;

mod board;

mod read;

mod plan;

mod backtrack;
mod search;
mod split;

mod run;

mod ledger;

mod solve;

mod campaign;
mod scaling;

#[cfg(test)]
mod reference;

pub use self::{
    base::*,
    board::*,
    campaign::*,
    plan::{Method, Shard},
    read::*,
    run::*,
    scaling::*,
    simd::Kernel,
    solve::*,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;
