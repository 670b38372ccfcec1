//! Makes a file appear whole or not at all, and clears up after a process that was killed while it did so.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::Path,
};

use tempfile::{Builder, NamedTempFile};

use super::folder::folder_of;

/// Never replaces another file, not even on NFS, where it makes a link.
pub fn create(path: &Path, text: &str) -> io::Result<()> {
    match draft(path, |file| file.write_all(text.as_bytes()))?.persist_noclobber(path) {
        Ok(_) => {}
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists || path.exists() => {
            return Err(ErrorKind::AlreadyExists.into());
        }
        // Some file systems have neither links nor a rename that spares a file.
        Err(failed) => drop(failed.file.persist(path)?),
    }
    sync_folder(path);
    Ok(())
}

/// A link keeps pointing at the new file.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let draft = draft(&path, write)?;
    fs::set_permissions(&draft, fs::metadata(&path)?.permissions())?;
    draft.persist(&path)?;
    sync_folder(&path);
    Ok(())
}

fn draft(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    // Made like any file, since only its owner could read a temporary one.
    let mut draft = Builder::new().prefix(&prefix(path)).make_in(folder_of(path), |name| File::create_new(name))?;
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Hidden, and short however long the name of the file is.
fn prefix(path: &Path) -> String {
    format!(".nqueens-{:08x}", crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Not every system can.
fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Removes the drafts of a ledger that we hold. One that cannot be removed is only litter.
pub fn sweep(path: &Path) {
    let ours = prefix(path);
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(ours.as_bytes()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
