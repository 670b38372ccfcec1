//! One table of task counts, from any number of ledgers.

use std::path::{Path, PathBuf};

use super::{
    folder::files_at,
    format::Header,
    read::{Contents, Source},
    refusal,
};
use crate::{base::Error, plan::Plan, run::Options};

#[derive(Clone, Copy)]
struct Place {
    file: usize,
    line: u64,
}

#[derive(Clone, Copy)]
struct Record {
    count: u128,
    place: Place,
    /// Whether this or any copy is of an independent count.
    is_independent: bool,
}

/// The count of each task that some ledger has.
pub struct Records {
    /// Whether the records of ordinary counts are passed over.
    is_independent: bool,
    tasks: Vec<Option<Record>>,
    /// Where a task is recorded again.
    copies: Vec<(usize, Place)>,
    paths: Vec<PathBuf>,
}

impl Records {
    pub fn new(plan: &Plan, is_independent: bool) -> Records {
        Records { is_independent, tasks: vec![None; plan.len()], copies: Vec::new(), paths: Vec::new() }
    }

    pub fn count(&self, task: usize) -> Option<u128> {
        Some(self.tasks.get(task)?.as_ref()?.count)
    }

    pub fn has(&self, task: usize) -> bool {
        self.count(task).is_some()
    }

    /// Whether a count of this kind could reuse the task.
    pub fn has_for(&self, task: usize, is_independent: bool) -> bool {
        self.tasks[task].is_some_and(|record| record.is_independent || !is_independent)
    }

    /// Forgets the tasks that no independent count has.
    pub fn keep_independent(&mut self) {
        self.is_independent = true;
        self.tasks.iter_mut().for_each(|record| *record = record.filter(|record| record.is_independent));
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

    /// Adds a ledger that has the tasks of `plan`. Two records of one task must agree.
    pub fn absorb(&mut self, plan: &Plan, path: &Path, contents: &Contents) -> Result<(), Error> {
        contents.headers.iter().try_for_each(|line| check_plan(plan, path, &line.says))?;
        let file = self.paths.len();
        self.paths.push(path.to_owned());
        for line in &contents.entries {
            let is_independent = line.says.is_independent();
            if let Some((task, count)) = line.says.record().filter(|_| is_independent || !self.is_independent) {
                self.insert(task, Record { count, place: Place { file, line: line.number }, is_independent })?;
            }
        }
        Ok(())
    }

    /// Adds those ledgers in a folder, or the one in a file, that have the tasks that `ours` names.
    pub fn reuse(&mut self, plan: &Plan, place: &Path, ours: &Header, options: &Options) -> Result<(), Error> {
        let mut others = Vec::new();
        for path in files_at(place)? {
            let Some(source) = Source::open_listed(&path, place)? else { continue };
            match source.header()? {
                Some(theirs) if !theirs.has_tasks_of(ours) => others.push(theirs.work()),
                None if !source.fits(ours) && path == place => return Err(source.refused()),
                None if !source.fits(ours) => {}
                theirs => self.absorb(plan, &path, &source.read(theirs.as_ref().unwrap_or(ours))?)?,
            }
        }
        if let Some(work) = others.first() {
            let place = place.display();
            options
                .note(&format!("{place}: {} ledger(s) of other work, such as {work}, cannot be reused", others.len()));
        }
        Ok(())
    }

    fn insert(&mut self, task: usize, new: Record) -> Result<(), Error> {
        match self.tasks[task] {
            None => self.tasks[task] = Some(new),
            Some(old) if old.count == new.count => {
                self.tasks[task] = Some(Record { is_independent: old.is_independent || new.is_independent, ..old });
                self.copies.push((task, new.place));
            }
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

/// Task numbers that stand for other work would add up to a wrong total, with every checksum right.
fn check_plan(plan: &Plan, path: &Path, header: &Header) -> Result<(), Error> {
    let ours = plan.fingerprint_under(header.version);
    let difference = match header.fingerprint {
        _ if header.tasks != plan.len() => format!("{} tasks, not {}", header.tasks, plan.len()),
        Some(theirs) if theirs != ours => {
            format!("the fingerprint {:016x}, not {:016x}", theirs.0, ours.0)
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
