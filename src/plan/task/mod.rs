//! Plain descriptions of work. A plan writes them and an engine carries them out; neither knows the other.

mod band;
mod block;
mod position;

pub(crate) use band::{Axis, Band, ByColour, Classes, Colour, Lines};
pub(crate) use block::{Block, StripWeights, Weights};
pub(crate) use position::{Corner, Inner, Left, Outer, Right};

/// The solutions of a puzzle that hold some queens, each counted `weight` times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subtree<'a> {
    /// For each row, the columns that its queen may take.
    pub rows: &'a [u32],
    /// As row and column.
    pub queens: &'a [(u8, u8)],
    pub weight: u8,
}

/// What the task numbers of a backtracking plan stand for.
pub(crate) trait Subtrees: Send + Sync {
    fn subtree(&self, task: usize) -> Subtree<'_>;
}

/// What the task numbers of a plan for the colour split stand for. The tasks of a band have consecutive numbers.
pub(crate) trait Blocks: Send + Sync {
    /// The band that the task lies in.
    fn band(&self, task: usize) -> Band<'_>;
    fn block(&self, task: usize) -> Block;
}

/// The tasks of a count, by either method.
pub(crate) enum Tasks {
    Subtrees(Box<dyn Subtrees>),
    Blocks(Box<dyn Blocks>),
}
