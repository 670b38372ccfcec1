//! The record of finished tasks. `docs/long-counts.md` is the specification of its format.

mod folder;
mod format;
mod records;
mod request;
mod store;

pub(crate) use folder::files_in;
pub(crate) use format::Header;
pub(crate) use records::{Damage, LedgerFile, Records};
pub(crate) use request::Request;
pub(crate) use store::Ledger;
