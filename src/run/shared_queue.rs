//! The workers of one run, who take their steps from one queue.
//!
//! A worker waits only for a step that another has already begun. So any one of them can finish the run alone, and it
//! does not matter when the others join, or whether they ever do.

use std::{
    ops::ControlFlow,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crossbeam::channel::Sender;

use super::{
    engine::{Begun, Demand, Engine, Worker},
    queue::{Queue, Step},
};
use crate::{
    base::{Activity, Cancel, Coverage, Timeline, Track},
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

pub struct Crew<'a> {
    engine: &'a dyn Engine,
    queue: Mutex<Queue<Begun<'a>>>,
    changed: Condvar,
    pub cancel: Cancel,
    timeline: Option<Arc<Timeline>>,
}

pub struct CancelOnDrop<'a>(pub &'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl<'a> Crew<'a> {
    pub fn new(engine: &'a dyn Engine, queue: Queue<Begun<'a>>, options: &Options) -> Crew<'a> {
        let cancel = options.cancel.child();
        Crew { engine, queue: Mutex::new(queue), changed: Condvar::new(), cancel, timeline: options.timeline.clone() }
    }

    pub fn member<'c>(&'c self, number: usize, results: &'c Sender<Finished>) -> Member<'c, 'a> {
        let track = Track::new(self.timeline.clone());
        Member { crew: self, number, results, worker: Worker::new(&self.cancel), track, busy: Duration::ZERO }
    }

    /// Takes steps until none is left, and returns how long they took.
    pub fn work(&self, number: usize, results: &Sender<Finished>) -> Duration {
        // A worker that panics leaves its step undone, and the others must not wait for it.
        let stop = CancelOnDrop(&self.cancel);
        let mut member = self.member(number, results);
        while member.take_step().is_continue() {}
        std::mem::forget(stop);
        member.busy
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

/// One worker of a crew.
pub struct Member<'c, 'a> {
    crew: &'c Crew<'a>,
    number: usize,
    results: &'c Sender<Finished>,
    worker: Worker<'c>,
    track: Track,
    pub busy: Duration,
}

impl Member<'_, '_> {
    /// Breaks when there is nothing more for it to do.
    pub fn take_step(&mut self) -> ControlFlow<()> {
        let crew = self.crew;
        let step = crew.next_step();
        let start = Instant::now();
        let activity = match step {
            Step::Begin { bundle, tasks } => {
                let demand = Demand { tasks, threads: crew.queue().threads };
                let Ok(begun) = crew.engine.begin(bundle, demand, &crew.cancel) else { return ControlFlow::Break(()) };
                let portions = begun.portions.len();
                crew.queue().begun(bundle, begun, portions);
                Activity::Build { first_task: bundle }
            }
            Step::Build { bundle, portion, shared } => {
                let Ok(()) = (shared.build)(portion, &crew.cancel) else { return ControlFlow::Break(()) };
                crew.queue().finished_portion(bundle);
                Activity::Build { first_task: bundle }
            }
            Step::Run { bundle, task, shared } => {
                let Ok(count) = (shared.counter)(task, &mut self.worker, &mut Coverage::Whole) else {
                    return ControlFlow::Break(());
                };
                crew.queue().finished_task(bundle);
                if self.results.send(Finished { task, count }).is_err() {
                    return ControlFlow::Break(());
                }
                Activity::Task(task)
            }
            Step::Wait => return ControlFlow::Continue(()),
            Step::Done => return ControlFlow::Break(()),
        };
        crew.changed.notify_all();
        let length = start.elapsed();
        self.busy += length;
        self.track.add(self.number, activity, start, length);
        ControlFlow::Continue(())
    }
}
