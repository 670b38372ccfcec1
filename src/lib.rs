//! Counts, lists, finds and checks the ways to place n queens on an n x n board so that none attacks another.
//!
//! # In one call
//!
//! ```
//! assert_eq!(nqueens::count(8)?, 92);
//! assert_eq!(nqueens::solutions(4)?.next().unwrap().columns(), [1, 3, 0, 2]);
//! assert_eq!(nqueens::solve_n_queens(4)?[0], [".Q..", "...Q", "Q...", "..Q."]);
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! [`count`] gives the number, [`solutions`] one [`Solution`] after another, and [`solve_n_queens`] all of them as
//! text. Rows and columns count from 0 at the top left.
//!
//! # With a puzzle, or with options
//!
//! Describe a [`Board`], say what you want of it, and run that with some [`Options`]. They choose the threads and the
//! [`Kernel`], follow the [`Progress`], and can [`Cancel`].
//!
//! ```
//! use nqueens::{Board, Count, Options};
//!
//! let puzzle = Board::new(8)?.with_queen("b4")?.with_block("a1")?;
//! assert_eq!(Count::new(puzzle).total(&Options::new().threads(2))?, 8);
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | count, or tell whether there is just one solution | [`Count`], [`count_up_to`] |
//! | get one solution, all of them, or random ones | [`find`], [`List`], [`Sample`] |
//! | make puzzles, or solve many at once | [`PuzzleSet`], [`Batch`] |
//!
//! # Reading, checking and drawing boards
//!
//! | To | Use |
//! |---|---|
//! | read boards as people and other solvers write them | [`BoardReader`], or `str::parse` for one |
//! | check a board, or a whole list | [`Board::flaw`], [`Completeness`] |
//! | find a solution's position in the list | [`Rank`] |
//! | write boards, or draw them | [`Format`], [`Gallery`] |
//!
//! # Long counts and large machines
//!
//! | To | Use |
//! |---|---|
//! | predict the time of a count | [`Estimate`] |
//! | save it as it goes, and share it out | [`Count::ledger`], [`Shard`], [`Count::run_via`] |
//! | add the parts up, and check them | [`Ledgers`], [`Audit`] |
//! | measure how it scales | [`Sweep`] |
//!
//! The library never prints and never exits; every failure is an [`Error`]. The default `cli` feature is needed only
//! by the program.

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

pub use base::{Cancel, Error, Remedy, Setting, Slice};
pub use board::{Board, Flaw, Format, Gallery, Solution, Square, Written};
pub use campaign::{Audit, Audited, Campaign, CpuTime, Ledgers, Merged, ShardState, ShardStatus};
pub use ledger::is_ledger;
pub use plan::{Method, Shard};
pub use read::{BoardReader, InputFormat, Mark};
pub use run::{Options, Progress, available_memory};
pub use scaling::{Losses, Scaling, Sweep, Timing, Workload};
pub use simd::Kernel;
pub use solve::{
    Batch, Completeness, Count, Counted, Estimate, Estimated, List, Puzzle, PuzzleSet, Rank, Results, Resumable,
    Sample, SampleMethod, Turns, count, count_piped, count_up_to, find, solutions, solve_n_queens,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;
