//! The operations on a puzzle.

mod batch;
mod completeness;
mod count;
mod count_up_to;
mod estimate;
mod find;
mod list;
mod sample;
pub(crate) mod total;

pub use batch::{Answers, Batch};
pub use completeness::Completeness;
pub use count::{Count, Counted, count};
pub use count_up_to::count_up_to;
pub use estimate::{Estimate, Estimated};
pub use find::find;
pub use list::{List, PackedBoards, Rank, Solutions, solve_n_queens};
pub use sample::{Sample, SampleMethod, Samples};
pub use total::Turns;
