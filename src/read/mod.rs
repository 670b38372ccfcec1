//! The one reader of boards. It cuts the input into records, chooses each one's notation, and parses it by that
//! notation's grammar.
//!
//! ```text
//! bytes --text--> characters --records--> records --statement, choice--> entries --gather--> boards
//!   '----------------------------------binary----------------------------------------------->
//! ```
//!
//! The groups below are layers: a module imports only from its own and those above it, and never in a ring.

mod fault;
mod marks;
mod settings;

mod notation;
mod syntax;

mod records;
mod source;
mod text;

mod choice;
mod container;
mod entries;
mod item;
mod statement;

mod binary;
mod gather;

mod from_str;
mod reader;

pub use self::{
    marks::{Mark, Mark as Star},
    reader::BoardReader,
    settings::InputFormat,
};
