//! The ledger that a run holds and appends to.

use std::{
    collections::BTreeSet,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{
    folder::folder_of,
    format::{Entry, Header},
    records::{Contents, LedgerFile, Records, refusal},
    request::Request,
};
use crate::{
    error::{Error, at},
    options::Options,
    plan::{Plan, Shard},
    run::{Bundle, Finished},
};

/// With the runner's tick and the write itself, a finished task is on disk within a second.
const SAVE_EVERY: Duration = Duration::from_millis(700);

pub struct Ledger {
    path: PathBuf,
    /// Locked for as long as it is open.
    file: File,
    header: Header,
    records: Option<Records>,
    contents: Contents,
    /// Missing tasks that a damaged line may have held. When they are done, the damage is marked as redone.
    suspects: BTreeSet<usize>,
    unsaved: String,
    saved_at: Instant,
}

impl Ledger {
    /// `None` if there is no such file. Nothing is written before the first [`save`](Ledger::save).
    pub fn resume(path: &Path, request: &Request<'_>, options: &Options) -> Result<Option<(Plan, Ledger)>, Error> {
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(metadata) if !metadata.is_file() => {
                return Err(refusal(path, "this is no ledger: it is not a file".into()));
            }
            _ => {}
        }
        let file = open_locked(path, options)?;
        let reader = LedgerFile::open(path, &file)?.ok_or_else(|| LedgerFile::not_one(path))?;
        if let Some(conflict) = request.conflict(&reader.header) {
            return Err(refusal(path, conflict));
        }
        let plan = reader.plan();
        let header = reader.header.clone();
        let mut records = Records::new(&plan);
        let contents = records.absorb(reader)?;
        contents.damage.iter().for_each(|damage| options.note(&damage.describe(path)));
        Ok(Some((plan, Ledger::new(path, file, header, Some(records), contents))))
    }

    /// The file appears with its whole header or not at all, and never replaces another.
    pub fn create(path: &Path, header: Header, options: &Options) -> Result<Ledger, Error> {
        let line = header.line();
        let folder = folder_of(path);
        let draft = folder.join(format!(".nqueens-{:016x}", fastrand::u64(..)));
        let publish = || -> io::Result<()> {
            let mut file = File::create_new(&draft)?;
            file.write_all(line.as_bytes())?;
            file.sync_all()?;
            match fs::hard_link(&draft, path) {
                // Some file systems have no links.
                Err(error) if error.kind() != ErrorKind::AlreadyExists && !path.exists() => fs::rename(&draft, path),
                linked => linked,
            }
        };
        let published = publish();
        // A draft that cannot be removed is only litter, and not every system can sync a folder.
        let _ = fs::remove_file(&draft);
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        match published {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Err(held(path)),
            published => published.map_err(at(path))?,
        }
        let file = open_locked(path, options)?;
        if file.metadata().map_err(at(path))?.len() != line.len() as u64 {
            return Err(held(path));
        }
        let contents = Contents { length: line.len() as u64, ends_in_newline: true, ..Contents::default() };
        Ok(Ledger::new(path, file, header, None, contents))
    }

    fn new(path: &Path, file: File, header: Header, records: Option<Records>, contents: Contents) -> Ledger {
        let suspects = BTreeSet::new();
        let unsaved = String::new();
        Ledger { path: path.to_owned(), file, header, records, contents, suspects, unsaved, saved_at: Instant::now() }
    }

    pub fn shard(&self) -> Option<Shard> {
        self.header.shard
    }

    /// The time of earlier runs.
    pub fn elapsed(&self) -> Duration {
        Duration::from_millis(self.contents.milliseconds)
    }

    /// The count that an earlier run found.
    pub fn recorded(&self, task: usize) -> Option<u128> {
        self.records.as_ref()?.count(task)
    }

    /// Announces the tasks to come. Bundles run in order, so lost records are of tasks in a bundle up to the last one
    /// recorded, or just past it.
    pub fn expect(&mut self, bundles: &[Bundle]) {
        if self.contents.damage.iter().any(|damage| !damage.redone) {
            let last = (0..self.header.tasks).rfind(|&task| self.recorded(task).is_some()).unwrap_or(0);
            let reached = bundles.iter().take_while(|bundle| bundle.first <= last).count();
            self.suspects = bundles.iter().take(reached + 1).flat_map(|bundle| &bundle.tasks).copied().collect();
        }
    }

    pub fn record(&mut self, finished: &[Finished], elapsed: Duration) -> Result<(), Error> {
        let seed = self.header.seed();
        let milliseconds = elapsed.as_millis().try_into().unwrap_or(u64::MAX);
        for &Finished { task, count } in finished {
            self.unsaved += &Entry::Task { task, count, milliseconds }.line(seed);
            self.suspects.remove(&task);
        }
        for damage in self.contents.damage.iter_mut().filter(|damage| !damage.redone && self.suspects.is_empty()) {
            self.unsaved += &Entry::Redone { damage: damage.checksum }.line(seed);
            damage.redone = true;
        }
        if self.saved_at.elapsed() >= SAVE_EVERY { self.save() } else { Ok(()) }
    }

    /// Appends the unsaved records and waits for the disk. A failure leaves the earlier records as they were.
    pub fn save(&mut self) -> Result<(), Error> {
        self.saved_at = Instant::now();
        let mut text = std::mem::take(&mut self.unsaved);
        if text.is_empty() {
            return Ok(());
        }
        if !self.contents.ends_in_newline {
            text.insert(0, '\n');
        }
        let append = |mut file: &File| -> io::Result<()> {
            // Drops a torn last record.
            if file.metadata()?.len() > self.contents.length {
                file.set_len(self.contents.length)?;
            }
            file.write_all(text.as_bytes())?;
            file.sync_data()
        };
        append(&self.file).map_err(at(&self.path))?;
        self.contents.length += text.len() as u64;
        self.contents.ends_in_newline = true;
        Ok(())
    }
}

fn held(path: &Path) -> Error {
    refusal(path, "another process holds this ledger".into())
}

fn open_locked(path: &Path, options: &Options) -> Result<File, Error> {
    let file = OpenOptions::new().read(true).append(true).open(path).map_err(at(path))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(held(path)),
        // Cluster file systems may have no locks. Two writers would waste work, but checksums keep the total right.
        Err(TryLockError::Error(error)) => {
            options.note(&format!("{}: cannot be locked ({error}); run one process on it at a time", path.display()));
        }
    }
    Ok(file)
}
