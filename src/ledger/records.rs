//! Reads ledgers into one table of task counts.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use super::format::{Entry, Header, MAGIC};
use crate::{
    error::{Error, at},
    plan::{Fingerprint, Plan},
};

/// No line that we write is longer. The rest of a longer one is skipped, not held.
const LONGEST_LINE: u64 = 512;

/// A ledger whose header has been read.
pub struct LedgerFile<'a> {
    path: &'a Path,
    reader: BufReader<&'a File>,
    pub header: Header,
    /// Bytes of the lines read.
    length: u64,
    ends_in_newline: bool,
}

/// What a ledger holds beside its counts.
#[derive(Debug, Default)]
pub struct Contents {
    pub damage: Vec<Damage>,
    pub milliseconds: u64,
    /// The length without a torn last record.
    pub length: u64,
    pub ends_in_newline: bool,
}

#[derive(Debug)]
pub struct Damage {
    pub line: u64,
    pub checksum: u32,
    pub redone: bool,
}

impl Damage {
    pub fn describe(&self, path: &Path) -> String {
        let state = if self.redone { "its work has been redone" } else { "its work has not been redone yet" };
        format!("{}: line {} is damaged; {state}", path.display(), self.line)
    }
}

impl<'a> LedgerFile<'a> {
    /// `None` if the file does not even start like a ledger.
    pub fn open(path: &'a Path, file: &'a File) -> Result<Option<LedgerFile<'a>>, Error> {
        let mut reader = BufReader::new(file);
        let mut line = Vec::new();
        let length = (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(at(path))? as u64;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !text.starts_with(MAGIC.as_bytes()) {
            return Ok(None);
        }
        let header = Header::parse(text).map_err(|cause| refusal(path, cause))?;
        Ok(Some(LedgerFile { path, reader, header, length, ends_in_newline: line.ends_with(b"\n") }))
    }

    pub fn not_one(path: &Path) -> Error {
        refusal(path, format!("this is no ledger: it does not start with {:?}", MAGIC.trim()))
    }

    /// The plan that the header names, as this program builds it.
    pub fn plan(&self) -> Plan {
        Plan::new(&self.header.grid.rows, self.header.choice())
    }

    /// Returns the line's length, and whether a newline ended it.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<(u64, bool)> {
        let mut length = 0;
        let mut kept = None;
        line.clear();
        loop {
            let read = (&mut self.reader).take(LONGEST_LINE).read_until(b'\n', line)? as u64;
            let ended = line.ends_with(b"\n");
            length += read;
            line.truncate(*kept.get_or_insert(line.len()));
            if ended || read < LONGEST_LINE {
                return Ok((length, ended));
            }
        }
    }
}

pub fn refusal(path: &Path, cause: String) -> Error {
    Error::Ledger { path: path.to_owned(), cause }
}

#[derive(Clone, Copy)]
struct Record {
    count: u128,
    file: usize,
    line: u64,
}

/// The count of each task that some ledger has.
pub struct Records {
    /// Of the plan that this program built.
    fingerprint: Fingerprint,
    tasks: Vec<Option<Record>>,
    paths: Vec<PathBuf>,
}

impl Records {
    pub fn new(plan: &Plan) -> Records {
        Records { fingerprint: plan.fingerprint(), tasks: vec![None; plan.len()], paths: Vec::new() }
    }

    pub fn count(&self, task: usize) -> Option<u128> {
        Some(self.tasks.get(task)?.as_ref()?.count)
    }

    /// The file and line of a task that is present.
    pub fn place(&self, task: usize) -> String {
        let place = |record: Record| format!("{} line {}", self.paths[record.file].display(), record.line);
        self.tasks[task].map(place).unwrap_or_default()
    }

    /// Adds a ledger of the same plan. Two records of one task must agree.
    pub fn absorb(&mut self, mut ledger: LedgerFile<'_>) -> Result<Contents, Error> {
        self.check_plan(ledger.path, &ledger.header)?;
        self.paths.push(ledger.path.to_owned());
        let seed = ledger.header.seed();
        let mut line = Vec::new();
        let mut redone = Vec::new();
        let mut contents =
            Contents { length: ledger.length, ends_in_newline: ledger.ends_in_newline, ..Contents::default() };
        for number in 2.. {
            // A writer may still be at work, so the first line without an end is the last.
            if !contents.ends_in_newline {
                break;
            }
            let (length, ended) = ledger.read_line(&mut line).map_err(at(ledger.path))?;
            let text = line.trim_ascii();
            match Entry::parse(seed, text) {
                Some(Entry::Task { task, count, milliseconds }) if task < self.tasks.len() => {
                    self.insert(task, Record { count, file: self.paths.len() - 1, line: number })?;
                    contents.milliseconds = contents.milliseconds.max(milliseconds);
                }
                Some(Entry::Redone { damage }) => redone.push(damage),
                _ if !ended => break,
                _ if text.is_empty() => {}
                _ => match Header::parse(text) {
                    Ok(header) if header.seed() == seed => self.check_plan(ledger.path, &header)?,
                    _ => contents.damage.push(Damage { line: number, checksum: crc32fast::hash(text), redone: false }),
                },
            }
            contents.length += length;
            contents.ends_in_newline = ended;
        }
        redone.sort_unstable();
        contents.damage.iter_mut().for_each(|damage| damage.redone = redone.binary_search(&damage.checksum).is_ok());
        Ok(contents)
    }

    /// Task numbers that stand for other work would add up to a wrong total, with every checksum right.
    fn check_plan(&self, path: &Path, header: &Header) -> Result<(), Error> {
        let difference = match header.fingerprint {
            _ if header.tasks != self.tasks.len() => format!("{} tasks, not {}", header.tasks, self.tasks.len()),
            Some(theirs) if theirs != self.fingerprint => {
                format!("the fingerprint {:016x}, not {:016x}", theirs.0, self.fingerprint.0)
            }
            _ => return Ok(()),
        };
        let cause = format!(
            "its plan {} is not the one that this program builds: it has {difference}\n\
             use the nqueens that wrote it",
            header.version
        );
        Err(refusal(path, cause))
    }

    fn insert(&mut self, task: usize, new: Record) -> Result<(), Error> {
        let old = *self.tasks[task].get_or_insert(new);
        if old.count == new.count {
            return Ok(());
        }
        Err(Error::Mismatch(format!(
            "two records of task {task} disagree: {} has {}, and {} line {} has {}\ndelete both lines, and resume to \
             have the task redone",
            self.place(task),
            old.count,
            self.paths[new.file].display(),
            new.line,
            new.count
        )))
    }
}
