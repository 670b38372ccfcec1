//! Predicts the time of a count from a sample of its real work.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::{
    board::Board,
    cancel::{Cancel, Stopped},
    error::Error,
    kernel::Kernel,
    options::{Options, Progress},
    plan::{Costs, Fast, Method, Plan},
    run::fit_threads,
    split::{Scratch, SplitPlan},
};

/// Multiples of the golden ratio spread evenly over 0..1, wherever they are cut off.
const GOLDEN: f64 = 0.618_033_988_749_895;
const PACKS_A_DRAW: u32 = 6;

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
#[derive(Clone, Debug)]
#[must_use]
pub struct Estimate {
    board: Board,
    method: Method,
    seed: u64,
    samples: Option<usize>,
}

/// The result of an [`Estimate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimated {
    /// The time of the whole count on one thread, set-up included.
    pub cpu_seconds: f64,
    /// Two standard errors either side. It covers the sampling, not other load on the machine.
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
}

impl Estimate {
    /// Estimates the count of `board`.
    pub fn new(board: Board) -> Estimate {
        Estimate { board, method: Method::Auto, seed: 0, samples: None }
    }

    /// Chooses the method.
    pub fn method(self, method: Method) -> Estimate {
        Estimate { method, ..self }
    }

    /// Chooses the sample. The default is 0.
    pub fn seed(self, seed: u64) -> Estimate {
        Estimate { seed, ..self }
    }

    /// Takes this many draws, at least 2. By default it takes as many as the plan needs, but stops after 45 seconds up
    /// to n = 24, and after four minutes above.
    pub fn samples(self, samples: usize) -> Estimate {
        Estimate { samples: Some(samples), ..self }
    }

    /// Runs the sample. When it is cancelled, it reports on the draws so far, if there are two.
    pub fn run(&self, options: &Options) -> Result<Estimated, Error> {
        let (start, grid, threads) = (Instant::now(), self.board.grid()?, options.wanted_threads()?);
        if self.samples.is_some_and(|samples| samples < 2) {
            return Err(Error::Invalid("an estimate needs at least 2 samples".into()));
        }
        self.board.note_contradiction(options);
        let plan = Plan::new(&grid, self.method);
        let (fast, costs) = (Fast { plan: &plan, isa: options.kernel.isa()? }, Costs::new(&plan));
        let (groups, needs) = fast.groups(&costs.tasks(None).collect::<Vec<usize>>());
        let planning = start.elapsed().as_secs_f64();
        fit_threads(&options.clone().threads(1), needs)?;

        let wanted =
            self.samples.unwrap_or(if plan.method() == Method::Split { (3 * groups.len()).min(96) } else { 400 });
        let patience = Duration::from_secs(if grid.size() <= 24 { 45 } else { 240 });
        let cancel =
            if self.samples.is_some() { options.cancel.child() } else { options.cancel.child().after(patience) };
        let mut sampler = Sampler { fast: &fast, costs: &costs, rng: fastrand::Rng::with_seed(self.seed), cancel };
        let (offset, mut draws, mut scratch) = (sampler.rng.f64(), Vec::new(), Scratch::default());
        while draws.len() < wanted && plan.tasks() > 0 {
            match sampler.draw((offset + GOLDEN * draws.len() as f64).fract(), &mut scratch) {
                Ok(seconds) => draws.push(seconds),
                Err(Stopped) if draws.len() >= 2 => break,
                Err(Stopped) if options.cancel.is_cancelled() => return Err(Error::Cancelled),
                // Two draws are needed, however slow the machine.
                Err(Stopped) => sampler.cancel = options.cancel.child(),
            }
            let by_time =
                if self.samples.is_some() { 0.0 } else { start.elapsed().div_duration_f64(patience).min(1.0) };
            options.report(&Progress::new(by_time.max(draws.len() as f64 / wanted as f64), 0.0, start.elapsed()));
            if by_time >= 1.0 && draws.len() >= 2 {
                break;
            }
        }
        let samples = draws.len().max(1) as f64;
        let mean = draws.iter().sum::<f64>() / samples;
        let variance = draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / (samples - 1.0).max(1.0);
        let margin = 2.0 * (variance / samples).sqrt();
        // At the end, on average half a task is still running.
        let tail = if threads > 1 { mean / plan.tasks().max(1) as f64 / 2.0 } else { 0.0 };
        Ok(Estimated {
            cpu_seconds: planning + mean,
            cpu_seconds_range: (planning + (mean - margin).max(0.0), planning + mean + margin),
            wall_seconds: planning + mean / threads.min(plan.tasks().max(1)) as f64 + tail,
            threads,
            memory_bytes: needs.total(threads),
            tasks: plan.tasks(),
            samples: draws.len(),
            method: plan.method(),
            kernel: fast.isa.kernel(),
        })
    }
}

struct Sampler<'a> {
    fast: &'a Fast<'a>,
    costs: &'a Costs,
    rng: fastrand::Rng,
    cancel: Cancel,
}

impl Sampler<'_> {
    /// One unbiased estimate of the whole time, from the work that lies `position` of the way through the plan.
    fn draw(&mut self, position: f64, scratch: &mut Scratch) -> Result<f64, Stopped> {
        let task = self.costs.task_at(position);
        self.cancel.check()?;
        match self.fast.plan {
            Plan::Backtrack(plan) => {
                Ok(plan.sample(self.fast.isa, task, &mut self.rng, &self.cancel)? * plan.tasks() as f64)
            }
            Plan::Split(plan) => {
                let band = plan.band_of(task);
                Ok(self.band_seconds(plan, band, scratch)? / self.costs.share(plan.bands[band].tasks.clone()))
            }
        }
    }

    /// A band is built once, as in a real run, and some of its inner sets stand for the rest.
    fn band_seconds(&mut self, plan: &SplitPlan, band: usize, scratch: &mut Scratch) -> Result<f64, Stopped> {
        let (tile, start) = (self.fast.tile(plan, band, &self.cancel), ThreadTime::now());
        let shared = tile.build()?;
        let mut seconds = start.elapsed().as_secs_f64();
        for stretch in 0..PACKS_A_DRAW {
            let positions = [(f64::from(stretch) + self.rng.f64()) / f64::from(PACKS_A_DRAW), self.rng.f64()];
            seconds += tile.sample(&shared, positions, scratch)? / f64::from(PACKS_A_DRAW);
        }
        Ok(seconds)
    }
}
