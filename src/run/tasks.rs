//! Runs numbered tasks on a pool, and brings their counts back to the calling thread.

use std::{iter::repeat_n, thread, time::Instant};

use crossbeam::channel::{bounded, unbounded};
use rayon::ThreadPool;

use super::{
    Options, Progress,
    engine::{self, Engine},
    memory::{Needs, fit_threads},
    pool::start_pool,
    queue::{Bundle, Queue},
    shared_queue::{Finished, SharedQueue, TICK},
};
use crate::base::Error;

const MOST_WAITING: usize = 1 << 14;

/// Tasks that are ready to run, on as many threads as there is memory for.
pub struct Schedule<'a> {
    engine: &'a dyn Engine,
    pub bundles: Vec<Bundle>,
    needs: Needs,
    pub threads: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(engine: &'a dyn Engine, tasks: &[usize], options: &Options) -> Result<Schedule<'a>, Error> {
        let (bundles, needs) = engine::bundles(engine, tasks);
        Ok(Schedule { engine, bundles, needs, threads: fit_threads(options, needs)? })
    }

    /// Calls `collect` on every tick with the tasks that have ended, also after a cancellation.
    /// It succeeds only if every task was collected.
    pub fn run(
        self,
        options: &Options,
        mut collect: impl FnMut(&[Finished]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Schedule { engine, bundles, needs, threads } = self;
        let missing = bundles.iter().map(|bundle| bundle.tasks.len()).sum();
        let mut collector = Collector { collect: &mut collect, missing };
        let queue = SharedQueue::new(engine, Queue::new(bundles, threads, needs.shared(threads)), options);
        if options.is_guest() {
            run_as_guest(&queue, threads, &mut collector)?;
        } else {
            run_on(&start_pool(threads, options)?, &queue, &mut collector)?;
        }
        if collector.missing == 0 { Ok(()) } else { Err(Error::Cancelled) }
    }
}

/// Runs so many `tasks` of about equal cost, which no ledger holds. They are parts of one count, below 32! < 2^118.
pub fn sum_of_tasks(engine: &dyn Engine, tasks: usize, options: &Options) -> Result<u128, Error> {
    let (start, mut sum, mut done) = (Instant::now(), 0, 0);
    Schedule::new(engine, &Vec::from_iter(0..tasks), options)?.run(options, |finished| {
        sum += finished.iter().map(|finished| finished.count).sum::<u128>();
        done += finished.len();
        options.report(&Progress::new(done as f64 / tasks.max(1) as f64, 0.0, start.elapsed()));
        Ok(())
    })?;
    Ok(sum)
}

struct Collector<'a> {
    collect: &'a mut dyn FnMut(&[Finished]) -> Result<(), Error>,
    missing: usize,
}

impl Collector<'_> {
    fn take(&mut self, finished: impl Iterator<Item = Finished>) -> Result<(), Error> {
        let finished: Vec<Finished> = finished.collect();
        self.missing -= finished.len();
        (self.collect)(&finished)
    }
}

/// Every thread of the pool works, and the calling thread only collects.
fn run_on(pool: &ThreadPool, queue: &SharedQueue<'_>, collector: &mut Collector<'_>) -> Result<(), Error> {
    let (sender, results) = bounded(collector.missing.clamp(1, MOST_WAITING));
    // Nothing is sent on this one. It closes when the last worker has ended.
    let (working, ended) = bounded::<()>(0);
    pool.in_place_scope(move |scope| {
        for (number, senders) in repeat_n((sender, working), pool.current_num_threads()).enumerate() {
            scope.spawn(move |_| {
                let (results, _working) = senders;
                _ = queue.work(number, &results, &mut || Ok(()));
            });
        }
        // However this thread leaves, the workers must too.
        scopeguard::defer!(queue.cancel.cancel());
        loop {
            let has_ended = ended.recv_timeout(TICK).is_err_and(|error| error.is_disconnected());
            collector.take(results.try_iter().take(MOST_WAITING))?;
            if has_ended {
                return Ok(());
            }
        }
    })
}

/// The calling thread belongs to the pool, and may be the only one of it that is ever free. So it works too, collects
/// between its steps, and never waits for a helper to start.
fn run_as_guest(queue: &SharedQueue<'_>, threads: usize, collector: &mut Collector<'_>) -> Result<(), Error> {
    // Unbounded, because the thread that empties it also fills it.
    let (sender, results) = &unbounded();
    let caller = thread::current().id();
    rayon::in_place_scope(|scope| {
        for number in 1..threads {
            scope.spawn(move |_| {
                // A callback that uses rayon can pick this job up, and would be stuck in it until the count ends.
                if thread::current().id() != caller {
                    _ = queue.work(number, sender, &mut || Ok(()));
                }
            });
        }
        scopeguard::defer!(queue.cancel.cancel());
        let mut last_collected = Instant::now();
        queue.work(0, sender, &mut || {
            if last_collected.elapsed() >= TICK {
                collector.take(results.try_iter())?;
                last_collected = Instant::now();
            }
            Ok(())
        })?;
        while collector.missing > 0 && !queue.cancel.is_cancelled() {
            collector.take(results.recv_timeout(TICK).into_iter().chain(results.try_iter()))?;
        }
        Ok::<_, Error>(())
    })?;
    // Tasks may have ended since a cancellation.
    collector.take(results.try_iter())
}
