//! Keeps a second writer away from a ledger, and never a reader.

use std::{
    ffi::OsString,
    fs::{File, OpenOptions, TryLockError},
    io::{ErrorKind, Read, Seek},
    path::Path,
};

use same_file::Handle;

use super::{draft, folder::folder_of, read::LedgerText, refusal};
use crate::{
    base::{Error, at},
    run::Options,
};

/// A ledger that is open for appending, and locked for as long.
pub struct Locked {
    handle: Handle,
    /// Carries the lock where the ledger itself cannot.
    stand_in: Option<File>,
}

impl Locked {
    pub fn open(path: &Path, options: &Options) -> Result<Locked, Error> {
        // Through a second descriptor, which is how a reader comes.
        let is_readable = || File::open(path).and_then(|mut reader| reader.read(&mut [0])).is_ok();
        Locked::open_where(path, is_readable, options)
    }

    /// On Windows, and on SMB shares since Linux 5.5, nobody else can read a locked file. That would shut out `merge`
    /// and `status`, so there the lock moves to a hidden file beside the ledger.
    fn open_where(path: &Path, is_readable: impl Fn() -> bool, options: &Options) -> Result<Locked, Error> {
        let file = OpenOptions::new().read(true).append(true).open(path).map_err(at(path))?;
        lock(&file, path, options)?;
        let mut stand_in = None;
        if !is_readable() {
            file.unlock().map_err(at(path))?;
            let name = OsString::from_iter([".".as_ref(), path.file_name().unwrap_or_default(), ".lock".as_ref()]);
            let beside = folder_of(path).join(name);
            let opened = OpenOptions::new().read(true).append(true).create(true).open(&beside);
            lock(stand_in.insert(opened.map_err(at(&beside))?), path, options)?;
        }
        Ok(Locked { handle: Handle::from_file(file).map_err(at(path))?, stand_in })
    }

    pub fn file(&self) -> &File {
        self.handle.as_file()
    }

    /// False once the file has been deleted, renamed or replaced.
    pub fn is_at(&self, path: &Path) -> bool {
        // Opening a pipe would wait for ever.
        path.is_file() && Handle::from_path(path).is_ok_and(|there| there == self.handle)
    }

    pub fn text(&self, path: &Path) -> Result<LedgerText<'_>, Error> {
        self.file().rewind().map_err(at(path))?;
        LedgerText::new(path, self.file())
    }
}

/// Closing would not do: a forked child has the files open too, and would keep the lock for as long as it lives.
impl Drop for Locked {
    fn drop(&mut self) {
        let _ = self.stand_in.as_ref().unwrap_or(self.file()).unlock();
    }
}

/// The file appears with its whole header or not at all, and never replaces another.
pub fn create_locked(path: &Path, header: &str, options: &Options) -> Result<Locked, Error> {
    match draft::create(path, header) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(held(path)),
        created => created.map_err(at(path)).and_then(|()| Locked::open(path, options)),
    }
}

fn held(path: &Path) -> Error {
    refusal(path, "another process holds this ledger")
}

fn lock(file: &File, ledger: &Path, options: &Options) -> Result<(), Error> {
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(held(ledger)),
        // Cluster file systems may have no locks. Two writers would waste work, but checksums keep the total right.
        Err(TryLockError::Error(error)) => {
            options.note(&format!("{}: cannot be locked ({error}); run one process on it at a time", ledger.display()));
        }
    }
    Ok(())
}

#[cfg(test)]
#[test]
fn a_lock_that_shuts_readers_out_moves_beside_the_ledger() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ledger");
    std::fs::write(&path, "text").unwrap();
    let is_unlocked = || File::open(&path).unwrap().try_lock_shared().is_ok();
    let open = || Locked::open_where(&path, is_unlocked, &Options::new());
    let first = open().unwrap();
    assert!(is_unlocked());
    assert!(open().is_err_and(|error| error.to_string().contains("another process holds")));
    drop(first);
    assert!(open().is_ok());
}
