//! Reading the ledgers of a count together.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Read,
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::{
    base::Error,
    ledger::{Damage, Header, LedgerText, Records, RunLog, Scope, Witnesses, counted, files_at, refusal},
    plan::{Plan, Shard, Version},
    run::Options,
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
    pub(crate) header: Header,
    pub(crate) plan: Plan,
    pub(crate) records: Records,
    pub(crate) runs: RunLog,
    pub(crate) files: Vec<LedgerSummary>,
    pub(crate) witnesses: Witnesses,
    pub(crate) is_independent: bool,
    /// The cost of the tasks that the shards of each have counted.
    shardings: BTreeMap<Sharding, u128>,
}

/// One way in which the work was dealt out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sharding {
    of: u32,
    version: Version,
    is_independent: bool,
}

pub(crate) struct LedgerSummary {
    pub path: PathBuf,
    /// It is empty if the header is damaged.
    pub scopes: Vec<Scope>,
    pub damage: Vec<Damage>,
    pub runs: RunLog,
    pub has_format_1: bool,
    pub has_counted: bool,
    pub modified: Option<SystemTime>,
}

impl Ledgers {
    /// Reads files, and the ledgers directly inside folders. Records that disagree are an [`Error::Mismatch`], and
    /// ledgers whose tasks differ, as those of other puzzles or methods do, an [`Error::Ledger`].
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>, options: &Options) -> Result<Ledgers, Error> {
        Ledgers::read_with_input(paths, None, options)
    }

    /// Like [`read`](Ledgers::read), but the path `-` stands for any `input`, which may hold several ledgers in a row.
    pub fn read_with_input(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        mut input: Option<&mut dyn Read>,
        options: &Options,
    ) -> Result<Ledgers, Error> {
        let named: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut ledgers: Option<Ledgers> = None;
        // Once another ledger has said what the work is, these may prove to be of it. A folder may hold more logs than
        // we can keep open, so its files are opened again then.
        let mut headless_named = Vec::new();
        let mut headless_in_folders = Vec::new();
        for place in &named {
            for path in files_at(place)? {
                options.cancel.check()?;
                let text = match input.take_if(|_| path == Path::new("-")) {
                    Some(input) => Some(LedgerText::new(Path::new("standard input"), input)?),
                    None => LedgerText::open_listed(&path, place)?,
                };
                let Some(text) = text else { continue };
                match text.header()? {
                    Some(header) => ledgers.get_or_insert_with(|| Ledgers::new(&header)).add(text, &header)?,
                    None if path == *place => headless_named.push(text),
                    None => headless_in_folders.push((path, place)),
                }
            }
        }
        let mut add_headless = |text: LedgerText<'_>, is_named: bool| match &mut ledgers {
            Some(ledgers) if text.fits(&ledgers.header) => ledgers.add(text, &ledgers.header.clone()),
            _ if is_named || text.starts_like_a_ledger() => Err(text.refused()),
            _ => {
                options.note(&format!("{}: skipped, it is no ledger", text.path.display()));
                Ok(())
            }
        };
        headless_named.into_iter().try_for_each(|text| add_headless(text, true))?;
        for (path, folder) in headless_in_folders {
            LedgerText::open_listed(&path, folder)?.map_or(Ok(()), |text| add_headless(text, false))?;
        }
        let mut ledgers = ledgers.ok_or_else(|| Error::Invalid("no ledger was found".into()))?;
        ledgers.note_damage(options);
        Ok(ledgers)
    }

    fn new(first: &Header) -> Ledgers {
        let plan = Plan::new(&first.grid.rows, first.choice());
        Ledgers {
            header: Header { fingerprint: Some(plan.fingerprint()), ..first.clone() },
            records: Records::default(),
            witnesses: Witnesses::new(&plan),
            is_independent: true,
            plan,
            runs: RunLog::default(),
            files: Vec::new(),
            shardings: BTreeMap::new(),
        }
    }

    fn add(&mut self, text: LedgerText<'_>, header: &Header) -> Result<(), Error> {
        let path = text.path.clone();
        if !header.has_tasks_of(&self.header) {
            let (theirs, ours) = (header.work(), self.header.work());
            let cause = format!("it is of other work ({theirs}) than {} ({ours})", self.files[0].path.display());
            return Err(refusal(&path, cause));
        }
        let contents = text.read(header)?;
        self.records.absorb(&self.plan, &path, &contents)?;
        self.witnesses.absorb(&contents, self.plan.costs());
        let scopes = contents.scopes();
        self.is_independent &= scopes.iter().all(|scope| scope.is_independent);
        for (scope, entries) in contents.by_ledger() {
            if let Some(Scope { shard: Some(Shard { of, .. }), version, is_independent }) = scope {
                let cost: u128 = counted(entries).map(|record| self.plan.costs().of(record.task)).sum();
                *self.shardings.entry(Sharding { of, version, is_independent }).or_default() += cost;
            }
        }
        contents.entries.iter().for_each(|entry| self.runs.add(entry));
        let runs = RunLog::of(&contents.entries);
        let has_format_1 = contents.headers.iter().any(|(header, _)| header.is_format_1());
        let has_counted = counted(&contents.entries).next().is_some();
        let modified = fs::metadata(&path).and_then(|metadata| metadata.modified()).ok();
        self.files.push(LedgerSummary {
            path,
            scopes,
            damage: contents.damage,
            runs,
            has_format_1,
            has_counted,
            modified,
        });
        Ok(())
    }

    /// Damage to a ledger whose tasks are all present has been made good, whoever did it.
    fn note_damage(&mut self, options: &Options) {
        for file in self.files.iter_mut().filter(|file| !file.damage.is_empty()) {
            let everything = [Scope { shard: None, version: self.plan.version, is_independent: false }];
            let scopes = if file.scopes.is_empty() { &everything[..] } else { &file.scopes };
            let whole = scopes
                .iter()
                .all(|scope| scope.tasks(&self.plan).all(|task| self.records.has_for(task, scope.is_independent)));
            for damage in &mut file.damage {
                damage.redone |= whole;
                options.note(&damage.describe(&file.path));
            }
        }
    }

    pub(crate) fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.plan.len()).filter(|&task| self.records.has(task))
    }

    /// The share of the work that `tasks` are. It is 1 only for all of them, and 0 for none, even of none.
    pub(crate) fn share(&self, tasks: impl Iterator<Item = usize>) -> f64 {
        let mut number = 0;
        let share = self.plan.costs().share(tasks.inspect(|_| number += 1));
        if number == self.plan.len() { share } else { share.min(1.0f64.next_down()) }
    }

    /// The share of the work that is done once `tasks` are. A plan without tasks leaves nothing to do.
    pub(crate) fn share_done(&self, tasks: impl Iterator<Item = usize>) -> f64 {
        if self.plan.len() == 0 { 1.0 } else { self.share(tasks) }
    }

    /// Keeps only the tasks that an [independent](crate::Count::independent) count has recorded. The total, the
    /// shardings and what is missing are then those of that count.
    ///
    /// ```
    /// use nqueens::{Board, Count, Ledgers, Options, Shard};
    ///
    /// let (folder, options) = (tempfile::tempdir()?, Options::new());
    /// let count = Count::new(Board::new(14)?);
    /// count.clone().ledger(folder.path().join("first")).run(&options)?;
    /// count.independent(true).shard(Shard::new(1, 2)?).ledger(folder.path().join("second")).run(&options)?;
    /// let second = Ledgers::read([folder.path()], &options)?.independent();
    /// assert!(second.is_independent() && second.missing(2)? == [2]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    #[must_use]
    pub fn independent(mut self) -> Ledgers {
        self.records.keep_independent();
        Ledgers { is_independent: true, ..self }
    }

    /// Whether what it reports is of an independent count: because there is no other, or after
    /// [`independent`](Ledgers::independent).
    pub fn is_independent(&self) -> bool {
        self.is_independent
    }

    /// Those of the first or of the independent count, by the work that they have done, most first.
    fn ranked_shardings(&self, is_independent: bool) -> Vec<Sharding> {
        let mut ranked: Vec<Sharding> = self.shardings.keys().copied().collect();
        ranked.retain(|sharding| sharding.is_independent == is_independent);
        ranked.sort_by_key(|sharding| Reverse(self.shardings[sharding]));
        ranked
    }

    /// Each `K` that the ledgers have. The first is the campaign's: its shards have counted the most work. Beside a
    /// first count, those of an independent one are left out.
    pub fn shardings(&self) -> Vec<u32> {
        self.shardings_of(self.is_independent)
    }

    pub(crate) fn shardings_of(&self, is_independent: bool) -> Vec<u32> {
        let mut seen = BTreeSet::new();
        self.ranked_shardings(is_independent).iter().map(|sharding| sharding.of).filter(|&of| seen.insert(of)).collect()
    }

    /// The plan that says which tasks each of so many shards has.
    pub(crate) fn version_of(&self, shards: u32, is_independent: bool) -> Version {
        let ranked = self.ranked_shardings(is_independent);
        ranked.iter().find(|sharding| sharding.of == shards).map_or(self.plan.version, |sharding| sharding.version)
    }

    /// To rerun a shard of the other plan would not make up for what is missing.
    pub(crate) fn note_mixed_plans(&self, options: &Options) {
        for Sharding { of, version, .. } in self.ranked_shardings(self.is_independent) {
            let leading = self.version_of(of, self.is_independent);
            if version != leading {
                options.note(&format!(
                    "plans {leading} and {version} deal the same tasks out to other shards, and the {of} shards are of \
                     both; those that are named as missing must be of plan {leading}, in new ledgers where theirs are not"
                ));
            }
        }
    }

    /// Those of `shards` shards that lack work, ascending. No ledger need have that `K`.
    pub fn missing(&self, shards: u32) -> Result<Vec<u32>, Error> {
        Shard::new(1, shards)?;
        let version = self.version_of(shards, self.is_independent);
        let tasks = |index: u32| self.plan.tasks_under(version, Some(Shard { index, of: shards }));
        Ok((1..=shards).filter(|&index| tasks(index).any(|task| !self.records.has(task))).collect())
    }
}
