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

pub use batch::*;
pub use boards::{Resumable, Solutions};
pub use completeness::*;
pub use count::*;
pub use count_up_to::count_up_to;
pub use estimate::{Estimate, Estimated};
pub use find::find;
pub use list::*;
pub use puzzles::*;
pub use sample::*;
pub use total::Turns;
