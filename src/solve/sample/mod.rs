//! Random solutions.

mod drawer;
mod method;
mod request;
mod source;

pub use method::SampleMethod;
pub use request::{Sample, seed_or_pick};
