//! Adding the ledgers of a count up.

use std::{collections::BTreeMap, time::Duration};

use super::ledgers::Ledgers;
use crate::{
    base::Error,
    plan::Method,
    run::Options,
    solve::total::{self, Turns},
};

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
    /// The ledgers whose time is not all in `cpu_times`, because they began in format 1, which records no runs.
    pub untimed_ledgers: usize,
    /// The share of the work that two runs computed and agree on, from 0 to 1. A reused or copied record is no second.
    pub confirmed: f64,
    /// The share for which one of those runs was ordinary and one [independent](crate::Count::independent).
    pub confirmed_independently: f64,
}

/// The runs of one build of the program, on one host and kernel, in the first count or the independent one.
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
    /// The processor's model, with `_` for spaces, where the runs recorded it.
    pub processor: Option<String>,
    /// The commit that the program was built from, where the build knew it.
    pub commit: Option<String>,
    /// Whether they were [independent](crate::Count::independent).
    pub independent: bool,
}

impl Ledgers {
    /// The total, of all solutions or of the `unique` ones, if no task is missing; else what is missing.
    /// A total that differs from a published one, or cannot be right by symmetry, is an [`Error::Mismatch`].
    pub fn merge(&self, unique: bool, options: &Options) -> Result<Merged, Error> {
        total::refuse_unique_puzzle(&self.header.grid, unique)?;
        let shards = self.shardings().first().copied();
        let is_whole = self.present().count() == self.plan.len();
        let conclude = || total::conclude(&self.header.grid, self.sum(0..self.plan.len())?, unique, options);
        let total = is_whole.then(conclude).transpose()?;
        if !is_whole {
            self.note_mixed_plans(options);
        }
        Ok(Merged {
            n: self.header.grid.size(),
            method: self.plan.method,
            plan: shards.map_or(self.plan.version, |of| self.version_of(of, self.is_independent)) as u32,
            total: total.map(|total| total.count),
            verified: total.is_some_and(|total| total.verified),
            turns: total.and_then(|total| total.turns),
            by_black_queens: if is_whole { self.by_black_queens()? } else { None },
            done: self.share_done(self.present()),
            shards,
            missing: shards.filter(|_| !is_whole).map_or(Ok(Vec::new()), |shards| self.missing(shards))?,
            cpu_times: self.cpu_times(),
            untimed_ledgers: self.files.iter().filter(|file| file.has_format_1).count(),
            confirmed: self.share(self.witnesses.confirmed()),
            confirmed_independently: self.share(self.witnesses.confirmed_independently()),
        })
    }

    fn sum(&self, tasks: std::ops::Range<usize>) -> Result<u128, Error> {
        total::sum(tasks.filter_map(|task| self.records.count(task)))
    }

    fn by_black_queens(&self) -> Result<Option<BTreeMap<usize, u128>>, Error> {
        if self.plan.method != Method::Split || !self.header.grid.is_empty() {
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
        let mut times = BTreeMap::new();
        for run in self.runs.iter() {
            let origin = run.origin.as_ref();
            let names = origin.map_or(["unknown"; 3], |origin| [&origin.host, &origin.kernel, &origin.version]);
            let (processor, commit) = origin.map_or((&None, &None), |origin| (&origin.processor, &origin.commit));
            let independent = run.is_independent();
            let sum = times.entry((names, processor, commit, independent)).or_insert_with(|| {
                let [host, kernel, version] = names.map(String::from);
                let (processor, commit) = (processor.clone(), commit.clone());
                CpuTime { host, kernel, version, runs: 0, time: Duration::ZERO, processor, commit, independent }
            });
            sum.runs += 1;
            sum.time = sum.time.saturating_add(run.cpu_time());
        }
        times.into_values().collect()
    }
}
