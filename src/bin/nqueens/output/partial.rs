//! `FILE.partial`, which gets its name when it is whole, and which the same request goes on with after any stop.
//!
//! The order of the steps leaves no bad moment for a crash:
//!
//! - The record is locked and written before the file is made, and removed after that is renamed. So a record without a
//!   file means nothing, and a file without a record is not ours.
//! - The data is synced before the record tells of it. A sync that has failed is never tried again: the system may have
//!   dropped the data, and would then report success.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, UNIX_EPOCH},
};

use anyhow::{Context, Result, anyhow, ensure};
use nqueens::{Solution, Written};
use same_file::Handle;

use super::{
    guard::allow_output,
    record::{self, Checkpoint, Request},
};

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// After so many bytes the writer waits for the save before. A slow disk would else fall ever further behind.
const SAVE_EVERY_BYTES: u64 = 128 << 20;
/// Only a list goes on after its last board, and a list has no larger ones.
const LARGEST_LAST: usize = 32;

pub struct Partial {
    pub path: PathBuf,
    record_path: PathBuf,
    destination: PathBuf,
    files: Arc<Files>,
    /// Saves beside the writer, and at once when it is sent a message. `None` after it has ended.
    saver: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
    is_locked: bool,
    is_finished: bool,
}

struct Files {
    data: File,
    record: File,
    folder: PathBuf,
    request: Request,
    latest: Mutex<Checkpoint>,
}

impl Partial {
    /// Begins the file, or cuts it back to what is safe. The `request` gets the seed of the earlier run.
    pub fn open(destination: PathBuf, request: &mut Request) -> Result<Partial> {
        let path = destination.with_added_extension("partial");
        let record_path = path.with_added_extension("resume");
        let (record, is_locked) = lock(&record_path)?;
        let mut text = Vec::new();
        (&record).take(1 << 16).read_to_end(&mut text)?;
        let text = String::from_utf8_lossy(&text);
        let opened = if path.symlink_metadata().is_ok() {
            let advice = "it was left as it is: move or delete it, or give another --output";
            go_on(&path, &text, request).map_err(|cause| anyhow!("{} {cause:#}; {advice}", path.display()))
        } else {
            ensure!(text.is_empty() || text.starts_with(record::MAGIC), "{} is in the way", record_path.display());
            begin(&path, &record, request).map_err(anyhow::Error::from)
        };
        if opened.is_err() && text.is_empty() {
            let _ = fs::remove_file(&record_path);
        }
        let (data, checkpoint) = opened?;
        let folder = std::path::absolute(&path)?.with_file_name("");
        let files = Arc::new(Files { data, record, folder, request: request.clone(), latest: Mutex::new(checkpoint) });
        let mut partial = Partial { path, record_path, destination, files, saver: None, is_locked, is_finished: false };
        if let Ok(replaced) = partial.destination.metadata() {
            partial.files.data.set_permissions(replaced.permissions())?;
        }
        partial.cut_back()?;
        let ((sender, receiver), files) = (sync_channel(0), Arc::clone(&partial.files));
        partial.saver = Some((sender, thread::Builder::new().spawn(move || files.keep_saving(&receiver))?));
        Ok(partial)
    }

    pub fn file(&self) -> &File {
        &self.files.data
    }

    pub fn written(&self) -> Result<Written> {
        let Checkpoint { records, end, last, .. } = self.files.latest().clone();
        Ok(Written { boards: records, bytes: end, last: last.map(Solution::try_from).transpose()?, is_complete: false })
    }

    /// The `text` of some whole records has gone to the file, and is the end of what is now `written`.
    pub fn advance(&mut self, text: &[u8], written: &Written) -> io::Result<()> {
        let (mut latest, text_start) = (self.files.latest(), written.bytes - text.len() as u64);
        let start = if latest.records == 0 { text_start } else { latest.start };
        let last =
            written.last.as_ref().map(Solution::columns).filter(|last| last.len() <= LARGEST_LAST).map(Vec::from);
        let crc32 = extend_crc(latest.crc32, text);
        *latest = Checkpoint { records: written.boards, start, end: written.bytes, crc32, last, modified: None };
        drop(latest);
        let is_due = text_start / SAVE_EVERY_BYTES != written.bytes / SAVE_EVERY_BYTES;
        match &self.saver {
            Some((sender, saver)) if !saver.is_finished() && (!is_due || sender.send(()).is_ok()) => Ok(()),
            _ => self.end_saver(),
        }
    }

    /// Removes whatever follows the last whole record.
    pub fn cut_back(&self) -> io::Result<()> {
        let end = self.files.latest().end;
        self.file().set_len(end)?;
        self.file().seek(SeekFrom::Start(end)).map(drop)
    }

    /// For work that stops here.
    pub fn save(&mut self) -> io::Result<()> {
        self.end_saver()?;
        self.files.save()
    }

    pub fn finish(&mut self) -> Result<()> {
        self.end_saver()?;
        self.file().sync_all()?;
        ensure!(self.is_locked || is_intact(self.file(), &self.files.latest())?, "another process has changed it");
        allow_output(&self.destination)?;
        fs::rename(&self.path, &self.destination)?;
        self.is_finished = true;
        self.files.sync_folder();
        Ok(fs::remove_file(&self.record_path)?)
    }

    /// It fails if any save has.
    fn end_saver(&mut self) -> io::Result<()> {
        let saver = self.saver.take().map(|(_, saver)| saver);
        saver.and_then(|saver| saver.join().ok()).unwrap_or_else(|| Err(io::Error::other("saving has failed")))
    }
}

/// Work that has nothing to go on from leaves nothing behind.
impl Drop for Partial {
    fn drop(&mut self) {
        if !self.is_finished && self.files.latest().records == 0 {
            let _ = fs::remove_file(&self.path).and_then(|()| fs::remove_file(&self.record_path));
        }
    }
}

impl Files {
    fn latest(&self) -> MutexGuard<'_, Checkpoint> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_saving(&self, messages: &Receiver<()>) -> io::Result<()> {
        let mut saved = 0;
        while messages.recv_timeout(SAVE_EVERY) != Err(RecvTimeoutError::Disconnected) {
            let records = self.latest().records;
            if std::mem::replace(&mut saved, records) != records {
                self.save()?;
            }
        }
        Ok(())
    }

    fn save(&self) -> io::Result<()> {
        let checkpoint = self.latest().clone();
        self.data.sync_data()?;
        write_record(&self.record, &self.request, &Checkpoint { modified: modified(&self.data), ..checkpoint })?;
        self.record.sync_data()?;
        self.sync_folder();
        Ok(())
    }

    /// Not every system can.
    fn sync_folder(&self) {
        let _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
    }
}

/// Opens or makes the record, and says whether it is locked. Cluster file systems may have no locks; there the file is
/// read back before it gets its name.
fn lock(path: &Path) -> Result<(File, bool)> {
    let record = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let locked = record.try_lock();
    // Its last holder may have removed it since we opened it.
    let is_there = Handle::from_path(path).ok() == Some(Handle::from_file(record.try_clone()?)?);
    ensure!(is_there && !matches!(locked, Err(TryLockError::WouldBlock)), "another process is writing it");
    Ok((record, locked.is_ok()))
}

fn begin(path: &Path, record: &File, request: &Request) -> io::Result<(File, Checkpoint)> {
    record.set_len(0)?;
    write_record(record, request, &Checkpoint::default())?;
    Ok((File::create_new(path)?, Checkpoint::default()))
}

/// An error goes on a sentence that begins with the file.
fn go_on(path: &Path, record: &str, request: &mut Request) -> Result<(File, Checkpoint)> {
    let (earlier, checkpoint) = record::parse(record)?;
    request.must_repeat(&earlier)?;
    *request = earlier;
    let data = File::options().read(true).write(true).open(path).context("cannot be opened")?;
    // A job that is stopped again and again must not spend its time reading a huge file that nobody has touched.
    let is_untouched = checkpoint.modified.is_some() && checkpoint.modified == modified(&data);
    let is_long_enough = data.metadata()?.len() >= checkpoint.end;
    ensure!(is_long_enough && (is_untouched || is_intact(&data, &checkpoint)?), "has changed since it was written");
    Ok((data, checkpoint))
}

fn is_intact(mut data: &File, checkpoint: &Checkpoint) -> io::Result<bool> {
    data.seek(SeekFrom::Start(checkpoint.start))?;
    let (mut records, mut crc32) = (BufReader::with_capacity(1 << 18, data.take(checkpoint.end - checkpoint.start)), 0);
    while let bytes @ [_, ..] = records.fill_buf()? {
        let length = bytes.len();
        crc32 = extend_crc(crc32, bytes);
        records.consume(length);
    }
    Ok(crc32 == checkpoint.crc32)
}

fn extend_crc(crc32: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(crc32);
    hasher.update(bytes);
    hasher.finalize()
}

fn write_record(mut record: &File, request: &Request, checkpoint: &Checkpoint) -> io::Result<()> {
    record.rewind()?;
    record.write_all(record::to_text(request, checkpoint)?.as_bytes())
}

fn modified(file: &File) -> Option<u64> {
    file.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().try_into().ok()
}
