//! Formats whose fields hold boards in the other notations. A field's name says what it is.

pub mod csv;
mod field;
pub mod json;
