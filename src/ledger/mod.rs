//! The record of finished tasks. `docs/ledgers.md` is the specification of its format.

mod draft;
mod extent;
mod folder;
mod format;
mod lock;
pub(crate) mod machine;
mod mend;
mod puzzle;
mod read;
mod records;
mod request;
mod runs;
mod store;
mod witnesses;
mod writer;

use std::path::Path;

pub(crate) use folder::files_at;
pub(crate) use format::{Header, Scope};
pub(crate) use puzzle::puzzle_of;
pub(crate) use read::{Damage, Source};
pub(crate) use records::Records;
pub(crate) use request::Request;
pub(crate) use runs::{Run, Runs, Start};
pub(crate) use store::{Ledger, Resumed};
pub(crate) use witnesses::Witnesses;

use crate::base::Error;

fn refusal(path: &Path, cause: String) -> Error {
    Error::Ledger { path: path.to_owned(), cause }
}
