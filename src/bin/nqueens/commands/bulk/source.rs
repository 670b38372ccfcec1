//! The puzzles of a file, a folder or standard input, read while earlier ones are solved.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use nqueens::{Board, BoardReader, Error};

use crate::{
    args::Notation,
    output::{input_name, is_standard},
    read_ahead::{Pass, read_ahead},
};

/// The most puzzles that wait for a worker.
const READ_AHEAD: usize = 16;

pub struct PuzzleFiles {
    pub path: PathBuf,
    /// What every puzzle's size must be.
    pub size: Option<usize>,
    pub notation: Notation,
}

/// The name of its file, if that is one of a folder, and the puzzle or why it cannot be read.
type Puzzle = (Option<String>, Result<Board>);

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
    /// An error says that the whole input cannot be read.
    pub fn start(self) -> Result<impl Iterator<Item = Result<Puzzle>>> {
        let files = files_of_folder(&self.path)?;
        let puzzles = read_ahead(READ_AHEAD, move |pass| {
            let Some(files) = files else {
                return self.read(&self.path, &|board| pass((None, board))).with_context(|| input_name(&self.path));
            };
            files.iter().try_for_each(|path| {
                let pass = |board| pass((path.file_name().map(|name| name.to_string_lossy().into_owned()), board));
                self.read(path, &pass).or_else(|error| pass(Err(error)))
            })
        });
        Ok(puzzles?.into_iter())
    }

    fn read(&self, path: &Path, pass: Pass<'_, Result<Board>>) -> Result<()> {
        let mut reader = self.size.into_iter().fold(self.notation.reader(path)?.keep_going(true), BoardReader::size);
        match reader.next().context("there is no board in it")? {
            Err(error @ Error::Io(_)) => return Err(error.into()),
            first => [first].into_iter().chain(&mut reader).try_for_each(|board| pass(board.map_err(Into::into)))?,
        }
        Notation::report_text_lines(&reader, path);
        Ok(())
    }
}
