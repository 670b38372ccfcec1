//! Starts the workers.

use std::{fmt::Display, io, sync::atomic::Ordering, thread};

use core_affinity::CoreId;
use crossbeam::channel::bounded;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{memory::STACK, topology::cores_before_siblings};
use crate::{base::Error, run::Options};

/// A pool of its own for each run, so that nothing is carried from one to the next.
pub fn start_pool(threads: usize, options: &Options) -> Result<ThreadPool, Error> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| spawn(|| worker.run()));
    let pool = builder.build().map_err(|error| cannot_start(threads, error))?;
    if options.pin && !pin(&pool, &cores_before_siblings()?) {
        match &options.timeline {
            Some(timeline) => timeline.pin_failed.store(true, Ordering::Relaxed),
            None => options.note("the system refused to pin the workers, so they may move between processors"),
        }
    }
    Ok(pool)
}

/// Workers that belong to no pool. Each gets its number, and none begins unless all could be started.
pub fn start_threads(threads: usize, work: impl Fn(usize) + Clone + Send + 'static) -> Result<(), Error> {
    let (go, signal) = bounded(threads);
    for worker in 0..threads {
        let (work, signal) = (work.clone(), signal.clone());
        let run = move || signal.recv().map_or((), |()| work(worker));
        spawn(run).map_err(|error| cannot_start(threads, error))?;
    }
    (0..threads).for_each(|_| _ = go.send(()));
    Ok(())
}

fn spawn(run: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK as usize).spawn(run).map(drop)
}

/// The system gives the same error for too many threads as for no room for a stack.
fn cannot_start(threads: usize, cause: impl Display) -> Error {
    Error::Unsupported(format!(
        "cannot start {threads} thread(s): {cause}\nuse fewer, or raise the limit on processes, which counts threads \
         (ulimit -u, or a container's pids.max), or on memory (ulimit -v, ulimit -d)"
    ))
}

/// Says whether every worker could be pinned.
fn pin(pool: &ThreadPool, processors: &[CoreId]) -> bool {
    let pinned = pool.broadcast(|worker| core_affinity::set_for_current(processors[worker.index() % processors.len()]));
    !pinned.contains(&false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_pin_to_a_processor_that_is_not_there_fails() {
        let pool = start_pool(2, &Options::new()).unwrap();
        let first = cores_before_siblings().unwrap()[0];
        assert!(pin(&pool, &[first]));
        assert!(!pin(&pool, &[first, CoreId { id: 1023 }]));
    }
}
