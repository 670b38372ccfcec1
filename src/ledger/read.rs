//! Reads one ledger, or several that were joined, into its lines.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    path::{Path, PathBuf},
};

use super::{
    extent::Extent,
    format::{Entry, Header, MAGIC, Scope, Unreadable},
    refusal,
};
use crate::base::{Error, at};

/// No line that we write is longer. The rest of a longer one is skipped, not held.
const LONGEST_LINE: usize = 1024;
/// A file is judged by this much of its start. Damage that wipes out a disk block or two still leaves records in it.
const HEAD: u64 = 32 << 10;

/// A file or a stream that may hold a ledger.
pub struct Source<'a> {
    pub path: PathBuf,
    pub(super) head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

/// A line, counted from 1, and what it says.
pub struct Line<T> {
    pub number: u64,
    pub says: T,
}

/// All that a ledger holds.
#[derive(Default)]
pub struct Contents {
    /// One for each ledger that was joined into it.
    pub headers: Vec<Line<Header>>,
    pub entries: Vec<Line<Entry>>,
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

impl<'a> Source<'a> {
    pub fn open(path: &Path) -> Result<Source<'a>, Error> {
        Source::new(path, File::open(path).map_err(at(path))?)
    }

    /// For a file that was found at `place`. `None` if that is a folder, and the file has left it since.
    pub fn open_listed(path: &Path, place: &Path) -> Result<Option<Source<'a>>, Error> {
        match Source::open(path) {
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::NotFound && path != place => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub fn new(path: &Path, mut reader: impl Read + 'a) -> Result<Source<'a>, Error> {
        let mut head = Vec::new();
        (&mut reader).take(HEAD).read_to_end(&mut head).map_err(at(path))?;
        Ok(Source { path: path.to_owned(), head, rest: Box::new(reader) })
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
        match Header::parse(self.first_line()) {
            Ok(header) => Ok(Some(header)),
            Err(Unreadable::Damaged) => Ok(None),
            Err(Unreadable::Newer(cause)) => Err(refusal(&self.path, cause)),
        }
    }

    pub fn starts_like_a_ledger(&self) -> bool {
        self.first_line().starts_with(MAGIC.as_bytes())
    }

    /// The error for a source without a header.
    pub fn refused(&self) -> Error {
        let cause = match self.starts_like_a_ledger() {
            true => "its header, line 1, is damaged\nresuming it can mend that".into(),
            false => format!("this is no ledger: it does not start with {:?}", MAGIC.trim()),
        };
        refusal(&self.path, cause)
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
            let has_newline = read_line(&mut reader, &mut line, &mut contents.extent).map_err(at(&path))?;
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

/// Returns whether a newline ended it.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>, extent: &mut Extent) -> io::Result<bool> {
    line.clear();
    loop {
        let read = reader.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', line)?;
        let has_newline = line.ends_with(b"\n");
        extent.add(&line[line.len() - read..]);
        line.truncate(LONGEST_LINE);
        if has_newline || read < LONGEST_LINE {
            return Ok(has_newline);
        }
    }
}

impl Contents {
    /// Returns whether the line is sound.
    fn add(&mut self, number: u64, text: &[u8], seeds: &mut Vec<u32>, first: &Header) -> bool {
        let is_in_plan = |entry: &Entry| entry.record().is_none_or(|(task, _)| task < first.tasks);
        if let Some(entry) = seeds.iter().find_map(|&seed| Entry::parse(seed, text)).filter(is_in_plan) {
            self.entries.push(Line { number, says: entry });
            return true;
        }
        // `cat` puts a header straight after the torn end of the ledger before it.
        let Some(start) = text.windows(MAGIC.len()).rposition(|word| word == MAGIC.as_bytes()) else {
            return text.is_empty();
        };
        let Some(header) = Header::parse(&text[start..]).ok().filter(|header| header.has_tasks_of(first)) else {
            return false;
        };
        self.add(number, &text[..start], seeds, first);
        if !seeds.contains(&header.seed()) {
            seeds.push(header.seed());
        }
        self.headers.push(Line { number, says: header });
        true
    }

    fn settle_damage(&mut self) {
        let mut redone = HashSet::new();
        let mut torn = HashSet::new();
        for line in &self.entries {
            match line.says {
                Entry::Redone { damage } => redone.insert(damage),
                Entry::Torn { damage } => torn.insert(damage),
                _ => continue,
            };
        }
        self.damage.retain(|damage| !torn.contains(&damage.checksum));
        self.damage.iter_mut().for_each(|damage| damage.redone = redone.contains(&damage.checksum));
    }

    /// What its headers name, each once.
    pub fn scopes(&self) -> Vec<Scope> {
        let mut seen = HashSet::new();
        self.headers.iter().map(|line| line.says.scope()).filter(|&scope| seen.insert(scope)).collect()
    }

    pub fn has_format_1(&self) -> bool {
        self.headers.iter().any(|line| line.says.is_format_1())
    }

    /// The header of the ledger that a line is part of.
    fn header_above(&self, entry: &Line<Entry>) -> Option<&Line<Header>> {
        self.headers[..self.headers.partition_point(|header| header.number < entry.number)].last()
    }

    /// The entries of each ledger that was joined into it.
    pub fn entries_by_ledger(&self) -> impl Iterator<Item = &[Line<Entry>]> {
        let start = |entry: &Line<Entry>| self.header_above(entry).map(|header| header.number);
        self.entries.chunk_by(move |one, next| start(one) == start(next))
    }

    /// The tasks that were counted into it, each with the scope of the header above it.
    pub fn counted(&self) -> impl Iterator<Item = (usize, Scope)> {
        self.entries.iter().filter_map(|line| {
            let Entry::Task { task, .. } = line.says else { return None };
            Some((task, self.header_above(line)?.says.scope()))
        })
    }
}
