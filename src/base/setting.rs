//! What a reader of boards can be told.

/// A setting of [`BoardReader`](crate::BoardReader) that would settle an [`Error::Syntax`](crate::Error::Syntax).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// Whether numbers count from 0 or from 1.
    Base,
    /// What this character stands for.
    Mark(char),
    /// The [`InputFormat`](crate::InputFormat) with this name.
    Format(&'static str),
    /// The size of the boards.
    Size,
    /// Which field holds the answer.
    Field,
    /// Which field holds the puzzle.
    PuzzleField,
}
