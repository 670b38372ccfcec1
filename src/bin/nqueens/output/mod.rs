//! Where input comes from and results go. A file named `-` is standard input or output.

mod extension;
mod partial;
mod system;

use std::{
    fmt::Display,
    fs::{self, File, OpenOptions},
    io::{self, IsTerminal, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use atomic_write_file::AtomicWriteFile;
use nqueens::{Error, Format, Written};

pub use self::extension::warn_of_extension;
pub use self::system::Pipe;
use self::{extension::board_extension, partial::PartialFile};

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn input_name(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn open_input(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Writes to standard output at once. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()).context("standard output")
}

/// A file appears whole, on [`commit`](Output::commit), or not at all.
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    /// Standard output, a device or a pipe, which cannot be replaced.
    Direct(File),
    Atomic(AtomicWriteFile),
    Partial(PartialFile),
}

impl Output {
    pub fn open(path: &Path) -> Result<Output> {
        Output::open_with(path, |file| AtomicWriteFile::open(file).map(Sink::Atomic))
    }

    /// For boards in this format, or without one, for their picture. If the work is stopped, what a file has by then can
    /// be [kept](Output::keep_stopped).
    pub fn for_boards(path: &Path, format: Option<Format>) -> Result<Output> {
        let output = Output::open_with(path, |file| PartialFile::create(file).map(Sink::Partial))?;
        output.check_format(path, format)
    }

    /// Refuses or warns, where `path` is no place for boards in this format.
    pub fn check_format(self, path: &Path, format: Option<Format>) -> Result<Output> {
        if matches!(format, Some(Format::Bytes | Format::Npy)) && self.is_terminal() {
            bail!("this format is binary, and would garble the terminal; use --output FILE, or a pipe");
        }
        warn_of_extension(path, board_extension(format));
        Ok(self)
    }

    fn open_with(path: &Path, open_file: impl FnOnce(&Path) -> io::Result<Sink>) -> Result<Output> {
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
        let sink = if is_standard(path) {
            system::standard_output().map(Sink::Direct)
        } else if is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            OpenOptions::new().append(true).open(path).map(Sink::Direct)
        } else if path.is_symlink() {
            // A link keeps pointing at the new file.
            open_file(fs::canonicalize(path).as_deref().unwrap_or(path))
        } else {
            open_file(path)
        };
        let name = if is_standard(path) { "standard output".into() } else { path.display().to_string() };
        Ok(Output { sink: sink.with_context(|| format!("cannot write {name}"))?, name })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Direct(file) if file.is_terminal())
    }

    /// Readies it for many boards, in case it is a pipe.
    pub fn widen(&self) -> Option<Pipe> {
        let Sink::Direct(file) = &self.sink else { return None };
        Pipe::widen(file)
    }

    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let committed = match self.sink {
            Sink::Direct(_) => Ok(()),
            Sink::Atomic(file) => file.commit(),
            Sink::Partial(file) => file.commit(),
        };
        committed.with_context(|| format!("cannot write {}", self.name))
    }

    /// Keeps an unfinished file of boards under a name that says so, and returns that.
    fn keep_partial(self) -> Option<PathBuf> {
        let Sink::Partial(file) = self.sink else { return None };
        file.keep()
    }

    /// Keeps the boards of stopped work. Returns the words that end "N boards were written", and whether they name a file.
    pub fn keep_stopped(mut self, format: Format, written: &Written) -> (String, bool) {
        if written.boards == 0 {
            return (String::new(), false);
        }
        let is_short = format == Format::Npy && self.stream_position().is_err();
        match self.keep_partial() {
            Some(kept) => (format!(" to {}", kept.display()), true),
            None => (if is_short { ", fewer than the header says" } else { "" }.into(), false),
        }
    }

    /// Keeps the boards that a file had before a write to it failed, and adds that to the error.
    pub fn keep_after(mut self, error: Error) -> anyhow::Error {
        let has_boards = matches!(error, Error::Io(_)) && self.stream_position().is_ok_and(|bytes| bytes > 0);
        match has_boards.then(|| self.keep_partial()).flatten() {
            Some(kept) => anyhow!("{error}\nwhat was written is in {}, which may end inside a board", kept.display()),
            None => error.into(),
        }
    }

    pub fn commit_text(mut self, text: impl Display) -> Result<()> {
        self.write_all(text.to_string().as_bytes())?;
        self.commit()
    }

    /// Ends what was cut short with `end`, for whoever reads along. A file is left as it was.
    pub fn abandon(mut self, end: &str) -> Result<()> {
        self.write_all(end.as_bytes())?;
        Ok(self.flush()?)
    }

    fn with_file<T>(&mut self, act: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let result = match &mut self.sink {
            Sink::Direct(file) => act(file),
            Sink::Atomic(file) => act(file.as_file_mut()),
            Sink::Partial(partial) => act(&mut partial.file),
        };
        result.map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name)))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_file(|file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_file(|file| file.flush())
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match &self.sink {
            Sink::Direct(file) if !system::can_write_over(file) => Err(io::ErrorKind::NotSeekable.into()),
            _ => self.with_file(|file| file.seek(to)),
        }
    }
}
