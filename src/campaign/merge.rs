//! Reading the ledgers of a count together, and adding them up.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    fs,
    io::Read,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use crate::{
    base::Error,
    ledger::{Damage, Header, Records, Runs, Source, files_at},
    plan::{Method, Plan, Shard},
    run::Options,
    solve::total::{self, Turns},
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
    /// The files and folders that were asked for.
    named: Vec<PathBuf>,
    pub(crate) header: Header,
    pub(crate) plan: Plan,
    pub(crate) records: Records,
    pub(crate) runs: Runs,
    pub(crate) files: Vec<Member>,
    /// For each `K`, the cost of the tasks that its shards have counted.
    shardings: BTreeMap<u32, u128>,
}

pub(crate) struct Member {
    pub path: PathBuf,
    /// `None` is the whole count. It is empty if the header is damaged.
    pub shards: Vec<Option<Shard>>,
    pub damage: Vec<Damage>,
    pub runs: Runs,
    pub has_format_1: bool,
    pub has_counted: bool,
    pub modified: Option<SystemTime>,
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
    /// Whether there is a total, and it agrees with a published one.
    pub verified: bool,
    /// What a unique total was derived from.
    pub turns: Option<Turns>,
    /// All solutions by their number of queens on black squares, where row + column is even. Only a finished split of
    /// the empty board has these. Numbers that no solution has are left out.
    pub by_black_queens: Option<BTreeMap<usize, u128>>,
    /// The share of the work that is present, from 0 to 1.
    pub done: f64,
    /// The first of [`Ledgers::shardings`], or `None` if the ledgers are not shards.
    pub shards: Option<u32>,
    /// The shards of that `K` that lack work, ascending.
    pub missing: Vec<u32>,
    /// What the recorded runs took, in order of host.
    pub cpu_times: Vec<CpuTime>,
    /// The ledgers whose time is not in `cpu_times`, because format 1 records no runs.
    pub untimed_ledgers: usize,
}

/// The runs of one version of the program, on one host and kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CpuTime {
    /// The host's name.
    pub host: String,
    /// The name of a [`Kernel`](crate::Kernel), which may be of a later release.
    pub kernel: String,
    /// The program's version.
    pub version: String,
    /// How many runs there were.
    pub runs: usize,
    /// The CPU time that their processes used during them.
    pub time: Duration,
}

impl Ledgers {
    /// Reads files, and the ledgers directly inside folders. Records that disagree are an [`Error::Mismatch`], and
    /// ledgers of different puzzles, methods or plans an [`Error::Ledger`].
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>, options: &Options) -> Result<Ledgers, Error> {
        Ledgers::gather(paths, None, options)
    }

    /// Like [`read`](Ledgers::read), but the path `-` stands for `input`, which may hold several ledgers in a row.
    pub fn read_with_input(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        mut input: impl Read,
        options: &Options,
    ) -> Result<Ledgers, Error> {
        Ledgers::gather(paths, Some(&mut input), options)
    }

    fn gather(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        mut input: Option<&mut dyn Read>,
        options: &Options,
    ) -> Result<Ledgers, Error> {
        let named: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut ledgers: Option<Ledgers> = None;
        // Once another ledger has said what the work is, these may prove to be of it. A folder may hold more logs than
        // we can keep open, so its files are opened again then.
        let mut headless_sources = Vec::new();
        let mut headless_in_folders = Vec::new();
        for place in &named {
            for path in files_at(place)? {
                options.cancel.check()?;
                let source = match input.take_if(|_| path == Path::new("-")) {
                    Some(input) => Some(Source::new(Path::new("standard input"), input)?),
                    None => Source::open_listed(&path, place)?,
                };
                let Some(source) = source else { continue };
                match source.header()? {
                    Some(header) => {
                        ledgers.get_or_insert_with(|| Ledgers::new(&named, &header)).add(source, &header)?
                    }
                    None if path == *place => headless_sources.push(source),
                    None => headless_in_folders.push((path, place)),
                }
            }
        }
        let mut add_headless = |source: Source<'_>, is_named: bool| match &mut ledgers {
            Some(ledgers) if source.fits(&ledgers.header) => ledgers.add(source, &ledgers.header.clone()),
            _ if is_named || source.starts_like_a_ledger() => Err(source.refused()),
            _ => {
                options.note(&format!("{}: skipped, it is no ledger", source.path.display()));
                Ok(())
            }
        };
        headless_sources.into_iter().try_for_each(|source| add_headless(source, true))?;
        for (path, folder) in headless_in_folders {
            Source::open_listed(&path, folder)?.map_or(Ok(()), |source| add_headless(source, false))?;
        }
        let mut ledgers = ledgers.ok_or_else(|| Error::Invalid("no ledger was found".into()))?;
        ledgers.note_damage(options);
        Ok(ledgers)
    }

    fn new(named: &[PathBuf], first: &Header) -> Ledgers {
        let plan = Plan::new(&first.grid.rows, first.choice());
        Ledgers {
            named: named.to_vec(),
            header: Header { fingerprint: Some(plan.fingerprint()), ..first.clone() },
            records: Records::new(&plan),
            plan,
            runs: Runs::default(),
            files: Vec::new(),
            shardings: BTreeMap::new(),
        }
    }

    fn add(&mut self, source: Source<'_>, header: &Header) -> Result<(), Error> {
        let path = source.path.clone();
        let (theirs, ours) = (header.work(), self.header.work());
        if theirs != ours {
            let cause = format!("it is of other work ({theirs}) than {} ({ours})", self.files[0].path.display());
            return Err(Error::Ledger { path, cause });
        }
        let contents = source.read(header)?;
        self.records.absorb(&path, &contents)?;
        let shards = contents.shards();
        for shard in shards.iter().flatten() {
            self.shardings.entry(shard.of).or_default();
        }
        for (task, shard) in contents.counted().filter_map(|(task, shard)| Some((task, shard?))) {
            *self.shardings.entry(shard.of).or_default() += self.plan.costs().of(task);
        }
        let mut runs = Runs::default();
        for line in &contents.entries {
            runs.add(&line.says);
            self.runs.add(&line.says);
        }
        let has_format_1 = contents.headers.iter().any(|line| line.says.is_format_1());
        let has_counted = contents.counted().next().is_some();
        let modified = fs::metadata(&path).and_then(|metadata| metadata.modified()).ok();
        self.files.push(Member { path, shards, damage: contents.damage, runs, has_format_1, has_counted, modified });
        Ok(())
    }

    /// Damage to a ledger whose tasks are all present has been made good, whoever did it.
    fn note_damage(&mut self, options: &Options) {
        for file in self.files.iter_mut().filter(|file| !file.damage.is_empty()) {
            let shards = if file.shards.is_empty() { &[None][..] } else { &file.shards };
            let whole = shards.iter().flat_map(|&shard| self.plan.tasks_of(shard)).all(|task| self.records.has(task));
            for damage in &mut file.damage {
                damage.redone |= whole;
                options.note(&damage.describe(&file.path));
            }
        }
    }

    pub(crate) fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.plan.len()).filter(|&task| self.records.has(task))
    }

    /// The share of the work that is present.
    pub(crate) fn done(&self) -> f64 {
        if self.present().count() == self.plan.len() { 1.0 } else { self.plan.costs().share(self.present()) }
    }

    /// Each `K` that the ledgers have. The first is the campaign's: its shards have counted the most work.
    pub fn shardings(&self) -> Vec<u32> {
        let mut shardings: Vec<u32> = self.shardings.keys().copied().collect();
        shardings.sort_by_key(|of| Reverse(self.shardings[of]));
        shardings
    }

    /// Those of `shards` shards that lack work, ascending. No ledger need have that `K`.
    pub fn missing(&self, shards: u32) -> Result<Vec<u32>, Error> {
        Shard::new(1, shards)?;
        let lacks_work =
            |&index: &u32| self.plan.tasks_of(Some(Shard { index, of: shards })).any(|task| !self.records.has(task));
        Ok((1..=shards).filter(lacks_work).collect())
    }

    /// The total, of all solutions or of the `unique` ones, if no task is missing; else what is missing.
    /// A total that differs from a published one, or cannot be right by symmetry, is an [`Error::Mismatch`].
    pub fn merge(&self, unique: bool, options: &Options) -> Result<Merged, Error> {
        total::refuse_unique_puzzle(&self.header.grid, unique)?;
        let merged = Merged {
            n: self.header.grid.size(),
            method: self.plan.method,
            plan: self.plan.version as u32,
            total: None,
            verified: false,
            turns: None,
            by_black_queens: None,
            done: self.done(),
            shards: self.shardings().first().copied(),
            missing: Vec::new(),
            cpu_times: self.cpu_times(),
            untimed_ledgers: self.files.iter().filter(|file| file.has_format_1).count(),
        };
        if self.present().count() == self.plan.len() {
            return self.conclude(merged, unique, options).map_err(|error| total::with_advice(error, &self.named));
        }
        Ok(Merged { missing: merged.shards.map_or(Ok(Vec::new()), |shards| self.missing(shards))?, ..merged })
    }

    fn conclude(&self, merged: Merged, unique: bool, options: &Options) -> Result<Merged, Error> {
        let total = total::conclude(&self.header.grid, self.sum(0..self.plan.len())?, unique, options)?;
        let by_black_queens = self.by_black_queens()?;
        Ok(Merged { total: Some(total.count), verified: total.verified, turns: total.turns, by_black_queens, ..merged })
    }

    fn sum(&self, tasks: std::ops::Range<usize>) -> Result<u128, Error> {
        total::sum(tasks.filter_map(|task| self.records.count(task)))
    }

    fn by_black_queens(&self) -> Result<Option<BTreeMap<usize, u128>>, Error> {
        if self.plan.method != Method::Split || !self.header.grid.is_symmetric() {
            return Ok(None);
        }
        let mut sums: BTreeMap<&[usize], u128> = BTreeMap::new();
        for section in self.plan.sections() {
            *sums.entry(&section.black_queens).or_default() += self.sum(section.tasks.clone())?;
        }
        let mut subtotals = BTreeMap::new();
        for (numbers, sum) in sums.into_iter().filter(|&(_, sum)| sum > 0) {
            let Some(each) = sum.checked_div(numbers.len() as u128) else { return Ok(None) };
            if !sum.is_multiple_of(numbers.len() as u128) {
                return Err(Error::Mismatch(format!(
                    "WRONG COUNT: the {sum} solutions with {numbers:?} queens on black squares cannot pair up as \
                     mirror images"
                )));
            }
            numbers.iter().for_each(|&number| *subtotals.entry(number).or_default() += each);
        }
        Ok(Some(subtotals))
    }

    pub(crate) fn cpu_times(&self) -> Vec<CpuTime> {
        let mut times: BTreeMap<[&str; 3], CpuTime> = BTreeMap::new();
        for run in self.runs.iter() {
            let names =
                run.origin.as_ref().map_or(["unknown"; 3], |origin| [&origin.host, &origin.kernel, &origin.version]);
            let [host, kernel, version] = names.map(String::from);
            let sum = times.entry(names).or_insert(CpuTime { host, kernel, version, runs: 0, time: Duration::ZERO });
            sum.runs += 1;
            sum.time = sum.time.saturating_add(run.cpu_time());
        }
        times.into_values().collect()
    }
}
