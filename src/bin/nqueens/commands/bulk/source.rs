//! The puzzles of a file, a folder or standard input, read while earlier ones are solved.

use std::{
    fs, iter,
    path::{Path, PathBuf},
    sync::mpsc::{SendError, SyncSender, sync_channel},
    thread,
};

use anyhow::{Context, Result, anyhow, ensure};
use nqueens::{Board, BoardReader, Error};

use crate::{
    args::Notation,
    output::{input_name, is_standard},
};

/// The most puzzles that wait for a worker.
const READ_AHEAD: usize = 16;

pub struct PuzzleFiles {
    pub path: PathBuf,
    /// What every puzzle's size must be.
    pub size: Option<usize>,
    pub notation: Notation,
}

pub enum Reading {
    /// A puzzle, or why it cannot be read. It names its file if that is one of a folder.
    Puzzle { file: Option<String>, board: Result<Board> },
    /// The whole input cannot be read.
    Failure(anyhow::Error),
}

/// By name, without the hidden ones. `None` if the path is no folder.
pub fn files_of_folder(path: &Path) -> Result<Option<Vec<PathBuf>>> {
    if is_standard(path) || !path.is_dir() {
        return Ok(None);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.with_context(|| input_name(path))?;
    files.retain(|file| file.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    ensure!(!files.is_empty(), "{}: there is no file in it", input_name(path));
    files.sort();
    Ok(Some(files))
}

impl PuzzleFiles {
    /// Reads on a thread of its own, because a reader cannot move to the batch's.
    pub fn start(self) -> Result<impl Iterator<Item = Reading>> {
        let files = files_of_folder(&self.path)?;
        let (sender, readings) = sync_channel(READ_AHEAD);
        // Sending fails only when nobody wants more puzzles.
        let read = move || self.read_all(files, &sender).unwrap_or_default();
        let reader = thread::Builder::new().spawn(read).context("cannot start a thread to read the puzzles")?;
        // A panic closes the channel too, and must not pass for the end of the input.
        let panic = move || reader.join().err().map(|_| Reading::Failure(anyhow!("the reader broke down")));
        Ok(readings.into_iter().chain(iter::once_with(panic).flatten()))
    }

    fn read_all(&self, files: Option<Vec<PathBuf>>, sender: &SyncSender<Reading>) -> Result<(), SendError<Reading>> {
        let Some(files) = files else {
            return match self.boards(&self.path) {
                Ok(mut boards) => boards.try_for_each(|board| sender.send(Reading::Puzzle { file: None, board })),
                Err(error) => sender.send(Reading::Failure(error.context(input_name(&self.path)))),
            };
        };
        for path in files {
            let file = path.file_name().map(|name| name.to_string_lossy().into_owned());
            let send = |board| sender.send(Reading::Puzzle { file: file.clone(), board });
            match self.boards(&path) {
                Ok(mut boards) => boards.try_for_each(send)?,
                Err(error) => send(Err(error))?,
            }
        }
        Ok(())
    }

    /// At least one board or malformed puzzle.
    fn boards(&self, path: &Path) -> Result<impl Iterator<Item = Result<Board>>> {
        let reader = self.notation.reader(path)?.keep_going(true);
        let mut reader = self.size.into_iter().fold(reader, BoardReader::size);
        let first = match reader.next() {
            None => return Err(anyhow!("there is no board in it")),
            Some(Err(error @ Error::Io(_))) => return Err(error.into()),
            Some(first) => first,
        };
        let rest = iter::from_fn(move || {
            let next = reader.next();
            if next.is_none() {
                Notation::report_text_lines(&reader, path);
            }
            next
        });
        Ok([first].into_iter().chain(rest).map(|board| Ok(board?)))
    }
}
