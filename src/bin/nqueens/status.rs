//! How the program ends.

use std::{io, process::ExitCode};

use nqueens::Error;

use crate::{outbox, signals, terminal::say};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done,
    /// The answer is no, or a verification failed.
    No,
    Error,
    Incomplete,
    Signalled(u8),
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Status::Done => 0,
            Status::No => 1,
            Status::Error => 2,
            Status::Incomplete => 3,
            Status::Signalled(signal) => 128 + signal,
        }
    }
}

/// For output beside a verdict: that nobody reads it must not turn a "no" into a success.
pub fn despite_closed_pipe(written: anyhow::Result<()>) -> anyhow::Result<()> {
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = match error.downcast_ref() {
        Some(Error::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub fn exit_code(result: anyhow::Result<Status>) -> ExitCode {
    let status = result.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Done;
        }
        say(format_args!("error: {error:#}"));
        if matches!(error.downcast_ref(), Some(Error::Mismatch(_))) { Status::No } else { Status::Error }
    });
    outbox::deliver();
    signals::die_if_interrupted_at_terminal();
    status.code().into()
}
