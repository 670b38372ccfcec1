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
    format::{Entry, Header, Scope},
    lock::Locked,
    read::Damage,
    records::Records,
    refusal,
    request::{Request, describe_shards},
    runs::{Chronicle, Origin, Start, milliseconds},
    writer::Writer,
};
use crate::{
    base::Error,
    plan::{Costs, Plan, Shard},
    run::{Bundle, Finished, Options, Schedule},
    simd::Kernel,
};

/// With the runner's tick and the write itself, a finished task is on disk within a second.
const SAVE_EVERY: Duration = Duration::from_millis(700);

pub struct Ledger {
    writer: Writer,
    /// Whether this run is.
    is_independent: bool,
    damage: Vec<Damage>,
    /// Missing tasks that a damaged line may have held. When they are done, the damage is marked as redone.
    suspects: BTreeSet<usize>,
    /// `None` if this run has nothing to count.
    chronicle: Option<Chronicle>,
    saved_at: Instant,
}

/// An existing ledger, and the work that it stands for.
pub struct Resumed {
    pub ledger: Ledger,
    pub plan: Plan,
    /// Several where ledgers were joined, but all of one kind.
    pub scopes: Vec<Scope>,
    pub records: Records,
}

impl Ledger {
    /// `None` if there is no such file. Unless its header needs mending, nothing is written to it yet.
    pub fn resume(path: &Path, request: &Request<'_>, options: &Options) -> Result<Option<Resumed>, Error> {
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(metadata) if !metadata.is_file() => {
                return Err(refusal(path, "this is no ledger: it is not a file".into()));
            }
            _ => {}
        }
        let locked = open_mended(path, request, options)?;
        let source = locked.source(path)?;
        let header = source.header()?.ok_or_else(|| source.refused())?;
        if let Some(conflict) = request.conflict(&header) {
            return Err(refusal(path, conflict));
        }
        let mut contents = source.read(&header)?;
        let scopes = request.scopes_among(contents.scopes()).map_err(|conflict| refusal(path, conflict))?;
        let plan = Plan::new(&header.grid.rows, header.choice());
        let is_independent = scopes[0].is_independent;
        let mut records = Records::new(&plan, is_independent);
        records.absorb(&plan, path, &contents)?;
        if scopes.len() > 1 {
            options.note(&format!("{}: it holds {}; all are resumed", path.display(), describe_shards(&scopes)));
        }
        let damage = std::mem::take(&mut contents.damage);
        damage.iter().for_each(|damage| options.note(&damage.describe(path)));
        draft::sweep(path);
        let ledger = Ledger::new(Writer::resume(path, locked, contents), is_independent, damage);
        Ok(Some(Resumed { ledger, plan, scopes, records }))
    }

    pub fn create(path: &Path, header: Header, options: &Options) -> Result<Ledger, Error> {
        let is_independent = header.is_independent;
        let writer = Writer::create(path, header, options)?;
        draft::sweep(path);
        Ok(Ledger::new(writer, is_independent, Vec::new()))
    }

    fn new(writer: Writer, is_independent: bool, damage: Vec<Damage>) -> Ledger {
        Ledger { writer, is_independent, damage, suspects: BTreeSet::new(), chronicle: None, saved_at: Instant::now() }
    }

    /// The wall time of the runs so far.
    pub fn elapsed(&self) -> Duration {
        let times = self.writer.entries().iter().map(|entry| match *entry {
            Entry::Task { milliseconds, .. } => milliseconds,
            _ => 0,
        });
        Duration::from_millis(times.max().unwrap_or(0))
    }

    pub fn last_run(&self) -> Option<&Origin> {
        self.writer.entries().iter().rev().find_map(|entry| match entry {
            Entry::Run(_, origin) => Some(&**origin),
            _ => None,
        })
    }

    /// Copies a record from another ledger, so that this one is complete by itself.
    pub fn adopt(&mut self, Finished { task, count }: Finished) {
        self.writer.push(Entry::Reused { task, count, is_independent: self.is_independent });
    }

    /// Announces a run. One that was cancelled before it began leaves no trace.
    pub fn begin(
        &mut self,
        start: Start,
        schedule: &Schedule<'_>,
        kernel: Kernel,
        shard: Option<Shard>,
        options: &Options,
    ) {
        self.suspect(&schedule.bundles);
        if !schedule.bundles.is_empty() && !options.cancel.is_cancelled() {
            self.chronicle = Some(Chronicle::new(start, kernel, schedule.threads, shard, self.is_independent));
        }
    }

    /// Bundles run in order, so lost records are of tasks in a bundle up to the last one recorded, or just past it.
    fn suspect(&mut self, bundles: &[Bundle]) {
        if self.damage.iter().any(|damage| !damage.redone) {
            let last = self.writer.entries().iter().filter_map(Entry::record).map(|(task, _)| task).max().unwrap_or(0);
            let reached = bundles.iter().take_while(|bundle| bundle.first <= last).count();
            self.suspects = bundles.iter().take(reached + 1).flat_map(|bundle| &bundle.tasks).copied().collect();
        }
    }

    pub fn record(&mut self, finished: &[Finished], costs: &Costs, elapsed: Duration) {
        let (milliseconds, is_independent) = (milliseconds(elapsed), self.is_independent);
        for &Finished { task, count } in finished {
            self.writer.push(Entry::Task { task, count, milliseconds, is_independent });
            self.suspects.remove(&task);
            self.chronicle.iter_mut().for_each(|chronicle| chronicle.finished(costs.of(task)));
        }
        for damage in self.damage.iter_mut().filter(|damage| !damage.redone && self.suspects.is_empty()) {
            self.writer.push(Entry::Redone { damage: damage.checksum });
            damage.redone = true;
        }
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
        for entry in self.chronicle.iter_mut().flat_map(|chronicle| chronicle.entries(is_last)) {
            self.writer.push(entry);
        }
        self.writer.save(options)
    }
}

fn open_mended(path: &Path, request: &Request<'_>, options: &Options) -> Result<Locked, Error> {
    let locked = Locked::open(path, options)?;
    let source = locked.source(path)?;
    if source.header()?.is_some() {
        drop(source);
        return Ok(locked);
    }
    let header = source.guess_header(request)?;
    source.mend(&header)?;
    options.note(&format!("{}: its header was damaged, and has been mended", path.display()));
    drop(locked);
    Locked::open(path, options)
}
