//! The record of finished tasks. `docs/long-counts.md` specifies its format.

mod draft;
mod entry;
mod extent;
mod folder;
mod header;
mod job;
mod lock;
pub(crate) mod machine;
mod mend;
mod read;
mod records;
mod request;
mod runs;
mod store;
mod witnesses;
mod writer;

use std::path::Path;

pub(crate) use entry::{Entry, Pulse};
pub(crate) use folder::files_at;
pub(crate) use header::{Header, Scope};
pub(crate) use job::Job;
pub use mend::is_ledger;
pub(crate) use read::{Damage, LedgerText, counted, read_line};
pub(crate) use records::Records;
pub(crate) use request::Request;
pub(crate) use runs::{Chronicle, RecordedRun, RunLog, Start, elapsed};
pub(crate) use store::Ledger;
pub(crate) use witnesses::Witnesses;

use crate::base::{Error, Remedy};

pub(crate) fn refusal(path: &Path, cause: impl Into<String>) -> Error {
    Error::Ledger { path: path.to_owned(), cause: cause.into(), remedy: None }
}

fn refusal_with(remedy: Remedy, path: &Path, cause: &str) -> Error {
    Error::Ledger { path: path.to_owned(), cause: cause.into(), remedy: Some(remedy) }
}
