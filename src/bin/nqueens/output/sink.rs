//! Standard output, a device, or a file that appears whole or not at all.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

use super::{
    guard::{allow_output, is_standard},
    system,
};

/// Writes to standard output at once. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()).context("standard output")
}

/// A file appears on [`commit`](Output::commit).
pub struct Output {
    /// The start of its errors.
    pub(super) failure: String,
    sink: Sink,
}

pub(super) enum Sink {
    Direct(File),
    /// With the file that it is to become.
    Atomic(AtomicWriteFile, PathBuf),
}

impl Output {
    pub fn open(path: &Path) -> Result<Output> {
        Output::open_with(path, |file| Ok(Sink::Atomic(AtomicWriteFile::open(&file)?, file)))
    }

    /// `replace` opens the way to a regular file, which need not exist.
    pub(super) fn open_with(path: &Path, replace: impl FnOnce(PathBuf) -> Result<Sink>) -> Result<Output> {
        if is_standard(path) {
            let sink = Sink::Direct(system::standard_output()?);
            return Ok(Output { failure: "cannot write standard output".into(), sink });
        }
        let open = || match allow_output(path).and_then(|()| regular_file(path))? {
            Some(file) => replace(file),
            None => Ok(Sink::Direct(File::options().append(true).open(path)?)),
        };
        let failure = format!("cannot write {}", path.display());
        Ok(Output { sink: open().context(failure.clone())?, failure })
    }

    pub fn commit(self) -> Result<()> {
        let Sink::Atomic(file, path) = self.sink else { return Ok(()) };
        allow_output(&path).and_then(|()| file.commit()).context(self.failure)
    }

    pub fn commit_text(mut self, text: impl Display) -> Result<()> {
        self.write_all(text.to_string().as_bytes())?;
        self.commit()
    }

    pub(super) fn file(&self) -> &File {
        match &self.sink {
            Sink::Direct(file) => file,
            Sink::Atomic(file, _) => file.as_file(),
        }
    }

    pub(super) fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.failure))
    }
}

/// Nothing is buffered.
impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Where the links at `path` lead, even if nothing is there yet. `None` for a device, a pipe or an open descriptor.
fn regular_file(path: &Path) -> io::Result<Option<PathBuf>> {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        _ if is_folder => Err(io::ErrorKind::IsADirectory.into()),
        // A loop of links ends here.
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Ok(metadata) if is_descriptor || !metadata.is_file() => Ok(None),
        _ => fs::read_link(path).map_or(Ok(Some(path.into())), |target| regular_file(&path.with_file_name(target))),
    }
}
