//! The lines of a ledger, in formats 1 to 3. Each ends in a space and a checksum.

use super::runs::{Origin, Pulse, RunId};
use crate::{
    board::{Grid, MAX_SIZE},
    plan::{Choice, Fingerprint, Method, Plan, Shard, Version},
};

pub const MAGIC: &str = "nqueens-ledger ";
/// Ends each record of an independent count. An earlier release then takes none of them for one of its own.
pub const INDEPENDENT: &str = "independent";
/// Ends its header and the lines of its runs.
const INDEPENDENT_COUNT: &str = "count=independent";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub grid: Grid,
    pub method: Method,
    pub version: Version,
    /// Format 1 has none.
    pub fingerprint: Option<Fingerprint>,
    pub tasks: usize,
    pub shard: Option<Shard>,
    /// Such a ledger has format 3.
    pub is_independent: bool,
}

/// What a ledger was begun for, among those that have the same tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    /// `None` is the whole count.
    pub shard: Option<Shard>,
    /// It says which tasks the shard has.
    pub version: Version,
    pub is_independent: bool,
}

impl Scope {
    pub fn tasks(self, plan: &Plan) -> impl Iterator<Item = usize> {
        plan.tasks_under(self.version, self.shard)
    }
}

/// Why a line is no header that this program can use.
pub enum Unreadable {
    Damaged,
    /// It is intact, and this says what it needs.
    Newer(String),
}

/// A line after the header.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// `milliseconds` is the wall time of all runs on this ledger so far.
    Task {
        task: usize,
        count: u128,
        milliseconds: u64,
        is_independent: bool,
    },
    /// A task that was counted into another ledger.
    Reused {
        task: usize,
        count: u128,
        is_independent: bool,
    },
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

impl Header {
    pub fn new(grid: &Grid, plan: &Plan, shard: Option<Shard>, is_independent: bool) -> Header {
        let Plan { method, version, .. } = *plan;
        let fingerprint = Some(plan.fingerprint());
        Header { grid: grid.clone(), method, version, fingerprint, tasks: plan.len(), shard, is_independent }
    }

    pub fn scope(&self) -> Scope {
        Scope { shard: self.shard, version: self.version, is_independent: self.is_independent }
    }

    /// Whether the records of the two can be added up.
    pub fn has_tasks_of(&self, other: &Header) -> bool {
        (&self.grid, self.method, self.tasks) == (&other.grid, other.method, other.tasks)
            && self.version.has_tasks_of(other.version, &self.grid.rows, self.method)
    }

    pub fn is_format_1(&self) -> bool {
        self.fingerprint.is_none()
    }

    pub fn choice(&self) -> Choice {
        Choice { method: self.method, version: Some(self.version) }
    }

    pub fn puzzle(&self) -> String {
        let rows: Vec<String> = self.grid.rows.iter().map(|row| format!("{row:x}")).collect();
        if self.grid == Grid::empty(rows.len()) { "empty".into() } else { rows.join(",") }
    }

    /// The words that say what its task numbers stand for, in whichever format.
    pub fn work(&self) -> String {
        let Header { grid, method, version, tasks, .. } = self;
        format!("n={} puzzle={} method={method} plan={version} tasks={tasks}", grid.size(), self.puzzle())
    }

    /// Starts the checksum of every entry, so that one from other work is not taken for one of this. It is the same in
    /// all formats, so that their files can be joined.
    pub fn seed(&self) -> u32 {
        crc32fast::hash(self.work().as_bytes())
    }

    pub fn line(&self) -> String {
        let work = self.work();
        let shard = shard_word(self.shard);
        match self.fingerprint {
            None => seal(0, format!("{MAGIC}1 {work} shard={shard}")),
            Some(Fingerprint(hash)) if self.is_independent => {
                seal(0, format!("{MAGIC}3 {work} shard={shard} fingerprint={hash:016x} {INDEPENDENT_COUNT}"))
            }
            Some(Fingerprint(hash)) => seal(0, format!("{MAGIC}2 {work} shard={shard} fingerprint={hash:016x}")),
        }
    }

    pub fn parse(line: &[u8]) -> Result<Header, Unreadable> {
        let damaged = || Unreadable::Damaged;
        let newer = |what: &str, version: &str| {
            Unreadable::Newer(format!("it has {what} version {version}, which needs a newer nqueens"))
        };
        let mut words = unseal(0, line).and_then(|body| body.strip_prefix(MAGIC)).ok_or_else(damaged)?.split(' ');
        let (has_fingerprint, is_independent) = match words.next().ok_or_else(damaged)? {
            "1" => (false, false),
            "2" => (true, false),
            "3" => (true, true),
            format => return Err(newer("format", format)),
        };
        let mut field = |name: &str| words.next().and_then(|word| word.strip_prefix(name)).ok_or_else(damaged);
        let n = field("n=")?.parse().ok().filter(|&n| n <= MAX_SIZE).ok_or_else(damaged)?;
        let grid = parse_grid(n, field("puzzle=")?).ok_or_else(damaged)?;
        let method = field("method=")?.parse().ok().filter(|&method| method != Method::Auto).ok_or_else(damaged)?;
        let plan = field("plan=")?;
        let version = plan.parse().ok().and_then(Version::from_repr).ok_or_else(|| newer("plan", plan))?;
        let tasks = field("tasks=")?.parse().map_err(|_| damaged())?;
        let shard = parse_shard(field("shard=")?).ok_or_else(damaged)?;
        let fingerprint = match has_fingerprint {
            true => Some(Fingerprint(u64::from_str_radix(field("fingerprint=")?, 16).map_err(|_| damaged())?)),
            false => None,
        };
        if is_independent && words.next() != Some(INDEPENDENT_COUNT) {
            return Err(damaged());
        }
        Ok(Header { grid, method, version, fingerprint, tasks, shard, is_independent })
    }
}

fn parse_grid(n: usize, puzzle: &str) -> Option<Grid> {
    let empty = Grid::empty(n);
    if puzzle == "empty" {
        return Some(empty);
    }
    let row = |text: &str| u32::from_str_radix(text, 16).ok().filter(|row| row & !empty.lines() == 0);
    let rows: Vec<u32> = puzzle.split(',').map(row).collect::<Option<_>>()?;
    (rows.len() == n).then_some(Grid { rows })
}

fn shard_word(shard: Option<Shard>) -> String {
    shard.map_or("all".into(), |shard| shard.to_string())
}

fn parse_shard(word: &str) -> Option<Option<Shard>> {
    if word == "all" { Some(None) } else { word.parse().ok().map(Some) }
}

impl Entry {
    /// The task and its count, if this is a record.
    pub fn record(&self) -> Option<(usize, u128)> {
        match *self {
            Entry::Task { task, count, .. } | Entry::Reused { task, count, .. } => Some((task, count)),
            _ => None,
        }
    }

    /// Whether this is a record of an independent count.
    pub fn is_independent(&self) -> bool {
        matches!(self, Entry::Task { is_independent: true, .. } | Entry::Reused { is_independent: true, .. })
    }

    /// The nearest that format 1 has. A ledger keeps its format, so that the program that began it can still read it.
    pub fn in_format_1(self) -> Option<Entry> {
        match self {
            Entry::Task { .. } | Entry::Redone { .. } => Some(self),
            Entry::Reused { task, count, is_independent } => {
                Some(Entry::Task { task, count, milliseconds: 0, is_independent })
            }
            Entry::Torn { damage } => Some(Entry::Redone { damage }),
            Entry::Run(..) | Entry::Pulse(..) => None,
        }
    }

    pub fn line(&self, seed: u32) -> String {
        let body = match self {
            Entry::Task { task, count, milliseconds, .. } => format!("task {task} {count} {milliseconds}"),
            Entry::Reused { task, count, .. } => format!("reused {task} {count}"),
            Entry::Redone { damage } => format!("redone {damage:08x}"),
            Entry::Torn { damage } => format!("torn {damage:08x}"),
            Entry::Run(RunId(id), origin) => format!("run {id:016x} {}", origin_words(origin)),
            Entry::Pulse(RunId(id), pulse) => {
                let Pulse { wall_milliseconds, is_last, cpu_milliseconds, cost, progress_milliseconds } = **pulse;
                let kind = if is_last { "end" } else { "pulse" };
                format!("{kind} {id:016x} {wall_milliseconds} {cpu_milliseconds} {cost} {progress_milliseconds}")
            }
        };
        seal(seed, if self.is_independent() { format!("{body} {INDEPENDENT}") } else { body })
    }

    pub fn parse(seed: u32, line: &[u8]) -> Option<Entry> {
        let run_id = |word: &str| u64::from_str_radix(word, 16).ok().map(RunId);
        let mut words: Vec<&str> = unseal(seed, line)?.split(' ').collect();
        let is_independent = words.pop_if(|last| *last == INDEPENDENT).is_some();
        Some(match words[..] {
            ["task", task, count, time] => {
                let (task, count) = (task.parse().ok()?, count.parse().ok()?);
                Entry::Task { task, count, milliseconds: time.parse().ok()?, is_independent }
            }
            ["reused", task, count] => {
                Entry::Reused { task: task.parse().ok()?, count: count.parse().ok()?, is_independent }
            }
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

fn checksum(seed: u32, body: &str) -> String {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(body.as_bytes());
    format!("{:08x}", hasher.finalize())
}

fn seal(seed: u32, body: String) -> String {
    format!("{body} {}\n", checksum(seed, &body))
}

fn unseal(seed: u32, line: &[u8]) -> Option<&str> {
    let (body, sum) = std::str::from_utf8(line).ok()?.rsplit_once(' ')?;
    (checksum(seed, body) == sum).then_some(body)
}
