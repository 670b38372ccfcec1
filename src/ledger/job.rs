//! The work of a run, and what of it some ledger has already.

use std::path::{Path, PathBuf};

use super::{
    entry::{Entry, Record},
    folder::files_at,
    header::{Header, Scope},
    read::{Contents, LedgerText},
    records::Records,
};
use crate::{
    base::Error,
    plan::{Grid, Plan, Shard},
    run::{
        Options,
        engine::{self, Engine},
    },
    simd::Isa,
};

pub struct Job {
    pub grid: Grid,
    pub plan: Plan,
    /// One, or several where ledgers were joined, but all of one kind.
    pub scopes: Vec<Scope>,
    /// Ascending, whether done or not.
    pub tasks: Vec<usize>,
    pub records: Records,
}

impl Job {
    pub fn new(grid: Grid, plan: Plan, scopes: Vec<Scope>) -> Job {
        let mut tasks: Vec<usize> = scopes.iter().flat_map(|scope| scope.tasks(&plan)).collect();
        tasks.sort_unstable();
        tasks.dedup();
        let mut records = Records::default();
        if scopes[0].is_independent {
            records.keep_independent();
        }
        Job { grid, plan, scopes, tasks, records }
    }

    /// Some of the `scopes` of the ledger at `path`.
    pub fn resume(path: &Path, header: &Header, scopes: Vec<Scope>, contents: &Contents) -> Result<Job, Error> {
        let mut job = Job::new(header.grid.clone(), Plan::new(&header.grid.rows, header.choice()), scopes);
        job.records.absorb(&job.plan, path, contents)?;
        Ok(job)
    }

    /// `None` for the whole count, which joined shards may also make up.
    pub fn shard(&self) -> Option<Shard> {
        self.scopes[0].shard.filter(|_| self.scopes.len() == 1 || self.tasks.len() < self.plan.len())
    }

    pub fn is_independent(&self) -> bool {
        self.scopes[0].is_independent
    }

    pub fn header(&self) -> Header {
        Header::new(&self.grid, &self.plan, self.scopes[0])
    }

    pub fn engine(&self, isa: Isa) -> Box<dyn Engine + '_> {
        let tasks = self.plan.tasks();
        if self.is_independent() { engine::independent(tasks, isa) } else { engine::fast(tasks, isa) }
    }

    /// Its tasks that have no record.
    pub fn todo(&self) -> Vec<usize> {
        self.tasks.iter().copied().filter(|&task| !self.records.has(task)).collect()
    }

    /// Reads the ledgers of our tasks in these folders or files, and returns the records that they add. A ledger
    /// copies those, so that it is complete by itself.
    pub fn reuse(&mut self, places: &[PathBuf], options: &Options) -> Result<Vec<Entry>, Error> {
        let lacking = self.todo();
        for place in places {
            let (ours, mut others) = (self.header(), Vec::new());
            for path in files_at(place)? {
                let Some(text) = LedgerText::open_listed(&path, place)? else { continue };
                match text.header()? {
                    Some(theirs) if !theirs.has_tasks_of(&ours) => others.push(theirs.work()),
                    None if !text.fits(&ours) && path == *place => return Err(text.refused()),
                    None if !text.fits(&ours) => {}
                    theirs => self.records.absorb(&self.plan, &path, &text.read(theirs.as_ref().unwrap_or(&ours))?)?,
                }
            }
            if let Some(work) = others.first() {
                let (place, number) = (place.display(), others.len());
                options.note(&format!("{place}: {number} ledger(s) of other work, such as {work}, cannot be reused"));
            }
        }
        let is_independent = self.is_independent();
        let copy = |task| Some(Record { task, count: self.records.count(task)?, milliseconds: None, is_independent });
        Ok(lacking.into_iter().filter_map(copy).map(Entry::Record).collect())
    }
}
