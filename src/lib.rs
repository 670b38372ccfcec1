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
//! | get one solution | [`find`] |
//! | solve many puzzles at once | [`Batch`] |
//! | draw boards | [`Gallery`] |
//! | measure scaling | [`Sweep`] |
//! | choose threads, follow progress, cancel | [`Options`] |
//!
//! Rows and columns count from 0 at the top left. The library never prints and never exits. The default `cli` feature
//! is needed only by the program.

// From the bottom up: each module imports only from those in earlier paragraphs, or earlier in its own.
mod bits;
mod error;
mod published;
mod task;
mod timeline;
mod work;

mod vector;

mod cancel;
mod coverage;
mod simd512;

mod kernel;
mod options;

mod board;

mod plan;

mod backtrack;
mod split;

mod run;

mod ledger;
mod total;

mod batch;
mod count;
mod estimate;
mod find;
mod list;
mod merge;
mod scaling;

mod audit;
mod status;

#[cfg(test)]
mod reference;

pub use audit::{Audit, Audited};
pub use batch::{Answers, Batch};
pub use board::{Board, BoardReader, Flaw, Format, Gallery, InputFormat, Mark, Solution, Square, Star};
pub use cancel::Cancel;
pub use count::{Count, Counted, count};
pub use error::Error;
pub use estimate::{Estimate, Estimated};
pub use find::find;
pub use kernel::Kernel;
pub use list::{List, Solutions, solve_n_queens};
pub use merge::{CpuTime, Ledgers, Merged};
pub use options::{Options, Progress};
pub use plan::{Method, Shard};
pub use scaling::{Scaling, Sweep, Timing, Workload};
pub use status::{Campaign, ShardState, ShardStatus};
pub use timeline::Slice;
pub use total::Turns;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;
