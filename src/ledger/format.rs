//! The lines of a ledger, in formats 1 and 2. Each ends in a space and a checksum.

use crate::{
    board::{Grid, MAX_SIZE},
    plan::{Choice, Fingerprint, Method, Plan, Shard, Version},
};

pub const MAGIC: &str = "nqueens-ledger ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub grid: Grid,
    pub method: Method,
    pub version: Version,
    /// Format 1 has none.
    pub fingerprint: Option<Fingerprint>,
    pub tasks: usize,
    pub shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// `milliseconds` is the wall time of all runs on this ledger so far.
    Task { task: usize, count: u128, milliseconds: u64 },
    /// The work of the damaged line with this checksum has been redone.
    Redone { damage: u32 },
}

impl Header {
    pub fn new(grid: &Grid, plan: &Plan, shard: Option<Shard>) -> Header {
        let fingerprint = Some(plan.fingerprint());
        Header { grid: grid.clone(), method: plan.method, version: plan.version, fingerprint, tasks: plan.len(), shard }
    }

    pub fn choice(&self) -> Choice {
        Choice { method: self.method, version: Some(self.version) }
    }

    /// What ledgers must have in common to be added up, in whichever format.
    pub fn work(&self) -> String {
        let Header { grid, method, version, tasks, .. } = self;
        let rows: Vec<String> = grid.rows.iter().map(|row| format!("{row:x}")).collect();
        let puzzle = if grid.is_symmetric() { "empty".into() } else { rows.join(",") };
        format!("n={} puzzle={puzzle} method={method} plan={version} tasks={tasks}", grid.size())
    }

    /// Starts the checksum of every entry, so that one from other work is not taken for one of this. It is the same in
    /// both formats, so that their files can be joined.
    pub fn seed(&self) -> u32 {
        crc32fast::hash(self.work().as_bytes())
    }

    pub fn line(&self) -> String {
        let work = self.work();
        let shard = self.shard.map_or("all".into(), |shard| shard.to_string());
        match self.fingerprint {
            None => seal(0, format!("{MAGIC}1 {work} shard={shard}")),
            Some(Fingerprint(hash)) => seal(0, format!("{MAGIC}2 {work} shard={shard} fingerprint={hash:016x}")),
        }
    }

    /// Reads a line that starts with [`MAGIC`], or says why not.
    pub fn parse(line: &[u8]) -> Result<Header, String> {
        let damaged = || "its header, line 1, is damaged".to_owned();
        let newer = |what: &str, version: &str| format!("it has {what} version {version}, which needs a newer nqueens");
        let mut words = unseal(0, line).ok_or_else(damaged)?.split(' ').skip(1);
        let has_fingerprint = match words.next().ok_or_else(damaged)? {
            "1" => false,
            "2" => true,
            format => return Err(newer("format", format)),
        };
        let mut field = |name: &str| words.next().and_then(|word| word.strip_prefix(name)).ok_or_else(damaged);
        let n = field("n=")?.parse().ok().filter(|&n| n <= MAX_SIZE).ok_or_else(damaged)?;
        let grid = parse_grid(n, field("puzzle=")?).ok_or_else(damaged)?;
        let method = field("method=")?.parse().ok().filter(|&method| method != Method::Auto).ok_or_else(damaged)?;
        let plan = field("plan=")?;
        let version = plan.parse().ok().and_then(Version::from_repr).ok_or_else(|| newer("plan", plan))?;
        let tasks = field("tasks=")?.parse().map_err(|_| damaged())?;
        let shard = match field("shard=")? {
            "all" => None,
            shard => Some(shard.parse().map_err(|_| damaged())?),
        };
        let fingerprint = match has_fingerprint {
            true => Some(Fingerprint(u64::from_str_radix(field("fingerprint=")?, 16).map_err(|_| damaged())?)),
            false => None,
        };
        Ok(Header { grid, method, version, fingerprint, tasks, shard })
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

impl Entry {
    pub fn line(self, seed: u32) -> String {
        match self {
            Entry::Task { task, count, milliseconds } => seal(seed, format!("task {task} {count} {milliseconds}")),
            Entry::Redone { damage } => seal(seed, format!("redone {damage:08x}")),
        }
    }

    pub fn parse(seed: u32, line: &[u8]) -> Option<Entry> {
        match unseal(seed, line)?.split(' ').collect::<Vec<&str>>()[..] {
            ["task", task, count, time] => Some(Entry::Task {
                task: task.parse().ok()?,
                count: count.parse().ok()?,
                milliseconds: time.parse().ok()?,
            }),
            ["redone", damage] => Some(Entry::Redone { damage: u32::from_str_radix(damage, 16).ok()? }),
            _ => None,
        }
    }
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
