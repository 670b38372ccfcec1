//! The queue of one run, from which all its workers take their steps.
//!
//! A worker waits only for a step that another has already begun. So any one of them can finish the run alone, and it
//! does not matter when the others join, or whether they ever do.

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crossbeam::channel::Sender;

use super::{
    engine::{Begun, Demand, Engine, Worker},
    queue::{Queue, Step},
};
use crate::{
    base::{Activity, Cancel, Error, LoopCoverage, Stopped, Timeline},
    run::Options,
};

/// Results wait this long at most. Waking for each would take a processor from the workers.
pub const TICK: Duration = Duration::from_millis(25);

/// A task and its count.
#[derive(Clone, Copy, Debug)]
pub struct Finished {
    pub task: usize,
    pub count: u128,
}

pub struct SharedQueue<'a> {
    engine: &'a dyn Engine,
    queue: Mutex<Queue<Begun<'a>>>,
    changed: Condvar,
    pub cancel: Cancel,
    timeline: Option<Arc<Timeline>>,
}

impl<'a> SharedQueue<'a> {
    pub fn new(engine: &'a dyn Engine, queue: Queue<Begun<'a>>, options: &Options) -> SharedQueue<'a> {
        let cancel = options.cancel.child();
        SharedQueue {
            engine,
            queue: Mutex::new(queue),
            changed: Condvar::new(),
            cancel,
            timeline: options.timeline.clone(),
        }
    }

    /// Takes steps until none is left, and calls `between_steps` after each, and after each tick of waiting.
    pub fn work(
        &self,
        number: usize,
        results: &Sender<Finished>,
        between_steps: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<(), Error> {
        // A worker that panics leaves its step undone, and the others must not wait for it.
        scopeguard::defer_on_unwind!(self.cancel.cancel());
        let mut worker = Worker::new(&self.cancel);
        loop {
            let step = self.next_step();
            let start = Instant::now();
            let Ok(activity) = self.take(step, &mut worker, results) else { return Ok(()) };
            if let Some(activity) = activity {
                self.changed.notify_all();
                self.timeline.as_ref().inspect(|timeline| timeline.add(number, activity, start));
            }
            between_steps()?;
        }
    }

    /// Gives what was done, unless it was to wait. It stops when there is nothing more to do.
    fn take(
        &self,
        step: Step<Begun<'a>>,
        worker: &mut Worker<'_>,
        results: &Sender<Finished>,
    ) -> Result<Option<Activity>, Stopped> {
        Ok(Some(match step {
            Step::Begin { bundle, tasks } => {
                let demand = Demand { tasks, threads: self.queue().threads };
                let begun = self.engine.begin(bundle, demand, &self.cancel)?;
                let portions = begun.portions.len();
                self.queue().begun(bundle, begun, portions);
                Activity::Build { first_task: bundle }
            }
            Step::Build { bundle, portion, shared } => {
                (shared.build)(portion, &self.cancel)?;
                self.queue().finished_portion(bundle);
                Activity::Build { first_task: bundle }
            }
            Step::Run { bundle, task, shared } => {
                let count = (shared.counter)(task, worker, &mut LoopCoverage::Whole)?;
                self.queue().finished_task(bundle);
                results.send(Finished { task, count }).map_err(|_| Stopped)?;
                Activity::Task(task)
            }
            Step::Wait => return Ok(None),
            Step::Done => return Err(Stopped),
        }))
    }

    fn queue(&self) -> MutexGuard<'_, Queue<Begun<'a>>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives [`Step::Wait`] only after it has waited, for a tick at most.
    fn next_step(&self) -> Step<Begun<'a>> {
        if self.cancel.is_cancelled() {
            return Step::Done;
        }
        let mut queue = self.queue();
        let step = queue.next();
        if matches!(step, Step::Wait) {
            drop(self.changed.wait_timeout(queue, TICK));
        }
        step
    }
}
