//! One colour's quarters on the outer rows, sliced for its join, and the quarters that are streamed past them.
//!
//! A *cell* here is one outer set and one sliced set of columns, numbered by the first and then by the second.

use std::ops::Range;

use super::{
    Set,
    choice::{other_join, preferring},
};
use crate::{
    base::{Coverage, Stopped},
    plan::task::{Axis, Colour},
    simd::Words,
    split::{
        context::{Context, Side, even_parts, parts_of_units},
        dense::{Deck, Stream},
        joins::{Joins, Streamed},
        leaf::LANES,
        quarter::{Groups, KEYS, Placement},
        strips::Strips,
        tiled::GROUPS,
        tree::{Outlook, Pool, Tree},
        tuning::Join,
    },
};

pub struct Sliced {
    colour: Colour,
    join: Join,
    cells: usize,
    leaves: Leaves,
}

enum Leaves {
    /// Each with the cells of its groups.
    Decks(Vec<(Deck, Vec<usize>)>),
    Tree(Tree),
}

/// About how many placements so many groups of `colour` have on the lines of `rows`.
pub fn placements_in(context: Context<'_>, rows: Axis<'_>, colour: Colour, groups: usize) -> u64 {
    (context.group_size(rows, colour) * groups as f64) as u64
}

/// The columns that a colour has beside the outer rows, and beside the inner rows.
fn sides(colour: Colour) -> (Side, Side) {
    match colour {
        Colour::Heavy => (Side::Left, Side::Right),
        Colour::Light => (Side::Right, Side::Left),
    }
}

impl Sliced {
    pub fn new(context: Context<'_>, colour: Colour, outer: &[Set], columns: &[Set]) -> Result<Sliced, Stopped> {
        let chance_free = &context.chance_free(context.band.inner, sides(colour).1, colour);
        let join = other_join(context, colour);
        let quarters = Quarters { context, colour, outer, columns, chance_free };
        let leaves =
            if join == Join::Dense { Leaves::Decks(quarters.decks()?) } else { Leaves::Tree(quarters.tree()?) };
        Ok(Sliced { colour, join, cells: outer.len() * columns.len(), leaves })
    }

    /// Hands over the position of each set of `columns`, and the colour's count beside it in every cell.
    pub fn count(
        &self,
        context: Context<'_>,
        inner: Set,
        columns: &[Set],
        joins: &mut Joins,
        mut take: impl FnMut(usize, &[u32]),
    ) -> Result<(), Stopped> {
        for chunk in self.chunks(context, columns.len()) {
            let streamed = self.stream(context, inner, &columns[chunk.clone()])?;
            match &self.leaves {
                Leaves::Tree(tree) => {
                    let take = |group: usize, counts: &[u32]| take(chunk.start + group, counts);
                    joins.count(context, tree, &streamed, self.cells, &mut Coverage::Whole, take)?;
                }
                Leaves::Decks(decks) => {
                    let mut strips = vec![0; chunk.len() * self.cells];
                    join_densely(context, decks, streamed, joins, |group, cells, counts| {
                        let strip = &mut strips[group * self.cells..][..self.cells];
                        cells.iter().zip(counts).for_each(|(&cell, &count)| strip[cell] = count);
                    })?;
                    chunk.zip(strips.chunks(self.cells)).for_each(|(position, counts)| take(position, counts));
                }
            }
        }
        Ok(())
    }

    /// The sum, over `columns` and cells, of the colour's count times its `worth`.
    pub fn sum(
        &self,
        context: Context<'_>,
        inner: Set,
        columns: &[Set],
        worth: Strips<'_>,
        joins: &mut Joins,
    ) -> Result<u128, Stopped> {
        let mut total = 0;
        for chunk in self.chunks(context, columns.len()) {
            let streamed = self.stream(context, inner, &columns[chunk.clone()])?;
            let worth = worth.part(chunk);
            match &self.leaves {
                Leaves::Tree(tree) => {
                    total += joins.sum(preferring(context, self.join), tree, &streamed, worth, &mut Coverage::Whole)?;
                }
                Leaves::Decks(decks) => join_densely(context, decks, streamed, joins, |group, cells, counts| {
                    let strip = worth.strip(group);
                    let product = |(&cell, &count): (&usize, &u32)| u64::from(strip[cell]) * u64::from(count);
                    total += cells.iter().zip(counts).map(product).map(u128::from).sum::<u128>();
                })?,
            }
        }
        Ok(total)
    }

    /// The streamed groups that are generated at a time.
    fn chunks(&self, context: Context<'_>, groups: usize) -> impl Iterator<Item = Range<usize>> {
        let generated = context.groups_per_chunk(context.band.inner, self.colour);
        match self.join {
            Join::Dense => parts_of_units(0..groups, context.groups_per_dense_chunk(self.colour), 1),
            Join::Tiled => parts_of_units(0..groups, generated, GROUPS),
            Join::Sparse => parts_of_units(0..groups, generated, 1),
        }
    }

    fn stream(&self, context: Context<'_>, inner: Set, columns: &[Set]) -> Result<Streamed, Stopped> {
        let quarter = context.quarter(inner.lines[self.colour], sides(self.colour).1);
        let groups = quarter.placements(columns.iter().map(|set| set.lines[self.colour]), context.cancel)?;
        Ok(Streamed { quarter, groups })
    }
}

/// For each deck and each streamed group, hands over the group, the deck's cells, and their counts.
fn join_densely(
    Context { isa, cancel, .. }: Context<'_>,
    decks: &[(Deck, Vec<usize>)],
    Streamed { quarter, groups }: Streamed,
    joins: &mut Joins,
    mut take: impl FnMut(usize, &[usize], &[u32]),
) -> Result<(), Stopped> {
    let all = 0..groups.len();
    let stream = Stream::new(isa, quarter, groups);
    let mut counts = [Words::ZERO; 32];
    for (deck, cells) in decks {
        let counters = joins.dense.run(isa, &mut joins.tables, deck, &stream, all.clone(), cancel)?;
        for (group, counter) in counters.iter().enumerate() {
            counter.read(isa, &deck.owners, &mut counts);
            take(group, cells, bytemuck::cast_slice(&counts));
        }
    }
    Ok(())
}

/// What is to be sliced.
struct Quarters<'a> {
    context: Context<'a>,
    colour: Colour,
    outer: &'a [Set],
    columns: &'a [Set],
    chance_free: &'a [f32; KEYS],
}

impl Quarters<'_> {
    /// Hands over the groups of some neighbouring cells at a time, after the first of those cells.
    fn generate(&self, mut take: impl FnMut(usize, Groups)) -> Result<(), Stopped> {
        let Quarters { context, colour, outer, columns, .. } = *self;
        for (row, rows) in outer.iter().enumerate() {
            let quarter = context.quarter(rows.lines[colour], sides(colour).0);
            for chunk in even_parts(0..columns.len(), context.groups_per_chunk(context.band.outer, colour)) {
                let sets = columns[chunk.clone()].iter().map(|set| set.lines[colour]);
                take(row * columns.len() + chunk.start, quarter.placements(sets, context.cancel)?);
            }
        }
        Ok(())
    }

    fn tree(&self) -> Result<Tree, Stopped> {
        let band = self.context.band;
        // Twice the mean is room enough. Pages that stay unused cost nothing.
        let room = 2 * placements_in(self.context, band.outer, self.colour, self.outer.len() * self.columns.len());
        let mut pool = Pool::with_capacity(room as usize);
        self.generate(|first_cell, groups| {
            (first_cell..).zip(groups.iter()).for_each(|(cell, group)| pool.add(group, cell));
        })?;
        Tree::grow(self.context, self.context.n(), pool, &Outlook::by_cell(self.context, self.colour))
    }

    /// A deck takes as long as its largest group, so groups of like size go together.
    fn decks(&self) -> Result<Vec<(Deck, Vec<usize>)>, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let mut generated = Vec::new();
        self.generate(|_, groups| generated.push(groups))?;
        let mut groups: Vec<(usize, &[Placement])> = generated.iter().flat_map(Groups::iter).enumerate().collect();
        groups.sort_by_key(|(_, group)| group.len());
        let partner_group = self.context.group_size(band.inner, self.colour) as f32;
        let deal = |some: &[(usize, &[Placement])]| {
            let (cells, groups): (Vec<usize>, Vec<&[Placement]>) = some.iter().copied().unzip();
            Ok((Deck::new(isa, self.context.n(), &groups, self.chance_free, partner_group, cancel)?, cells))
        };
        groups.chunks(LANES).map(deal).collect()
    }
}
