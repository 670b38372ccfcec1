//! Recomputing the records of ledgers, by other code than counted them.

use std::collections::HashMap;

use derive_setters::Setters;
use sha2::{Digest, Sha256};

use super::{checker::Checker, ledgers::Ledgers};
use crate::{
    base::Error,
    ledger::machine,
    plan::Method,
    run::{Finished, Meter, Options, Schedule, engine::Engine},
    simd::Kernel,
};

/// Which records of some [`Ledgers`] to recompute, and how.
///
/// ```
/// use nqueens::{Audit, Board, Count, Ledgers, Options};
///
/// let folder = tempfile::tempdir()?;
/// let options = Options::new();
/// Count::new(Board::new(15)?).ledger(folder.path().join("15.ledger")).run(&options)?;
/// let audited = Audit::sample(5, 0).fast(true).run(&Ledgers::read([folder.path()], &options)?, &options)?;
/// assert!(audited.checked == 5 && audited.faults.is_empty());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[must_use]
pub struct Audit {
    #[setters(skip)]
    draw: Draw,
    /// The default is a plain scalar search that shares no kernel code with the count. A fast audit uses the vector
    /// kernels: of an instruction set that no recorded run used, if there is one, and else with the joins swapped.
    fast: bool,
    /// Recomputes as an [independent count](crate::Count::independent) does, whether or not it is fast. Unlike a
    /// fast audit, that can catch a fault in sliding. What only an independent count has computed is recomputed as an
    /// ordinary count does.
    independent: bool,
}

#[derive(Clone, Debug)]
enum Draw {
    Sample { size: usize, seed: u64 },
    Tasks(Vec<usize>),
}

/// What an [`Audit`] found. One that checked no record has shown nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audited {
    /// The tasks that the ledgers hold.
    pub records: usize,
    /// How many of them were drawn.
    pub sampled: usize,
    /// How many of those were recomputed. It is fewer only if the audit was cancelled.
    pub checked: usize,
    /// The share of the whole count's work that was recomputed, from 0 to 1.
    pub share: f64,
    /// Each record that differs, and each damaged line whose work has not been redone, with its file and line.
    pub faults: Vec<String>,
    /// The kernel of a fast or an independent audit, or `None` for the plain search.
    pub kernel: Option<Kernel>,
    /// Whether it gave the split other joins than a count takes.
    pub swapped_joins: bool,
    /// The size of the board.
    pub n: usize,
    /// As in a ledger's header: `empty`, or each row's allowed columns in hexadecimal.
    pub puzzle: String,
    /// Never [`Method::Auto`].
    pub method: Method,
    /// The version of the plan.
    pub plan: u32,
    /// A hash of what the plan's task numbers stand for, as in a ledger's header.
    pub fingerprint: u64,
    /// The tasks that were recomputed, ascending.
    pub tasks: Vec<usize>,
    /// The version of the library that did so.
    pub version: String,
    /// The commit that it was built from, where the build knew it.
    pub commit: Option<String>,
    /// The name of the host.
    pub host: String,
    /// The model of its processor, where the system tells.
    pub processor: Option<String>,
}

impl Ledgers {
    /// A seed that nobody picks, and that anyone with the same records gets again: the first 6 bytes of the SHA-256 of a
    /// line `TASK COUNT` for each recorded task, ascending. The idea is from SergeyChere/colorsplit-nqueens.
    ///
    /// ```
    /// use nqueens::{Audit, Board, Count, Ledgers, Options};
    ///
    /// let (folder, options) = (tempfile::tempdir()?, Options::new());
    /// Count::new(Board::new(14)?).ledger(folder.path().join("14.ledger")).run(&options)?;
    /// let ledgers = Ledgers::read([folder.path()], &options)?;
    /// let audited = Audit::sample(3, ledgers.seed()).independent(true).run(&ledgers, &options)?;
    /// assert!(audited.tasks.len() == 3 && audited.faults.is_empty());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn seed(&self) -> u64 {
        let mut hash = Sha256::new();
        for (task, count) in self.present().filter_map(|task| Some((task, self.records.count(task)?))) {
            hash.update(format!("{task} {count}\n"));
        }
        // With 48 bits, jq and JavaScript read it from a report without rounding.
        u64::from_be_bytes(*hash.finalize().first_chunk().expect("the hash has 32 bytes")) >> 16
    }

    /// Short for running [`Audit::sample`].
    pub fn audit(&self, sample: usize, seed: u64, options: &Options) -> Result<Audited, Error> {
        Audit::sample(sample, seed).run(self, options)
    }
}

impl Audit {
    /// Draws `size` random records, or all if there are fewer.
    pub fn sample(size: usize, seed: u64) -> Audit {
        Audit { draw: Draw::Sample { size, seed }, fast: false, independent: false }
    }

    /// Takes the records of these task numbers. One that no ledger has is an error.
    pub fn tasks(tasks: impl IntoIterator<Item = usize>) -> Audit {
        Audit { draw: Draw::Tasks(tasks.into_iter().collect()), fast: false, independent: false }
    }

    /// When it is cancelled, it reports on the records that it finished.
    pub fn run(&self, ledgers: &Ledgers, options: &Options) -> Result<Audited, Error> {
        let Ledgers { plan, records, files, .. } = ledgers;
        let checker = match (self.independent, self.fast) {
            (true, _) => Checker::independent(plan.tasks(), options.kernel.isa()?),
            (false, true) => Checker::fast(ledgers, options)?,
            (false, false) => Checker::plain(plan.tasks()),
        };
        let tasks = with_siblings_together(self.draw.tasks(ledgers)?, &*checker.engine);
        let mut faults: Vec<String> = Vec::new();
        for file in files {
            faults.extend(file.damage.iter().filter(|damage| !damage.redone).map(|damage| damage.describe(&file.path)));
        }
        let mut checked = Vec::new();
        let mut meter = Meter::new(plan.costs(), &tasks, &tasks);
        let mut compare = |counts: &[Finished]| {
            for &Finished { task, count } in counts {
                if let Some(recorded) = records.count(task).filter(|&recorded| recorded != count) {
                    let places = records.places(task);
                    faults.push(format!("{places}: task {task} is recorded as {recorded}, but counts {count}"));
                }
                checked.push(task);
            }
            options.report(&meter.advance(counts));
            Ok(())
        };
        // The code that made a record cannot check it.
        let (its_own, others): (Vec<usize>, Vec<usize>) = tasks.iter().partition(|&&task| {
            checker.counts_independently && records.has_for(task, true) && !ledgers.witnesses.has_ordinary(task)
        });
        let ordinary = Checker::ordinary(plan.tasks(), options.kernel.isa()?);
        let mut rounds = [(&checker, &others), (&ordinary, &its_own)].into_iter().filter(|round| !round.1.is_empty());
        let Checker { kernel, swapped_joins, .. } = *rounds.clone().next().map_or(&checker, |round| round.0);
        let outcome = rounds.try_for_each(|(checker, tasks)| {
            Schedule::new(&*checker.engine, tasks, options)?.run(options, &mut compare).map(drop)
        });
        checked.sort_unstable();
        match outcome {
            Ok(()) | Err(Error::Cancelled) => Ok(Audited {
                records: ledgers.present().count(),
                sampled: tasks.len(),
                checked: checked.len(),
                share: plan.costs().share(checked.iter().copied()),
                faults,
                kernel,
                swapped_joins,
                n: ledgers.header.grid.size(),
                puzzle: ledgers.header.puzzle(),
                method: plan.method,
                plan: plan.version as u32,
                fingerprint: plan.fingerprint().0,
                tasks: checked,
                version: machine::VERSION.into(),
                commit: machine::commit(),
                host: machine::host(),
                processor: machine::processor(),
            }),
            Err(error) => Err(error),
        }
    }
}

impl Draw {
    fn tasks(&self, ledgers: &Ledgers) -> Result<Vec<usize>, Error> {
        match self {
            &Draw::Sample { size, seed } => {
                let mut tasks: Vec<usize> = ledgers.present().collect();
                fastrand::Rng::with_seed(seed).shuffle(&mut tasks);
                tasks.truncate(size);
                Ok(tasks)
            }
            Draw::Tasks(tasks) => match tasks.iter().find(|&&task| !ledgers.records.has(task)) {
                Some(task) => Err(Error::Invalid(format!(
                    "no ledger has a record of task {task}; the plan has {} tasks, numbered from 0",
                    ledgers.plan.len()
                ))),
                None => Ok(tasks.clone()),
            },
        }
    }
}

/// So that tasks share their set-up. The bands stay in the order drawn, so an audit that is cut short is still spread.
fn with_siblings_together(mut tasks: Vec<usize>, engine: &dyn Engine) -> Vec<usize> {
    let mut ranks: HashMap<usize, usize> = HashMap::new();
    tasks.sort_by_cached_key(|&task| {
        let next = ranks.len();
        (*ranks.entry(engine.siblings(task).start).or_insert(next), task)
    });
    tasks.dedup();
    tasks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        plan::{Grid, Plan},
        run::engine,
    };

    #[test]
    fn each_band_is_set_up_once() {
        let plan = Plan::in_small_bands(&Grid::empty(14).rows, 4, 8);
        let engine = &*engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap());
        let bands = |tasks: &[usize]| engine::bundles(engine, tasks).0.len();
        let ascending: Vec<usize> = plan.tasks_of(None).collect();
        let mut drawn = ascending.clone();
        fastrand::Rng::with_seed(1).shuffle(&mut drawn);
        assert!(bands(&drawn) > bands(&ascending));
        assert_eq!(bands(&with_siblings_together(drawn, engine)), bands(&ascending));
    }
}
