//! One table of task counts, from any number of ledgers.

use std::path::{Path, PathBuf};

use super::{
    folder::files_at,
    format::Header,
    read::{Contents, Source},
    refusal,
};
use crate::{
    base::Error,
    plan::{Fingerprint, Plan},
    run::Options,
};

#[derive(Clone, Copy)]
struct Place {
    file: usize,
    line: u64,
}

#[derive(Clone, Copy)]
struct Record {
    count: u128,
    place: Place,
}

/// The count of each task that some ledger has.
pub struct Records {
    /// Of the plan that this program built.
    fingerprint: Fingerprint,
    tasks: Vec<Option<Record>>,
    /// Where a task is recorded again.
    copies: Vec<(usize, Place)>,
    paths: Vec<PathBuf>,
}

impl Records {
    pub fn new(plan: &Plan) -> Records {
        Records {
            fingerprint: plan.fingerprint(),
            tasks: vec![None; plan.len()],
            copies: Vec::new(),
            paths: Vec::new(),
        }
    }

    pub fn count(&self, task: usize) -> Option<u128> {
        Some(self.tasks.get(task)?.as_ref()?.count)
    }

    pub fn has(&self, task: usize) -> bool {
        self.count(task).is_some()
    }

    /// Every file and line that records a task.
    pub fn places(&self, task: usize) -> String {
        let copies = self.copies.iter().filter(|copy| copy.0 == task).map(|copy| copy.1);
        let places = self.tasks[task].map(|record| record.place).into_iter().chain(copies);
        places.map(|place| self.describe(place)).collect::<Vec<String>>().join(" and ")
    }

    fn describe(&self, place: Place) -> String {
        format!("{} line {}", self.paths[place.file].display(), place.line)
    }

    /// Adds a ledger of the same plan. Two records of one task must agree.
    pub fn absorb(&mut self, path: &Path, contents: &Contents) -> Result<(), Error> {
        contents.headers.iter().try_for_each(|line| self.check_plan(path, &line.says))?;
        let file = self.paths.len();
        self.paths.push(path.to_owned());
        for line in &contents.entries {
            if let Some((task, count)) = line.says.record() {
                self.insert(task, Record { count, place: Place { file, line: line.number } })?;
            }
        }
        Ok(())
    }

    /// Adds those ledgers in a folder, or the one in a file, that are of the work that `ours` names.
    pub fn reuse(&mut self, place: &Path, ours: &Header, options: &Options) -> Result<(), Error> {
        let mut others = Vec::new();
        for path in files_at(place)? {
            let Some(source) = Source::open_listed(&path, place)? else { continue };
            match source.header()? {
                Some(theirs) if theirs.work() != ours.work() => others.push(theirs.work()),
                None if !source.fits(ours) && path == place => return Err(source.refused()),
                None if !source.fits(ours) => {}
                _ => self.absorb(&path, &source.read(ours)?)?,
            }
        }
        if let Some(work) = others.first() {
            let place = place.display();
            options
                .note(&format!("{place}: {} ledger(s) of other work, such as {work}, cannot be reused", others.len()));
        }
        Ok(())
    }

    /// Task numbers that stand for other work would add up to a wrong total, with every checksum right.
    fn check_plan(&self, path: &Path, header: &Header) -> Result<(), Error> {
        let difference = match header.fingerprint {
            _ if header.tasks != self.tasks.len() => format!("{} tasks, not {}", header.tasks, self.tasks.len()),
            Some(theirs) if theirs != self.fingerprint => {
                format!("the fingerprint {:016x}, not {:016x}", theirs.0, self.fingerprint.0)
            }
            _ => return Ok(()),
        };
        let cause = format!(
            "its plan {} is not the one that this program builds: it has {difference}\n\
             use the nqueens that wrote it",
            header.version
        );
        Err(refusal(path, cause))
    }

    fn insert(&mut self, task: usize, new: Record) -> Result<(), Error> {
        match self.tasks[task] {
            None => self.tasks[task] = Some(new),
            Some(old) if old.count == new.count => self.copies.push((task, new.place)),
            Some(old) => {
                return Err(Error::Mismatch(format!(
                    "two records of task {task} disagree: {} has {}, and {} has {}\n\
                     delete both lines, and resume to have the task redone",
                    self.places(task),
                    old.count,
                    self.describe(new.place),
                    new.count
                )));
            }
        }
        Ok(())
    }
}
