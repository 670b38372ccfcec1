//! Runs jobs on the pool and delivers their results in order, with only a few of them in memory.
//!
//! A worker that takes a job queues a one-place channel for its result. The reader empties those channels in turn,
//! and the queue is bounded, so a slow reader holds the workers back.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crossbeam::channel::{Receiver, bounded};
use rayon::ThreadPool;

use super::pool::start_pool;
use crate::{
    cancel::{Cancel, Stopped},
    error::Error,
    options::Options,
};

/// A result, the worker that made it, and how long that took.
type Delivery<T> = (T, usize, Duration);

pub struct Ordered<T> {
    /// `None` marks the true end. Without it, the workers were stopped.
    slots: Receiver<Option<Receiver<Delivery<T>>>>,
    ended: bool,
    cancel: Cancel,
    pub busy: Vec<Duration>,
    _pool: ThreadPool,
}

impl<T: Send + 'static> Ordered<T> {
    pub fn start<Job, Scratch: Default>(
        threads: usize,
        options: &Options,
        next_job: impl FnMut(&Cancel) -> Result<Option<Job>, Stopped> + Send + 'static,
        work: impl Fn(Job, &mut Scratch, &Cancel) -> Result<T, Stopped> + Send + Sync + 'static,
    ) -> Result<Ordered<T>, Error> {
        let pool = start_pool(threads, options.pin)?;
        let (queue, slots) = bounded(3 * threads + 2);
        let (cancel, shared) = (options.cancel.child(), Arc::new((Mutex::new(next_job), work)));
        for worker in 0..threads {
            let (queue, cancel, shared) = (queue.clone(), cancel.clone(), Arc::clone(&shared));
            let work_until_stopped = move || -> Option<()> {
                let ((next_job, work), mut scratch) = (&*shared, Scratch::default());
                loop {
                    cancel.check().ok()?;
                    let (slot, receiver) = bounded(1);
                    // The lock keeps the slots in the order of the jobs.
                    let mut next_job = next_job.lock().ok()?;
                    let job = next_job(&cancel).ok()?;
                    queue.send(job.is_some().then_some(receiver)).ok()?;
                    drop(next_job);
                    let start = Instant::now();
                    let result = work(job?, &mut scratch, &cancel).ok()?;
                    slot.send((result, worker, start.elapsed())).ok()?;
                }
            };
            pool.spawn(move || work_until_stopped().unwrap_or_default());
        }
        Ok(Ordered { slots, ended: false, cancel, busy: vec![Duration::ZERO; threads], _pool: pool })
    }

    pub fn next(&mut self) -> Result<Option<T>, Stopped> {
        if self.ended {
            return Ok(None);
        }
        self.cancel.check()?;
        let Some(slot) = self.slots.recv().map_err(|_| Stopped)? else {
            self.ended = true;
            return Ok(None);
        };
        let (result, worker, time) = slot.recv().map_err(|_| Stopped)?;
        self.busy[worker] += time;
        Ok(Some(result))
    }
}

impl<T> Drop for Ordered<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
