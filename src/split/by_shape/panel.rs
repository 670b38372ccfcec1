//! A panel: one colour's sliced quarters on one rectangle of rows and one of columns. A colour has four.

use std::ops::Range;

use super::{half::Half, shape::Role};
use crate::{
    cancel::Stopped,
    split::{
        context::{Context, even_parts, mean_chance_free},
        dense::Deck,
        quarter::{Groups, KEYS, Placement},
        sparse::{Pooled, Tree},
    },
    task::Colour,
};

/// How many sixteens of groups a deck may have. With these it can give them all the same number of copies, and still
/// fill 27 of its 32 bits.
const GOOD_SIXTEENS: [usize; 19] = [32, 31, 30, 29, 28, 27, 16, 15, 14, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

/// By the rectangle of rows, and then by that of columns.
pub type Panels<T> = [[T; 2]; 2];

/// `row_stride` is given the width of each panel.
pub fn panels<T>(
    context: Context<'_>,
    half: &Half,
    row_stride: impl Fn(usize) -> usize,
    build: impl Fn(&Outline<'_>) -> Result<T, Stopped>,
) -> Result<Panels<T>, Stopped> {
    // A few classes are sample enough of the rows that will be streamed.
    let inner = context.band.inner;
    let partners = half.streamed_rows(inner.part(inner.len().saturating_sub(8)..inner.len()));
    let panel = |row_rectangle: usize, column_rectangle: usize| {
        let partners = &partners.all[..[partners.len(), partners.touching][row_rectangle]];
        let chance_free = &mean_chance_free(partners, |rows| half.column_frame.quarter(rows.lines, Role::Streamed));
        let rows = half.sliced_rows.by_rectangle()[row_rectangle].clone();
        let columns = half.sliced_columns.by_rectangle()[column_rectangle].clone();
        build(&Outline { context, half, rows, row_stride: row_stride(columns.len()), columns, chance_free })
    };
    Ok([[panel(0, 0)?, panel(0, 1)?], [panel(1, 0)?, panel(1, 1)?]])
}

/// The sliced images of a panel. Each group on them has a *cell*: `row * row_stride + column`, counted from the
/// panel's first row and column.
pub struct Outline<'a> {
    context: Context<'a>,
    half: &'a Half,
    rows: Range<usize>,
    columns: Range<usize>,
    row_stride: usize,
    chance_free: &'a [f32; KEYS],
}

/// A deck, and the cell of each of its groups.
pub struct PlacedDeck {
    pub deck: Deck,
    pub cells: Vec<u32>,
}

impl Outline<'_> {
    /// The largest groups of a deck set its time, so groups go together with others of their size.
    pub fn decks(&self) -> Result<Vec<PlacedDeck>, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let mut runs: Vec<(usize, Groups)> = Vec::new();
        self.generate(|first_cell, groups| runs.push((first_cell, groups)))?;
        let mut groups: Vec<(usize, &[Placement])> =
            runs.iter().flat_map(|(first_cell, groups)| (*first_cell..).zip(groups.iter())).collect();
        groups.sort_by_key(|(_, group)| group.len());

        let partner_group = self.context.group_size(band.inner, self.half.colour) as f32;
        let mut decks = Vec::new();
        let mut rest = &groups[..];
        while let Some(sixteens) = GOOD_SIXTEENS.into_iter().find(|&sixteens| sixteens <= rest.len().div_ceil(16)) {
            let (dealt, later) = rest.split_at(rest.len().min(16 * sixteens));
            let cell = |cell: usize| u32::try_from(cell).expect("a table has under 2^32 cells");
            let (cells, dealt): (Vec<u32>, Vec<&[Placement]>) =
                dealt.iter().map(|&(at, group)| (cell(at), group)).unzip();
            let deck = Deck::new(isa, self.half.column_frame.size, &dealt, self.chance_free, partner_group, cancel)?;
            decks.push(PlacedDeck { deck, cells });
            rest = later;
        }
        Ok(decks)
    }

    pub fn tree(&self) -> Result<Tree, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        // Room for the most there can be, since growing would copy it. Pages that stay unused cost nothing.
        let largest_group = (2.0 * self.context.group_size(band.outer, self.half.colour)) as usize;
        let mut pool = Vec::with_capacity(largest_group * self.rows.len() * self.columns.len());
        self.generate(|first_cell, groups| {
            for (cell, group) in (first_cell..).zip(groups.iter()) {
                pool.extend(Pooled::all(group, cell));
            }
        })?;
        Tree::new(isa, self.half.column_frame.size, pool, self.chance_free, cancel)
    }

    /// Hands over runs of groups with consecutive cells, each after its first cell. Groups that symmetry drops are
    /// left out.
    fn generate(&self, mut take: impl FnMut(usize, Groups)) -> Result<(), Stopped> {
        let Context { band, cancel, .. } = self.context;
        let columns = &self.half.sliced_columns.all[self.columns.clone()];
        for (row, rows) in self.half.sliced_rows.all[self.rows.clone()].iter().enumerate() {
            let quarter = self.half.column_frame.quarter(rows.lines, Role::Sliced);
            let live = band.live[rows.class];
            let end = if self.half.colour == Colour::Heavy { live.left.0 } else { live.right.0 };
            let kept = 0..columns.partition_point(|columns| columns.class < end);
            for chunk in even_parts(kept, self.context.groups_per_chunk(band.outer, self.half.colour)) {
                let groups = quarter.placements(columns[chunk.clone()].iter().map(|columns| columns.lines), cancel)?;
                take(row * self.row_stride + chunk.start, groups);
            }
        }
        Ok(())
    }
}
