//! The ledger that a run holds: what it resumes from, and what it records when.

use std::{
    collections::BTreeSet,
    fs,
    io::ErrorKind,
    path::Path,
    time::{Duration, Instant},
};

use super::{
    draft,
    entry::{Entry, Origin},
    folder::folder_of,
    job::Job,
    lock::{Locked, create_locked},
    read::{Contents, Damage},
    refusal,
    request::{Request, describe_shards},
    runs::Chronicle,
    writer::Writer,
};
use crate::{
    base::{Error, at},
    plan::Costs,
    run::{Bundle, Finished, Options},
};

/// With the runner's tick and the write itself, a finished task is on disk within a second.
const SAVE_EVERY: Duration = Duration::from_millis(700);

pub struct Ledger {
    writer: Writer,
    damage: Vec<Damage>,
    /// Missing tasks that a damaged line may have held. When they are done, the damage is marked as redone.
    pub suspects: BTreeSet<usize>,
    /// `None` if this run has nothing to count.
    pub chronicle: Option<Chronicle>,
    saved_at: Instant,
}

impl Ledger {
    /// `None` if there is no such file. Unless its header needs mending, nothing is written to it yet.
    pub fn resume(path: &Path, request: &Request<'_>, options: &Options) -> Result<Option<(Ledger, Job)>, Error> {
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(metadata) if !metadata.is_file() => return Err(refusal(path, "this is no ledger: it is not a file")),
            _ => {}
        }
        let locked = open_mended(path, request, options)?;
        let text = locked.text(path)?;
        let header = text.header()?.ok_or_else(|| text.refused())?;
        if let Some(conflict) = request.conflict(&header) {
            return Err(refusal(path, conflict));
        }
        let contents = text.read(&header)?;
        let job = Job::resume(path, &header, request.scopes_among(contents.scopes(), path)?, &contents)?;
        if job.scopes.len() > 1 {
            options.note(&format!("{}: it holds {}; all are resumed", path.display(), describe_shards(&job.scopes)));
        }
        contents.damage.iter().for_each(|damage| options.note(&damage.describe(path)));
        Ok(Some((Ledger::new(path, locked, contents), job)))
    }

    pub fn create(path: &Path, job: &Job, options: &Options) -> Result<Ledger, Error> {
        fs::create_dir_all(folder_of(path)).map_err(at(folder_of(path)))?;
        let header = job.header();
        let locked = create_locked(path, &header.line(), options)?;
        let contents = Contents { headers: vec![(header.clone(), 0)], ..locked.text(path)?.read(&header)? };
        Ok(Ledger::new(path, locked, contents))
    }

    fn new(path: &Path, locked: Locked, mut contents: Contents) -> Ledger {
        draft::sweep(path);
        let damage = std::mem::take(&mut contents.damage);
        let writer = Writer::new(path, locked, contents);
        Ledger { writer, damage, suspects: BTreeSet::new(), chronicle: None, saved_at: Instant::now() }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.writer.entries
    }

    pub fn last_run(&self) -> Option<&Origin> {
        self.entries().iter().rev().find_map(|entry| match entry {
            Entry::Run(_, origin) => Some(&**origin),
            _ => None,
        })
    }

    /// It is written at the next save.
    pub fn add(&mut self, entry: Entry) {
        if let Some(record) = entry.record() {
            self.suspects.remove(&record.task);
        }
        self.writer.entries.push(entry);
    }

    /// Bundles run in order, so lost records are of tasks in a bundle up to the last one recorded, or just past it.
    pub fn suspect(&mut self, bundles: &[Bundle]) {
        if self.damage.iter().any(|damage| !damage.redone) {
            let last = self.entries().iter().filter_map(Entry::record).map(|record| record.task).max().unwrap_or(0);
            let reached = bundles.iter().take_while(|bundle| bundle.first <= last).count();
            self.suspects = bundles.iter().take(reached + 1).flat_map(|bundle| &bundle.tasks).copied().collect();
        }
    }

    pub fn record(&mut self, finished: Finished, costs: &Costs) {
        let record = self.chronicle.as_mut().expect("a run that counts has one").record(finished, costs);
        self.add(record);
    }

    pub fn save_if_due(&mut self, options: &Options) -> Result<(), Error> {
        if self.saved_at.elapsed() >= SAVE_EVERY { self.save(false, options) } else { Ok(()) }
    }

    /// Saves for the last time. It succeeds only if the file at the ledger's path then has every record.
    pub fn close(&mut self, options: &Options) -> Result<(), Error> {
        self.save(true, options)?;
        self.writer.read_back(options)
    }

    fn save(&mut self, is_last: bool, options: &Options) -> Result<(), Error> {
        self.saved_at = Instant::now();
        for damage in self.damage.iter_mut().filter(|damage| !damage.redone && self.suspects.is_empty()) {
            self.writer.entries.push(Entry::Redone { damage: damage.checksum });
            damage.redone = true;
        }
        self.writer.entries.extend(self.chronicle.iter_mut().flat_map(|chronicle| chronicle.entries(is_last)));
        self.writer.save(options)
    }
}

fn open_mended(path: &Path, request: &Request<'_>, options: &Options) -> Result<Locked, Error> {
    let locked = Locked::open(path, options)?;
    let text = locked.text(path)?;
    if text.header()?.is_some() {
        drop(text);
        return Ok(locked);
    }
    let header = text.guess_header(request)?;
    text.mend(&header)?;
    options.note(&format!("{}: its header was damaged, and has been mended", path.display()));
    drop(locked);
    Locked::open(path, options)
}
