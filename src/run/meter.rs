//! Progress, weighted by the cost of the tasks.

use std::time::{Duration, Instant};

use super::{Finished, processors};
use crate::{
    plan::{Costs, Method, Plan},
    run::Progress,
};

/// What one thread with AVX2 does, within a third from n = 19 to 28.
const COST_A_SECOND: f64 = 1.4e9;
const INDEPENDENT_SLOWDOWN: f64 = 4.0;
/// The modelled pace counts for as much as a measurement over this share of the work, but over two minutes at most.
const MODEL_SHARE: f64 = 0.02;
const MODEL_SECONDS: f64 = 120.0;

pub struct Meter<'a> {
    costs: &'a Costs,
    start: Instant,
    before: u128,
    done: u128,
    all: u128,
    /// Those done, and all.
    tasks: (usize, usize),
    /// The cost that is expected to be done in a second.
    modelled_pace: Option<f64>,
}

impl<'a> Meter<'a> {
    pub fn new(costs: &'a Costs, tasks: &[usize], todo: &[usize]) -> Meter<'a> {
        let [all, rest] = [tasks, todo].map(|tasks| tasks.iter().map(|&task| costs.of(task)).sum::<u128>());
        let tasks = (tasks.len() - todo.len(), tasks.len());
        Meter { costs, start: Instant::now(), before: all - rest, done: all - rest, all, tasks, modelled_pace: None }
    }

    /// The first tasks of a large split end only after a long set-up, but its costs are modelled times. Those of
    /// backtracking are not.
    pub fn modelled(self, plan: &Plan, threads: usize, is_independent: bool) -> Meter<'a> {
        let pace =
            COST_A_SECOND * threads.min(processors()) as f64 / if is_independent { INDEPENDENT_SLOWDOWN } else { 1.0 };
        Meter { modelled_pace: (plan.method == Method::Split).then_some(pace), ..self }
    }

    pub fn advance(&mut self, finished: &[Finished]) -> Progress {
        self.done += finished.iter().map(|finished| self.costs.of(finished.task)).sum::<u128>();
        self.tasks.0 += finished.len();
        let share = |cost: u128| if self.all == 0 { 1.0 } else { cost as f64 / self.all as f64 };
        let measured = Progress::new(share(self.done), share(self.before), self.start.elapsed());
        let left = self.modelled_pace.map_or(measured.left, |modelled| {
            let weight = (MODEL_SHARE * (self.all - self.before) as f64 / modelled).min(MODEL_SECONDS);
            let pace =
                (modelled * weight + (self.done - self.before) as f64) / (weight + measured.elapsed.as_secs_f64());
            Duration::try_from_secs_f64((self.all - self.done) as f64 / pace).ok()
        });
        Progress { left, tasks: Some(self.tasks), ..measured }
    }
}
