//! How a campaign stands, from its ledgers alone.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use super::ledgers::{LedgerSummary, Ledgers};
use crate::{
    ledger::{RecordedRun, Scope},
    plan::Shard,
};

/// What [`Ledgers::status`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Campaign {
    /// The size of the board.
    pub n: usize,
    /// The share of the work that is present, from 0 to 1.
    pub done: f64,
    /// Of its recorded runs. Ledgers of format 1 record none.
    pub cpu_time: Duration,
    /// At the pace of the runs that are alive, if they have one.
    pub left: Option<Duration>,
    /// Every shard of the campaign's `K`, and then any others that have a ledger.
    pub shards: Vec<ShardStatus>,
    /// The same for the [independent](crate::Count::independent) count alone, if one was begun. Its shards and runs are
    /// then left out above, unless there are no others.
    pub independent: Option<Box<Campaign>>,
}

/// One shard of a [`Campaign`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardStatus {
    /// `None` for a ledger of the whole count.
    pub shard: Option<Shard>,
    /// Whether anything works on it.
    pub state: ShardState,
    /// The share of its work that any of the ledgers has, from 0 to 1.
    pub done: f64,
    /// Of its latest run.
    pub host: Option<String>,
    /// When a run last finished one of its tasks. It is never in the future.
    pub last_progress: Option<SystemTime>,
}

/// What a shard is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ShardState {
    /// It was begun, and its last run has ended, died or been silent for two minutes.
    Stalled,
    /// A run is at work on it.
    Running,
    /// No run has worked on it.
    #[strum(serialize = "not begun")]
    NotBegun,
    /// All its tasks are present.
    Done,
}

impl Ledgers {
    /// How far each shard and the whole had come when the ledgers were read. It takes no lock and writes nothing.
    pub fn status(&self) -> Campaign {
        let has_independent = self.files.iter().flat_map(|file| &file.scopes).any(|scope| scope.is_independent);
        let independent = has_independent.then(|| Box::new(OneCount { ledgers: self, is_independent: true }.status()));
        Campaign { independent, ..OneCount { ledgers: self, is_independent: self.is_independent }.status() }
    }
}

/// The first count of some ledgers, or the independent one.
struct OneCount<'a> {
    ledgers: &'a Ledgers,
    is_independent: bool,
}

impl OneCount<'_> {
    fn has(&self, task: usize) -> bool {
        self.ledgers.records.has_for(task, self.is_independent)
    }

    fn runs(&self) -> impl Iterator<Item = &RecordedRun> {
        self.ledgers.runs.iter().filter(|run| run.is_independent() == self.is_independent)
    }

    fn status(&self) -> Campaign {
        let OneCount { ledgers, is_independent } = *self;
        let mut files_of: HashMap<Scope, Vec<&LedgerSummary>> = HashMap::new();
        for file in &ledgers.files {
            let scopes = file.scopes.iter().filter(|scope| scope.is_independent == is_independent);
            scopes.for_each(|&scope| files_of.entry(scope).or_default().push(file));
        }
        let of = ledgers.shardings_of(is_independent).first().copied().unwrap_or(0);
        let version = ledgers.version_of(of, is_independent);
        let mut others: Vec<Scope> = files_of.keys().copied().collect();
        others.retain(|scope| scope.shard.is_none_or(|shard| (shard.of, scope.version) != (of, version)));
        others.sort_by_key(|scope| (scope.shard.map(|shard| (shard.of, shard.index)), scope.version));
        let scopes = (1..=of).map(|index| Scope { shard: Some(Shard { index, of }), version, is_independent });
        let status = |scope: Scope| self.shard_status(scope, files_of.get(&scope).map_or(&[], Vec::as_slice));
        Campaign {
            n: ledgers.header.grid.size(),
            done: ledgers.share_done((0..ledgers.plan.len()).filter(|&task| self.has(task))),
            cpu_time: self.runs().map(RecordedRun::cpu_time).fold(Duration::ZERO, Duration::saturating_add),
            left: self.time_left(),
            shards: scopes.chain(others).map(status).collect(),
            independent: None,
        }
    }

    fn time_left(&self) -> Option<Duration> {
        let plan = &self.ledgers.plan;
        let cost_left: u128 = (0..plan.len()).filter(|&task| !self.has(task)).map(|task| plan.costs().of(task)).sum();
        if cost_left == 0 {
            return Some(Duration::ZERO);
        }
        let pace = |run: &RecordedRun| 1000.0 * run.pulse.cost as f64 / run.pulse.wall_milliseconds.max(1) as f64;
        let cost_a_second: f64 = self.runs().filter(|run| run.is_alive()).map(pace).sum();
        Duration::try_from_secs_f64(cost_left as f64 / cost_a_second).ok()
    }

    fn shard_status(&self, scope: Scope, files: &[&LedgerSummary]) -> ShardStatus {
        let (Ledgers { plan, runs, .. }, shard) = (self.ledgers, scope.shard);
        let cost_of = |task: usize| plan.costs().of(task);
        let cost: u128 = scope.tasks(plan).map(cost_of).sum();
        let present: u128 = scope.tasks(plan).filter(|&task| self.has(task)).map(cost_of).sum();

        // A joined ledger also has the runs of its other shards. The latest pulse of a run may be in any copy.
        let is_on_it = |run: &&RecordedRun| {
            run.is_independent() == self.is_independent
                && run.origin.as_ref().is_some_and(|origin| [None, shard].contains(&origin.shard))
        };
        let runs: Vec<&RecordedRun> = files.iter().flat_map(|file| runs.among(&file.runs)).filter(is_on_it).collect();
        // Format 1 records no runs, so until it is resumed the file's date is all there is.
        let old_files = files.iter().filter(|file| file.has_format_1 && file.has_counted && runs.is_empty());
        let written = old_files.filter_map(|file| file.modified).max();

        let state = if present == cost {
            ShardState::Done
        } else if runs.iter().any(|run| run.is_alive()) || written.is_some_and(RecordedRun::is_recent) {
            ShardState::Running
        } else if !runs.is_empty() || files.iter().any(|file| file.has_counted) {
            ShardState::Stalled
        } else {
            ShardState::NotBegun
        };
        let latest = runs.iter().max_by_key(|run| run.last_heard());
        let last_progress = runs.iter().filter_map(|run| run.last_progress()).chain(written).max();
        ShardStatus {
            shard,
            state,
            done: if present == cost { 1.0 } else { present as f64 / cost as f64 },
            host: latest.and_then(|run| run.origin.as_ref()).map(|origin| origin.host.clone()),
            last_progress: last_progress.map(|time| time.min(SystemTime::now())),
        }
    }
}
