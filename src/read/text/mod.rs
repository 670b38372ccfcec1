//! Text: cut into records, which are gathered into boards, with titles between them.

pub mod boards;
mod cut;
mod grids;
mod records;
mod surroundings;

pub use surroundings::other_size;
