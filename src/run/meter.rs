//! Progress, weighted by the cost of the tasks.

use std::time::Instant;

use super::Finished;
use crate::{plan::Costs, run::Progress};

pub struct Meter<'a> {
    costs: &'a Costs,
    start: Instant,
    before: u128,
    done: u128,
    all: u128,
}

impl<'a> Meter<'a> {
    pub fn new(costs: &'a Costs, tasks: &[usize], todo: &[usize]) -> Meter<'a> {
        let [all, rest] = [tasks, todo].map(|tasks| tasks.iter().map(|&task| costs.of(task)).sum::<u128>());
        Meter { costs, start: Instant::now(), before: all - rest, done: all - rest, all }
    }

    pub fn advance(&mut self, finished: &[Finished]) -> Progress {
        self.done += finished.iter().map(|finished| self.costs.of(finished.task)).sum::<u128>();
        let share = |cost: u128| if self.all == 0 { 1.0 } else { cost as f64 / self.all as f64 };
        Progress::new(share(self.done), share(self.before), self.start.elapsed())
    }
}
