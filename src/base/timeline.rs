//! What each worker did and when. Only a sweep asks for it.

use std::{
    mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

/// A stretch of time that one worker spent on a task or a build.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Slice {
    /// Counted from 0.
    pub worker: usize,
    /// The number of the task; for a build, of the first task that it serves.
    pub task: usize,
    /// Whether the worker built the data that several tasks share, rather than ran one.
    pub is_build: bool,
    /// Since the run began.
    pub start: Duration,
    /// Since the run began.
    pub end: Duration,
}

pub(crate) enum Activity {
    Build { first_task: usize },
    Task(usize),
}

/// The record of one run.
pub(crate) struct Timeline {
    pub origin: Instant,
    tracks: Mutex<Vec<Vec<Slice>>>,
    pin_failed: AtomicBool,
}

impl Timeline {
    pub fn start() -> Timeline {
        Timeline { origin: Instant::now(), tracks: Mutex::default(), pin_failed: AtomicBool::new(false) }
    }

    pub fn report_failed_pin(&self) {
        self.pin_failed.store(true, Ordering::Relaxed);
    }

    pub fn pin_failed(&self) -> bool {
        self.pin_failed.load(Ordering::Relaxed)
    }

    /// The slices of the tracks that have been dropped.
    pub fn take_slices(&self) -> Vec<Slice> {
        mem::take(&mut *self.tracks()).concat()
    }

    fn tracks(&self) -> MutexGuard<'_, Vec<Vec<Slice>>> {
        self.tracks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gathers slices on one thread and hands them over when it is dropped, so that measuring adds no contention.
pub(crate) struct Track {
    timeline: Option<Arc<Timeline>>,
    slices: Vec<Slice>,
}

impl Track {
    /// Without a timeline it keeps nothing.
    pub fn new(timeline: Option<Arc<Timeline>>) -> Track {
        Track { timeline, slices: Vec::new() }
    }

    pub fn add(&mut self, worker: usize, activity: Activity, start: Instant, length: Duration) {
        let Some(timeline) = &self.timeline else { return };
        let (task, is_build) = match activity {
            Activity::Build { first_task } => (first_task, true),
            Activity::Task(task) => (task, false),
        };
        let start = start - timeline.origin;
        self.slices.push(Slice { worker, task, is_build, start, end: start + length });
    }
}

impl Drop for Track {
    fn drop(&mut self) {
        if let Some(timeline) = &self.timeline {
            timeline.tracks().push(mem::take(&mut self.slices));
        }
    }
}
