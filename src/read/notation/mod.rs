//! The notations. Each is a function from a value, or a line, to a board or a cause.

pub mod asp;
pub mod columns;
pub mod dimacs;
pub mod draft;
mod fen;
pub mod grid;
pub mod listed;
pub mod pairs;
pub mod row;
mod squares;
