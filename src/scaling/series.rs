//! A sweep under way: it does and verifies one run at a time, and keeps their measurements.

use std::{collections::BTreeMap, io, sync::Arc, time::Duration};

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
    plan::{Choice, Method, Plan, task::Tasks},
    run::{Options, Schedule, engine, physical_cores},
    simd::Isa,
    solve::{Count, List},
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

struct Outcome {
    /// A part of a count has none.
    total: Option<u128>,
    /// For each worker.
    busy: Vec<Duration>,
}

impl<'a> Series<'a> {
    /// Refuses a sweep that cannot run, before any other has taken time.
    pub fn new(sweep: &'a Sweep, options: &Options) -> Result<Series<'a>, Error> {
        let board = Board::new(sweep.n)?;
        let mut options = options.without_progress().kernel(sweep.kernel.unwrap_or(options.kernel));
        options.pin = sweep.pin;
        let isa = options.kernel.isa()?;
        let grid = board.grid()?;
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

    /// A run that is not timed is still verified.
    pub fn run(&mut self, threads: usize, is_timed: bool) -> Result<(), Error> {
        let mut common_tasks = None;
        if let Job::Share(shares) = &mut self.job {
            shares.measure(&self.options)?;
            common_tasks = Some(shares.tasks(1));
        }
        let mut options = self.options.clone().threads(threads);
        let cpu_start = ProcessTime::now();
        let timeline = Arc::new(Timeline::start());
        options.timeline = Some(Arc::clone(&timeline));
        let Outcome { total, busy } = self.do_job(threads, &options)?;
        let wall = timeline.origin.elapsed();
        let cpu_seconds = cpu_start.elapsed().as_secs_f64();

        total.map_or(Ok(()), |total| self.verify(total))?;
        if !is_timed {
            return Ok(());
        }
        self.pin_failed |= timeline.pin_failed();
        let slices = timeline.take_slices();
        let times = Times::new(threads, wall, &slices, common_tasks);
        let tasks = slices.iter().filter(|slice| !slice.is_build).count();
        self.runs.entry(threads).or_default().push(Measurement { times, cpu_seconds, tasks, balance: balance(&busy) });
        if self.sweep.trace && self.runs.keys().next_back() == Some(&threads) {
            self.trace = slices;
        }
        Ok(())
    }

    fn do_job(&mut self, threads: usize, options: &Options) -> Result<Outcome, Error> {
        match &mut self.job {
            Job::Count(board) => {
                let counted = Count::new(board.clone()).method(self.sweep.method).run_as_tasks(options)?;
                Ok(Outcome { total: counted.total, busy: counted.busy })
            }
            Job::List(board) => {
                let (boards, busy) = List::new(board.clone()).write_timed(Format::Columns, io::sink(), options)?;
                Ok(Outcome { total: Some(boards.into()), busy })
            }
            Job::FirstRows { depth } => count_subtrees(FirstRows::new(self.sweep.n, *depth)?, self.isa, options),
            Job::Share(shares) => {
                let tasks = shares.tasks(threads);
                let busy = shares.run(tasks.clone(), options)?;
                Ok(Outcome { total: shares.total(tasks), busy })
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

fn count_subtrees(subtrees: FirstRows, isa: Isa, options: &Options) -> Result<Outcome, Error> {
    let numbers = Vec::from_iter(0..subtrees.len());
    let tasks = Tasks::Subtrees(Box::new(subtrees));
    let mut total: u128 = 0;
    let busy = Schedule::new(&*engine::fast(&tasks, isa), &numbers, options)?.run(options, |finished| {
        total += finished.iter().map(|finished| finished.count).sum::<u128>();
        Ok(())
    })?;
    Ok(Outcome { total: Some(total), busy })
}
