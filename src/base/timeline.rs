//! What each worker did and when. Only a sweep asks for it.

use std::{
    iter,
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

use crossbeam::queue::SegQueue;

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
    slices: SegQueue<Slice>,
    pub pin_failed: AtomicBool,
}

impl Timeline {
    pub fn start() -> Timeline {
        Timeline { origin: Instant::now(), slices: SegQueue::new(), pin_failed: AtomicBool::new(false) }
    }

    /// For an activity that has just ended.
    pub fn add(&self, worker: usize, activity: Activity, start: Instant) {
        let (Activity::Build { first_task: task } | Activity::Task(task)) = activity;
        let is_build = matches!(activity, Activity::Build { .. });
        self.slices.push(Slice { worker, task, is_build, start: start - self.origin, end: self.origin.elapsed() });
    }

    pub fn take_slices(&self) -> Vec<Slice> {
        iter::from_fn(|| self.slices.pop()).collect()
    }
}
