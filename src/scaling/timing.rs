//! The statistics of the runs at one thread count.

use serde::{Deserialize, Serialize};

use super::measurement::{Measurement, Times};

/// The runs at one thread count. It serialises as a result in the JSON of `nqueens bench`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// The number of workers.
    pub threads: usize,
    /// The wall time of each run, in order. There is at least one.
    pub seconds: Vec<f64>,
    /// Of `seconds`.
    pub median: f64,
    /// The slowest run less the fastest, over the median.
    pub spread: f64,
    /// The median of one thread over this one. In a weak sweep, what one thread would take for this share over this
    /// median, judged from the tasks that both ran.
    pub speedup: f64,
    /// The speed-up over the threads.
    pub efficiency: f64,
    /// The serial share that would explain this speed-up: the Karp-Flatt metric, or Gustafson's in a weak sweep. One
    /// thread has none.
    pub serial_fraction: Option<f64>,
    /// The mean busy time of a worker over the longest, as the median of the runs. 1 is even.
    pub balance: f64,
    /// The processor time of the whole process during each run.
    pub cpu_seconds: Vec<f64>,
    /// The tasks of a run.
    pub tasks: usize,
    /// In a weak sweep, the share of the whole count that a run does, by the plan's model.
    pub share: Option<f64>,
    /// Where the efficiency went.
    pub lost: Losses,
    /// At least this share of the workers' busy time was spent without a processor, as the median of the runs.
    pub preempted: f64,
}

/// Shares of the workers' time that add up to 1 with the efficiency. Each is what the median run spent that way beyond
/// the median run of one thread, so it can be negative.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Losses {
    /// Workers had nothing to do while others ran tasks.
    pub idle: f64,
    /// Workers had nothing to do before the first task or after the last: planning, starting threads, the first build.
    pub setup: f64,
    /// The same work took longer: shared caches and cores, a lower clock, or waiting for a processor.
    pub slower: f64,
}

impl Timing {
    /// `baseline` has the runs of one thread. Neither may be empty.
    pub(super) fn new(threads: usize, runs: &[Measurement], baseline: &[Measurement], share: Option<f64>) -> Timing {
        let [times, alone] = [runs, baseline].map(median_times);
        // What the steps of this run would take on one thread. The plan's model is too rough to say that of a share.
        let work = match times.common.zip(alone.common) {
            Some((common, common_alone)) => times.busy * (common_alone / common),
            None => alone.busy,
        };
        let workers = threads as f64;
        let speedup = (alone.wall + (work - alone.busy)) / times.wall;
        let serial_fraction = match share {
            Some(_) => (workers - speedup) / (workers - 1.0),
            None => (1.0 / speedup - 1.0 / workers) / (1.0 - 1.0 / workers),
        };
        let seconds: Vec<f64> = runs.iter().map(|run| run.times.wall).collect();
        let fastest = seconds.iter().copied().fold(times.wall, f64::min);
        let slowest = seconds.iter().copied().fold(times.wall, f64::max);
        let capacity = workers * times.wall;
        Timing {
            threads,
            seconds,
            median: times.wall,
            spread: (slowest - fastest) / times.wall,
            speedup,
            efficiency: speedup / workers,
            serial_fraction: (threads > 1).then_some(serial_fraction),
            balance: median(runs.iter().map(|run| run.balance)),
            cpu_seconds: runs.iter().map(|run| run.cpu_seconds).collect(),
            tasks: runs[0].tasks,
            share,
            lost: Losses {
                idle: (times.idle - alone.idle) / capacity,
                setup: (times.setup - alone.setup) / capacity,
                slower: (times.busy - work) / capacity,
            },
            preempted: median(runs.iter().map(preempted)),
        }
    }
}

fn preempted(run: &Measurement) -> f64 {
    if run.cpu_seconds < run.times.busy { 1.0 - run.cpu_seconds / run.times.busy } else { 0.0 }
}

/// Of the run with the median wall time, so that the parts still add up.
fn median_times(runs: &[Measurement]) -> Times {
    let [lower, upper] = middle_two(runs.iter().map(|run| run.times), |times| times.wall);
    lower.midpoint(upper)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let [lower, upper] = middle_two(values, |&value| value);
    lower.midpoint(upper)
}

/// The same one twice, of an odd number.
fn middle_two<T: Copy>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> f64) -> [T; 2] {
    let mut items: Vec<T> = items.collect();
    items.sort_by(|a, b| key(a).total_cmp(&key(b)));
    [items[(items.len() - 1) / 2], items[items.len() / 2]]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(threads: usize, wall: f64, setup: f64, busy: f64) -> Measurement {
        let times = Times { wall, setup, idle: threads as f64 * wall - setup - busy, busy, common: None };
        Measurement { times, cpu_seconds: 0.75 * busy, tasks: 1, balance: wall / 8.0 }
    }

    #[test]
    fn the_statistics_follow_their_definitions() {
        let runs = [run(4, 5.0, 6.0, 11.0), run(4, 3.0, 2.0, 9.0), run(4, 2.0, 0.0, 8.0), run(4, 7.0, 1.0, 20.0)];
        let timing = Timing::new(4, &runs, &[run(1, 10.0, 1.0, 9.0)], None);
        assert_eq!([timing.median, timing.spread, timing.speedup, timing.efficiency], [4.0, 1.25, 2.5, 0.625]);
        assert!((timing.serial_fraction.unwrap() - 0.2).abs() < 1e-12);
        assert_eq!([timing.balance, timing.preempted], [0.5, 0.25]);
        assert_eq!([timing.lost.idle, timing.lost.setup, timing.lost.slower], [0.125, 0.1875, 0.0625]);
    }

    #[test]
    fn a_share_that_was_larger_than_its_model_is_no_loss() {
        let weak = |run: Measurement, common| Measurement { times: Times { common: Some(common), ..run.times }, ..run };
        let baseline = [weak(run(1, 2.0, 0.0, 2.0), 2.0)];
        let as_fast = Timing::new(4, &[weak(run(4, 3.0, 0.0, 12.0), 2.0)], &baseline, Some(0.1));
        assert_eq!([as_fast.speedup, as_fast.lost.slower], [4.0, 0.0]);
        let half_as_fast = Timing::new(5, &[weak(run(5, 4.0, 0.0, 20.0), 4.0)], &baseline, Some(0.1));
        assert_eq!([half_as_fast.speedup, half_as_fast.lost.slower], [2.5, 0.5]);
        assert_eq!(half_as_fast.serial_fraction, Some(0.625));
    }
}
