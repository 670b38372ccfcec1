//! The notations. Each is a function from a value, or a line, to a board or a cause.

pub mod asp;
mod columns;
pub mod dimacs;
mod draft;
mod fen;
pub mod grid;
pub mod listed;
pub mod pairs;
mod row;

pub use self::{columns::Columns, draft::Draft, pairs::Pair, row::*};
