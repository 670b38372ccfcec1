//! Positions on the four axes of a band. Each axis has a type of its own, so that they cannot be mixed up.

/// The position of a class on the outer axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outer(pub usize);

/// The position of a class on the inner axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Inner(pub usize);

/// The position of a class on the left axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Left(pub usize);

/// The position of a class on the right axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Right(pub usize);

/// The columns whose left class comes before `left`, and whose right class comes before `right`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub left: Left,
    pub right: Right,
}

impl Corner {
    pub const EMPTY: Corner = Corner { left: Left(0), right: Right(0) };

    /// The same columns, on axes that start at `left` and `right`.
    pub fn seen_from(self, left: Left, right: Right) -> Corner {
        Corner { left: Left(self.left.0.saturating_sub(left.0)), right: Right(self.right.0.saturating_sub(right.0)) }
    }
}
