//! Boards: what stands on them, whether that is a solution, and how they are written and drawn.

mod flaw;
mod format;
mod numbers;
mod position;
mod solution;
mod solved;
mod square;
mod svg;
pub(crate) mod symmetry;
mod writer;

pub use flaw::Flaw;
pub(crate) use flaw::is_solution;
pub use format::Format;
pub(crate) use format::MAX_GRID;
pub use position::Board;
pub(crate) use position::MAX_BOARD;
pub use solution::Solution;
pub(crate) use square::ChessName;
pub use square::Square;
pub use svg::Gallery;
pub use writer::Written;
pub(crate) use writer::{BoardWriter, Unseekable};

/// The largest board that can be counted or listed: a row is one `u32`.
pub(crate) const MAX_SIZE: usize = 32;
