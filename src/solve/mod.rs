//! The operations on a puzzle.

mod batch;
mod boards;
mod completeness;
mod count;
mod count_up_to;
mod estimate;
mod find;
mod list;
mod puzzles;
mod sample;
pub(crate) mod total;

pub use batch::{Answers, Batch};
pub use boards::{Resumable, Solutions};
pub use completeness::Completeness;
pub use count::{Count, Counted, count, count_piped};
pub use count_up_to::count_up_to;
pub use estimate::{Estimate, Estimated};
pub use find::find;
pub use list::{List, Rank, solutions, solve_n_queens};
pub use puzzles::{Puzzle, PuzzleSet, Puzzles};
pub use sample::{Sample, SampleMethod, Samples};
pub use total::Turns;
