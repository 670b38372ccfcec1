//! The first line of a ledger, in formats 1 to 3, and the checksum that ends every line.

use crate::{
    board::MAX_SIZE,
    plan::{Choice, Fingerprint, Grid, Method, Plan, Shard, Version},
};

pub const MAGIC: &str = "nqueens-ledger ";
const FORMATS: [&str; 3] = ["1", "2", "3"];
/// Ends the header of an independent count, and the lines of its runs.
pub const INDEPENDENT_COUNT: &str = "count=independent";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub grid: Grid,
    pub method: Method,
    /// Format 1 has none.
    pub fingerprint: Option<Fingerprint>,
    pub tasks: usize,
    pub scope: Scope,
}

/// What a ledger was begun for, among those that have the same tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    /// `None` is the whole count.
    pub shard: Option<Shard>,
    /// It says which tasks the shard has.
    pub version: Version,
    /// Such a ledger has format 3.
    pub is_independent: bool,
}

impl Scope {
    pub fn tasks(self, plan: &Plan) -> impl Iterator<Item = usize> {
        plan.tasks_under(self.version, self.shard)
    }
}

impl Header {
    pub fn new(grid: &Grid, plan: &Plan, scope: Scope) -> Header {
        let fingerprint = Some(plan.fingerprint_under(scope.version));
        Header { grid: grid.clone(), method: plan.method, fingerprint, tasks: plan.len(), scope }
    }

    /// Whether the records of the two can be added up.
    pub fn has_tasks_of(&self, other: &Header) -> bool {
        (&self.grid, self.method, self.tasks) == (&other.grid, other.method, other.tasks)
            && self.scope.version.has_tasks_of(other.scope.version, &self.grid.rows, self.method)
    }

    pub fn is_format_1(&self) -> bool {
        self.fingerprint.is_none()
    }

    pub fn choice(&self) -> Choice {
        Choice { method: self.method, version: Some(self.scope.version) }
    }

    pub fn puzzle(&self) -> String {
        let rows: Vec<String> = self.grid.rows.iter().map(|row| format!("{row:x}")).collect();
        if self.grid == Grid::empty(rows.len()) { "empty".into() } else { rows.join(",") }
    }

    /// The words that say what its task numbers stand for, in whichever format.
    pub fn work(&self) -> String {
        let Header { grid, method, tasks, scope: Scope { version, .. }, .. } = self;
        format!("n={} puzzle={} method={method} plan={version} tasks={tasks}", grid.size(), self.puzzle())
    }

    /// Starts the checksum of every entry, so that one from other work is not taken for one of this. It is the same in
    /// all formats, so that their files can be joined.
    pub fn seed(&self) -> u32 {
        crc32fast::hash(self.work().as_bytes())
    }

    pub fn line(&self) -> String {
        let words = format!("{} shard={}", self.work(), shard_word(self.scope.shard));
        let body = match self.fingerprint {
            None => format!("{MAGIC}1 {words}"),
            Some(hash) if self.scope.is_independent => {
                format!("{MAGIC}3 {words} fingerprint={:016x} {INDEPENDENT_COUNT}", hash.0)
            }
            Some(hash) => format!("{MAGIC}2 {words} fingerprint={:016x}", hash.0),
        };
        seal(0, body)
    }

    /// `None` if the line is no header, or is damaged.
    pub fn parse(line: &[u8]) -> Option<Header> {
        let mut words = unseal(0, line)?.strip_prefix(MAGIC)?.split(' ');
        let format = words.next().filter(|format| FORMATS.contains(format))?;
        let mut field = |name: &str| words.next()?.strip_prefix(name);
        let n = field("n=")?.parse().ok().filter(|&n| n <= MAX_SIZE)?;
        let grid = parse_grid(n, field("puzzle=")?)?;
        let method = field("method=")?.parse().ok().filter(|&method| method != Method::Auto)?;
        let version = parse_version(field("plan=")?)?;
        let tasks = field("tasks=")?.parse().ok()?;
        let scope = Scope { shard: parse_shard(field("shard=")?)?, version, is_independent: format == "3" };
        let fingerprint = match format {
            "1" => None,
            _ => Some(Fingerprint(u64::from_str_radix(field("fingerprint=")?, 16).ok()?)),
        };
        let is_whole = !scope.is_independent || words.next() == Some(INDEPENDENT_COUNT);
        is_whole.then_some(Header { grid, method, fingerprint, tasks, scope })
    }

    /// What an intact header has that this program does not know.
    pub fn novelty(line: &[u8]) -> Option<String> {
        let mut words = unseal(0, line)?.strip_prefix(MAGIC)?.split(' ');
        if let Some(format) = words.next().filter(|format| !FORMATS.contains(format)) {
            return Some(format!("format version {format}"));
        }
        let plan = words.find_map(|word| word.strip_prefix("plan="))?;
        parse_version(plan).is_none().then(|| format!("plan version {plan}"))
    }
}

fn parse_version(word: &str) -> Option<Version> {
    Version::from_repr(word.parse().ok()?)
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

pub fn shard_word(shard: Option<Shard>) -> String {
    shard.map_or("all".into(), |shard| shard.to_string())
}

pub fn parse_shard(word: &str) -> Option<Option<Shard>> {
    if word == "all" { Some(None) } else { word.parse().ok().map(Some) }
}

fn checksum(seed: u32, body: &str) -> String {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(body.as_bytes());
    format!("{:08x}", hasher.finalize())
}

pub fn seal(seed: u32, body: String) -> String {
    format!("{body} {}\n", checksum(seed, &body))
}

pub fn unseal(seed: u32, line: &[u8]) -> Option<&str> {
    let (body, sum) = std::str::from_utf8(line).ok()?.rsplit_once(' ')?;
    (checksum(seed, body) == sum).then_some(body)
}
