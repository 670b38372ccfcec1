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
mod results;
mod sample;
pub(crate) mod total;

pub use batch::Batch;
pub use boards::Resumable;
pub use completeness::Completeness;
pub use count::{Count, Counted, count, count_piped};
pub use count_up_to::count_up_to;
pub use estimate::{Estimate, Estimated};
pub use find::find;
pub use list::{List, Rank, solutions, solve_n_queens};
pub use puzzles::{Puzzle, PuzzleSet};
pub use results::Results;
pub use sample::{Sample, SampleMethod};
pub use total::Turns;
