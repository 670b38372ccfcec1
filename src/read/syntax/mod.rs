//! Grammars that know nothing of boards' notations: of values in brackets, of names, of labels and of titles.

pub mod label;
pub mod name;
pub mod title;
mod token;
mod value;

pub use self::{name::Role, token::*, value::*};
