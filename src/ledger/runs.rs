//! Provenance: which program worked on a ledger, where, when and for how long.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
    time::{Duration, Instant, SystemTime, UNIX_EPOCH},
};

use cpu_time::ProcessTime;

use super::{
    entry::{Entry, Origin, Pulse, Record, RunId},
    header::Scope,
    machine,
};
use crate::{plan::Costs, run::Finished, simd::Kernel};

/// Pulses come often at first, and then so that months of work make a short ledger.
const SHORTEST_PULSE: Duration = Duration::from_secs(1);
const LONGEST_PULSE: Duration = Duration::from_secs(30);
/// A run that has been silent for longer is taken for dead. It allows for cached files and for clocks that differ.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Default)]
pub struct RecordedRun {
    /// `None` if that line is lost.
    pub origin: Option<Origin>,
    /// The latest.
    pub pulse: Pulse,
}

/// Each run once, however many copies of its lines there are.
#[derive(Debug, Default)]
pub struct RunLog(BTreeMap<RunId, RecordedRun>);

impl RunLog {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> RunLog {
        let mut log = RunLog::default();
        entries.into_iter().for_each(|entry| log.add(entry));
        log
    }

    pub fn add(&mut self, entry: &Entry) {
        match entry {
            Entry::Run(id, origin) => self.0.entry(*id).or_default().origin = Some((**origin).clone()),
            Entry::Pulse(id, pulse) => {
                let latest = &mut self.0.entry(*id).or_default().pulse;
                *latest = (*latest).max(**pulse);
            }
            _ => {}
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &RecordedRun> {
        self.0.values()
    }

    /// Ours, of the runs that `others` has too.
    pub fn among<'a>(&'a self, others: &'a RunLog) -> impl Iterator<Item = &'a RecordedRun> {
        others.0.keys().filter_map(|id| self.0.get(id))
    }
}

impl RecordedRun {
    pub fn is_independent(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_independent)
    }

    pub fn cpu_time(&self) -> Duration {
        Duration::from_millis(self.pulse.cpu_milliseconds)
    }

    pub fn last_heard(&self) -> Option<SystemTime> {
        self.after(self.pulse.wall_milliseconds)
    }

    pub fn last_progress(&self) -> Option<SystemTime> {
        self.after(self.pulse.progress_milliseconds).filter(|_| self.pulse.cost > 0)
    }

    fn after(&self, milliseconds: u64) -> Option<SystemTime> {
        self.origin.as_ref()?.date.checked_add(Duration::from_millis(milliseconds))
    }

    /// The lock would tell more surely, but a writer that started while we tried it would be turned away.
    pub fn is_alive(&self) -> bool {
        let is_gone = |origin: &Origin| {
            origin.process_table.is_some()
                && origin.process_table == machine::process_table()
                && machine::is_halted(origin.process)
        };
        !self.pulse.is_last
            && self.last_heard().is_some_and(RecordedRun::is_recent)
            && !self.origin.as_ref().is_some_and(is_gone)
    }

    /// Whether a sign of life at this time still counts.
    pub fn is_recent(heard: SystemTime) -> bool {
        heard.elapsed().unwrap_or_default() < LONGEST_SILENCE
    }
}

/// The wall time of all the runs that made these lines.
pub fn elapsed(entries: &[Entry]) -> Duration {
    Duration::from_millis(entries.iter().filter_map(|entry| entry.record()?.milliseconds).max().unwrap_or(0))
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

/// The clocks at the start of a run, before it plans.
#[derive(Clone, Copy)]
pub struct Start {
    pub instant: Instant,
    date: SystemTime,
    cpu: ProcessTime,
}

impl Start {
    pub fn now() -> Start {
        Start { instant: Instant::now(), date: SystemTime::now(), cpu: ProcessTime::now() }
    }
}

/// Makes the lines of the present run.
pub struct Chronicle {
    id: RunId,
    start: Start,
    /// The wall time of the runs before it.
    earlier: Duration,
    is_independent: bool,
    /// Until it is written.
    origin: Option<Origin>,
    pulse: Pulse,
    due: Duration,
}

impl Chronicle {
    pub fn new(start: Start, earlier: Duration, kernel: Kernel, threads: usize, scope: Scope) -> Chronicle {
        let Scope { shard, is_independent, .. } = scope;
        let since_epoch = start.date.duration_since(UNIX_EPOCH).unwrap_or_default();
        let origin = Origin {
            version: machine::VERSION.into(),
            host: machine::host(),
            process: std::process::id(),
            kernel: kernel.to_string(),
            threads,
            shard,
            // Cut to what a ledger can hold, so that it reads back as the same.
            date: UNIX_EPOCH + Duration::from_millis(milliseconds(since_epoch)),
            processor: machine::processor(),
            commit: machine::commit(),
            process_table: machine::process_table(),
            is_independent,
        };
        let id = RunId(RandomState::new().hash_one(&origin));
        Chronicle {
            id,
            start,
            earlier,
            is_independent,
            origin: Some(origin),
            pulse: Pulse::default(),
            due: Duration::ZERO,
        }
    }

    /// By the calendar, which unlike an `Instant` goes on while the machine sleeps.
    fn wall_milliseconds(&self) -> u64 {
        milliseconds(self.start.date.elapsed().unwrap_or_default()).max(self.pulse.wall_milliseconds)
    }

    pub fn record(&mut self, Finished { task, count }: Finished, costs: &Costs) -> Entry {
        self.pulse.cost += costs.of(task);
        self.pulse.progress_milliseconds = self.wall_milliseconds();
        let milliseconds = Some(milliseconds(self.earlier + self.start.instant.elapsed()));
        Entry::Record(Record { task, count, milliseconds, is_independent: self.is_independent })
    }

    /// The lines about the run itself that are due.
    pub fn entries(&mut self, is_last: bool) -> Vec<Entry> {
        let running = self.start.instant.elapsed();
        if running < self.due && !is_last {
            return Vec::new();
        }
        self.due = running + (running / 10).clamp(SHORTEST_PULSE, LONGEST_PULSE);
        let cpu_milliseconds = milliseconds(self.start.cpu.elapsed());
        self.pulse = Pulse { wall_milliseconds: self.wall_milliseconds(), is_last, cpu_milliseconds, ..self.pulse };
        let origin = self.origin.take().map(|origin| Entry::Run(self.id, Box::new(origin)));
        origin.into_iter().chain([Entry::Pulse(self.id, Box::new(self.pulse))]).collect()
    }
}
