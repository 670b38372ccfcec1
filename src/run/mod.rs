//! Threads: the rayon pool, numbered tasks that share data, and ordered delivery.

mod memory;
mod ordered;
mod pool;
mod queue;
mod tasks;

pub(crate) use memory::{Needs, available_memory, fit_threads, mebibytes};
pub(crate) use ordered::Ordered;
pub(crate) use queue::Group;
#[cfg(test)]
pub(crate) use queue::{Queue, Step};
pub(crate) use tasks::{Work, run_tasks};
