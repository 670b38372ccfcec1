//! The shares of one count that a weak sweep runs.
//!
//! Each is a stretch of tasks around the middle of the plan. Neighbours share their builds, as in a whole count,
//! and every share holds the smaller ones, so the same tasks can be compared across thread counts.

use std::{collections::HashMap, ops::Range, sync::Arc, time::Duration};

use crate::{
    base::{Error, Timeline},
    plan::{Costs, Plan},
    run::{Finished, Options, Schedule, engine},
    simd::Isa,
};

pub struct Shares {
    plan: Plan,
    isa: Isa,
    per_thread: Duration,
    most_threads: usize,
    /// The modelled cost of one thread's share; 0 until it is measured.
    unit: u128,
    /// What each task counted when it first ran.
    counts: HashMap<usize, u128>,
}

impl Shares {
    pub fn new(plan: Plan, isa: Isa, per_thread: Duration, most_threads: usize) -> Result<Shares, Error> {
        if plan.len() < most_threads {
            return Err(Error::Invalid(format!(
                "this count has {} task(s), too few to share among {most_threads} thread(s); use a larger board",
                plan.len()
            )));
        }
        Ok(Shares { plan, isa, per_thread, most_threads, unit: 0, counts: HashMap::new() })
    }

    /// Finds how much one thread does in its time, unless that is known.
    pub fn measure(&mut self, options: &Options) -> Result<(), Error> {
        /// Each trial is this many times the last, until one is within this factor of the time.
        const GROWTH: u32 = 4;
        if self.unit > 0 {
            return Ok(());
        }
        let largest = self.plan.costs().of_all(0..self.plan.len()) / self.most_threads as u128;
        let mut trial = 0;
        let wanted = loop {
            let tasks = around_the_middle(self.plan.costs(), trial);
            let cost = self.plan.costs().of_all(tasks.clone());
            let time = self.time_without_builds(tasks, options)?;
            if time >= self.per_thread / GROWTH || cost.max(trial) >= largest {
                break (cost as f64 * self.per_thread.div_duration_f64(time)) as u128;
            }
            trial = (cost.max(trial) * u128::from(GROWTH)).min(largest);
        };
        if wanted > largest {
            options.note("the whole count is too short to keep every thread busy that long, so the shares are smaller");
        }
        self.unit = self.plan.costs().of_all(around_the_middle(self.plan.costs(), wanted.min(largest)));
        Ok(())
    }

    fn time_without_builds(&mut self, tasks: Range<usize>, options: &Options) -> Result<Duration, Error> {
        let timeline = Arc::new(Timeline::start());
        let mut options = options.clone().threads(1);
        options.timeline = Some(Arc::clone(&timeline));
        self.run(tasks, &options)?;
        Ok(timeline.take_slices().iter().filter(|slice| !slice.is_build).map(|slice| slice.end - slice.start).sum())
    }

    pub fn tasks(&self, threads: usize) -> Range<usize> {
        around_the_middle(self.plan.costs(), self.unit * threads as u128)
    }

    /// Of the whole count, by the plan's model.
    pub fn share(&self, threads: usize) -> f64 {
        self.plan.costs().share(self.tasks(threads))
    }

    pub fn run(&mut self, tasks: Range<usize>, options: &Options) -> Result<(), Error> {
        let engine = engine::fast(self.plan.tasks(), self.isa);
        Schedule::new(&*engine, &Vec::from_iter(tasks), options)?
            .run(options, |finished| finished.iter().try_for_each(|&finished| compare(&mut self.counts, finished)))?;
        Ok(())
    }

    /// The number of solutions, if these tasks, which have run, are the whole count.
    pub fn total(&self, tasks: Range<usize>) -> Option<u128> {
        (tasks.len() == self.plan.len()).then(|| self.count(tasks))
    }

    /// The sum of these tasks, of those that have run.
    pub fn count(&self, tasks: Range<usize>) -> u128 {
        tasks.filter_map(|task| self.counts.get(&task)).sum()
    }
}

fn compare(counts: &mut HashMap<usize, u128>, Finished { task, count }: Finished) -> Result<(), Error> {
    match *counts.entry(task).or_insert(count) {
        earlier if earlier == count => Ok(()),
        earlier => {
            Err(Error::Mismatch(format!("WRONG COUNT: task {task} gave {earlier} in one run and {count} in another")))
        }
    }
}

/// Grows a stretch from the task in the middle of the work, on each side in turn, while it gets nearer to `cost`.
fn around_the_middle(costs: &Costs, cost: u128) -> Range<usize> {
    let middle = costs.task_at(0..costs.tasks(), 0.5);
    let mut tasks = middle..middle + 1;
    while tasks.len() < costs.tasks() {
        let grows_left = tasks.end == costs.tasks() || (tasks.start > 0 && tasks.len().is_multiple_of(2));
        let longer = if grows_left { tasks.start - 1..tasks.end } else { tasks.start..tasks.end + 1 };
        if costs.of_all(longer.clone()).abs_diff(cost) >= costs.of_all(tasks.clone()).abs_diff(cost) {
            break;
        }
        tasks = longer;
    }
    tasks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_holds_the_smaller_ones_and_comes_near_its_cost() {
        let costs: Costs = [9, 1, 1, 4, 4, 2, 7, 1, 1, 1, 1, 1].into_iter().collect();
        let stretches = [0, 6, 10, 20, 33, 1000].map(|cost| around_the_middle(&costs, cost));
        assert_eq!(stretches, [4..5, 4..6, 3..6, 1..8, 0..12, 0..12]);
    }

    #[test]
    fn a_task_must_count_the_same_every_time() {
        let mut counts = HashMap::new();
        for (task, count) in [(3, 10), (4, 11), (3, 10)] {
            compare(&mut counts, Finished { task, count }).unwrap();
        }
        let error = compare(&mut counts, Finished { task: 4, count: 12 }).unwrap_err();
        assert!(matches!(error, Error::Mismatch(text) if text.contains("task 4 gave 11 in one run and 12")));
    }
}
