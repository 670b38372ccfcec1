//! Keeps a result from taking the place of an input, or of a file that must not be lost.
//!
//! Every input and every output is opened by way of this file, in any order, so no command can forget the check.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use same_file::Handle;

static OPENED: Mutex<Opened> = Mutex::new(Opened { inputs: Vec::new(), outputs: Vec::new() });

struct Opened {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

fn opened() -> MutexGuard<'static, Opened> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn input_name(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn open_input(path: &Path) -> io::Result<Box<dyn Read>> {
    opened().inputs.push(path.into());
    if opened().outputs.iter().any(|output| is_same_file(path, output)) {
        return Err(io::Error::other("the output would replace this input; give another --output"));
    }
    Ok(if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// It is asked when an output is opened, and again just before that takes the place of the file at `path`.
pub(super) fn allow_output(path: &Path) -> io::Result<()> {
    let Some(file) = path.metadata().ok().filter(|metadata| metadata.is_file()) else { return Ok(()) };
    opened().outputs.push(path.into());
    let cause = if opened().inputs.iter().any(|input| is_same_file(input, path)) {
        "an input of this command"
    } else if nqueens::is_ledger(path) {
        "a ledger"
    } else if file.permissions().readonly() {
        "read-only"
    } else {
        return Ok(());
    };
    Err(io::Error::other(format!("it is {cause}; give another name for the output")))
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    // Opening a pipe would wait for ever.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let input = if is_standard(input) { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}
