//! A tree: many quarters pooled, and sorted into leaves by the diagonals that their placements take.
//!
//! The larger the pool, the more diagonals 512 placements can have in common, and the fewer partners a leaf meets.
//! `grow` forms the leaves, `trie` puts nodes above them, and `partners` sends placements down those. The sparse and the
//! tiled join both walk a tree, and differ in what they do at a leaf.

mod entries;
mod grow;
mod outlook;
mod partners;
mod pool;
mod trie;

pub use entries::{Entries, Offsets};
pub use outlook::Outlook;
pub use partners::{LEAF_SHARES, MOST_GROUPS, Partners, Visit};
pub use pool::Pool;

use self::trie::{Node, Planned};
use super::{
    context::Context,
    leaf::{LANES, Leaves},
    quarter::Quarter,
    tables::Tables,
};
use crate::base::Stopped;

/// The keys that fit in one word with the number of a group. The others are too seldom taken to be missed much.
pub const TAG_KEYS: usize = 24;

/// A larger pool stops the program. None up to n = 31 has over 46,464 cells, and `scripts/check-large` samples n = 32.
pub const MOST_CELLS: usize = 1 << u16::BITS;

/// The cell of each lane of a leaf: that of bit `b` of word `w` is at `32 * w + b`. A lane with no placement has cell 0.
pub type Cells = [u16; LANES];

pub struct Tree {
    nodes: Vec<Node>,
    leaves: Leaves,
    cells: Vec<Cells>,
}

impl Tree {
    /// The placements of `pool` stand on a board of size `n`.
    pub fn grow(context: Context<'_>, n: usize, mut pool: Pool, outlook: &Outlook) -> Result<Tree, Stopped> {
        grow::sort_into_leaves(context, &mut pool, outlook)?;
        let [keys, others, cells] = pool.into_leaves();
        let plan = |(number, sets): (usize, &[u32; LANES])| Planned {
            number,
            pattern: sets.iter().fold(outlook.keys(), |common, set| common & set),
        };
        let mut planned: Vec<Planned> = keys.as_chunks().0.iter().enumerate().map(plan).collect();
        let nodes = trie::arrange(&mut planned, &outlook.chance_free);

        // The cells come first, so that their list is freed before the planes need room.
        let in_leaves = planned.iter().map(|leaf| by_word(&cells.as_chunks().0[leaf.number])).collect();
        drop(cells);
        let mut leaves = Leaves::with_capacity(n, planned.len());
        for leaf in &planned {
            context.cancel.check()?;
            leaves.push(context.isa, leaf.pattern, [&keys, &others].map(|half| &half.as_chunks().0[leaf.number]));
        }
        Ok(Tree { nodes, leaves, cells: in_leaves })
    }
}

fn by_word(lanes: &[u32; LANES]) -> Cells {
    std::array::from_fn(|position| lanes[position % 32 * 16 + position / 32] as u16)
}

/// A tree, and the partners that are loaded for it.
pub struct Walk<'a> {
    pub context: Context<'a>,
    pub tree: &'a Tree,
    pub quarter: &'a Quarter,
    pub partners: &'a mut Partners,
    pub tables: &'a mut Tables,
    pub offsets: &'a mut Offsets,
}
