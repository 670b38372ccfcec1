//! Runs numbered tasks on a pool, and brings their counts back to the calling thread.

use std::{
    thread,
    time::{Duration, Instant},
};

use crossbeam::channel::{bounded, unbounded};
use rayon::ThreadPool;

use super::{
    crew::{CancelOnDrop, Crew, Finished, TICK},
    engine::{self, Engine},
    memory::{Needs, fit_threads},
    pool::start_pool,
    queue::{Bundle, Queue},
};
use crate::{base::Error, run::Options};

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
    /// Returns how long each worker was busy, and only if every task was collected.
    pub fn run(
        self,
        options: &Options,
        collect: impl FnMut(&[Finished]) -> Result<(), Error>,
    ) -> Result<Vec<Duration>, Error> {
        let Schedule { engine, bundles, needs, threads } = self;
        let missing = bundles.iter().map(|bundle| bundle.tasks.len()).sum();
        let mut collector = Collector { collect, missing };
        let crew = Crew::new(engine, Queue::new(bundles, threads, needs.shared(threads)), options);
        let busy = if options.is_guest() {
            run_as_guest(&crew, threads, &mut collector)?
        } else {
            run_on(&start_pool(threads, options)?, &crew, &mut collector)?
        };
        if collector.missing == 0 { Ok(busy) } else { Err(Error::Cancelled) }
    }
}

struct Collector<F> {
    collect: F,
    missing: usize,
}

impl<F: FnMut(&[Finished]) -> Result<(), Error>> Collector<F> {
    fn take(&mut self, finished: impl Iterator<Item = Finished>) -> Result<(), Error> {
        let finished: Vec<Finished> = finished.collect();
        self.missing -= finished.len();
        (self.collect)(&finished)
    }
}

/// Every thread of the pool works, and the calling thread only collects.
fn run_on(
    pool: &ThreadPool,
    crew: &Crew<'_>,
    collector: &mut Collector<impl FnMut(&[Finished]) -> Result<(), Error>>,
) -> Result<Vec<Duration>, Error> {
    let threads = pool.current_num_threads();
    let (result_sender, results) = bounded(collector.missing.clamp(1, MOST_WAITING));
    let (busy_sender, busy_times) = bounded(threads);
    pool.in_place_scope(move |scope| {
        for number in 0..threads {
            let results = result_sender.clone();
            let busy = busy_sender.clone();
            scope.spawn(move |_| busy.send(crew.work(number, &results)).unwrap_or_default());
        }
        drop((result_sender, busy_sender));
        // However this thread leaves, the workers must too.
        let _stop = CancelOnDrop(&crew.cancel);
        let mut busy = Vec::new();
        loop {
            let received = busy_times.recv_timeout(TICK).map(|time| busy.push(time));
            collector.take(results.try_iter().take(MOST_WAITING))?;
            if received.is_err_and(|error| error.is_disconnected()) {
                return Ok(busy);
            }
        }
    })
}

/// The calling thread belongs to the pool, and may be the only one of it that is ever free. So it works too, collects
/// between its steps, and never waits for a helper to start.
fn run_as_guest(
    crew: &Crew<'_>,
    threads: usize,
    collector: &mut Collector<impl FnMut(&[Finished]) -> Result<(), Error>>,
) -> Result<Vec<Duration>, Error> {
    // Unbounded, because the thread that empties it also fills it.
    let (result_sender, results) = &unbounded();
    let (busy_sender, busy_times) = &unbounded();
    let caller = thread::current().id();
    let callers_time = rayon::in_place_scope(|scope| {
        for number in 1..threads {
            scope.spawn(move |_| {
                // A callback that uses rayon can pick this job up, and would be stuck in it until the count ends.
                if thread::current().id() != caller {
                    busy_sender.send(crew.work(number, result_sender)).unwrap_or_default();
                }
            });
        }
        let _stop = CancelOnDrop(&crew.cancel);
        let mut member = crew.member(0, result_sender);
        let mut last_collected = Instant::now();
        while member.take_step().is_continue() {
            if last_collected.elapsed() >= TICK {
                collector.take(results.try_iter())?;
                last_collected = Instant::now();
            }
        }
        while collector.missing > 0 && !crew.cancel.is_cancelled() {
            collector.take(results.recv_timeout(TICK).into_iter().chain(results.try_iter()))?;
        }
        Ok::<_, Error>(member.busy)
    })?;
    // Tasks may have ended since a cancellation.
    collector.take(results.try_iter())?;
    Ok(busy_times.try_iter().chain([callers_time]).collect())
}
