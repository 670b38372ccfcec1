//! How the program ends.

use std::{io, process::ExitCode};

use nqueens::{Error, Remedy, Setting};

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

pub fn is_cancellation(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::Cancelled))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = match error.downcast_ref() {
        Some(Error::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// The causes of an error, and what to type to settle it. The library names the way out, and knows no commands.
pub fn explained(error: &anyhow::Error) -> String {
    let advice = match error.downcast_ref() {
        Some(&Error::Syntax { setting: Some(setting), .. }) => {
            &how_to_set(setting).map_or(String::new(), |how| format!("; {how}"))
        }
        Some(Error::Unfair(_)) => "; to accept that risk, give --method walk",
        Some(Error::Ledger { remedy: Some(remedy), .. }) => match remedy {
            Remedy::Resume => "\nrun the count command that made it again",
            Remedy::NameShard => "\ngive the --shard I/K of the command that made it",
            Remedy::OwnLedger => "\ngive --independent a --ledger of its own, in the same folder",
            _ => "",
        },
        _ => "",
    };
    format!("{error:#}{advice}")
}

fn how_to_set(setting: Setting) -> Option<String> {
    Some(match setting {
        Setting::Base => "give --base 0 or --base 1".into(),
        Setting::Mark('*') => "say which with --star".into(),
        Setting::Mark(' ') => "write . for them, or give --mark ' =free'".into(),
        Setting::Mark(mark) if mark.is_alphanumeric() || "._-".contains(mark) => {
            format!("say what it is with --mark {mark}=queen, --mark {mark}=blocked or --mark {mark}=free")
        }
        Setting::Mark(mark) => format!("say what it is with --mark '{}=queen', blocked or free", mark.escape_debug()),
        Setting::Field => "name the answer's with --field, and any puzzle's with --puzzle-field".into(),
        Setting::PuzzleField => "name the puzzle's with --puzzle-field".into(),
        Setting::Format(name) => format!("if so, give --input-format {name}"),
        Setting::Size => "give N, which for check is --size N".into(),
        _ => return None,
    })
}

pub fn exit_code(result: anyhow::Result<Status>) -> ExitCode {
    let status = result.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Done;
        }
        say(format_args!("error: {}", explained(&error)));
        if matches!(error.downcast_ref(), Some(Error::Mismatch(_))) { Status::No } else { Status::Error }
    });
    outbox::deliver();
    signals::die_if_interrupted_at_terminal();
    status.code().into()
}
