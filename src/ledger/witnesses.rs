//! Which tasks two runs have computed. It must never take a copy of a record for a second computation.
//!
//! A copy has the very words of its original, so records that differ in their time or kind are of two runs. Short runs
//! can write the same words by chance. Those count only if each ledger's own runs account for all its records, and
//! the two ledgers have no run in common.

use super::{
    entry::{Entry, Record},
    read::{Contents, counted},
    runs::RunLog,
};
use crate::plan::{Costs, Plan};

/// A record that was computed into its ledger, not reused.
#[derive(Clone, Copy)]
struct Witness {
    milliseconds: Option<u64>,
    is_independent: bool,
    /// Its position in [`Witnesses::authors`].
    ledger: usize,
}

#[derive(Clone, Copy, Default)]
struct Task {
    first: Option<Witness>,
    is_confirmed: bool,
    has_ordinary: bool,
    has_independent: bool,
}

/// It does not compare counts: [`Records`](super::Records) refuses any that disagree.
pub struct Witnesses {
    tasks: Vec<Task>,
    /// For each ledger, the runs that computed all its records, if they are known.
    authors: Vec<Option<RunLog>>,
}

impl Witnesses {
    pub fn new(plan: &Plan) -> Witnesses {
        Witnesses { tasks: vec![Task::default(); plan.len()], authors: Vec::new() }
    }

    pub fn absorb(&mut self, contents: &Contents, costs: &Costs) {
        for (_, entries) in contents.by_ledger() {
            let ledger = self.authors.len();
            self.authors.push(authors(entries, costs));
            for Record { task, milliseconds, is_independent, .. } in counted(entries) {
                // Format 1, which names no runs, has a reused record as one that took no time.
                if milliseconds != Some(0) || self.authors[ledger].is_some() {
                    self.add(task, Witness { milliseconds, is_independent, ledger });
                }
            }
        }
    }

    fn add(&mut self, task: usize, witness: Witness) {
        let first = *self.tasks[task].first.get_or_insert(witness);
        self.tasks[task].is_confirmed |= self.are_of_two_runs(first, witness);
        self.tasks[task].has_ordinary |= !witness.is_independent;
        self.tasks[task].has_independent |= witness.is_independent;
    }

    fn are_of_two_runs(&self, one: Witness, other: Witness) -> bool {
        let authors = self.authors[one.ledger].as_ref().zip(self.authors[other.ledger].as_ref());
        (one.milliseconds, one.is_independent) != (other.milliseconds, other.is_independent)
            || authors.is_some_and(|(ours, theirs)| ours.among(theirs).next().is_none())
    }

    /// The tasks that two runs computed.
    pub fn confirmed(&self) -> impl Iterator<Item = usize> {
        (0..self.tasks.len()).filter(|&task| self.tasks[task].is_confirmed)
    }

    /// Those that both an ordinary and an independent run computed. Two of one kind ran the same code.
    pub fn confirmed_independently(&self) -> impl Iterator<Item = usize> {
        self.confirmed().filter(|&task| self.tasks[task].has_ordinary && self.tasks[task].has_independent)
    }

    /// Whether an ordinary run computed the task.
    pub fn has_ordinary(&self, task: usize) -> bool {
        self.tasks[task].has_ordinary
    }
}

/// The runs of one ledger, if the work that they report is just that of its records.
fn authors(entries: &[Entry], costs: &Costs) -> Option<RunLog> {
    let runs = RunLog::of(entries);
    let reported = runs.iter().map(|run| run.pulse.cost).try_fold(0, u128::checked_add)?;
    (reported == counted(entries).map(|record| costs.of(record.task)).sum()).then_some(runs)
}
