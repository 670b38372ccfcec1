//! The operations on a puzzle.

mod batch;
mod count;
mod estimate;
mod find;
mod list;
pub(crate) mod total;

pub use batch::{Answers, Batch};
pub use count::{Count, Counted, count};
pub use estimate::{Estimate, Estimated};
pub use find::find;
pub use list::{List, Solutions, solve_n_queens};
pub use total::Turns;
