//! The two ways to count.

use std::str::FromStr;

use strum::VariantArray;

use crate::base::{Error, parse_name};

/// How to count. Both methods give the same answer, and each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Whichever should be faster, judged from the puzzle alone.
    #[default]
    Auto,
    /// Visits every solution, by bitboard backtracking. Best for small or crowded boards.
    Backtrack,
    /// Counts the queens on black and on white squares apart. Far faster on large open boards.
    Split,
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Method, Error> {
        parse_name("method", name, Method::VARIANTS)
    }
}
