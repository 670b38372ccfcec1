//! Runs numbered tasks on the pool, and brings their counts back to the calling thread.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crossbeam::channel::{Sender, bounded};

use super::{
    engine::{self, Counter, Engine, Worker},
    memory::{Needs, fit_threads},
    pool::start_pool,
    queue::{Bundle, Queue, Step},
};
use crate::{cancel::Cancel, coverage::Coverage, error::Error, options::Options};

/// Results wait this long at most. Waking for each would take a processor from the workers.
const TICK: Duration = Duration::from_millis(25);
const MOST_WAITING: usize = 1 << 14;

/// A task and its count.
#[derive(Clone, Copy, Debug)]
pub struct Finished {
    pub task: usize,
    pub count: u128,
}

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
        mut collect: impl FnMut(&[Finished]) -> Result<(), Error>,
    ) -> Result<Vec<Duration>, Error> {
        let Schedule { engine, bundles, needs, threads } = self;
        let mut missing: usize = bundles.iter().map(|bundle| bundle.tasks.len()).sum();
        let pool = start_pool(threads, options.pin)?;
        let queue = Mutex::new(Queue::new(bundles, threads, needs.shared(threads)));
        let crew = &Crew { engine, queue, changed: Condvar::new(), cancel: options.cancel.child() };
        let (result_sender, results) = bounded(missing.clamp(1, MOST_WAITING));
        let (busy_sender, busy_times) = bounded(threads);
        pool.in_place_scope(move |scope| {
            for _ in 0..threads {
                let results = result_sender.clone();
                let busy = busy_sender.clone();
                scope.spawn(move |_| busy.send(crew.work(&results)).unwrap_or_default());
            }
            drop((result_sender, busy_sender));
            // However this thread leaves, the workers must too.
            let _stop = CancelOnDrop(&crew.cancel);
            let mut busy = Vec::new();
            loop {
                let received = busy_times.recv_timeout(TICK).map(|time| busy.push(time));
                let finished: Vec<Finished> = results.try_iter().take(MOST_WAITING).collect();
                missing -= finished.len();
                collect(&finished)?;
                if received.is_err_and(|error| error.is_disconnected()) {
                    return if missing == 0 { Ok(busy) } else { Err(Error::Cancelled) };
                }
            }
        })
    }
}

struct Crew<'a> {
    engine: &'a dyn Engine,
    queue: Mutex<Queue<Counter<'a>>>,
    changed: Condvar,
    cancel: Cancel,
}

struct CancelOnDrop<'a>(&'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl<'a> Crew<'a> {
    fn queue(&self) -> MutexGuard<'_, Queue<Counter<'a>>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, results: &Sender<Finished>) -> Duration {
        // A worker that panics leaves its step undone, and the others must not wait for it.
        let stop = CancelOnDrop(&self.cancel);
        let mut worker = Worker::new(&self.cancel);
        let mut busy = Duration::ZERO;
        while let Some(step) = self.wait_for_step() {
            let start = Instant::now();
            match step {
                Step::Build { bundle } => {
                    let Ok(counter) = self.engine.prepare(bundle, &self.cancel) else { break };
                    self.queue().built(bundle, counter);
                }
                Step::Run { bundle, task, shared: counter } => {
                    let Ok(count) = counter(task, &mut worker, &mut Coverage::Whole) else { break };
                    self.queue().finished_task(bundle);
                    if results.send(Finished { task, count }).is_err() {
                        break;
                    }
                }
                Step::Wait | Step::Done => break,
            }
            self.changed.notify_all();
            busy += start.elapsed();
        }
        std::mem::forget(stop);
        busy
    }

    fn wait_for_step(&self) -> Option<Step<Counter<'a>>> {
        let mut queue = self.queue();
        while !self.cancel.is_cancelled() {
            match queue.next() {
                Step::Wait => queue = self.changed.wait_timeout(queue, TICK).unwrap_or_else(PoisonError::into_inner).0,
                step => return Some(step),
            }
        }
        None
    }
}
