//! The tiled join: walks a tree, counts survivors by adding whole planes, and turns the counts to face their cells.
//!
//! Like the sparse join it skips most pairs, and like the dense one it does not pay for each survivor. It pays for
//! each leaf and group instead, so it suits large groups of which a few dozen pairs survive in a leaf.
//!
//! A lane's row of 32 counts meets one row of a *sheet*, which has 16 bits for each cell and each group of a tile.

mod counts;
mod runs;
mod tile;
mod worth;

pub use runs::MOST_PARTNERS;
pub use tile::GROUPS;

use self::{counts::Counts, runs::Runs, tile::Tile, worth::Worth};
use super::{
    context::Context,
    strips::Strips,
    tables::with_pairs,
    tree::{MOST_CELLS, Visit, Walk},
};
use crate::{
    base::Stopped,
    simd::{Isa, Words, with_simd512},
};

/// A worker's memory for tiled joins.
#[derive(Default)]
pub struct TiledJoin {
    runs: Runs,
    tile: Box<Tile>,
    worth: Worth,
    counts: Counts,
}

/// It runs on past its last cell, into the next sheet or spare room. That spares a bounds check for each lane.
pub type Sheet = [Words; MOST_CELLS];

/// What is done with each tile of a leaf. Tiles are numbered from the first group.
trait Sheets {
    fn start_leaf(&mut self, _visit: Visit<'_>) {}

    /// The rows that the tile will meet.
    fn sheet(&self, number: usize) -> &Sheet;

    fn take(&mut self, isa: Isa, number: usize, tile: &mut Tile, visit: Visit<'_>);
}

impl TiledJoin {
    /// The sum, over all pairs with no diagonal in common, of the worth of their cell.
    pub fn sum(&mut self, walk: Walk<'_>, worth: Strips<'_>) -> Result<u128, Stopped> {
        let mut sum = self.worth.load(walk.context, worth);
        count_tiles(walk, &mut self.runs, &mut self.tile, &mut sum)?;
        Ok(sum.total())
    }

    /// The number of such pairs, for each of so many `groups` and `cells`.
    pub fn count(&mut self, walk: Walk<'_>, groups: usize, cells: usize) -> Result<Strips<'_>, Stopped> {
        let context = walk.context;
        self.counts.clear(context, groups, cells);
        count_tiles(walk, &mut self.runs, &mut self.tile, &mut self.counts)?;
        Ok(self.counts.finish(context.isa))
    }
}

fn count_tiles(walk: Walk<'_>, runs: &mut Runs, tile: &mut Tile, sheets: &mut dyn Sheets) -> Result<(), Stopped> {
    let Walk { context: Context { isa, cancel, .. }, tree, quarter, partners, tables, offsets } = walk;
    let pairs = with_pairs!(quarter, PAIRS => PAIRS);
    partners.walk(isa, tree, cancel, |visit| {
        tables.fill_for(isa, visit.leaf, quarter);
        let runs = &mut *runs;
        let mut runs = with_simd512!(isa, simd => {
            offsets.load(simd, pairs, visit);
            { runs }.find(simd, visit)
        });
        sheets.start_leaf(visit);
        let mut fetch_next_leaf = visit.next_leaf_fetcher(runs.len().div_ceil(GROUPS));
        let mut start = 0;
        while let Some(first) = runs.first() {
            let number = first.group() / GROUPS;
            let needed = (sheets.sheet(number), visit.cells);
            let counted = with_pairs!(quarter, PAIRS => with_simd512!(isa, simd => {
                tile.count::<_, PAIRS>(simd, offsets.entries(tables), runs, start, needed)
            }));
            fetch_next_leaf();
            sheets.take(isa, number, tile, visit);
            start = runs[counted - 1].end();
            runs = &runs[counted..];
        }
    })
}
