//! The lines of a ledger, version 1. Each ends in a space and a checksum.

use crate::{
    board::{Grid, MAX_SIZE},
    plan::{Method, PLAN_VERSION, Plan, Shard},
};

pub const MAGIC: &str = "nqueens-ledger ";
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub grid: Grid,
    pub method: Method,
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
        Header { grid: grid.clone(), method: plan.method(), tasks: plan.tasks(), shard }
    }

    /// What ledgers must have in common to be added up.
    pub fn work(&self) -> String {
        let rows: Vec<String> = self.grid.rows.iter().map(|row| format!("{row:x}")).collect();
        let puzzle = if self.grid.is_symmetric() { "empty".into() } else { rows.join(",") };
        format!(
            "n={} puzzle={puzzle} method={} plan={PLAN_VERSION} tasks={}",
            self.grid.size(),
            self.method,
            self.tasks
        )
    }

    /// Starts the checksum of every entry, so that one from other work is not taken for one of this.
    pub fn seed(&self) -> u32 {
        crc32fast::hash(self.work().as_bytes())
    }

    pub fn line(&self) -> String {
        let shard = self.shard.map_or("all".into(), |shard| shard.to_string());
        seal(0, format!("{MAGIC}{FORMAT_VERSION} {} shard={shard}", self.work()))
    }

    /// Reads a line that starts with [`MAGIC`], or says why not.
    pub fn parse(line: &[u8]) -> Result<Header, String> {
        let damaged = || "its header, line 1, is damaged".to_owned();
        let mut words = unseal(0, line).ok_or_else(damaged)?.split(' ').skip(1);
        let newer = |what: &str, version: &str| format!("it has {what} version {version}, which needs a newer nqueens");
        if let Some(version) = words.next().filter(|&version| version != FORMAT_VERSION.to_string()) {
            return Err(newer("format", version));
        }
        let mut field = |name: &str| words.next().and_then(|word| word.strip_prefix(name)).ok_or_else(damaged);
        let (n, puzzle, method, plan) = (field("n=")?, field("puzzle=")?, field("method=")?, field("plan=")?);
        if plan != PLAN_VERSION.to_string() {
            return Err(newer("plan", plan));
        }
        let (tasks, shard) = (field("tasks=")?, field("shard=")?);
        let fields = || {
            Some(Header {
                grid: parse_grid(n.parse().ok().filter(|&n| n <= MAX_SIZE)?, puzzle)?,
                method: method.parse().ok().filter(|&method| method != Method::Auto)?,
                tasks: tasks.parse().ok()?,
                shard: if shard == "all" { None } else { Some(shard.parse().ok()?) },
            })
        };
        fields().ok_or_else(damaged)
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
