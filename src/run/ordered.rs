//! Runs jobs side by side and delivers their results in order, with only a few of them in memory. It serves lists,
//! samples and batches.
//!
//! A worker that takes a job queues a one-place channel for its result. The reader empties those channels in turn,
//! and the queue is bounded, so a slow reader holds the workers back.
//!
//! In a pool of our own, workers wait for room in the queue. In the caller's pool they must not, because the reader may
//! never come back, or may need their threads first. There they leave, the reader calls them again, and it does jobs
//! itself rather than wait for one to start.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use crossbeam::{
    channel::{Receiver, RecvTimeoutError, Sender, TryRecvError, bounded},
    utils::Backoff,
};
use rayon::ThreadPool;

use super::pool::{start_pool, start_threads};
use crate::{
    base::{Activity, Cancel, Error, Stopped},
    run::Options,
};

/// How often a wait looks whether it is cancelled.
const TICK: Duration = Duration::from_millis(20);

/// Whose code the jobs run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jobs {
    /// They are of like cost and have large results, so few may wait.
    Ours,
    /// They may differ a million times in cost, so the workers must be able to run far ahead of a slow one. They may
    /// also use rayon, so they must not run in a pool whose threads are all taken for good, and the next of
    /// them may wait for input.
    Callers,
}

/// `None` marks the true end. Without it, the workers were stopped.
type Slot<T> = thread::Result<Option<Receiver<thread::Result<T>>>>;

pub struct Ordered<T> {
    slots: Receiver<Slot<T>>,
    ended: bool,
    cancel: Cancel,
    workers: Workers,
}

enum Workers {
    Own { _pool: Option<ThreadPool> },
    Borrowed(Guest),
}

/// How long a worker stays, if the jobs last.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stay {
    ToTheEnd,
    WhileThereIsRoom,
    ForOneJob,
}

/// Does jobs as the worker of this number, and says whether it did any.
type Produce = dyn Fn(usize, Stay) -> Result<bool, Stopped> + Send + Sync;

impl<T: Send + 'static> Ordered<T> {
    pub fn start<Job: 'static, Scratch: Default + 'static>(
        jobs: Jobs,
        threads: usize,
        options: &Options,
        next_job: impl FnMut(&Cancel) -> Result<Option<Job>, Stopped> + Send + 'static,
        work: impl Fn(Job, &mut Scratch, &Cancel) -> Result<T, Stopped> + Send + Sync + 'static,
    ) -> Result<Ordered<T>, Error> {
        let (queue, slots) = bounded(if jobs == Jobs::Ours { 3 * threads + 2 } else { 64 * threads });
        let cancel = options.cancel.child();
        let produce: Arc<Produce> = Arc::new(producer(queue, options.clone().cancel(cancel.clone()), next_job, work));
        let workers = if options.is_guest() {
            let guest = Guest { produce, helpers: Arc::default(), most_helpers: threads - 1 };
            guest.call_helpers();
            Workers::Borrowed(guest)
        } else if jobs == Jobs::Ours {
            let pool = start_pool(threads, options)?;
            // One on each thread: a job that uses rayon must not find a second worker to run inside itself.
            pool.spawn_broadcast(move |thread| drop(produce(thread.index(), Stay::ToTheEnd)));
            Workers::Own { _pool: Some(pool) }
        } else {
            start_threads(threads, move |worker| drop(produce(worker, Stay::ToTheEnd)))?;
            Workers::Own { _pool: None }
        };
        Ok(Ordered { slots, ended: false, cancel, workers })
    }

    /// A panic in a job, or in the making of one, goes on from here.
    pub fn next(&mut self) -> Result<Option<T>, Stopped> {
        if self.ended {
            return Ok(None);
        }
        self.cancel.check()?;
        let Some(slot) = self.receive(&self.slots)?.unwrap_or_else(|panic| resume_unwind(panic)) else {
            self.ended = true;
            return Ok(None);
        };
        if let Workers::Borrowed(guest) = &self.workers {
            guest.call_helpers();
        }
        Ok(Some(self.receive(&slot)?.unwrap_or_else(|panic| resume_unwind(panic))))
    }

    /// A guest waits only where it can do no job. The queue is then full or has its end, so what it waits for is there
    /// or under way.
    fn receive<M>(&self, channel: &Receiver<M>) -> Result<M, Stopped> {
        if let Workers::Borrowed(guest) = &self.workers {
            loop {
                match channel.try_recv() {
                    Ok(message) => return Ok(message),
                    Err(TryRecvError::Empty) if (guest.produce)(0, Stay::ForOneJob)? => {}
                    Err(_) => break,
                }
            }
        }
        loop {
            match channel.recv_timeout(TICK) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => self.cancel.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(Stopped),
            }
        }
    }
}

impl<T> Drop for Ordered<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn producer<T, Job, Scratch: Default>(
    queue: Sender<Slot<T>>,
    Options { cancel, timeline, .. }: Options,
    next_job: impl FnMut(&Cancel) -> Result<Option<Job>, Stopped>,
    work: impl Fn(Job, &mut Scratch, &Cancel) -> Result<T, Stopped>,
) -> impl Fn(usize, Stay) -> Result<bool, Stopped> {
    // `None` after the last job.
    let (next_job, jobs) = (Mutex::new(Some(next_job)), AtomicUsize::new(0));
    move |worker, stay| {
        let mut scratch = Scratch::default();
        let mut has_worked = false;
        while !(has_worked && stay == Stay::ForOneJob) {
            cancel.check()?;
            let (slot, receiver) = bounded(1);
            // The lock keeps the slots in the order of the jobs, and lets nobody else take the last of the room.
            let Some(mut source) = lock_for(stay, &next_job) else { break };
            let has_room = stay == Stay::ToTheEnd || !queue.is_full();
            let Some(next_job) = source.as_mut().filter(|_| has_room) else { break };
            let job = match catch_panic(|| next_job(&cancel))? {
                Ok(Some(job)) => job,
                end => {
                    *source = None;
                    queue.send(end.map(|_| None)).map_err(|_| Stopped)?;
                    break;
                }
            };
            queue.send(Ok(Some(receiver))).map_err(|_| Stopped)?;
            let (task, start) = (jobs.fetch_add(1, Ordering::Relaxed), Instant::now());
            drop(source);
            let result = catch_panic(|| work(job, &mut scratch, &cancel))?;
            timeline.iter().for_each(|timeline| timeline.add(worker, Activity::Task(task), start));
            slot.send(result).map_err(|_| Stopped)?;
            has_worked = true;
        }
        Ok(has_worked)
    }
}

fn catch_panic<T>(work: impl FnOnce() -> Result<T, Stopped>) -> Result<thread::Result<T>, Stopped> {
    catch_unwind(AssertUnwindSafe(work)).map_or_else(|panic| Ok(Err(panic)), |result| result.map(Ok))
}

/// A helper soon gives up: rayon may have started it inside work that the holder of the lock is waiting for.
fn lock_for<T>(stay: Stay, mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    if stay != Stay::WhileThereIsRoom {
        return mutex.lock().ok();
    }
    let backoff = Backoff::new();
    while !backoff.is_completed() {
        if let Ok(guard) = mutex.try_lock() {
            return Some(guard);
        }
        backoff.snooze();
    }
    None
}

/// The reader's hold on the work, in the caller's pool.
struct Guest {
    produce: Arc<Produce>,
    /// Those that were called and have not left.
    helpers: Arc<AtomicUsize>,
    most_helpers: usize,
}

impl Guest {
    fn call_helpers(&self) {
        // A reader that was moved out of the pool works alone: `spawn` would start rayon's global pool.
        if rayon::current_thread_index().is_none() {
            return;
        }
        for worker in self.helpers.load(Ordering::Relaxed) + 1..=self.most_helpers {
            self.helpers.fetch_add(1, Ordering::Relaxed);
            let helpers = Arc::clone(&self.helpers);
            // In a busy pool a helper may start long after the reader has gone.
            let produce = Arc::downgrade(&self.produce);
            rayon::spawn(move || {
                produce.upgrade().map(|produce| produce(worker, Stay::WhileThereIsRoom));
                helpers.fetch_sub(1, Ordering::Relaxed);
            });
        }
    }
}
