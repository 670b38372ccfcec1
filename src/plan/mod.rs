//! A count as numbered tasks. The numbers depend on the puzzle, the method and the plan's version alone.
//!
//! Ledgers store task numbers and shards for good, so **a released plan never changes**: a better one gets the next
//! version. For the same reason nothing here calls code that is free to improve. A plan has its own propagation, cost
//! models and random numbers, and hands the engines only the descriptions of `task/`.

mod grid;
pub(crate) mod list_shards;
mod method;
mod outline;
mod shard;
pub(crate) mod task;
#[cfg(test)]
mod tests;
mod v1;
mod v2;
#[cfg(test)]
mod vectors;

use std::{ops::Range, sync::OnceLock};

use derive_more::Display;
pub(crate) use grid::Grid;
pub use method::Method;
use outline::Outline;
pub(crate) use outline::{Costs, Fingerprint, Section};
pub use shard::Shard;
use strum::{FromRepr, VariantArray};
pub(crate) use v1::{even_parts, group_size};

use crate::{base::Error, plan::task::Tasks};

/// On a smaller empty board, the fold costs more than sliding saves.
const FEWEST_ROWS_TO_SLIDE: usize = 20;

/// A plan that this program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, FromRepr, VariantArray)]
#[display("{}", *self as u32)]
#[repr(u32)]
pub(crate) enum Version {
    One = 1,
    Two = 2,
}

impl Version {
    pub const NEWEST: Version = Version::Two;

    pub fn new(number: u32) -> Result<Version, Error> {
        Version::from_repr(number).ok_or_else(|| {
            let known: Vec<String> = Version::VARIANTS.iter().map(Version::to_string).collect();
            Error::Invalid(format!("there is no plan {number}; this program has {}", known.join(" and ")))
        })
    }

    /// Whether each task number stands for the same work in both plans. Their shards may still differ.
    pub fn has_tasks_of(self, other: Version, rows: &[u32], method: Method) -> bool {
        match (self, other) {
            (Version::One, Version::One) | (Version::Two, Version::Two) => true,
            (Version::One, Version::Two) | (Version::Two, Version::One) => !v2::has_own_tasks(rows, method),
        }
    }
}

/// What a caller asks for. [`Method::Auto`] and `None` leave the choice to [`Plan::new`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Choice {
    pub method: Method,
    pub version: Option<Version>,
}

impl Choice {
    pub fn new(method: Method, version: Option<u32>) -> Result<Choice, Error> {
        Ok(Choice { method, version: version.map(Version::new).transpose()? })
    }
}

pub(crate) struct Plan {
    /// Never [`Method::Auto`].
    pub method: Method,
    pub version: Version,
    outline: Outline,
    /// For each version. One walks every task, and only ledgers need it.
    fingerprints: [OnceLock<Fingerprint>; Version::NEWEST as usize],
}

/// A ledger names its plan, so this may change. Where nothing slides, plan 2 has plan 1's very tasks.
fn fastest_version(rows: &[u32], method: Method) -> Version {
    let n = rows.len();
    let is_empty = rows.iter().all(|row| row.count_ones() as usize == n);
    if method == Method::Split && is_empty && n < FEWEST_ROWS_TO_SLIDE { Version::One } else { Version::NEWEST }
}

impl Plan {
    /// `rows` has, for each row of the puzzle, the columns that its queen may take.
    pub fn new(rows: &[u32], choice: Choice) -> Plan {
        let method = match (choice.method, choice.version) {
            (Method::Auto, Some(Version::One)) => v1::faster_method(rows),
            (Method::Auto, Some(Version::Two) | None) => v2::faster_method(rows),
            (method, _) => method,
        };
        let version = choice.version.unwrap_or_else(|| fastest_version(rows, method));
        let outline = match version {
            Version::One => v1::outline(rows, method),
            Version::Two => v2::outline(rows, method),
        };
        Plan { method, version, outline, fingerprints: Default::default() }
    }

    /// Plan 1 of the split with bands of at most so many sets, so that a small board has many.
    #[cfg(test)]
    pub fn in_small_bands(rows: &[u32], most_outer: usize, most_left: usize) -> Plan {
        let limits = v1::Limits { most_outer, most_left, most_tasks: 1 << 21 };
        let outline = v1::outline_of_bands(v1::BandPlan::new(Grid::propagated(rows), limits));
        Plan { method: Method::Split, version: Version::One, outline, fingerprints: Default::default() }
    }

    /// Plan 2 of the empty board, with every level in classes and bands of at most this extent.
    #[cfg(test)]
    pub fn in_small_classes(rows: &[u32], [left, right, task]: [usize; 3]) -> Plan {
        let extent = v2::Extent { left, right, task };
        let outline = v2::outline_of_empty_board(Grid::propagated(rows), |_, _| true, |_, _| extent);
        Plan { method: Method::Split, version: Version::Two, outline, fingerprints: Default::default() }
    }

    pub fn tasks(&self) -> &Tasks {
        &self.outline.tasks
    }

    pub fn len(&self) -> usize {
        self.outline.costs.tasks()
    }

    pub fn costs(&self) -> &Costs {
        &self.outline.costs
    }

    pub fn sections(&self) -> &[Section] {
        &self.outline.sections
    }

    /// The tasks of a shard, or all of them, ascending.
    pub fn tasks_of(&self, shard: Option<Shard>) -> impl Iterator<Item = usize> {
        self.tasks_under(self.version, shard)
    }

    /// Likewise for a shard of another `version` that [has these tasks](Version::has_tasks_of).
    pub fn tasks_under(&self, version: Version, shard: Option<Shard>) -> impl Iterator<Item = usize> {
        self.stretches(version, shard.unwrap_or(Shard::WHOLE)).flatten()
    }

    /// Deals each section out to the shards in stretches, forth and back. Neighbouring tasks share their set-up, and the
    /// model's errors cancel, both between sections and where they drift along one.
    fn stretches(&self, version: Version, shard: Shard) -> impl Iterator<Item = Range<usize>> {
        let (index, of) = (u128::from(shard.index), u128::from(shard.of));
        let part = move |pass: u128| pass * of + if pass.is_multiple_of(2) { index - 1 } else { of - index };
        self.sections().iter().flat_map(move |Section { tasks, .. }| {
            let passes = match version {
                Version::One => v1::passes(tasks.len(), of),
                Version::Two => v2::PASSES,
            };
            (0..passes).map(move |pass| self.costs().part(tasks.clone(), part(pass), passes * of))
        })
    }

    /// Differs, but for a chance of 2^-64, where the tasks or the shards of two plans stand for different work.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint_under(self.version)
    }

    /// That of another `version` that has these tasks.
    pub fn fingerprint_under(&self, version: Version) -> Fingerprint {
        *self.fingerprints[version as usize - 1].get_or_init(|| {
            let mut fingerprint = self.outline.fingerprint;
            fingerprint.add((0..self.len()).map(|task| self.costs().of(task) as u64));
            for of in [3, 1000] {
                let stretches = self.stretches(version, Shard { index: 2, of });
                fingerprint.add_sizes(stretches.flat_map(|tasks| [tasks.start, tasks.end]));
            }
            fingerprint
        })
    }
}
