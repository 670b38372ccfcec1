//! Starts the workers.

use std::{fmt::Display, fs, io, thread};

use core_affinity::CoreId;
use crossbeam::channel::bounded;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    memory::{ARENA, STACK, number_after},
    topology::cores_before_siblings,
};
use crate::{base::Error, run::Options};

/// A pool of its own for each run, so that nothing is carried from one to the next.
pub fn start_pool(threads: usize, options: &Options) -> Result<ThreadPool, Error> {
    let builder =
        ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| spawn(worker.index(), || worker.run()));
    let pool = builder.build().map_err(|error| cannot_start(threads, error))?;
    if options.pin && !pin(&pool, &cores_before_siblings()?) {
        match &options.timeline {
            Some(timeline) => timeline.report_failed_pin(),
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
        spawn(worker, run).map_err(|error| cannot_start(threads, error))?;
    }
    (0..threads).for_each(|_| _ = go.send(()));
    Ok(())
}

/// Starts a thread for the kernels, after `started` others. An error says what to do about it.
fn spawn(started: usize, run: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK as usize).spawn(run).map(drop).map_err(|error| {
        // Now, while the threads that did start still hold their memory.
        let [limits, status] =
            ["/proc/self/limits", "/proc/self/status"].map(|file| fs::read_to_string(file).unwrap_or_default());
        io::Error::new(error.kind(), format!("{error}; {}", advise(started, &limits, &status)))
    })
}

fn cannot_start(threads: usize, cause: impl Display) -> Error {
    Error::Unsupported(format!("cannot start {threads} thread(s): {cause}"))
}

/// Says whether every worker could be pinned.
fn pin(pool: &ThreadPool, processors: &[CoreId]) -> bool {
    let pinned = pool.broadcast(|worker| core_affinity::set_for_current(processors[worker.index() % processors.len()]));
    !pinned.contains(&false)
}

/// The system gives the same error for too many threads as for no room for a stack, so this looks at which is near.
fn advise(started: usize, limits: &str, status: &str) -> String {
    /// Threads that are starting map and unmap an arena of the allocator, so the use moves by this much.
    const NEAR: u64 = STACK + 2 * ARENA;
    let is_near = |limit: &str, kibibytes_used: &str| {
        let both = number_after(limits, limit).zip(number_after(status, kibibytes_used));
        both.is_some_and(|(limit, used)| limit.saturating_sub(used << 10) < NEAR)
    };
    let limit = if is_near("Max address space", "VmSize:") {
        "address space (ulimit -v)"
    } else if is_near("Max data size", "VmData:") {
        "data (ulimit -d)"
    } else {
        "processes, which counts threads (ulimit -u, or a container's pids.max)"
    };
    match started {
        0 => format!("raise the limit on {limit}"),
        _ => format!("only {started} started, so use fewer, or raise the limit on {limit}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advice_names_the_limit_that_is_near() {
        let limits =
            |data, space| format!("Max data size  {data}  unlimited  bytes\nMax address space  {space}  0  bytes");
        let status = "VmSize:\t  976000 kB\nVmData:\t  488000 kB\n";
        assert!(advise(3, &limits("unlimited", "1000000000"), status).contains("ulimit -v"));
        assert!(advise(3, &limits("500000000", "9000000000"), status).contains("ulimit -d"));
        let processes = advise(3, &limits("unlimited", "9000000000"), status);
        assert!(processes.contains("ulimit -u") && processes.contains("only 3 started, so use fewer"));
        assert!(advise(0, "", "").starts_with("raise the limit on processes"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_pin_to_a_processor_that_is_not_there_fails() {
        let pool = start_pool(2, &Options::new()).unwrap();
        let first = cores_before_siblings().unwrap()[0];
        assert!(pin(&pool, &[first]));
        assert!(!pin(&pool, &[first, CoreId { id: 1023 }]));
    }
}
