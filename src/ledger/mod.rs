//! The record of finished tasks. `docs/ledgers.md` is the specification of its format.

mod draft;
mod folder;
mod format;
mod lock;
mod mend;
mod read;
mod records;
mod request;
mod runs;
mod store;
mod writer;

use std::path::Path;

pub(crate) use folder::files_at;
pub(crate) use format::Header;
pub(crate) use read::{Damage, Source};
pub(crate) use records::Records;
pub(crate) use request::Request;
pub(crate) use runs::{Run, Runs, Start};
pub(crate) use store::{Ledger, Resumed};

use crate::base::Error;

fn refusal(path: &Path, cause: String) -> Error {
    Error::Ledger { path: path.to_owned(), cause }
}
