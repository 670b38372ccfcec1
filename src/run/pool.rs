//! Starts the rayon workers.

use std::fs;

use core_affinity::CoreId;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::memory::thread_limit;
use crate::error::Error;

/// An unoptimised build of the kernels has very large frames.
const STACK: usize = if cfg!(debug_assertions) { 16 << 20 } else { 2 << 20 };

/// A pool of its own for each run, so that nothing is carried from one to the next.
pub fn start_pool(threads: usize, pin: bool) -> Result<ThreadPool, Error> {
    let processors = if pin { cores_before_siblings()? } else { Vec::new() };
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).start_handler(move |worker| {
        if !processors.is_empty() {
            core_affinity::set_for_current(processors[worker % processors.len()]);
        }
    });
    builder.build().map_err(|error| {
        Error::Unsupported(format!("cannot start {threads} thread(s): {error}; use fewer, or raise {}", thread_limit()))
    })
}

/// The processors allowed: one of every physical core first, and then their siblings.
fn cores_before_siblings() -> Result<Vec<CoreId>, Error> {
    let allowed = core_affinity::get_core_ids().filter(|allowed| !allowed.is_empty());
    let allowed = allowed.ok_or_else(|| Error::Unsupported("this system cannot pin threads to processors".into()))?;
    Ok(by_core(allowed, |processor| {
        fs::read_to_string(format!("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", processor.id)).ok()
    }))
}

fn by_core(mut processors: Vec<CoreId>, core_of: impl Fn(CoreId) -> Option<String>) -> Vec<CoreId> {
    let cores: Vec<(CoreId, Option<String>)> =
        processors.iter().map(|&processor| (processor, core_of(processor))).collect();
    processors.sort_by_cached_key(|&processor| {
        let core = core_of(processor);
        cores.iter().filter(|(other, its_core)| other.id < processor.id && core.is_some() && *its_core == core).count()
    });
    processors
}

#[cfg(test)]
#[test]
fn siblings_come_last() {
    let order = by_core((0..6).map(|id| CoreId { id }).collect(), |processor| Some((processor.id / 2).to_string()));
    assert_eq!(order.iter().map(|processor| processor.id).collect::<Vec<_>>(), [0, 2, 4, 1, 3, 5]);
}
