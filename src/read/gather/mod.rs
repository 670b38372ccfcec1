//! Which entries make up one board. A malformed board is read to its end too, so that it costs one error.

pub mod boards;
mod context;
mod lists;
mod remains;
mod rows;
mod size;
