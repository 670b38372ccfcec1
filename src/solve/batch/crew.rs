//! The threads of a batch: one takes the puzzles from their iterator, and the others solve them.
//!
//! A listing's `Ordered` does not fit. Puzzles differ a million times in cost, so the workers must be able to run far
//! ahead of a slow one; the iterator may wait for input; and the solving function may use rayon, whose waiting
//! threads would take up each other's endless loops.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Arc,
    thread,
    time::Duration,
};

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::LEAD;
use crate::{
    base::{Cancel, Error, Stopped},
    run,
};

/// Puzzles that wait beyond one for each worker, so that quick ones do not each cost a switch of threads.
const SPARE_PUZZLES: usize = 16;
/// How often a wait looks whether it is cancelled.
const TICK: Duration = Duration::from_millis(20);

/// Where the answer to one puzzle, or the panic in its place, will arrive.
type Slot<T> = Receiver<thread::Result<T>>;

pub(super) struct Crew<T> {
    /// In the order of the puzzles. `None` marks the true end; without it, the threads were stopped.
    slots: Receiver<Option<Slot<T>>>,
    cancel: Cancel,
}

impl<T: Send + 'static> Crew<T> {
    pub fn start<Puzzle: Send + 'static>(
        workers: usize,
        cancel: &Cancel,
        mut puzzles: impl Iterator<Item = Puzzle> + Send + 'static,
        solve: impl Fn(Puzzle, &Cancel) -> T + Send + Sync + 'static,
    ) -> Result<Crew<T>, Error> {
        let (announce, slots) = bounded(LEAD * workers);
        let (offer, jobs) = bounded::<(Puzzle, Sender<_>)>(workers + SPARE_PUZZLES);
        let crew = Crew { slots, cancel: cancel.child() };
        let solve = Arc::new(solve);
        for started in 0..workers {
            let jobs = jobs.clone();
            let solve = Arc::clone(&solve);
            let cancel = crew.cancel.clone();
            spawn(started, workers, move || {
                for (puzzle, slot) in jobs {
                    cancel.check().ok()?;
                    slot.send(catch_unwind(AssertUnwindSafe(|| solve(puzzle, &cancel)))).ok()?;
                }
                Some(())
            })?;
        }
        spawn(workers, workers, move || {
            while let Some(taken) = catch_unwind(AssertUnwindSafe(|| puzzles.next())).transpose() {
                let (slot, answer) = bounded(1);
                announce.send(Some(answer)).ok()?;
                match taken {
                    Ok(puzzle) => offer.send((puzzle, slot)).ok()?,
                    Err(panic) => return slot.send(Err(panic)).ok(),
                }
            }
            announce.send(None).ok()
        })?;
        Ok(crew)
    }

    fn next_answer(&self) -> Result<Option<T>, Stopped> {
        let Some(slot) = self.wait_for(&self.slots)? else { return Ok(None) };
        let answer = self.wait_for(&slot)?.unwrap_or_else(|panic| resume_unwind(panic));
        // The end of the whole batch must not pass for the time limit of one puzzle.
        self.cancel.check()?;
        Ok(Some(answer))
    }

    fn wait_for<Message>(&self, channel: &Receiver<Message>) -> Result<Message, Stopped> {
        loop {
            match channel.recv_timeout(TICK) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => self.cancel.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(Stopped),
            }
        }
    }
}

impl<T: Send + 'static> Iterator for Crew<T> {
    type Item = Result<T, Stopped>;

    /// Must not be called again after the end.
    fn next(&mut self) -> Option<Result<T, Stopped>> {
        self.next_answer().transpose()
    }
}

impl<T> Drop for Crew<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// `work` gives `None` when it ends early, because nobody wants its results.
fn spawn(started: usize, workers: usize, work: impl FnOnce() -> Option<()> + Send + 'static) -> Result<(), Error> {
    run::spawn(started, || _ = work()).map_err(|error| run::cannot_start(workers, error))
}
