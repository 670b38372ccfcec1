//! The operations on the ledgers of a long count.

mod audit;
mod checker;
mod ledgers;
mod merge;
mod status;

pub use audit::{Audit, Audited};
pub use ledgers::Ledgers;
pub use merge::{CpuTime, Merged};
pub use status::{Campaign, ShardState, ShardStatus};
