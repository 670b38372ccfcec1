//! A sweep under way: it does and verifies one run at a time, and keeps their measurements.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, atomic::Ordering},
};

use cpu_time::ProcessTime;

use super::{
    Scaling, Sweep, Timing, Workload,
    first_rows::FirstRows,
    measurement::{Measurement, Times, balance},
    shares::Shares,
};
use crate::{
    base::{Error, Slice, Timeline, published},
    board::{Board, Format},
    plan::{Choice, Grid, Method, Plan, task::Tasks},
    run::{Options, engine, physical_cores, sum_of_tasks},
    simd::Isa,
    solve::{Count, Estimate, List},
};

pub struct Series<'a> {
    pub sweep: &'a Sweep,
    options: Options,
    isa: Isa,
    method: Method,
    job: Job,
    /// The published count, or else that of the first run.
    expected: Option<u128>,
    /// By their threads.
    runs: BTreeMap<usize, Vec<Measurement>>,
    pin_failed: bool,
    trace: Vec<Slice>,
}

/// What a run does.
enum Job {
    Count(Board),
    List(Board),
    FirstRows { depth: usize },
    Share(Box<Shares>),
}

impl<'a> Series<'a> {
    /// Refuses a sweep that cannot run, before any other has taken time.
    pub fn new(sweep: &'a Sweep, options: &Options) -> Result<Series<'a>, Error> {
        let board = Board::new(sweep.n)?;
        let mut options = options.without_progress().kernel(sweep.kernel.unwrap_or(options.kernel));
        options.pin = sweep.pin;
        let isa = options.kernel.isa()?;
        let grid = Grid::of(&board)?;
        validate(sweep)?;
        let (method, job) = if sweep.workload == Workload::List {
            (Method::Backtrack, Job::List(board))
        } else if let Some(depth) = sweep.depth {
            FirstRows::new(sweep.n, depth)?;
            (Method::Backtrack, Job::FirstRows { depth })
        } else {
            let plan = Plan::new(&grid.rows, Choice { method: sweep.method, version: None });
            let most_threads = *sweep.threads.last().expect("one thread is always included");
            match sweep.weak {
                Some(time) => (plan.method, Job::Share(Box::new(Shares::new(plan, isa, time, most_threads)?))),
                None => (plan.method, Job::Count(board)),
            }
        };
        let expected = published::all(sweep.n);
        Ok(Series {
            sweep,
            options,
            isa,
            method,
            job,
            expected,
            runs: BTreeMap::new(),
            pin_failed: false,
            trace: Vec::new(),
        })
    }

    /// The seconds of a run.
    pub fn forecast_for_one_thread(&self) -> Result<f64, Error> {
        const DRAWS: usize = 12;
        /// A list and the textbook split use two of the board's eight symmetries at most.
        const COST_OF_FEWER_SYMMETRIES: f64 = 4.0;
        if let Some(per_thread) = self.sweep.weak {
            return Ok(per_thread.as_secs_f64());
        }
        let estimate = Estimate::new(Board::new(self.sweep.n)?).method(self.method).samples(DRAWS);
        let seconds = estimate.run(&self.options.clone().threads(1))?.cpu_seconds;
        Ok(if matches!(self.job, Job::Count(_)) { seconds } else { COST_OF_FEWER_SYMMETRIES * seconds })
    }

    /// A run that is not timed is still verified. `report` hears what share of it is done.
    pub fn run(
        &mut self,
        threads: usize,
        is_timed: bool,
        report: impl Fn(f64) + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let mut common_tasks = None;
        if let Job::Share(shares) = &mut self.job {
            shares.measure(&self.options)?;
            common_tasks = Some(shares.tasks(1));
        }
        let mut options = self.options.clone().threads(threads).on_progress(move |progress| report(progress.done));
        let cpu_start = ProcessTime::now();
        let timeline = Arc::new(Timeline::start());
        options.timeline = Some(Arc::clone(&timeline));
        let total = self.do_job(threads, &options)?;
        let wall = timeline.origin.elapsed();
        let cpu_seconds = cpu_start.elapsed().as_secs_f64();

        total.map_or(Ok(()), |total| self.verify(total))?;
        if !is_timed {
            return Ok(());
        }
        self.pin_failed |= timeline.pin_failed.load(Ordering::Relaxed);
        let slices = timeline.take_slices();
        let times = Times::new(threads, wall, &slices, common_tasks);
        let tasks = slices.iter().filter(|slice| !slice.is_build).count();
        self.runs.entry(threads).or_default().push(Measurement {
            times,
            cpu_seconds,
            tasks,
            balance: balance(threads, &slices),
        });
        if self.sweep.trace && self.runs.keys().next_back() == Some(&threads) {
            self.trace = slices;
        }
        Ok(())
    }

    /// Returns the total, which a part of a count does not have.
    fn do_job(&mut self, threads: usize, options: &Options) -> Result<Option<u128>, Error> {
        match &mut self.job {
            Job::Count(board) => Ok(Count::new(board.clone()).method(self.sweep.method).run_as_tasks(options)?.total),
            Job::List(board) => Ok(Some(List::new(board.clone()).write(Format::Columns, io::sink(), options)?.into())),
            Job::FirstRows { depth } => {
                let subtrees = FirstRows::new(self.sweep.n, *depth)?;
                let (len, tasks) = (subtrees.len(), Tasks::Subtrees(Box::new(subtrees)));
                sum_of_tasks(&*engine::fast(&tasks, self.isa), len, options).map(Some)
            }
            Job::Share(shares) => {
                let tasks = shares.tasks(threads);
                shares.run(tasks.clone(), options)?;
                Ok(shares.total(tasks))
            }
        }
    }

    fn verify(&mut self, total: u128) -> Result<(), Error> {
        let expected = *self.expected.get_or_insert(total);
        if total == expected {
            return Ok(());
        }
        Err(Error::Mismatch(format!("WRONG COUNT: a run of n={} gave {total}, not {expected}", self.sweep.n)))
    }

    /// `None` if no timed run has finished.
    pub fn finish(self, complete: bool) -> Option<Scaling> {
        let baseline = self.runs.get(&1)?;
        let shares = if let Job::Share(shares) = &self.job { Some(shares) } else { None };
        let timing = |(&threads, runs): (&usize, &Vec<Measurement>)| {
            Timing::new(threads, runs, baseline, shares.map(|shares| shares.share(threads)))
        };
        Some(Scaling {
            n: self.sweep.n,
            count: shares.map(|shares| shares.count(shares.tasks(1))).or(self.expected)?,
            workload: self.sweep.workload,
            method: self.method,
            kernel: self.isa.kernel(),
            timings: self.runs.iter().map(timing).collect(),
            complete,
            depth: self.sweep.depth,
            physical_cores: physical_cores(),
            pin_failed: self.pin_failed,
            trace: self.trace,
        })
    }
}

fn validate(sweep: &Sweep) -> Result<(), Error> {
    sweep.threads.iter().try_for_each(|&threads| Options::new().threads(threads).wanted_threads().map(drop))?;
    let cause = match sweep {
        Sweep { runs: 0, .. } => "a sweep needs at least 1 run",
        Sweep { workload: Workload::List, method: Method::Split, .. } => "the split method counts, and cannot list",
        Sweep { workload: Workload::List, depth: Some(_), .. } => "a depth is for counting; a list cuts its own tasks",
        Sweep { workload: Workload::List, weak: Some(_), .. } => "a weak sweep runs shares of a count, and cannot list",
        Sweep { method: Method::Split, depth: Some(_), .. } => "a depth is for backtracking, not for the split method",
        Sweep { depth: Some(_), weak: Some(_), .. } => "a weak sweep takes its tasks from a plan, so it has no depth",
        _ => return Ok(()),
    };
    Err(Error::Invalid(cause.into()))
}
