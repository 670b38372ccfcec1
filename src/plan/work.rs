//! Hands a plan's tasks to the runner: for the fast kernels, or for the plain searches that audit them.

use super::Plan;
use crate::{
    backtrack::{self, CountingSearch},
    cancel::{Cancel, Stopped},
    kernel::Isa,
    run::{Group, Needs, Work},
    split::{self, SplitPlan, Tile, Tuning},
};

pub struct Fast<'a> {
    pub plan: &'a Plan,
    pub isa: Isa,
}

impl Fast<'_> {
    pub fn tile<'a>(&self, plan: &'a SplitPlan, band: usize, cancel: &'a Cancel) -> Tile<'a> {
        Tile { plan, band: &plan.bands[band], isa: self.isa, tuning: Tuning::BEST, cancel }
    }

    /// Groups ascending `tasks` by what they share, and says how much memory they need.
    pub fn groups(&self, tasks: &[usize]) -> (Vec<Group>, Needs) {
        let Plan::Split(plan) = self.plan else { return (Group::sharing_nothing(tasks), Needs::SMALL) };
        let (mut groups, mut needs, mut rest, cancel) = (Vec::new(), Needs::SMALL, tasks, Cancel::new());
        while let Some(&first) = rest.first() {
            let id = plan.band_of(first);
            let tile = self.tile(plan, id, &cancel);
            let (tasks, later) = rest.split_at(rest.partition_point(|&task| task < tile.band.tasks.end));
            // A band's later tasks are its longer ones. Starting with them shortens the tail.
            groups.push(Group { id, tasks: tasks.iter().rev().copied().collect(), bytes: tile.bytes() });
            needs.largest_group = needs.largest_group.max(tile.bytes());
            needs.per_thread = needs.per_thread.max(tile.worker_bytes());
            rest = later;
        }
        (groups, needs)
    }
}

impl Work for Fast<'_> {
    type Shared = Option<split::Shared>;
    type Scratch = (CountingSearch, Option<split::Scratch>);

    fn build(&self, group: usize, cancel: &Cancel) -> Result<Self::Shared, Stopped> {
        match self.plan {
            Plan::Backtrack(_) => Ok(None),
            Plan::Split(plan) => self.tile(plan, group, cancel).build().map(Some),
        }
    }

    fn run(
        &self,
        task: usize,
        shared: &Self::Shared,
        scratch: &mut Self::Scratch,
        cancel: &Cancel,
    ) -> Result<u128, Stopped> {
        match self.plan {
            Plan::Backtrack(plan) => plan.run(self.isa, task, &mut scratch.0, cancel),
            Plan::Split(plan) => {
                let shared = shared.as_ref().expect("every band is built");
                self.tile(plan, plan.band_of(task), cancel).run(shared, task, scratch.1.get_or_insert_default())
            }
        }
    }
}

impl Plan {
    /// The split's recount holds two tables of up to 512 lanes by all streamed sets.
    pub fn recount_needs(&self) -> Needs {
        let Plan::Split(plan) = self else { return Needs::SMALL };
        let sets = plan.levels.iter().map(|level| level.streamed.len() as u64).max().unwrap_or(0);
        Needs { per_thread: Needs::SMALL.per_thread + 2 * 512 * 8 * sets, ..Needs::SMALL }
    }

    pub fn recount(&self, task: usize, cancel: &Cancel) -> Result<u128, Stopped> {
        match self {
            Plan::Backtrack(plan) => backtrack::recount(plan, task, cancel),
            Plan::Split(plan) => split::recount(plan, task, cancel),
        }
    }
}
