//! Listing solutions, and going between boards and their positions in the list.

mod classic;
mod counts;
mod index;
mod jobs;
mod rank;
mod request;
mod skip;
mod source;
mod stream;
mod workers;
mod write;

pub use classic::solve_n_queens;
pub(crate) use index::Index;
pub use rank::Rank;
pub use request::List;
pub use stream::{PackedBoards, Solutions};
