//! A worker's joins, and the ways into them.

use std::ops::Range;

use super::{
    context::{Context, parts_of_units},
    dense::{Deck, DenseJoin, Stream},
    quarter::{Groups, Quarter},
    sliced::Sliced,
    sparse::{MOST_VALUES, SparseJoin},
    strips::Strips,
    tables::Tables,
    tiled::{GROUPS, MOST_PARTNERS, Sheet, TiledJoin},
    tree::{MOST_GROUPS, Offsets, Partners, Tree, Walk},
    tuning::{Join, LARGE_SECOND_LEVEL},
};
use crate::{
    base::{LoopCoverage, Stopped},
    plan::task::Colour,
    simd::Words,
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
    /// An upper estimate for at most so many streamed `groups` with strips of so many `cells`.
    pub fn bytes(context: Context<'_>, groups: usize, cells: usize) -> u64 {
        let cells = (groups * cells).min(context.tuning.walk_cells.max(GROUPS * cells));
        let (narrow, wide) = (size_of::<u16>() * cells, size_of::<u32>() * cells);
        let sheets = narrow + size_of::<Sheet>();
        let of_worth = match context.join(Colour::Heavy) {
            Join::Dense => 0,
            Join::Sparse => narrow,
            // One set for each of two digits.
            Join::Tiled => 2 * sheets,
        };
        let of_counts = if context.join(Colour::Light) == Join::Tiled { sheets + wide } else { 0 };
        HELD_FOR_A_THREAD + (of_worth + of_counts) as u64
    }

    /// The sum, over all pairs of the heavy colour with no diagonal in common, of the worth of their cell.
    pub fn sum(
        &mut self,
        context: Context<'_>,
        sliced: &Sliced,
        streamed: Streamed,
        worth: Strips<'_>,
        coverage: &mut LoopCoverage,
    ) -> Result<u128, Stopped> {
        let mut total = 0;
        match sliced {
            Sliced::Tree(tree) => total = self.sum_in_tree(context, tree, &streamed, worth, coverage)?,
            Sliced::Decks(decks) => self.count_in_decks(context, decks, streamed, |group, cells, counts| {
                total += dot(worth.strip(group), cells, counts);
            })?,
        }
        Ok(total)
    }

    pub fn sum_in_tree(
        &mut self,
        context: Context<'_>,
        tree: &Tree,
        streamed: &Streamed,
        worth: Strips<'_>,
        coverage: &mut LoopCoverage,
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
    pub fn count_in_tree(
        &mut self,
        context: Context<'_>,
        tree: &Tree,
        streamed: &Streamed,
        cells: usize,
        coverage: &mut LoopCoverage,
        mut take: impl FnMut(usize, &[u32]),
    ) -> Result<(), Stopped> {
        let Joins { tables, partners, offsets, tiled, .. } = self;
        let counted =
            coverage.sum_unequal(walks(context, Join::Tiled, &streamed.groups, cells), Range::len, |some, _| {
                partners.load(&streamed.quarter, some.clone().map(|group| streamed.groups.get(group)));
                let walk = Walk { context, tree, quarter: &streamed.quarter, partners, tables, offsets };
                let counts = tiled.count(walk, some.len(), cells)?;
                some.enumerate().for_each(|(strip, group)| take(group, counts.strip(strip)));
                Ok(0)
            });
        counted.map(drop)
    }

    /// For each deck and each streamed group, hands over the group, the deck's cells, and at least as many counts.
    pub fn count_in_decks(
        &mut self,
        Context { isa, cancel, .. }: Context<'_>,
        decks: &[(Deck, Vec<u32>)],
        Streamed { quarter, groups }: Streamed,
        mut take: impl FnMut(usize, &[u32], &[u32]),
    ) -> Result<(), Stopped> {
        let all = 0..groups.len();
        let stream = Stream::new(isa, quarter, groups);
        let mut counts = [Words::ZERO; 32];
        for (deck, cells) in decks {
            let counters = self.dense.run(isa, &mut self.tables, deck, &stream, all.clone(), cancel)?;
            for (group, counter) in counters.iter().enumerate() {
                counter.read(isa, &deck.owners, &mut counts);
                take(group, cells, bytemuck::cast_slice(&counts));
            }
        }
        Ok(())
    }
}

/// A count of the dense join is below 2^29, so eight products fit in 64 bits.
fn dot(worth: &[u32], cells: &[u32], counts: &[u32]) -> u128 {
    let product = |(&cell, &count): (&u32, &u32)| u64::from(worth[cell as usize]) * u64::from(count);
    let eights = cells.chunks(8).zip(counts.chunks(8));
    eights.map(|(cells, counts)| u128::from(cells.iter().zip(counts).map(product).sum::<u64>())).sum()
}

/// Cuts streamed `groups` into those that are generated at a time: at `most` so many, where a tree is walked.
pub fn chunks(
    context: Context<'_>,
    colour: Colour,
    groups: Range<usize>,
    most: usize,
) -> impl Iterator<Item = Range<usize>> + use<> {
    // The dense join passes over its stream once for every leaf, so that must stay in the cache.
    let cached = (context.groups_per_chunk(context.band.inner, colour) / 8).min(context.tuning.chunk_cells / 2048);
    match context.join(colour) {
        Join::Dense => parts_of_units(groups, cached, 1),
        Join::Tiled => parts_of_units(groups, most, GROUPS),
        Join::Sparse => parts_of_units(groups, most, 1),
    }
}

/// The groups of each walk. More of them spread the cost of a leaf thinner, but their values must stay in the cache.
fn walks(context: Context<'_>, join: Join, groups: &Groups, cells: usize) -> impl Iterator<Item = Range<usize>> {
    let (most_cells, unit) = match join {
        Join::Sparse => (MOST_VALUES.min(context.tuning.walk_cells), 1),
        // Each leaf reads hundreds of whole rows of a sheet, and a small cache is slow to get them from the next.
        _ if context.tuning.second_level < LARGE_SECOND_LEVEL => (context.tuning.walk_cells / 4, GROUPS),
        _ => (context.tuning.walk_cells, GROUPS),
    };
    let largest_group = groups.iter().map(<[_]>::len).fold(1, usize::max);
    let most_groups = (MOST_PARTNERS / largest_group).clamp(1, MOST_GROUPS);
    parts_of_units(0..groups.len(), most_groups.min(most_cells / cells), unit.min(most_groups))
}
