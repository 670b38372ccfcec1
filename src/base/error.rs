//! What can go wrong.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::Setting;

/// Every failure of the library. The message names the cause, and the fix where there is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is malformed, out of range or at odds with another.
    #[error("{0}")]
    Invalid(String),
    /// Text that should hold boards is malformed or ambiguous.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Syntax {
        /// Counted from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
        /// What the reader could be told, so that the text is no longer ambiguous.
        setting: Option<Setting>,
    },
    /// This machine lacks the kernel or the threads.
    #[error("{0}")]
    Unsupported(String),
    /// The work would not fit in this machine's memory.
    #[error("{0}")]
    OutOfMemory(String),
    /// A file is no ledger, belongs to other work, or is held by another process. It was left untouched.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Ledger {
        /// The file.
        path: PathBuf,
        /// Why it was refused.
        cause: String,
        /// What would let the work go on, where that is up to the caller.
        remedy: Option<Remedy>,
    },
    /// Two results that must agree do not, so no total can be trusted.
    #[error("{0}")]
    Mismatch(String),
    /// No method is known to sample this puzzle fairly. [`SampleMethod::Walk`](crate::SampleMethod::Walk) would draw
    /// from it, at the risk of favouring some solutions.
    #[error("{0}")]
    Unfair(String),
    /// The work was stopped through [`Cancel`](crate::Cancel).
    #[error("cancelled")]
    Cancelled,
    /// Reading or writing failed. Where a file is at fault, the message names it.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What a caller can do about an [`Error::Ledger`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Run the count that made the ledger again, which mends its header.
    Resume,
    /// Say which shard the ledger was started with.
    NameShard,
    /// Give the independent count a ledger of its own.
    OwnLedger,
}

/// For `map_err`: puts the file's name in front of an I/O error.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Io(io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

/// Parses an enum from the names that it prints as. An error says that the text is no `$what`, and lists them.
macro_rules! parse_by_name {
    ($choices:ty, $what:literal) => {
        impl std::str::FromStr for $choices {
            type Err = $crate::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                let choices = <Self as strum::VariantArray>::VARIANTS;
                choices.iter().copied().find(|choice| choice.to_string() == name).ok_or_else(|| {
                    let names = Vec::from_iter(choices.iter().map(Self::to_string)).join(", ");
                    $crate::Error::Invalid(format!("{name:?} is no {}; use one of {names}", $what))
                })
            }
        }
    };
}
pub(crate) use parse_by_name;
