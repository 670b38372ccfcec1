//! Records whose fields hold boards: objects, rows of a table, and statements. A field's name says what it is.

pub mod fields;
mod parts;
mod selection;
pub mod table;
