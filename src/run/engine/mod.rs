//! An engine counts numbered tasks for the scheduler: it turns the descriptions of `plan/task/` into calls of a kernel.

mod searches;
mod split;

use std::{any::Any, ops::Range};

pub(crate) use searches::searches;
pub(crate) use split::SplitEngine;

use super::{memory::Needs, queue::Bundle};
use crate::{
    backtrack::Backtracker,
    base::{Cancel, LoopCoverage, Stopped},
    plan::task::Tasks,
    simd::Isa,
    split::Tuning,
};

/// Tasks that share nothing go in short bundles, so that a ledger can tell from them how far a run had come.
const SHORT_BUNDLE: usize = 64;

/// Gives the count of a task. It owns what the task shares with its siblings.
pub(crate) type Counter<'a> =
    Box<dyn Fn(usize, &mut Worker<'_>, &mut LoopCoverage) -> Result<u128, Stopped> + Send + Sync + 'a>;

/// What a set-up is for. It steers speed, never a result.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// How many of the siblings will be counted.
    pub tasks: usize,
    /// The workers of the run.
    pub threads: usize,
}

impl Demand {
    pub const ALL: Demand = Demand { tasks: usize::MAX, threads: 1 };
}

/// Builds the portion of a set-up that has this number.
type Builder<'a> = Box<dyn Fn(usize, &Cancel) -> Result<(), Stopped> + Send + Sync + 'a>;

/// A set-up whose portions are yet to be built, in any order and on any threads. A task builds those that it misses.
pub(crate) struct Begun<'a> {
    pub counter: Counter<'a>,
    /// The size of each.
    pub portions: Vec<f64>,
    pub build: Builder<'a>,
}

impl<'a> Begun<'a> {
    /// One that has no portions.
    pub fn whole(
        counter: impl Fn(usize, &mut Worker<'_>, &mut LoopCoverage) -> Result<u128, Stopped> + Send + Sync + 'a,
    ) -> Begun<'a> {
        Begun { counter: Box::new(counter), portions: Vec::new(), build: Box::new(|_, _| Ok(())) }
    }
}

pub(crate) trait Engine: Sync {
    /// The tasks that share their set-up with this one. The last such range may run past the plan's end.
    fn siblings(&self, task: usize) -> Range<usize> {
        let start = task / SHORT_BUNDLE * SHORT_BUNDLE;
        start..start + SHORT_BUNDLE
    }

    /// The memory for this task and its siblings.
    fn needs(&self, _task: usize) -> Needs {
        Needs::SMALL
    }

    /// Does as much of the set-up for this task and its siblings as cannot be shared among workers.
    fn begin(&self, task: usize, demand: Demand, cancel: &Cancel) -> Result<Begun<'_>, Stopped>;

    /// What the set-up takes beyond its `needs`, while its portions are built side by side.
    fn bytes_to_share(&self, _task: usize, _needs: Needs) -> u64 {
        0
    }
}

#[cfg(test)]
impl dyn Engine + '_ {
    /// Does all the set-up for this task and its siblings, as for a whole count on one thread.
    pub fn prepare(&self, task: usize, cancel: &Cancel) -> Result<Counter<'_>, Stopped> {
        let Begun { counter, portions, build } = self.begin(task, Demand::ALL, cancel)?;
        (0..portions.len()).try_for_each(|portion| build(portion, cancel))?;
        Ok(counter)
    }
}

/// The vector kernels.
pub(crate) fn fast(tasks: &Tasks, isa: Isa) -> Box<dyn Engine + '_> {
    match tasks {
        Tasks::Subtrees(subtrees) => searches(move |task, worker, coverage| {
            Backtracker { isa, cancel: worker.cancel, search: worker.scratch() }.count(subtrees.subtree(task), coverage)
        }),
        Tasks::Blocks(blocks) => {
            Box::new(SplitEngine { blocks: &**blocks, isa, tuning: Tuning::BEST, is_independent: false })
        }
    }
}

/// Other code than theirs, to confirm a count. Backtracking has only one vector search, so there it is the plain one.
pub(crate) fn independent(tasks: &Tasks, isa: Isa) -> Box<dyn Engine + '_> {
    let Tasks::Blocks(blocks) = tasks else { return plain(tasks) };
    Box::new(SplitEngine { blocks: &**blocks, isa, tuning: Tuning::SWAPPED, is_independent: true })
}

/// The scalar searches that audit them.
pub(crate) fn plain(tasks: &Tasks) -> Box<dyn Engine + '_> {
    Box::new(searches::PlainEngine { tasks })
}

/// Bundles `tasks` where siblings follow each other, and says how much memory they need.
pub(crate) fn bundles(engine: &dyn Engine, mut tasks: &[usize]) -> (Vec<Bundle>, Needs) {
    let mut bundles = Vec::new();
    let mut most = Needs { all_bundles: 0, tasks: tasks.len(), ..Needs::SMALL };
    while let Some(&first) = tasks.first() {
        let siblings = engine.siblings(first);
        let needs = engine.needs(first);
        let (bundled, later) = tasks.split_at(tasks.iter().take_while(|task| siblings.contains(task)).count());
        // A band's later tasks are its longer ones. Starting with them shortens the tail.
        let reversed = bundled.iter().rev().copied().collect();
        let bytes_to_share = engine.bytes_to_share(first, needs);
        bundles.push(Bundle { first, tasks: reversed, bytes: needs.largest_bundle, bytes_to_share });
        most.largest_bundle = most.largest_bundle.max(needs.largest_bundle);
        most.all_bundles += needs.largest_bundle + bytes_to_share;
        most.per_thread = most.per_thread.max(needs.per_thread);
        tasks = later;
    }
    (bundles, most)
}

/// What a thread keeps from task to task.
pub(crate) struct Worker<'a> {
    pub cancel: &'a Cancel,
    scratch: Box<dyn Any>,
}

impl<'a> Worker<'a> {
    pub fn new(cancel: &'a Cancel) -> Worker<'a> {
        Worker { cancel, scratch: Box::new(()) }
    }

    /// Working memory of the type that the engine wants, made at the first call.
    fn scratch<T: Any + Default>(&mut self) -> &mut T {
        if !self.scratch.is::<T>() {
            self.scratch = Box::<T>::default();
        }
        self.scratch.downcast_mut().expect("it was just given this type")
    }
}
