//! Runs jobs on a pool and delivers their results in order, with only a few of them in memory.
//!
//! A worker that takes a job queues a one-place channel for its result. The reader empties those channels in turn,
//! and the queue is bounded, so a slow reader holds the workers back.
//!
//! In a pool of our own, workers wait for room in the queue. In the caller's pool they must not, because the reader may
//! never come back, or may need their threads first. There they leave, the reader calls them again, and it does jobs
//! itself rather than wait for one to start.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use crossbeam::channel::{Receiver, Sender, TryRecvError, bounded};
use rayon::ThreadPool;

use super::pool::start_pool;
use crate::{
    base::{Activity, Cancel, Error, Stopped, Track},
    run::Options,
};

struct Delivery<T> {
    result: T,
    worker: usize,
    start: Instant,
    length: Duration,
}

/// `None` marks the true end. Without it, the workers were stopped.
type Slot<T> = Option<Receiver<Delivery<T>>>;

pub struct Ordered<T> {
    slots: Receiver<Slot<T>>,
    ended: bool,
    cancel: Cancel,
    workers: Workers,
    delivered: usize,
    track: Track,
    pub busy: Vec<Duration>,
}

enum Workers {
    Own { _pool: ThreadPool },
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
        threads: usize,
        options: &Options,
        next_job: impl FnMut(&Cancel) -> Result<Option<Job>, Stopped> + Send + 'static,
        work: impl Fn(Job, &mut Scratch, &Cancel) -> Result<T, Stopped> + Send + Sync + 'static,
    ) -> Result<Ordered<T>, Error> {
        let (queue, slots) = bounded(3 * threads + 2);
        let cancel = options.cancel.child();
        let produce = producer(queue, cancel.clone(), next_job, work);
        let workers = if options.is_guest() {
            let guest = Guest { produce: Arc::new(produce), helpers: Arc::default(), most_helpers: threads - 1 };
            guest.call_helpers();
            Workers::Borrowed(guest)
        } else {
            let pool = start_pool(threads, options)?;
            // One on each thread: a job that uses rayon must not find a second worker to run inside itself.
            pool.spawn_broadcast(move |thread| drop(produce(thread.index(), Stay::ToTheEnd)));
            Workers::Own { _pool: pool }
        };
        let track = Track::new(options.timeline.clone());
        Ok(Ordered { slots, ended: false, cancel, workers, delivered: 0, track, busy: vec![Duration::ZERO; threads] })
    }

    pub fn next(&mut self) -> Result<Option<T>, Stopped> {
        if self.ended {
            return Ok(None);
        }
        self.cancel.check()?;
        let Some(slot) = self.receive(&self.slots)? else {
            self.ended = true;
            return Ok(None);
        };
        if let Workers::Borrowed(guest) = &self.workers {
            guest.call_helpers();
        }
        let Delivery { result, worker, start, length } = self.receive(&slot)?;
        self.busy[worker] += length;
        self.track.add(worker, Activity::Task(self.delivered), start, length);
        self.delivered += 1;
        Ok(Some(result))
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
        channel.recv().map_err(|_| Stopped)
    }
}

impl<T> Drop for Ordered<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn producer<T, Job, Scratch: Default>(
    queue: Sender<Slot<T>>,
    cancel: Cancel,
    next_job: impl FnMut(&Cancel) -> Result<Option<Job>, Stopped>,
    work: impl Fn(Job, &mut Scratch, &Cancel) -> Result<T, Stopped>,
) -> impl Fn(usize, Stay) -> Result<bool, Stopped> {
    let next_job = Mutex::new(next_job);
    move |worker, stay| {
        let mut scratch = Scratch::default();
        let mut has_worked = false;
        while !(has_worked && stay == Stay::ForOneJob) {
            cancel.check()?;
            let (slot, receiver) = bounded(1);
            // The lock keeps the slots in the order of the jobs, and lets nobody else take the last of the room.
            let mut next_job = next_job.lock().map_err(|_| Stopped)?;
            if stay != Stay::ToTheEnd && queue.is_full() {
                break;
            }
            let job = next_job(&cancel)?;
            queue.send(job.is_some().then_some(receiver)).map_err(|_| Stopped)?;
            drop(next_job);
            let Some(job) = job else { break };
            let start = Instant::now();
            let result = work(job, &mut scratch, &cancel)?;
            slot.send(Delivery { result, worker, start, length: start.elapsed() }).map_err(|_| Stopped)?;
            has_worked = true;
        }
        Ok(has_worked)
    }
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
