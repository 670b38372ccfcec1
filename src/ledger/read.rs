//! Reads one ledger, or several that were joined, into its lines.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    iter::once,
    path::{Path, PathBuf},
};

use super::{
    entry::{Entry, Record},
    extent::Extent,
    header::{Header, MAGIC, Scope},
    refusal, refusal_with,
};
use crate::base::{Error, Remedy, at};

/// No line that we write is longer. The rest of a longer one is skipped, not held.
const LONGEST_LINE: usize = 1024;
/// A file is judged by this much of its start. Damage that wipes out a disk block or two still leaves records in it.
const HEAD: u64 = 32 << 10;

/// A file or a stream that may hold a ledger.
pub struct LedgerText<'a> {
    pub path: PathBuf,
    pub(super) head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

/// All that a ledger holds.
#[derive(Default)]
pub struct Contents {
    /// One for each ledger that was joined into it, with the position in `entries` where that one starts.
    pub headers: Vec<(Header, usize)>,
    pub entries: Vec<Entry>,
    /// The line of each entry, counted from 1.
    pub lines: Vec<u64>,
    pub damage: Vec<Damage>,
    pub extent: Extent,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Newline,
    /// The last line is whole but for its newline.
    Open,
    /// The last line was cut short, or is still being written. This is its checksum as damage.
    Torn(u32),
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

impl<'a> LedgerText<'a> {
    pub fn open(path: &Path) -> Result<LedgerText<'a>, Error> {
        LedgerText::new(path, File::open(path).map_err(at(path))?)
    }

    /// For a file that was found at `place`. `None` if that is a folder, and the file has left it since.
    pub fn open_listed(path: &Path, place: &Path) -> Result<Option<LedgerText<'a>>, Error> {
        match LedgerText::open(path) {
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::NotFound && path != place => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub fn new(path: &Path, mut reader: impl Read + 'a) -> Result<LedgerText<'a>, Error> {
        let mut head = Vec::new();
        (&mut reader).take(HEAD).read_to_end(&mut head).map_err(at(path))?;
        Ok(LedgerText { path: path.to_owned(), head, rest: Box::new(reader) })
    }

    pub(super) fn head_lines(&self) -> impl Iterator<Item = &[u8]> {
        let text = self.head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.head);
        text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
    }

    pub(super) fn first_line(&self) -> &[u8] {
        self.head_lines().next().unwrap_or_default()
    }

    /// `None` if the header is damaged, or this is no ledger.
    pub fn header(&self) -> Result<Option<Header>, Error> {
        match Header::novelty(self.first_line()) {
            Some(novelty) => Err(refusal(&self.path, format!("it has {novelty}, which needs a newer nqueens"))),
            None => Ok(Header::parse(self.first_line())),
        }
    }

    pub fn starts_like_a_ledger(&self) -> bool {
        self.first_line().starts_with(MAGIC.as_bytes())
    }

    /// The error for one without a header.
    pub fn refused(&self) -> Error {
        match self.starts_like_a_ledger() {
            true => {
                refusal_with(Remedy::Resume, &self.path, "its header, line 1, is damaged\nresuming it can mend that")
            }
            false => refusal(&self.path, format!("this is no ledger: it does not start with {:?}", MAGIC.trim())),
        }
    }

    pub(super) fn into_reader(self) -> impl BufRead {
        BufReader::new(Cursor::new(self.head).chain(self.rest))
    }

    /// Reads it as a ledger of the tasks that `header` names. Lines of other work are damage.
    pub fn read(self, header: &Header) -> Result<Contents, Error> {
        let path = self.path.clone();
        let mut reader = self.into_reader();
        // One for each plan that its headers name.
        let mut seeds = vec![header.seed()];
        let mut contents = Contents::default();
        let mut line = Vec::new();
        for number in 1.. {
            let has_newline =
                read_line(&mut reader, &mut line, |bytes| contents.extent.add(bytes)).map_err(at(&path))?;
            let text = line.trim_ascii();
            let damage = (!contents.add(number, text, &mut seeds, header)).then(|| crc32fast::hash(text));
            // A writer may still be at work, so the first line without an end is the last.
            if !has_newline {
                contents.ending =
                    if line.is_empty() { Ending::Newline } else { damage.map_or(Ending::Open, Ending::Torn) };
                break;
            }
            contents.damage.extend(damage.map(|checksum| Damage { line: number, checksum, redone: false }));
        }
        contents.settle_damage();
        Ok(contents)
    }
}

/// Returns whether a newline ended it. All its bytes are `seen`, even those that are not held.
pub fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>, mut seen: impl FnMut(&[u8])) -> io::Result<bool> {
    line.clear();
    loop {
        let read = reader.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', line)?;
        let has_newline = line.ends_with(b"\n");
        seen(&line[line.len() - read..]);
        line.truncate(LONGEST_LINE);
        if has_newline || read < LONGEST_LINE {
            return Ok(has_newline);
        }
    }
}

impl Contents {
    /// Returns whether the line is sound.
    fn add(&mut self, number: u64, text: &[u8], seeds: &mut Vec<u32>, first: &Header) -> bool {
        let is_in_plan = |entry: &Entry| entry.record().is_none_or(|record| record.task < first.tasks);
        if let Some(entry) = seeds.iter().find_map(|&seed| Entry::parse(seed, text)).filter(is_in_plan) {
            self.entries.push(entry);
            self.lines.push(number);
            return true;
        }
        // `cat` puts a header straight after the torn end of the ledger before it.
        let Some(start) = text.windows(MAGIC.len()).rposition(|word| word == MAGIC.as_bytes()) else {
            return text.is_empty();
        };
        let Some(header) = Header::parse(&text[start..]).filter(|header| header.has_tasks_of(first)) else {
            return false;
        };
        self.add(number, &text[..start], seeds, first);
        if !seeds.contains(&header.seed()) {
            seeds.push(header.seed());
        }
        self.headers.push((header, self.entries.len()));
        true
    }

    fn settle_damage(&mut self) {
        let is_mark = |entry: &&Entry| matches!(entry, Entry::Redone { .. } | Entry::Torn { .. });
        let marks: HashSet<&Entry> = self.entries.iter().filter(is_mark).collect();
        self.damage.retain(|line| !marks.contains(&Entry::Torn { damage: line.checksum }));
        self.damage.iter_mut().for_each(|line| line.redone = marks.contains(&Entry::Redone { damage: line.checksum }));
    }

    /// What its headers name, each once.
    pub fn scopes(&self) -> Vec<Scope> {
        let mut seen = HashSet::new();
        self.headers.iter().map(|(header, _)| header.scope).filter(|&scope| seen.insert(scope)).collect()
    }

    /// The entries of each ledger that was joined into it, with the scope of its header if that is intact.
    pub fn by_ledger(&self) -> impl Iterator<Item = (Option<Scope>, &[Entry])> {
        let starts = once((None, 0)).chain(self.headers.iter().map(|(header, start)| (Some(header.scope), *start)));
        let ends = self.headers.iter().map(|&(_, start)| start).chain([self.entries.len()]);
        starts.zip(ends).map(|((scope, start), end)| (scope, &self.entries[start..end]))
    }
}

/// The records that were counted into a ledger, and not reused.
pub fn counted(entries: &[Entry]) -> impl Iterator<Item = Record> {
    entries.iter().filter_map(Entry::record).filter(|record| record.milliseconds.is_some())
}
