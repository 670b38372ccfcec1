//! Cuts a plan into parts of equal cost.

use std::{fmt, ops::Range, str::FromStr};

use super::Plan;
use crate::error::Error;

const MOST_SHARDS: u32 = 10_000_000;
/// Each stretch of a shard needs its own set-up, so a second pair must leave them this many tasks on average.
const SHORTEST_STRETCH: u128 = 8;

/// The `I`th of `K` parts of a count, with `I` from 1. It is written and parsed as `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) of: u32,
}

impl Shard {
    /// Fails unless `1 <= index <= of <= 10,000,000`.
    pub fn new(index: u32, of: u32) -> Result<Shard, Error> {
        if 1 <= index && index <= of && of <= MOST_SHARDS {
            return Ok(Shard { index, of });
        }
        Err(Error::Invalid(format!("there is no shard {index}/{of}; I runs from 1 to K, and K up to {MOST_SHARDS}")))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        let numbers = text.split_once('/').and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
        let (index, of) =
            numbers.ok_or_else(|| Error::Invalid(format!("{text:?} is no shard; write I/K, such as 3/8")))?;
        Shard::new(index, of)
    }
}

/// The modelled cost of every task. It is part of the plan: it decides which tasks a shard has.
pub struct Costs {
    /// The cost of all tasks before each, and then the total. Under 2^80, so multiplying by a shard count fits.
    before: Vec<u128>,
    sections: Vec<Range<usize>>,
}

impl Costs {
    pub fn new(plan: &Plan) -> Costs {
        let mut before = vec![0];
        for task in 0..plan.tasks() {
            before.push(before[task] + plan.cost(task));
        }
        Costs { before, sections: plan.sections() }
    }

    pub fn of(&self, task: usize) -> u128 {
        self.before[task + 1] - self.before[task]
    }

    /// The share of all work that `tasks` are.
    pub fn share(&self, tasks: impl Iterator<Item = usize>) -> f64 {
        tasks.map(|task| self.of(task)).sum::<u128>() as f64 / self.before[self.before.len() - 1].max(1) as f64
    }

    /// The task that lies `position`, from 0 to 1, of the way through all work. There must be one.
    pub fn task_at(&self, position: f64) -> usize {
        let (total, starts) = self.before.split_last().expect("it starts with 0");
        starts.partition_point(|&start| start as f64 <= position * *total as f64) - 1
    }

    /// Each section is dealt out to the shards in stretches, forth and back, and twice so if it is long. Neighbouring
    /// tasks share their set-up, and the model's errors cancel, both between sections and where they drift along one.
    pub fn tasks(&self, shard: Option<Shard>) -> impl Iterator<Item = usize> {
        let (index, of) = shard.map_or((1, 1), |shard| (u128::from(shard.index), u128::from(shard.of)));
        self.sections.iter().flat_map(move |section| {
            let (start, cost) = (self.before[section.start], self.before[section.end] - self.before[section.start]);
            let starts = &self.before[section.clone()];
            let passes = if section.len() as u128 >= 4 * of * SHORTEST_STRETCH { 4 } else { 2 };
            let cut = move |part: u128| {
                section.start + starts.partition_point(|&at| (at - start) * passes * of < cost * part)
            };
            (0..passes).flat_map(move |pass| {
                let part = pass * of + if pass % 2 == 0 { index - 1 } else { of - index };
                cut(part)..cut(part + 1)
            })
        })
    }
}
