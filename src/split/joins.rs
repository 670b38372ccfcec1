//! A worker's joins, and the way into the two that walk a tree.

use std::ops::Range;

use super::{
    context::{Context, parts_of_units},
    dense::DenseJoin,
    quarter::{Groups, Quarter},
    sparse::{MOST_VALUES, SparseJoin},
    strips::Strips,
    tables::Tables,
    tiled::{GROUPS, MOST_PARTNERS, Sheet, TiledJoin},
    tree::{MOST_GROUPS, Offsets, Partners, Tree, Walk},
    tuning::Join,
};
use crate::{
    base::{Coverage, Stopped},
    plan::task::{ByColour, Colour},
};

/// The pair tables, and the pages of each size that the allocator holds for a thread.
const HELD_FOR_A_THREAD: u64 = 15 << 20;

#[derive(Default)]
pub struct Joins {
    pub tables: Box<Tables>,
    pub dense: DenseJoin,
    partners: Partners,
    offsets: Offsets,
    tiled: TiledJoin,
    sparse: SparseJoin,
}

/// Groups that are streamed past a tree.
pub struct Streamed {
    pub quarter: Quarter,
    pub groups: Groups,
}

impl Joins {
    /// An upper estimate for these `joins`, and at most so many streamed `groups` with strips of so many `cells`.
    pub fn bytes(context: Context<'_>, joins: ByColour<Join>, groups: usize, cells: usize) -> u64 {
        let cells = (groups * cells).min(context.tuning.walk_cells.max(GROUPS * cells));
        let (narrow, wide) = (size_of::<u16>() * cells, size_of::<u32>() * cells);
        let sheets = narrow + size_of::<Sheet>();
        let of_worth = match joins.heavy {
            Join::Dense => 0,
            Join::Sparse => narrow,
            // One set for each of two digits.
            Join::Tiled => 2 * sheets,
        };
        let of_counts = if joins.light == Join::Tiled { sheets + wide } else { 0 };
        HELD_FOR_A_THREAD + (of_worth + of_counts) as u64
    }

    /// The sum, over all pairs of the heavy colour with no diagonal in common, of the worth of their cell.
    pub fn sum(
        &mut self,
        context: Context<'_>,
        tree: &Tree,
        streamed: &Streamed,
        worth: Strips<'_>,
        coverage: &mut Coverage,
    ) -> Result<u128, Stopped> {
        let Joins { tables, partners, offsets, tiled, sparse, .. } = self;
        let join = context.join(Colour::Heavy);
        assert_eq!(streamed.groups.len(), worth.groups, "each group has a strip");
        coverage.sum_unequal(walks(context, join, &streamed.groups, worth.cells), Range::len, |some, _| {
            partners.load(&streamed.quarter, some.clone().map(|group| streamed.groups.get(group)));
            let walk = Walk { context, tree, quarter: &streamed.quarter, partners, tables, offsets };
            if join == Join::Sparse { sparse.sum(walk, worth.part(some)) } else { tiled.sum(walk, worth.part(some)) }
        })
    }

    /// Counts the pairs of the light colour. Hands over each group, and its strip of `cells` counts.
    pub fn count(
        &mut self,
        context: Context<'_>,
        tree: &Tree,
        streamed: &Streamed,
        cells: usize,
        coverage: &mut Coverage,
        mut take: impl FnMut(usize, &[u32]),
    ) -> Result<(), Stopped> {
        let Joins { tables, partners, offsets, tiled, .. } = self;
        coverage.each_unequal(walks(context, Join::Tiled, &streamed.groups, cells), Range::len, |some, _| {
            partners.load(&streamed.quarter, some.clone().map(|group| streamed.groups.get(group)));
            let walk = Walk { context, tree, quarter: &streamed.quarter, partners, tables, offsets };
            let counts = tiled.count(walk, some.len(), cells)?;
            some.enumerate().for_each(|(strip, group)| take(group, counts.strip(strip)));
            Ok(())
        })
    }
}

/// The groups of each walk. More of them spread the cost of a leaf thinner, but their values must stay in the cache.
fn walks(context: Context<'_>, join: Join, groups: &Groups, cells: usize) -> impl Iterator<Item = Range<usize>> {
    let (most_cells, unit) = match join {
        Join::Sparse => (MOST_VALUES.min(context.tuning.walk_cells), 1),
        _ => (context.tuning.walk_cells, GROUPS),
    };
    let largest_group = groups.iter().map(<[_]>::len).fold(1, usize::max);
    let most_groups = (MOST_PARTNERS / largest_group).clamp(1, MOST_GROUPS);
    parts_of_units(0..groups.len(), most_groups.min(most_cells / cells), unit.min(most_groups))
}
