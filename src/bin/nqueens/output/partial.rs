//! A file that is worth keeping even if it is never finished. It has its name only once it is whole.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

pub struct PartialFile {
    pub file: File,
    /// Where it is while it is written. Unless this is taken, the file is removed in the end.
    path: Option<PathBuf>,
    destination: PathBuf,
}

impl PartialFile {
    /// Creates `destination.partial`, or with a number after that: what an earlier run left is never written over.
    pub fn create(destination: &Path) -> io::Result<PartialFile> {
        let mut number = 1;
        loop {
            let suffix = if number == 1 { "partial".into() } else { format!("partial{number}") };
            let path = destination.with_added_extension(suffix);
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path != destination => number += 1,
                file => {
                    let partial = PartialFile { file: file?, path: Some(path), destination: destination.into() };
                    if let Ok(replaced) = fs::metadata(destination) {
                        partial.file.set_permissions(replaced.permissions())?;
                    }
                    return Ok(partial);
                }
            }
        }
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        self.path.take().map_or(Ok(()), |path| fs::rename(path, &self.destination))
    }

    /// Leaves it under its present name, and returns that.
    pub fn keep(mut self) -> Option<PathBuf> {
        self.path.take()
    }
}

impl Drop for PartialFile {
    fn drop(&mut self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}
