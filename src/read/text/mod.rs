//! Text: cut into records, which are gathered into boards, with titles between them.

mod boards;
mod cut;
mod gather;
mod grids;
mod records;
mod surroundings;

pub use boards::{Boards, read_field};
