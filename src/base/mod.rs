//! What every other module uses: errors, bits, cancellation, and counters of work and time.

pub(crate) mod bits;
mod cancel;
mod coverage;
mod error;
pub(crate) mod published;
mod setting;
mod timeline;
pub(crate) mod work;

pub use cancel::Cancel;
pub(crate) use cancel::Stopped;
pub(crate) use coverage::{Clock, LoopCoverage, thread_seconds};
pub use error::{Error, Remedy};
pub(crate) use error::{at, parse_by_name};
pub use setting::Setting;
pub use timeline::Slice;
pub(crate) use timeline::{Activity, Timeline};
