//! Running work. `tasks` schedules counts and audits, whose results come in any order, and `ordered` lists, samples and
//! batches. Each works on threads of its own, or in the rayon pool that its caller is in.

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
mod shared_queue;
mod tasks;
#[cfg(test)]
mod tests;
mod topology;

pub use memory::available_memory;
pub(crate) use memory::{Needs, fit_threads};
pub(crate) use meter::Meter;
pub(crate) use options::processors;
pub use options::{Options, Progress};
pub(crate) use ordered::{Jobs, Ordered};
pub(crate) use queue::Bundle;
pub(crate) use shared_queue::Finished;
pub(crate) use tasks::{Schedule, sum_of_tasks};
pub(crate) use topology::physical_cores;
