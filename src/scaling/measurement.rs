//! Where the time of one run went.

use std::{ops::Range, time::Duration};

use crate::base::Slice;

/// All in seconds. `setup`, `idle` and `busy` are summed over the workers, and add up to the threads times `wall`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times {
    pub wall: f64,
    /// Without work before the first task began, or after the last had ended.
    pub setup: f64,
    /// Without work in between.
    pub idle: f64,
    /// In tasks and builds.
    pub busy: f64,
    /// In a weak sweep, the part of `busy` in the tasks that one thread also runs.
    pub common: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Measurement {
    pub times: Times,
    pub cpu_seconds: f64,
    pub tasks: usize,
    pub balance: f64,
}

impl Times {
    pub fn new(threads: usize, wall: Duration, slices: &[Slice], common_tasks: Option<Range<usize>>) -> Times {
        let tasks = || slices.iter().filter(|slice| !slice.is_build);
        let first = tasks().map(|slice| slice.start).min().unwrap_or(wall);
        let last = tasks().map(|slice| slice.end).max().unwrap_or(wall);
        let length = |slice: &Slice| (slice.end - slice.start).as_secs_f64();
        let early_builds: Duration = slices.iter().map(|slice| slice.end.min(first).saturating_sub(slice.start)).sum();
        let workers = threads as f64;
        let setup = workers * (wall - (last - first)).as_secs_f64() - early_builds.as_secs_f64();
        let busy = slices.iter().map(length).sum();
        let common = common_tasks.map(|common| tasks().filter(|slice| common.contains(&slice.task)).map(length).sum());
        let wall = wall.as_secs_f64();
        Times { wall, setup, idle: workers * wall - setup - busy, busy, common }
    }

    pub fn midpoint(self, other: Times) -> Times {
        Times {
            wall: self.wall.midpoint(other.wall),
            setup: self.setup.midpoint(other.setup),
            idle: self.idle.midpoint(other.idle),
            busy: self.busy.midpoint(other.busy),
            common: self.common.zip(other.common).map(|(one, other)| one.midpoint(other)),
        }
    }
}

/// The mean of the workers' busy times over the longest.
pub fn balance(threads: usize, slices: &[Slice]) -> f64 {
    let mut busy = vec![Duration::ZERO; threads];
    slices.iter().for_each(|slice| busy[slice.worker] += slice.end - slice.start);
    match busy.iter().max() {
        Some(longest) if !longest.is_zero() => {
            busy.iter().sum::<Duration>().div_duration_f64(*longest) / busy.len() as f64
        }
        _ => 1.0,
    }
}

#[cfg(test)]
#[test]
fn every_second_of_every_worker_is_accounted_for() {
    let seconds = Duration::from_secs;
    let slice =
        |worker, task, is_build, start, end| Slice { worker, task, is_build, start: seconds(start), end: seconds(end) };
    // second    0 1 2 3 4 5 6 7 8 9
    // worker 0  . B B 0 0 0 0 0 0 .
    // worker 1  . . B B 1 1 . . . .
    let slices = [slice(0, 0, true, 1, 3), slice(0, 0, false, 3, 9), slice(1, 1, true, 2, 4), slice(1, 1, false, 4, 6)];
    let times = Times::new(2, seconds(10), &slices, Some(1..2));
    assert_eq!(times, Times { wall: 10.0, setup: 5.0, idle: 3.0, busy: 12.0, common: Some(2.0) });
    assert_eq!(Times::new(2, seconds(1), &[], None), Times { wall: 1.0, setup: 2.0, ..Times::default() });
    assert_eq!(balance(3, &slices), 0.5);
}
