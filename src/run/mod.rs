//! Running work: engines, the rayon pool, numbered tasks that share data, and ordered delivery.

mod crew;
pub(crate) mod engine;
#[cfg(test)]
#[path = "../../benches/internals/mod.rs"]
mod measure;
mod memory;
mod meter;
mod options;
mod ordered;
mod pool;
mod queue;
mod tasks;
#[cfg(test)]
mod tests;
mod topology;

pub(crate) use crew::Finished;
pub use memory::available_memory;
pub(crate) use memory::{Needs, fit_threads};
pub(crate) use meter::Meter;
pub(crate) use options::processors;
pub use options::{Options, Progress};
pub(crate) use ordered::Ordered;
pub(crate) use queue::Bundle;
pub(crate) use tasks::Schedule;
pub(crate) use topology::physical_cores;
