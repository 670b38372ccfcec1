//! Flags that several commands have. Each is defined once, so it means the same on all.

mod flags;
mod format;
mod ledgers;
mod puzzle;

pub use self::{flags::*, format::*, ledgers::*, puzzle::*};
