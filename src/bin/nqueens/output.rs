//! Where input comes from and results go. A file named `-` is standard input or output.

use std::{
    fmt::Display,
    fs::{self, File, OpenOptions},
    io::{self, IsTerminal, Read, Write},
    path::Path,
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use nqueens::Format;

use crate::terminal::say;

/// Extensions that promise a format. Of any other, nothing is known.
const FORMAT_EXTENSIONS: &[&str] = &[
    "txt", "csv", "tsv", "json", "jsonl", "svg", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf",
    "eps", "ps", "html", "xlsx", "gz", "zip",
];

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

/// Warns if a file's name promises another format than it gets. `written` is that format's usual extension.
pub fn warn_of_extension(path: &Path, written: &str) {
    let named = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if named != written && FORMAT_EXTENSIONS.contains(&named.as_str()) {
        let format_name = |extension: &str| if extension == "txt" { "text".into() } else { extension.to_uppercase() };
        let path = path.display();
        say(format_args!(
            "warning: {path} gets {}, though its name says {}",
            format_name(written),
            format_name(&named)
        ));
    }
}

/// The usual extension of boards in a text format, or without one, of their picture.
pub fn board_extension(format: Option<Format>) -> &'static str {
    match format {
        Some(Format::Json) => "json",
        Some(Format::JsonLines) => "jsonl",
        Some(_) => "txt",
        None => "svg",
    }
}

/// A file appears whole, on [`commit`](Output::commit), or not at all.
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Standard(io::Stdout),
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
    Atomic(AtomicWriteFile),
}

impl Output {
    pub fn open(path: &Path) -> Result<Output> {
        if is_standard(path) {
            return Ok(Output { name: "standard output".into(), sink: Sink::Standard(io::stdout()) });
        }
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
        let sink = if is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            OpenOptions::new().append(true).open(path).map(Sink::Direct)
        } else {
            // A link keeps pointing at the new file.
            AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path)).map(Sink::Atomic)
        };
        let name = path.display().to_string();
        Ok(Output { sink: sink.with_context(|| format!("cannot write {name}"))?, name })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Standard(stdout) if stdout.is_terminal())
    }

    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let Sink::Atomic(file) = self.sink else { return Ok(()) };
        file.commit().with_context(|| format!("cannot write {}", self.name))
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

    fn with_sink<T>(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let result = match &mut self.sink {
            Sink::Standard(stdout) => act(stdout),
            Sink::Direct(file) => act(file),
            Sink::Atomic(file) => act(file),
        };
        result.map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name)))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_sink(|sink| sink.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_sink(|sink| sink.flush())
    }
}
