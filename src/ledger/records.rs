//! One table of task counts, from any number of ledgers.

use std::path::{Path, PathBuf};

use super::{header::Header, read::Contents, refusal};
use crate::{base::Error, plan::Plan};

#[derive(Clone, Copy)]
struct Place {
    file: usize,
    line: u64,
}

#[derive(Clone, Copy)]
struct Known {
    count: u128,
    place: Place,
    /// Whether this or any copy is of an independent count.
    is_independent: bool,
}

/// The count of each task that some ledger has.
#[derive(Default)]
pub struct Records {
    /// Whether the records of ordinary counts are passed over.
    is_independent: bool,
    /// Empty until there is a ledger.
    tasks: Vec<Option<Known>>,
    /// Where a task is recorded again.
    copies: Vec<(usize, Place)>,
    paths: Vec<PathBuf>,
}

impl Records {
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

    /// Forgets the tasks that no independent count has, and passes over such records from now on.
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
        contents.headers.iter().try_for_each(|(header, _)| check_plan(plan, path, header))?;
        let file = self.paths.len();
        self.paths.push(path.to_owned());
        self.tasks.resize(plan.len(), None);
        for (entry, &line) in contents.entries.iter().zip(&contents.lines) {
            if let Some(record) = entry.record().filter(|record| record.is_independent || !self.is_independent) {
                let place = Place { file, line };
                self.insert(record.task, Known { count: record.count, place, is_independent: record.is_independent })?;
            }
        }
        Ok(())
    }

    fn insert(&mut self, task: usize, new: Known) -> Result<(), Error> {
        match self.tasks[task] {
            None => self.tasks[task] = Some(new),
            Some(old) if old.count == new.count => {
                self.tasks[task] = Some(Known { is_independent: old.is_independent || new.is_independent, ..old });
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
    let version = header.scope.version;
    let ours = plan.fingerprint_under(version);
    let difference = match header.fingerprint {
        _ if header.tasks != plan.len() => format!("{} tasks, not {}", header.tasks, plan.len()),
        Some(theirs) if theirs != ours => format!("the fingerprint {:016x}, not {:016x}", theirs.0, ours.0),
        _ => return Ok(()),
    };
    let cause = format!("its plan {version} is not the one that this program builds: it has {difference}");
    Err(refusal(path, cause + "\nuse the nqueens that wrote it"))
}
