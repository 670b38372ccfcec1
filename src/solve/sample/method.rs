//! The two ways to draw a solution.

use crate::base::parse_by_name;

/// How a [`Sample`](crate::Sample) is drawn. The two methods give different boards for the same seed.
///
/// ```
/// assert_eq!("walk".parse::<nqueens::SampleMethod>()?, nqueens::SampleMethod::Walk);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SampleMethod {
    /// The exact method wherever it should cost no more than a few seconds, or than the walk. That is judged from the
    /// puzzle and the count alone, in the same way in every release. Elsewhere it walks, but only if every open row and
    /// column has plenty of room. If one has not, it fails with [`Error::Unfair`](crate::Error::Unfair).
    #[default]
    Auto,
    /// Draws positions in the sorted list, so every solution is exactly as likely. It must count the solutions first.
    /// Above size 32 it serves only puzzles with few enough solutions to hold them all.
    Exact,
    /// Moves queens at random for a long time. It serves any size, but is uniform only in the limit.
    Walk,
}

parse_by_name!(SampleMethod, "method");
