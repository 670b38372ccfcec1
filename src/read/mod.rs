//! The one reader of boards, built on one rule: every byte is consumed by a grammar, or it is an error. Titles and
//! footers have a small grammar of their own, so an input that nobody foresaw is refused, and never passed over.
//!
//! ```text
//! bytes --> text --> records --> fields, or a value --> one notation --> board
//!   '-------------------------------binary-------------------------------->
//! ```
//!
//! The groups below are layers: a module imports only from its own and those above it, and never in a ring.

mod input;
mod marks;
mod refusal;
mod settings;

mod syntax;

mod notation;

mod container;

mod binary;
mod text;

mod reader;

use self::refusal::{Refusal, quoted};
use self::{input::Bytes, input::Input, marks::Marks, settings::Context, settings::Settings};
pub use self::{marks::Mark, reader::BoardReader, settings::InputFormat};
