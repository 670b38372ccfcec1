//! The record of finished tasks. `docs/long-counts.md` is the specification of its format.

mod format;
mod records;
mod store;

pub(crate) use format::Header;
pub(crate) use records::{Damage, LedgerFile, Records};
pub(crate) use store::{Ledger, Request};
