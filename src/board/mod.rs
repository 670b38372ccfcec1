//! Boards: what stands on them, whether that is a solution, and how they are read, written and drawn.

mod flaw;
mod format;
mod grid;
mod position;
mod read;
mod solution;
mod square;
mod svg;

pub use flaw::Flaw;
pub use format::Format;
pub(crate) use grid::{Grid, MAX_SIZE};
pub use position::Board;
pub use read::{BoardReader, InputFormat, Mark, Mark as Star};
pub use solution::Solution;
pub(crate) use solution::is_first_of_its_class;
pub use square::Square;
pub use svg::Gallery;
