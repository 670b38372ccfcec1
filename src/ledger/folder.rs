//! The folder that ledgers lie in.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::error::{Error, at};

pub fn folder_of(ledger: &Path) -> &Path {
    ledger.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// In order of name. Hidden files are left out: a ledger is drafted as one.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let entry = entry.map_err(at(folder))?;
        if entry.path().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
