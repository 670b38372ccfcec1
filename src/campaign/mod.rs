//! The operations on the ledgers of a long count.

mod audit;
mod merge;
mod status;

pub use audit::{Audit, Audited};
pub use merge::{CpuTime, Ledgers, Merged};
pub use status::{Campaign, ShardState, ShardStatus};
