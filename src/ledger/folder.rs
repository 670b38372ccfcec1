//! The folder that ledgers lie in.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::base::{Error, at};

pub fn folder_of(ledger: &Path) -> &Path {
    ledger.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// The files in a folder, in order of name, or else the path itself. Hidden files are left out: drafts are such.
pub fn files_at(place: &Path) -> Result<Vec<PathBuf>, Error> {
    if !place.is_dir() {
        return Ok(vec![place.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(place).map_err(at(place))? {
        let entry = entry.map_err(at(place))?;
        if entry.path().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
