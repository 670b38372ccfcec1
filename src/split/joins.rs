//! A worker's joins, and the way into the two that walk a tree.

use std::ops::Range;

use super::{
    context::{Context, parts_of_units},
    dense::DenseJoin,
    quarter::{Groups, Quarter},
    sparse::{MOST_VALUES, SparseJoin},
    strips::Strips,
    tables::Tables,
    tiled::{GROUPS, TiledJoin},
    tree::{Partners, Tree, Walk},
    tuning::Join,
};
use crate::{
    base::{Coverage, Stopped},
    plan::task::Colour,
};

#[derive(Default)]
pub struct Joins {
    pub tables: Box<Tables>,
    pub dense: DenseJoin,
    partners: Partners,
    tiled: TiledJoin,
    sparse: SparseJoin,
}

/// Groups that are streamed past a tree.
pub struct Streamed {
    pub quarter: Quarter,
    pub groups: Groups,
}

impl Joins {
    /// An upper estimate, with the pages that the allocator holds for a thread. The tiled join has sheets for two
    /// digits and for counts, each with 4 MiB to spare.
    pub fn bytes(context: Context<'_>) -> u64 {
        let is_tiled = [Colour::Heavy, Colour::Light].iter().any(|&colour| context.join(colour) == Join::Tiled);
        if is_tiled { 32 << 20 } else { 20 << 20 }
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
        let Joins { tables, partners, tiled, sparse, .. } = self;
        let join = context.join(Colour::Heavy);
        coverage.sum_unequal(walks(context, join, worth.groups, worth.cells), Range::len, |some, _| {
            partners.load(some.clone().map(|group| streamed.groups.get(group)));
            let walk = Walk { context, tree, quarter: &streamed.quarter, partners, tables };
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
        let Joins { tables, partners, tiled, .. } = self;
        coverage.each_unequal(walks(context, Join::Tiled, streamed.groups.len(), cells), Range::len, |some, _| {
            partners.load(some.clone().map(|group| streamed.groups.get(group)));
            let walk = Walk { context, tree, quarter: &streamed.quarter, partners, tables };
            let counts = tiled.count(walk, some.len(), cells)?;
            some.enumerate().for_each(|(strip, group)| take(group, counts.strip(strip)));
            Ok(())
        })
    }
}

/// The groups of each walk. More of them spread the cost of a leaf thinner, but their values must stay in the cache.
fn walks(context: Context<'_>, join: Join, groups: usize, cells: usize) -> impl Iterator<Item = Range<usize>> {
    match join {
        Join::Sparse => parts_of_units(0..groups, MOST_VALUES.min(2 * context.tuning.chunk_cells) / cells, 1),
        _ => parts_of_units(0..groups, context.tuning.tiled_cells / cells, GROUPS),
    }
}
