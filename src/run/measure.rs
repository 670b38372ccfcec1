//! Measurements that need the library's insides. Each has a script, and is skipped by `cargo test`.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    time::{Duration, Instant},
};

use super::{
    engine::{self, Engine, Worker},
    queue::{Queue, Step},
};
use crate::{
    base::{Cancel, Coverage, published, work},
    board::Grid,
    plan::{Choice, Method, Plan, Shard},
    reference,
    simd::Kernel,
};

fn setting(name: &str) -> Option<u32> {
    std::env::var(name).ok().filter(|value| !value.is_empty()).map(|value| value.parse().unwrap())
}

/// The time of every step of a count on one thread.
struct Recording {
    /// By the first of the siblings.
    builds: HashMap<usize, Duration>,
    tasks: Vec<Duration>,
    counts: Vec<u128>,
}

impl Recording {
    fn new(engine: &dyn Engine, tasks: &[usize]) -> Recording {
        let cancel = Cancel::new();
        let mut worker = Worker::new(&cancel);
        let mut recording = Recording {
            builds: HashMap::new(),
            tasks: vec![Duration::ZERO; tasks.len()],
            counts: vec![0; tasks.len()],
        };
        // Thread time, so that other load on the machine does not pass for an uneven plan.
        let now = || cpu_time::ThreadTime::now();
        for bundle in engine::bundles(engine, tasks).0 {
            let start = now();
            let counter = engine.prepare(bundle.first, &cancel).unwrap();
            recording.builds.insert(bundle.first, start.elapsed());
            for task in bundle.tasks {
                let start = now();
                recording.counts[task] = counter(task, &mut worker, &mut Coverage::Whole).unwrap();
                recording.tasks[task] = start.elapsed();
            }
        }
        recording
    }

    /// What these tasks and their builds take on one thread.
    fn work(&self, engine: &dyn Engine, tasks: &[usize]) -> Duration {
        let builds = engine::bundles(engine, tasks).0.into_iter().map(|bundle| engine.siblings(bundle.first).start);
        builds.map(|first| self.builds[&first]).chain(tasks.iter().map(|&task| self.tasks[task])).sum()
    }

    /// Runs the steps through the real queue.
    fn replay(&self, engine: &dyn Engine, tasks: &[usize], workers: usize) -> Duration {
        let (bundles, needs) = engine::bundles(engine, tasks);
        let mut queue = Queue::new(bundles, workers, needs.shared(workers));
        let mut now = Duration::ZERO;
        let mut running = BinaryHeap::new();
        loop {
            match if running.len() < workers { queue.next() } else { Step::Wait } {
                Step::Build { bundle } => running.push(Reverse((now + self.builds[&bundle], bundle, true))),
                Step::Run { bundle, task, .. } => running.push(Reverse((now + self.tasks[task], bundle, false))),
                Step::Wait | Step::Done => {
                    let Some(Reverse((end, bundle, is_build))) = running.pop() else { return now };
                    now = end;
                    if is_build { queue.built(bundle, ()) } else { queue.finished_task(bundle) }
                }
            }
        }
    }
}

#[test]
#[ignore = "a measurement that takes minutes; run scripts/replay"]
fn replay_on_many_workers() {
    let n = setting("NQUEENS_SIZE").unwrap_or(22) as usize;
    let start = Instant::now();
    let plan = Plan::new(&Grid::empty(n).rows, Choice::new(Method::Split, setting("NQUEENS_PLAN")).unwrap());
    let engine = &*engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap());
    let tasks: Vec<usize> = plan.tasks_of(None).collect();
    let builds = engine::bundles(engine, &tasks).0.len();
    let planning = start.elapsed();

    let recording = Recording::new(engine, &tasks);
    assert_eq!(Some(recording.counts.iter().sum()), published::all(n));
    let work = planning + recording.work(engine, &tasks);
    println!("n={n}, plan {}: {builds} builds, {} tasks", plan.version, tasks.len());
    println!(
        "{work:.2?} of work, {planning:.2?} of it serial, {:.2?} builds",
        recording.builds.values().sum::<Duration>()
    );
    for section in plan.sections() {
        let count: u128 = recording.counts[section.tasks.clone()].iter().sum();
        let time = recording.work(engine, &tasks[section.tasks.clone()]);
        let longest = recording.tasks[section.tasks.clone()].iter().max().unwrap();
        println!(
            "{:?} black queens: {count} solutions in {time:.2?}, longest task {longest:.2?}",
            section.black_queens
        );
    }
    for workers in [2, 64, 256] {
        let wall = planning + recording.replay(engine, &tasks, workers);
        let efficiency = 100.0 * work.div_duration_f64(wall) / workers as f64;
        println!("{workers} simulated workers: {wall:.3?}, efficiency {efficiency:.1}%");
    }
    let shard = |index| recording.work(engine, &Vec::from_iter(plan.tasks_of(Some(Shard { index, of: 8 })))) + planning;
    let shards: Vec<Duration> = (1..=8).map(shard).collect();
    let together: Duration = shards.iter().sum();
    let slowest = shards.iter().max().unwrap().div_duration_f64(together / 8);
    println!(
        "8 simulated shards: the slowest {slowest:.3} of the mean, together {:.3} runs",
        together.div_duration_f64(work)
    );
}

#[test]
#[ignore = "a measurement; run scripts/work"]
fn count_the_work() {
    let n = setting("NQUEENS_SIZE").unwrap_or(18) as usize;
    let plan = Plan::new(&Grid::empty(n).rows, Choice::new(Method::Auto, setting("NQUEENS_PLAN")).unwrap());
    let counts = reference::task_counts(&*engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap()), plan.len());
    assert_eq!(Some(counts.iter().sum()), published::all(n));
    let [placements, leaf_tests, survivors, queens] = work::so_far();
    println!("n={n} by {}, plan {}:", plan.method, plan.version);
    println!("{placements} placements, {leaf_tests} leaf tests, {survivors} survivors, {queens} queens put down");
}
