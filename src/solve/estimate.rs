//! Predicts the time of a count from a sample of its real work.

use std::time::{Duration, Instant};

use derive_setters::Setters;

use crate::{
    base::{Cancel, Clock, Error, LoopCoverage, Stopped, thread_seconds},
    board::Board,
    plan::{Choice, Costs, Grid, Method, Plan},
    run::{
        Options, Progress,
        engine::{self, Demand, Engine, Worker},
        fit_threads,
    },
    simd::Kernel,
};

/// Of the golden ratio and the roots of 2 and 3. Their multiples spread evenly over a cube, wherever they are cut off.
const FRACTIONS: [f64; 3] = [0.618_033_988_749_895, 0.414_213_562_373_095, 0.732_050_807_568_877];
const TASKS_A_DRAW: u32 = 4;
const MOST_DRAWS: usize = 192;

/// What no number of draws removes, as a share of the time. A sample finds other things in the cache than a whole run
/// does, and makes up the counts that it skips.
const SYSTEMATIC_ERROR: f64 = 0.06;

/// A prediction of what a [`Count`](crate::Count) will cost on this machine. It samples on the calling thread.
///
/// ```
/// use nqueens::{Board, Estimate, Options};
///
/// let estimated = Estimate::new(Board::new(16)?).run(&Options::new().threads(64))?;
/// println!("{:.2} CPU seconds", estimated.cpu_seconds);
/// assert!(estimated.cpu_seconds_range.0 <= estimated.cpu_seconds);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[must_use]
#[setters(strip_option)]
pub struct Estimate {
    #[setters(skip)]
    board: Board,
    /// Chooses the method.
    method: Method,
    /// Chooses the version of the plan, as [`Count::plan`](crate::Count::plan) does.
    plan: Option<u32>,
    /// Chooses the sample. The default is 0.
    seed: u64,
    /// Takes this many draws, at least 2. By default it takes as many as the plan needs, but stops after 45 seconds up
    /// to n = 24, and after four minutes above.
    samples: Option<usize>,
}

/// The result of an [`Estimate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimated {
    /// The time of the whole count on one thread, set-up included.
    pub cpu_seconds: f64,
    /// Two standard errors either side, with 6% for the ways in which a sample differs from a whole run. It does not
    /// cover other load on the machine.
    pub cpu_seconds_range: (f64, f64),
    /// A projection to `threads` workers, each as fast as the one that was timed.
    pub wall_seconds: f64,
    /// The workers of the [`Options`].
    pub threads: usize,
    /// An upper estimate for that many.
    pub memory_bytes: u64,
    /// The tasks in the plan.
    pub tasks: usize,
    /// The draws that were timed.
    pub samples: usize,
    /// Never [`Method::Auto`].
    pub method: Method,
    /// Never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The version of the plan.
    pub plan: u32,
}

impl Estimate {
    /// Estimates the count of `board`.
    pub fn new(board: Board) -> Estimate {
        Estimate { board, method: Method::Auto, plan: None, seed: 0, samples: None }
    }

    /// Runs the sample. When it is cancelled, it reports on the draws so far, if there are two.
    pub fn run(&self, options: &Options) -> Result<Estimated, Error> {
        self.run_by(thread_seconds, options)
    }

    fn run_by(&self, clock: Clock, options: &Options) -> Result<Estimated, Error> {
        let start = Instant::now();
        let grid = Grid::of(&self.board)?;
        let threads = options.wanted_threads()?;
        let isa = options.kernel.isa()?;
        if self.samples.is_some_and(|samples| samples < 2) {
            return Err(Error::Invalid("an estimate needs at least 2 samples".into()));
        }
        options.note_contradiction(&self.board);

        let before_planning = clock();
        let plan = Plan::new(&grid.rows, Choice::new(self.method, self.plan)?);
        let engine = engine::fast(plan.tasks(), isa);
        let (bundles, needs) = engine::bundles(&*engine, &plan.tasks_of(None).collect::<Vec<usize>>());
        let planning = clock() - before_planning;
        fit_threads(&options.clone().threads(1), needs)?;

        let mut sampler =
            Sampler { engine: &*engine, costs: plan.costs(), rng: fastrand::Rng::with_seed(self.seed), clock };
        let draws = match self.samples {
            _ if bundles.is_empty() => Vec::new(),
            Some(wanted) => sampler.draws(wanted, Duration::MAX, start, options)?,
            None => {
                let patience = Duration::from_secs(if grid.size() <= 24 { 45 } else { 240 });
                sampler.draws((6 * bundles.len()).min(MOST_DRAWS), patience, start, options)?
            }
        };
        let (mean, margin) = mean_and_margin(&draws);
        let tasks = plan.len().max(1);
        // At the end, on average half a task is still running.
        let tail = if threads > 1 { mean / tasks as f64 / 2.0 } else { 0.0 };
        Ok(Estimated {
            cpu_seconds: planning + mean,
            cpu_seconds_range: (planning + (mean - margin).max(0.0), planning + mean + margin),
            wall_seconds: planning + mean / threads.min(tasks) as f64 + tail,
            threads,
            memory_bytes: needs.total(threads),
            tasks: plan.len(),
            samples: draws.len(),
            method: plan.method,
            kernel: isa.kernel(),
            plan: plan.version as u32,
        })
    }
}

/// The margin joins two standard errors with the systematic error.
fn mean_and_margin(draws: &[f64]) -> (f64, f64) {
    let samples = draws.len().max(1) as f64;
    let mean = draws.iter().sum::<f64>() / samples;
    let variance = draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / (samples - 1.0).max(1.0);
    (mean, f64::hypot(2.0 * (variance / samples).sqrt(), SYSTEMATIC_ERROR * mean))
}

struct Sampler<'a> {
    engine: &'a dyn Engine,
    costs: &'a Costs,
    rng: fastrand::Rng,
    clock: Clock,
}

impl Sampler<'_> {
    /// As many as `wanted`, or as there is `patience` for since `start`; but two, however slow the machine.
    fn draws(
        &mut self,
        wanted: usize,
        patience: Duration,
        start: Instant,
        options: &Options,
    ) -> Result<Vec<f64>, Error> {
        let impatient = options.cancel.child().after(patience.saturating_sub(start.elapsed()));
        let mut worker = Worker::new(&options.cancel);
        let mut point = FRACTIONS.map(|_| self.rng.f64());
        let mut draws = Vec::new();
        while draws.len() < wanted {
            worker.cancel = if draws.len() < 2 { &options.cancel } else { &impatient };
            point = std::array::from_fn(|axis| (point[axis] + FRACTIONS[axis]).fract());
            match self.draw(point, &mut worker) {
                Ok(seconds) => draws.push(seconds),
                Err(Stopped) if draws.len() >= 2 => break,
                Err(Stopped) => return Err(Error::Cancelled),
            }
            let by_time = start.elapsed().div_duration_f64(patience).min(1.0);
            options.report(&Progress::new(by_time.max(draws.len() as f64 / wanted as f64), 0.0, start.elapsed()));
        }
        Ok(draws)
    }

    /// One unbiased estimate of the whole time, from the bundle that lies `position` of the way through the work. Parts
    /// of a few of its tasks stand for the rest. They keep to the same `sides`, so only some of the set-up is needed.
    fn draw(&mut self, [position, sides @ ..]: [f64; 3], worker: &mut Worker<'_>) -> Result<f64, Stopped> {
        let cancel: &Cancel = worker.cancel;
        cancel.check()?;
        let all = 0..self.costs.tasks();
        let siblings = self.engine.siblings(self.costs.task_at(all.clone(), position));
        let bundle = siblings.start..siblings.end.min(all.end);
        let whole_cost = self.costs.of_all(all) as f64;

        let mut sample = LoopCoverage::sample(self.rng.fork(), self.clock, sides);
        let before = sample.seconds();
        let begun = self.engine.begin(bundle.start, Demand::ALL, cancel)?;
        let mut seconds = (sample.seconds() - before) * whole_cost / self.costs.of_all(bundle.clone()) as f64;
        for stretch in 0..TASKS_A_DRAW {
            let position = (f64::from(stretch) + self.rng.f64()) / f64::from(TASKS_A_DRAW);
            let task = self.costs.task_at(bundle.clone(), position);
            let before = sample.seconds();
            (begun.counter)(task, worker, &mut sample)?;
            seconds += (sample.seconds() - before) * whole_cost / self.costs.of(task) as f64 / f64::from(TASKS_A_DRAW);
        }
        let built = sample.set_up_so_far();
        if built.size > 0.0 {
            let portions = built.seconds / built.size * begun.portions.iter().sum::<f64>();
            seconds += portions * whole_cost / self.costs.of_all(bundle) as f64;
        }
        Ok(seconds)
    }
}

/// With steps of work in place of seconds, the estimate and the whole are both exact, so they can be compared.
#[cfg(test)]
#[test]
fn a_sample_predicts_the_work_of_the_whole_count() {
    use strum::VariantArray;

    use crate::{
        base::work,
        plan::{Grid, Version},
        reference,
    };

    let steps: Clock = || work::so_far().iter().sum::<u128>() as f64;
    let mut cases = vec![(13, Method::Backtrack, 1)];
    cases.extend(Version::VARIANTS.iter().flat_map(|&plan| [16, 17].map(|n| (n, Method::Split, plan as u32))));
    for (n, method, version) in cases {
        let plan = reference::plan(&Grid::empty(n), method, version);
        let before = steps();
        reference::task_counts(&*engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap()), plan.len());
        let whole = steps() - before;
        let samples = if method == Method::Split { 12 } else { 96 };
        let estimate = Estimate::new(Board::new(n).unwrap()).method(method).plan(version).samples(samples);
        let predicted = estimate.run_by(steps, &Options::new()).unwrap().cpu_seconds;
        assert!((0.8..1.25).contains(&(predicted / whole)), "n={n} plan {version}: {predicted} for {whole}");
    }
}
