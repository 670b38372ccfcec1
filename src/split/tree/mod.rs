//! A tree: many quarters pooled, and sorted into leaves by the diagonals that their placements take.
//!
//! The larger the pool, the more diagonals 512 placements can have in common, and the fewer partners a leaf meets.
//! The sparse and the tiled join both walk one, and differ in what they do at a leaf.

mod grow;
mod partners;

use std::ops::Range;

pub use grow::Pooled;
pub use partners::{Partner, Partners, Visit};

use super::{
    context::Context,
    leaf::{LANES, Leaves},
    quarter::Quarter,
    tables::Tables,
};

pub const MOST_CELLS: usize = 1 << u16::BITS;

/// The cell of each lane of a leaf: that of bit `b` of word `w` is at `32 * w + b`. A lane with no placement has cell 0.
pub type Cells = [u16; LANES];

/// Every placement below a node takes its `key`.
struct Node {
    depth: usize,
    /// One bit, or none at the root.
    key: u32,
    /// The first node that is not below this one.
    next: usize,
    leaves: Range<usize>,
}

pub struct Tree {
    /// Parents come before their children.
    nodes: Vec<Node>,
    leaves: Leaves,
    cells: Vec<Cells>,
}

/// A tree, and the partners that are loaded for it.
pub struct Walk<'a> {
    pub context: Context<'a>,
    pub tree: &'a Tree,
    pub quarter: &'a Quarter,
    pub partners: &'a mut Partners,
    pub tables: &'a mut Tables,
}
