//! The two ways to count.

use crate::base::parse_by_name;

/// How to count. Both methods give the same answer, and each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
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

parse_by_name!(Method, "method");
