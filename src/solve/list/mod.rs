//! Listing solutions, and going between boards and their positions in the list.

mod capacity;
mod counts;
mod index;
mod jobs;
mod listing;
mod output;
mod rank;
mod request;
mod simple;
mod skip;
mod workers;

pub(crate) use index::Index;
pub use rank::Rank;
pub use request::List;
pub use simple::{solutions, solve_n_queens};
