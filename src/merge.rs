//! Adding ledgers up, and auditing them.

use std::{
    collections::BTreeMap,
    fs::File,
    path::{Path, PathBuf},
};

use crate::{
    error::{Error, at},
    ledger::{Damage, Header, LedgerFile, Records, files_in},
    options::Options,
    plan::{Method, Plan, Shard},
    run::{Finished, Meter, Schedule, engine},
    total,
};

/// The ledgers of one count, read together. They may be of different shardings, overlap, and still be growing.
///
/// ```
/// use nqueens::{Board, Count, Ledgers, Options, Shard};
///
/// let (folder, options) = (tempfile::tempdir()?, Options::new());
/// for index in 1..=3 {
///     let ledger = folder.path().join(format!("{index}.ledger"));
///     Count::new(Board::new(14)?).shard(Shard::new(index, 3)?).ledger(ledger).run(&options)?;
/// }
/// let ledgers = Ledgers::read([folder.path()], &options)?;
/// assert_eq!(ledgers.merge(false, &options)?.total, Some(365_596));
/// assert!(ledgers.audit(5, 0, &options)?.faults.is_empty());
/// # Ok::<(), nqueens::Error>(())
/// ```
pub struct Ledgers {
    header: Header,
    plan: Plan,
    records: Records,
    files: Vec<Member>,
}

struct Member {
    path: PathBuf,
    shard: Option<Shard>,
    damage: Vec<Damage>,
}

/// What [`Ledgers::merge`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The size of the board.
    pub n: usize,
    /// Never [`Method::Auto`].
    pub method: Method,
    /// The version of the plan.
    pub plan: u32,
    /// The number of solutions, if every task is present.
    pub total: Option<u128>,
    /// The share of the work that is present, from 0 to 1.
    pub done: f64,
    /// The `K` that most of the ledgers have, or `None` if they are not shards.
    pub shards: Option<u32>,
    /// The shards of that `K` that lack work, ascending.
    pub missing: Vec<u32>,
}

/// What [`Ledgers::audit`] found.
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
}

impl Ledgers {
    /// Reads files, and the ledgers directly inside folders. Records that disagree are an [`Error::Mismatch`], and
    /// ledgers of different puzzles, methods or plans an [`Error::Ledger`].
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>, options: &Options) -> Result<Ledgers, Error> {
        let mut ledgers: Option<Ledgers> = None;
        for named in paths {
            let named = named.as_ref();
            let is_folder = named.is_dir();
            for path in if is_folder { files_in(named)? } else { vec![named.to_owned()] } {
                options.cancel.check()?;
                let file = File::open(&path).map_err(at(&path))?;
                match (LedgerFile::open(&path, &file)?, &mut ledgers) {
                    (None, _) if is_folder => options.note(&format!("{}: skipped, it is no ledger", path.display())),
                    (None, _) => return Err(LedgerFile::not_one(&path)),
                    (Some(ledger), Some(ledgers)) => ledgers.add(&path, ledger)?,
                    (Some(ledger), None) => ledgers.insert(Ledgers::like(&ledger)).add(&path, ledger)?,
                }
            }
        }
        let mut ledgers = ledgers.ok_or_else(|| Error::Invalid("no ledger was found".into()))?;
        for file in ledgers.files.iter_mut().filter(|file| !file.damage.is_empty()) {
            let whole = ledgers.plan.tasks_of(file.shard).all(|task| ledgers.records.count(task).is_some());
            for damage in &mut file.damage {
                damage.redone |= whole;
                options.note(&damage.describe(&file.path));
            }
        }
        Ok(ledgers)
    }

    fn like(first: &LedgerFile<'_>) -> Ledgers {
        let plan = first.plan();
        Ledgers { header: first.header.clone(), records: Records::new(&plan), plan, files: Vec::new() }
    }

    fn add(&mut self, path: &Path, ledger: LedgerFile<'_>) -> Result<(), Error> {
        let (theirs, ours) = (ledger.header.work(), self.header.work());
        let shard = ledger.header.shard;
        if theirs != ours {
            let cause = format!("it is of other work ({theirs}) than {} ({ours})", self.files[0].path.display());
            return Err(Error::Ledger { path: path.to_owned(), cause });
        }
        let damage = self.records.absorb(ledger)?.damage;
        self.files.push(Member { path: path.to_owned(), shard, damage });
        Ok(())
    }

    fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.plan.len()).filter(|&task| self.records.count(task).is_some())
    }

    /// The total, of all solutions or of the `unique` ones, if no task is missing; else what is missing.
    /// A total that differs from a published one is an [`Error::Mismatch`].
    pub fn merge(&self, unique: bool, options: &Options) -> Result<Merged, Error> {
        let grid = &self.header.grid;
        total::refuse_unique_puzzle(grid, unique)?;
        let mut shardings: BTreeMap<u32, usize> = BTreeMap::new();
        for shard in self.files.iter().filter_map(|file| file.shard) {
            *shardings.entry(shard.of).or_default() += 1;
        }
        let shards = shardings.into_iter().max_by_key(|&(_, ledgers)| ledgers).map(|(of, _)| of);
        let Plan { method, version, .. } = self.plan;
        let mut merged = Merged {
            n: grid.size(),
            method,
            plan: version as u32,
            total: None,
            done: 1.0,
            shards,
            missing: Vec::new(),
        };
        if self.present().count() == self.plan.len() {
            let all = total::sum(self.present().filter_map(|task| self.records.count(task)))?;
            merged.total = Some(total::conclude(grid, all, unique, options)?);
            return Ok(merged);
        }
        let of = shards.unwrap_or(0);
        let lacks_work =
            |&index: &u32| self.plan.tasks_of(Some(Shard { index, of })).any(|t| self.records.count(t).is_none());
        merged.missing = (1..=of).filter(lacks_work).collect();
        merged.done = self.plan.costs().share(self.present());
        Ok(merged)
    }

    /// Recomputes `sample` random records by a plain scalar search that shares no kernel code with the count.
    /// When it is cancelled, it reports on those that it finished.
    pub fn audit(&self, sample: usize, seed: u64, options: &Options) -> Result<Audited, Error> {
        let mut tasks: Vec<usize> = self.present().collect();
        let records = tasks.len();
        fastrand::Rng::with_seed(seed).shuffle(&mut tasks);
        tasks.truncate(sample);
        let mut faults: Vec<String> = Vec::new();
        for file in &self.files {
            faults.extend(file.damage.iter().filter(|damage| !damage.redone).map(|damage| damage.describe(&file.path)));
        }
        let sampled = tasks.len();
        let mut checked = Vec::new();
        let mut meter = Meter::new(self.plan.costs(), &[], &tasks);
        let engine = engine::plain(self.plan.tasks());
        let outcome = Schedule::new(&*engine, &tasks, options)?.run(options, |counts| {
            for &Finished { task, count } in counts {
                if let Some(recorded) = self.records.count(task).filter(|&recorded| recorded != count) {
                    let place = self.records.place(task);
                    faults.push(format!("{place}: task {task} is recorded as {recorded}, but counts {count}"));
                }
                checked.push(task);
            }
            options.report(&meter.advance(counts));
            Ok(())
        });
        match outcome {
            Ok(_) | Err(Error::Cancelled) => {
                let share = self.plan.costs().share(checked.iter().copied());
                Ok(Audited { records, sampled, checked: checked.len(), share, faults })
            }
            Err(error) => Err(error),
        }
    }
}
