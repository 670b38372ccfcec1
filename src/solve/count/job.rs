//! The work of a run, once any ledger has had its say.

use std::path::PathBuf;

use crate::{
    base::Error,
    board::Grid,
    ledger::{Header, Ledger, Records, Request, Resumed},
    plan::{Plan, Shard},
    run::{Finished, Options},
};

pub struct Job {
    pub plan: Plan,
    /// Ascending, whether done or not.
    pub tasks: Vec<usize>,
    pub shard: Option<Shard>,
    pub is_independent: bool,
    pub ledger: Option<Ledger>,
    records: Option<Records>,
}

impl Job {
    pub fn new(plan: Plan, &Request { shard, is_independent, .. }: &Request<'_>) -> Job {
        Job { tasks: plan.tasks_of(shard).collect(), plan, shard, is_independent, ledger: None, records: None }
    }

    pub fn resume(Resumed { ledger, plan, scopes, records }: Resumed) -> Job {
        let mut tasks: Vec<usize> = scopes.iter().flat_map(|scope| scope.tasks(&plan)).collect();
        tasks.sort_unstable();
        tasks.dedup();
        let joined_into_whole = scopes.len() > 1 && tasks.len() == plan.len();
        let shard = if joined_into_whole { None } else { scopes[0].shard };
        let is_independent = scopes[0].is_independent;
        Job { plan, tasks, shard, is_independent, ledger: Some(ledger), records: Some(records) }
    }

    pub fn header(&self, grid: &Grid) -> Header {
        Header::new(grid, &self.plan, self.shard, self.is_independent)
    }

    pub fn recorded(&self, task: usize) -> Option<u128> {
        self.records.as_ref()?.count(task)
    }

    /// Reads the ledgers at `places`, and returns what they add to this job.
    pub fn reuse(&mut self, places: &[PathBuf], grid: &Grid, options: &Options) -> Result<Vec<Finished>, Error> {
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let header = self.header(grid);
        let records = self.records.get_or_insert_with(|| Records::new(&self.plan, self.is_independent));
        let lacking: Vec<usize> = self.tasks.iter().copied().filter(|&task| !records.has(task)).collect();
        places.iter().try_for_each(|place| records.reuse(&self.plan, place, &header, options))?;
        Ok(lacking.into_iter().filter_map(|task| Some(Finished { task, count: records.count(task)? })).collect())
    }
}
