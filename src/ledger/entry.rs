//! The lines of a ledger after its header.

use std::time::SystemTime;

use super::header::{INDEPENDENT_COUNT, parse_shard, seal, shard_word, unseal};
use crate::plan::Shard;

/// Ends each record of an independent count. An earlier release then takes none of them for one of its own.
pub const INDEPENDENT: &str = "independent";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Record(Record),
    /// The work of the damaged line with this checksum has been redone.
    Redone {
        damage: u32,
    },
    /// The damaged line with this checksum is only a write that was cut short.
    Torn {
        damage: u32,
    },
    Run(RunId, Box<Origin>),
    Pulse(RunId, Box<Pulse>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub task: usize,
    pub count: u128,
    /// The wall time of all runs on this ledger so far. `None` if it was reused.
    pub milliseconds: Option<u64>,
    pub is_independent: bool,
}

/// Random, so that the lines of two runs are told apart however they are mixed or copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub u64);

/// What is known of a run at its start.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub version: String,
    pub host: String,
    pub process: u32,
    /// As text, since a later release may have other kernels.
    pub kernel: String,
    pub threads: usize,
    /// `None` is all that its ledger holds.
    pub shard: Option<Shard>,
    pub date: SystemTime,
    /// These three are `None` where the run did not know, or was of a release that did not record them.
    pub processor: Option<String>,
    pub commit: Option<String>,
    /// In which its `process` has that number.
    pub process_table: Option<String>,
    pub is_independent: bool,
}

/// How far a run has come. A later pulse compares greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pulse {
    /// Since the run's date.
    pub wall_milliseconds: u64,
    pub is_last: bool,
    pub cpu_milliseconds: u64,
    /// Of the tasks that it has finished, in the plan's units.
    pub cost: u128,
    /// When it last finished one, since the run's date.
    pub progress_milliseconds: u64,
}

impl Entry {
    pub fn record(&self) -> Option<Record> {
        if let Entry::Record(record) = *self { Some(record) } else { None }
    }

    pub fn line(&self, seed: u32) -> String {
        let body = match self {
            Entry::Record(Record { task, count, milliseconds: Some(time), .. }) => {
                format!("task {task} {count} {time}")
            }
            Entry::Record(Record { task, count, .. }) => format!("reused {task} {count}"),
            Entry::Redone { damage } => format!("redone {damage:08x}"),
            Entry::Torn { damage } => format!("torn {damage:08x}"),
            Entry::Run(RunId(id), origin) => format!("run {id:016x} {}", origin_words(origin)),
            Entry::Pulse(RunId(id), pulse) => {
                let Pulse { wall_milliseconds, is_last, cpu_milliseconds, cost, progress_milliseconds } = **pulse;
                let kind = if is_last { "end" } else { "pulse" };
                format!("{kind} {id:016x} {wall_milliseconds} {cpu_milliseconds} {cost} {progress_milliseconds}")
            }
        };
        let is_independent = self.record().is_some_and(|record| record.is_independent);
        seal(seed, if is_independent { format!("{body} {INDEPENDENT}") } else { body })
    }

    pub fn parse(seed: u32, line: &[u8]) -> Option<Entry> {
        let run_id = |word: &str| u64::from_str_radix(word, 16).ok().map(RunId);
        let mut words: Vec<&str> = unseal(seed, line)?.split(' ').collect();
        let is_independent = words.pop_if(|last| *last == INDEPENDENT).is_some();
        let record = |task: &str, count: &str, milliseconds| {
            Some(Record { task: task.parse().ok()?, count: count.parse().ok()?, milliseconds, is_independent })
        };
        Some(match words[..] {
            ["task", task, count, time] => Entry::Record(record(task, count, Some(time.parse().ok()?))?),
            ["reused", task, count] => Entry::Record(record(task, count, None)?),
            ["redone", damage] => Entry::Redone { damage: u32::from_str_radix(damage, 16).ok()? },
            ["torn", damage] => Entry::Torn { damage: u32::from_str_radix(damage, 16).ok()? },
            ["run", id, ref fields @ ..] => Entry::Run(run_id(id)?, Box::new(parse_origin(fields)?)),
            [kind @ ("pulse" | "end"), id, wall, cpu, cost, progress] => {
                let pulse = Pulse {
                    wall_milliseconds: wall.parse().ok()?,
                    is_last: kind == "end",
                    cpu_milliseconds: cpu.parse().ok()?,
                    cost: cost.parse().ok()?,
                    progress_milliseconds: progress.parse().ok()?,
                };
                Entry::Pulse(run_id(id)?, Box::new(pulse))
            }
            _ => return None,
        })
    }
}

fn origin_words(origin: &Origin) -> String {
    let Origin { version, host, process, kernel, threads, .. } = origin;
    let (shard, date) = (shard_word(origin.shard), humantime::format_rfc3339_millis(origin.date));
    let mut words = format!(
        "version={version} host={host} process={process} kernel={kernel} threads={threads} shard={shard} date={date}"
    );
    let optional = [("processor", &origin.processor), ("commit", &origin.commit), ("pids", &origin.process_table)];
    words.extend(optional.into_iter().filter_map(|(name, value)| Some(format!(" {name}={}", value.as_ref()?))));
    words.extend(origin.is_independent.then(|| format!(" {INDEPENDENT_COUNT}")));
    words
}

/// Fields that it does not know are passed over, so that a later release may add some.
fn parse_origin(fields: &[&str]) -> Option<Origin> {
    let field = |name: &str| {
        let value = fields.iter().find_map(|word| word.strip_prefix(name))?;
        // They are shown on terminals.
        value.bytes().all(|byte| byte.is_ascii_graphic()).then_some(value)
    };
    Some(Origin {
        version: field("version=")?.into(),
        host: field("host=")?.into(),
        process: field("process=")?.parse().ok()?,
        kernel: field("kernel=")?.into(),
        threads: field("threads=")?.parse().ok()?,
        shard: parse_shard(field("shard=")?)?,
        date: humantime::parse_rfc3339(field("date=")?).ok()?,
        processor: field("processor=").map(String::from),
        commit: field("commit=").map(String::from),
        process_table: field("pids=").map(String::from),
        is_independent: fields.contains(&INDEPENDENT_COUNT),
    })
}
