//! The grammar that all notations share.
//!
//! ```text
//! record = [label] value [comment] | comment | text
//! value  = run | "[" run "]" | "[" value, value, ... "]"
//! run    = token, token, ...      parted by spaces, tabs, commas, semicolons or bars
//! ```

pub mod comment;
pub mod label;
pub mod list;
pub mod prose;
pub mod run;
pub mod start;
pub mod token;
