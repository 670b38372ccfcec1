//! A panel: one colour's sliced quarters on one rectangle of rows and one of columns. A colour has four.
//!
//! The first holds all, and the others repeat those that touch. That takes about twice the memory of four disjoint parts,
//! but most streamed groups then meet one large tree instead of four small ones.

use super::{
    half::Half,
    shape::{Rectangle, Role, Shapes},
};
use crate::{
    base::Stopped,
    plan::task::Colour,
    split::{
        context::{Context, even_parts, mean_chance_free},
        dense::Deck,
        quarter::{Groups, KEYS, Placement},
        tree::{Pooled, Tree},
        tuning::Join,
    },
};

/// How many sixteens of groups a deck may have. With these it can give them all the same number of copies, and still
/// fill 27 of its 32 bits.
const GOOD_SIXTEENS: [usize; 19] = [32, 31, 30, 29, 28, 27, 16, 15, 14, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

/// By the rectangle of rows, and then by that of columns.
pub type Panels = [[Panel; 2]; 2];

pub enum Panel {
    Decks(Vec<PlacedDeck>),
    Tree(Tree),
}

/// The rows of cells of a deck are `deck_stride` apart, if that is given. Otherwise they lie end to end.
pub fn panels(context: Context<'_>, half: &Half, deck_stride: Option<usize>) -> Result<Panels, Stopped> {
    // A few classes are sample enough of the rows that will be streamed.
    let inner = context.band.inner;
    let partners = &half.streamed_rows(inner.part(inner.len().saturating_sub(8)..inner.len()));
    let row_rectangles = Shapes { sliced: &half.sliced_rows, streamed: partners }.rectangles();
    let panel = |rows: usize, columns: usize| {
        let Rectangle { streamed, sliced: rows, .. } = row_rectangles[rows].clone();
        let partners = if streamed.is_empty() { &partners.all } else { &partners.all[streamed] };
        let chance_free = &mean_chance_free(partners, |rows| half.column_frame.quarter(rows.lines, Role::Streamed));
        let columns = half.column_shapes().rectangles()[columns].sliced;
        let outline = Outline { context, half, rows, columns, row_stride: columns, chance_free };
        match context.join(half.colour) {
            Join::Dense => Outline { row_stride: deck_stride.unwrap_or(columns), ..outline }.decks().map(Panel::Decks),
            Join::Tiled | Join::Sparse => outline.tree().map(Panel::Tree),
        }
    };
    // The largest comes first, since it needs the most room while it is built.
    Ok([[panel(0, 0)?, panel(0, 1)?], [panel(1, 0)?, panel(1, 1)?]])
}

/// How many sliced images a panel has, from the first. Each group on them has a *cell*: `row * row_stride + column`.
struct Outline<'a> {
    context: Context<'a>,
    half: &'a Half,
    rows: usize,
    columns: usize,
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
    fn decks(&self) -> Result<Vec<PlacedDeck>, Stopped> {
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

    fn tree(&self) -> Result<Tree, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        // Room for the most there can be, since growing would copy it. Pages that stay unused cost nothing.
        let largest_group = (2.0 * self.context.group_size(band.outer, self.half.colour)) as usize;
        let mut pool = Vec::with_capacity(largest_group * self.rows * self.columns);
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
        let columns = &self.half.sliced_columns.all[..self.columns];
        for (row, rows) in self.half.sliced_rows.all[..self.rows].iter().enumerate() {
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
