//! Runs numbered tasks on the pool, and brings their counts back to the calling thread.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crossbeam::channel::{Sender, bounded};

use super::{
    pool::start_pool,
    queue::{Group, Queue, Step},
};
use crate::{
    cancel::{Cancel, Stopped},
    error::Error,
    options::Options,
};

/// Results wait this long at most. Waking for each would take a processor from the workers.
const TICK: Duration = Duration::from_millis(25);
const MOST_WAITING: usize = 1 << 14;

pub trait Work: Sync {
    type Shared: Send + Sync;
    type Scratch: Default;

    fn build(&self, group: usize, cancel: &Cancel) -> Result<Self::Shared, Stopped>;
    fn run(
        &self,
        task: usize,
        shared: &Self::Shared,
        scratch: &mut Self::Scratch,
        cancel: &Cancel,
    ) -> Result<u128, Stopped>;
}

/// A function of the task's number is work that shares nothing.
impl<F: Fn(usize, &Cancel) -> Result<u128, Stopped> + Sync> Work for F {
    type Shared = ();
    type Scratch = ();

    fn build(&self, _: usize, _: &Cancel) -> Result<(), Stopped> {
        Ok(())
    }

    fn run(&self, task: usize, (): &(), (): &mut (), cancel: &Cancel) -> Result<u128, Stopped> {
        self(task, cancel)
    }
}

struct Crew<'a, W: Work> {
    work: &'a W,
    queue: Mutex<Queue<W::Shared>>,
    changed: Condvar,
    cancel: Cancel,
}

/// Calls `collect` on every tick with the tasks that have ended and their counts, also after a cancellation.
/// Returns how long each worker was busy, and only if every task was collected.
pub fn run_tasks<W: Work>(
    work: &W,
    groups: Vec<Group>,
    (threads, budget): (usize, u64),
    options: &Options,
    mut collect: impl FnMut(&[(usize, u128)]) -> Result<(), Error>,
) -> Result<Vec<Duration>, Error> {
    let mut missing: usize = groups.iter().map(|group| group.tasks.len()).sum();
    let pool = start_pool(threads, options.pin)?;
    let queue = Mutex::new(Queue::new(groups, threads, budget));
    let crew = &Crew { work, queue, changed: Condvar::new(), cancel: options.cancel.child() };
    let (result_sender, results) = bounded(missing.clamp(1, MOST_WAITING));
    let (busy_sender, busy_times) = bounded(threads);
    pool.in_place_scope(move |scope| {
        for _ in 0..threads {
            let (results, busy) = (result_sender.clone(), busy_sender.clone());
            scope.spawn(move |_| busy.send(crew.work(&results)).unwrap_or_default());
        }
        drop((result_sender, busy_sender));
        // However this thread leaves, the workers must too.
        let _stop = CancelOnDrop(&crew.cancel);
        let mut busy = Vec::new();
        loop {
            let ended = busy_times.recv_timeout(TICK).map(|time| busy.push(time)).is_err_and(|e| e.is_disconnected());
            let counts: Vec<(usize, u128)> = results.try_iter().take(MOST_WAITING).collect();
            missing -= counts.len();
            collect(&counts)?;
            if ended {
                return if missing == 0 { Ok(busy) } else { Err(Error::Cancelled) };
            }
        }
    })
}

struct CancelOnDrop<'a>(&'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl<W: Work> Crew<'_, W> {
    fn queue(&self) -> MutexGuard<'_, Queue<W::Shared>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, results: &Sender<(usize, u128)>) -> Duration {
        // A worker that panics leaves its step undone, and the others must not wait for it.
        let stop = CancelOnDrop(&self.cancel);
        let (mut scratch, mut busy) = (W::Scratch::default(), Duration::ZERO);
        while let Some(step) = self.wait_for_step() {
            let start = Instant::now();
            match step {
                Step::Build { group } => {
                    let Ok(shared) = self.work.build(group, &self.cancel) else { break };
                    self.queue().built(group, shared);
                }
                Step::Run { group, task, shared } => {
                    let Ok(count) = self.work.run(task, &shared, &mut scratch, &self.cancel) else { break };
                    self.queue().finished_task(group);
                    if results.send((task, count)).is_err() {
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

    fn wait_for_step(&self) -> Option<Step<W::Shared>> {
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
