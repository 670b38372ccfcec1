//! Makes a file appear whole or not at all, and clears up after a process that was killed while it did so.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use super::folder::folder_of;

/// A draft is named by this and 16 hexadecimal digits, of which the first 8 stand for the file that it is to become.
const PREFIX: &str = ".nqueens-";
/// No live process keeps a draft for so long.
const ABANDONED: Duration = Duration::from_secs(600);

/// Never replaces another file.
pub fn create(path: &Path, text: &str) -> io::Result<()> {
    if create_unnamed(path, text).is_err() {
        let link = |draft: &Path| match fs::hard_link(draft, path) {
            Err(_) if path.exists() => Err(ErrorKind::AlreadyExists.into()),
            // Some file systems have no links.
            Err(error) if error.kind() != ErrorKind::AlreadyExists => fs::rename(draft, path),
            linked => linked,
        };
        with_draft(path, |file| file.write_all(text.as_bytes()), link)?;
    }
    sync_folder(path);
    Ok(())
}

/// A link keeps pointing at the new file.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    with_draft(&path, write, |draft| {
        fs::set_permissions(draft, fs::metadata(&path)?.permissions())?;
        fs::rename(draft, &path)
    })?;
    sync_folder(&path);
    Ok(())
}

/// A draft without a name leaves nothing behind. Most local file systems of Linux have those; NFS does not.
#[cfg(target_os = "linux")]
fn create_unnamed(path: &Path, text: &str) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(open(folder_of(path), flags, Mode::from_raw_mode(0o666))?);
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn create_unnamed(_: &Path, _: &str) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

fn with_draft(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
    publish: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let draft = name_draft(path);
    let written = File::create_new(&draft).and_then(|mut file| write(&mut file).and_then(|()| file.sync_all()));
    let published = written.and_then(|()| publish(&draft));
    // One that cannot be removed is only litter.
    let _ = fs::remove_file(&draft);
    published
}

fn name_draft(path: &Path) -> PathBuf {
    folder_of(path).join(format!("{PREFIX}{}{:08x}", digits_of(path), fastrand::u32(..)))
}

fn digits_of(path: &Path) -> String {
    format!("{:08x}", crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Not every system can.
fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Removes the drafts of a ledger that we hold, and any abandoned ones beside it.
pub fn sweep(path: &Path) {
    let ours = digits_of(path);
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(digits) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else { continue };
        let is_draft = digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if is_draft && (digits.starts_with(&ours) || age.is_some_and(|age| age > ABANDONED)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
#[test]
fn only_our_drafts_and_abandoned_ones_are_swept() {
    let folder = tempfile::tempdir().unwrap();
    let ledger = folder.path().join("ledger");
    let draft_of = |name: &str| name_draft(&folder.path().join(name));
    let files = [draft_of("ledger"), draft_of("abandoned"), draft_of("live"), folder.path().join(".nqueens-notes")];
    for (file, age) in files.iter().zip([0, 2, 0, 2]) {
        File::create(file).unwrap().set_modified(std::time::SystemTime::now() - age * ABANDONED).unwrap();
    }
    create(&ledger, "first").unwrap();
    assert_eq!(create(&ledger, "second").unwrap_err().kind(), ErrorKind::AlreadyExists);
    sweep(&ledger);
    assert_eq!(files.map(|file| file.exists()), [false, false, true, true]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    assert_eq!(fs::read_to_string(&ledger).unwrap(), "first");
}
