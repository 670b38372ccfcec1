//! Measurements that need the library's insides, and so are compiled with its unit tests. Each has a script, and is
//! skipped by `cargo test`.

use std::{cmp::Reverse, collections::BinaryHeap, time::Instant};

use super::{
    engine::{self, Demand, Engine, Worker},
    queue::{Queue, Step},
};
use crate::{
    base::{Cancel, LoopCoverage, published, thread_seconds, work},
    plan::{Choice, Grid, Method, Plan, Shard},
    reference,
    simd::Kernel,
};

/// Samples that stand for the tasks of a band, where they are not all timed.
const SAMPLES: usize = 12;

fn setting(name: &str) -> Option<u32> {
    std::env::var(name).ok().filter(|value| !value.is_empty()).map(|value| value.parse().unwrap())
}

/// In thread time, so that other load on the machine does not pass for an uneven plan.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = thread_seconds();
    (work(), thread_seconds() - start)
}

/// The seconds of a band's set-up.
struct Build {
    first_task: usize,
    begin: f64,
    portions: Vec<f64>,
}

/// The seconds of every step of a count on one thread.
struct Recording<'a> {
    engine: &'a dyn Engine,
    builds: Vec<Build>,
    tasks: Vec<f64>,
}

impl<'a> Recording<'a> {
    /// Times so many `bands` of each level, in samples, and scales the others from them by the plan's model. Without
    /// that, it times every step, and checks the count.
    fn new(plan: &Plan, n: usize, engine: &'a dyn Engine, bands: Option<usize>) -> Recording<'a> {
        let mut recording = Recording { engine, builds: Vec::new(), tasks: Vec::new() };
        let (cancel, mut total) = (&Cancel::new(), 0);
        let worker = &mut Worker::new(cancel);
        for section in plan.sections() {
            let bundles = engine::bundles(engine, &Vec::from_iter(section.tasks.clone())).0;
            let cost = |first: usize| plan.costs().of_all(engine.siblings(first)) as f64;
            let (parts, mut done) = (bands.unwrap_or(bundles.len()).min(bundles.len()), 0);
            for part in 1..=parts {
                let alike = &bundles[done..bundles.len() * part / parts];
                done += alike.len();
                let model = &alike[alike.len() / 2];
                let (begun, begin) = timed(|| engine.begin(model.first, Demand::ALL, cancel).unwrap());
                let build = |portion| timed(|| (begun.build)(portion, cancel).unwrap()).1;
                let portions: Vec<f64> = (0..begun.portions.len()).map(build).collect();
                recording.builds.extend(alike.iter().map(|bundle| {
                    let scale = bundle.bytes as f64 / model.bytes as f64;
                    let portions = portions.iter().map(|seconds| seconds * scale).collect();
                    Build { first_task: bundle.first, begin: begin * scale, portions }
                }));
                let tasks = engine.siblings(model.first);
                if bands.is_none() {
                    for task in tasks {
                        let (count, seconds) =
                            timed(|| (begun.counter)(task, worker, &mut LoopCoverage::Whole).unwrap());
                        recording.tasks.push(seconds);
                        total += count;
                    }
                    continue;
                }
                let mut rng = fastrand::Rng::with_seed(0);
                let mut pace = 0.0;
                for _ in 0..SAMPLES {
                    let task = plan.costs().task_at(tasks.clone(), rng.f64());
                    let mut sample = LoopCoverage::sample(rng.fork(), thread_seconds, [rng.f64(), rng.f64()]);
                    let start = sample.seconds();
                    (begun.counter)(task, worker, &mut sample).unwrap();
                    pace += (sample.seconds() - start) / plan.costs().of(task) as f64 / SAMPLES as f64;
                }
                let all = alike.iter().flat_map(|bundle| bundle.tasks.iter().rev());
                recording.tasks.extend(all.map(|&task| pace * plan.costs().of(task) as f64));
                println!(
                    "the band of task {}: {:.2} s, after {begin:.2} s and {portions:.2?}",
                    model.first,
                    pace * cost(model.first)
                );
            }
        }
        assert!(bands.is_some() || Some(total) == published::all(n));
        recording
    }

    fn build(&self, task: usize) -> &Build {
        &self.builds[self.builds.partition_point(|build| build.first_task <= task) - 1]
    }

    /// What the builds for these tasks take on one thread.
    fn builds(&self, tasks: &[usize]) -> f64 {
        let builds = engine::bundles(self.engine, tasks).0.into_iter().map(|bundle| self.build(bundle.first));
        builds.map(|build| build.begin + build.portions.iter().sum::<f64>()).sum()
    }

    /// Likewise, with the tasks.
    fn work(&self, tasks: &[usize]) -> f64 {
        self.builds(tasks) + tasks.iter().map(|&task| self.tasks[task]).sum::<f64>()
    }

    /// Runs the steps through the real queue, and returns the seconds until all have ended.
    fn replay(&self, tasks: &[usize], workers: usize) -> f64 {
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        enum Kind {
            Begin,
            Portion,
            Task,
        }
        let (bundles, needs) = engine::bundles(self.engine, tasks);
        let mut queue = Queue::new(bundles, workers, needs.shared(workers));
        let mut now = 0.0;
        let mut running = BinaryHeap::new();
        loop {
            let (seconds, bundle, kind) = match if running.len() < workers { queue.next() } else { Step::Wait } {
                Step::Begin { bundle, .. } => (self.build(bundle).begin, bundle, Kind::Begin),
                Step::Build { bundle, portion, .. } => (self.build(bundle).portions[portion], bundle, Kind::Portion),
                Step::Run { bundle, task, .. } => (self.tasks[task], bundle, Kind::Task),
                Step::Wait | Step::Done => {
                    let Some(Reverse((end, bundle, kind))) = running.pop() else { return now };
                    now = f64::from_bits(end);
                    match kind {
                        Kind::Begin => queue.begun(bundle, (), self.build(bundle).portions.len()),
                        Kind::Portion => queue.finished_portion(bundle),
                        Kind::Task => queue.finished_task(bundle),
                    }
                    continue;
                }
            };
            // Positive floats sort as their bits do.
            running.push(Reverse(((now + seconds).to_bits(), bundle, kind)));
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
    let bands = engine::bundles(engine, &tasks).0.len();
    let planning = start.elapsed().as_secs_f64();

    let recording = Recording::new(&plan, n, engine, setting("NQUEENS_BANDS").map(|bands| bands.max(1) as usize));
    let work = planning + recording.work(&tasks);
    println!("n={n}, plan {}: {bands} bands, {} tasks", plan.version, tasks.len());
    let builds = 100.0 * recording.builds(&tasks) / work;
    println!("{work:.2} s of work, {planning:.2} s of it serial, {builds:.1}% builds");
    for section in plan.sections() {
        let seconds = recording.work(&tasks[section.tasks.clone()]);
        let longest = recording.tasks[section.tasks.clone()].iter().copied().fold(0.0, f64::max);
        println!("{:?} black queens: {seconds:.2} s, longest task {longest:.2} s", section.black_queens);
    }
    let simulate = |what: &str, tasks: &[usize], workers: usize| {
        let wall = planning + recording.replay(tasks, workers);
        let efficiency = 100.0 * (planning + recording.work(tasks)) / wall / workers as f64;
        println!("{what} on {workers} simulated workers: {wall:.3} s, efficiency {efficiency:.1}%");
    };
    [2, 64, 256].into_iter().for_each(|workers| simulate("all", &tasks, workers));
    let shard = |index, of| Vec::from_iter(plan.tasks_of(Some(Shard { index, of })));
    if let hours @ 2.. = (work / 192.0 / 3600.0).round() as u32 {
        for index in [1, 2, hours.div_ceil(2), hours] {
            simulate(&format!("shard {index}/{hours}"), &shard(index, hours), 192);
        }
    }
    let shards: Vec<f64> = (1..=8).map(|index| planning + recording.work(&shard(index, 8))).collect();
    let together: f64 = shards.iter().sum();
    let slowest = shards.iter().copied().fold(0.0, f64::max) / (together / 8.0);
    println!("8 simulated shards: the slowest {slowest:.3} of the mean, together {:.3} runs", together / work);
}

#[test]
#[ignore = "a measurement; run scripts/work"]
fn count_the_work() {
    let n = setting("NQUEENS_SIZE").unwrap_or(18) as usize;
    let plan = Plan::new(&Grid::empty(n).rows, Choice::new(Method::Auto, setting("NQUEENS_PLAN")).unwrap());
    let counts = reference::task_counts(&*engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap()), plan.len());
    assert_eq!(Some(counts.iter().sum()), published::all(n));
    let [placements, leaf_tests, filtered, survivors, queens] = work::so_far();
    println!("n={n} by {}, plan {}:", plan.method, plan.version);
    println!("{placements} placements, {filtered} filtered, {leaf_tests} leaf tests, {survivors} survivors");
    println!("{queens} queens put down");
}

#[test]
#[ignore = "a measurement; run scripts/time-tasks"]
fn time_chosen_tasks() {
    let n = setting("NQUEENS_SIZE").unwrap_or(20) as usize;
    let plan = Plan::new(&Grid::empty(n).rows, Choice::new(Method::Auto, None).unwrap());
    let engine = engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap());
    let words = std::env::var("NQUEENS_TASKS").unwrap_or("0".into());
    let tasks: Vec<usize> = words.split_whitespace().map(|task| task.parse().unwrap()).collect();
    assert!(tasks.iter().all(|&task| task < plan.len()), "n={n} has {} tasks", plan.len());
    let cancel = &Cancel::new();
    let worker = &mut Worker::new(cancel);
    for siblings in tasks.chunk_by(|&a, b| engine.siblings(a).contains(b)) {
        let (counter, seconds) = timed(|| engine.prepare(siblings[0], cancel).unwrap());
        println!("the build for tasks {:?}: {seconds:.3} s", engine.siblings(siblings[0]));
        for &task in siblings {
            let (count, seconds) = timed(|| counter(task, worker, &mut LoopCoverage::Whole).unwrap());
            println!("task {task}: {seconds:.3} s, count {count}");
        }
    }
}
