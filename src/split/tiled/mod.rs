//! The tiled join: walks a tree, counts survivors by adding whole planes, and turns the counts to face their cells.
//!
//! Like the sparse join it skips most pairs, and like the dense one it does not pay for each survivor. It pays for
//! each leaf and group instead, so it suits large groups of which a few dozen pairs survive in a leaf.
//!
//! A lane's row of 32 counts meets one row of a *sheet*, which has 16 bits for each cell and each group of a tile.

mod counts;
mod runs;
#[cfg(test)]
mod tests;
mod tile;
mod worth;

pub use runs::MOST_PARTNERS;
pub use tile::GROUPS;

use self::{
    counts::Counts,
    runs::Runs,
    tile::{BITS, Tile},
    worth::Worth,
};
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

/// From so many planes of wraps, a second tile is quicker than to take them one by one.
const MANY_WRAPS: usize = 12;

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

    /// Turns a tile, and takes its counts, `shift` bits up.
    fn take(&mut self, isa: Isa, number: usize, tile: &mut Tile, shift: u32, visit: Visit<'_>);

    /// Takes a single count.
    fn take_one(&mut self, group: usize, cell: usize, count: u32);
}

impl TiledJoin {
    /// The sum, over all pairs with no diagonal in common, of the worth of their cell.
    pub fn sum(&mut self, walk: Walk<'_>, worth: Strips<'_>) -> Result<u128, Stopped> {
        self.tile.fetch = walk.context.tuning.fetch(worth.groups.div_ceil(GROUPS) * worth.cells);
        let mut sum = self.worth.load(walk.context, worth);
        count_tiles(walk, &mut self.runs, &mut self.tile, &mut sum)?;
        Ok(sum.total())
    }

    /// The number of such pairs, for each of so many `groups` and `cells`.
    pub fn count(&mut self, walk: Walk<'_>, groups: usize, cells: usize) -> Result<Strips<'_>, Stopped> {
        let context = walk.context;
        self.tile.fetch = context.tuning.fetch(groups.div_ceil(GROUPS) * cells);
        self.counts.clear(context, groups, cells);
        count_tiles(walk, &mut self.runs, &mut self.tile, &mut self.counts)?;
        Ok(self.counts.finish(context.isa))
    }
}

fn count_tiles(walk: Walk<'_>, runs: &mut Runs, tile: &mut Tile, sheets: &mut dyn Sheets) -> Result<(), Stopped> {
    let Walk { context: Context { isa, cancel, .. }, tree, quarter, partners, tables, offsets } = walk;
    let pairs = with_pairs!(quarter, PAIRS => PAIRS);
    partners.walk(isa, tree, cancel, |visit| {
        tables.fill(isa, pairs, visit.leaf, quarter);
        let runs = &mut *runs;
        let mut runs = with_simd512!(isa, simd => {
            offsets.load(simd, pairs, visit);
            { runs }.find(simd, visit)
        });
        sheets.start_leaf(visit);
        let mut start = 0;
        while let Some(first) = runs.first() {
            let number = first.group() / GROUPS;
            let rows = (sheets.sheet(number), visit);
            let counted = with_pairs!(quarter, PAIRS => with_simd512!(isa, simd => {
                tile.count::<_, PAIRS>(simd, offsets.entries(tables), runs, start, rows)
            }));
            sheets.take(isa, number, tile, 0, visit);
            let mut shift = BITS;
            if tile.wraps.len() >= MANY_WRAPS {
                tile.count_wraps(isa);
                sheets.take(isa, number, tile, shift, visit);
                shift += BITS;
            }
            tile.wraps(visit.cells, |group, cell| sheets.take_one(group, cell, 1 << shift));
            start = runs[counted - 1].end();
            runs = &runs[counted..];
        }
    })
}
