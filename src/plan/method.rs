//! The two ways to count.

use std::{fmt, str::FromStr};

use crate::error::{Error, parse_name};

/// How to count. Both methods give the same answer, and each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Auto => "auto",
            Method::Backtrack => "backtrack",
            Method::Split => "split",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Method, Error> {
        parse_name("method", name, &[Method::Auto, Method::Backtrack, Method::Split])
    }
}
