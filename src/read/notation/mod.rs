//! The grammar of each notation. None of them knows where its text comes from, or what stands around it.

pub mod asp;
pub mod columns;
pub mod data;
pub mod dimacs;
pub mod fen;
pub mod grid;
pub mod listing;
pub mod pairs;
pub mod row;
pub mod squares;
