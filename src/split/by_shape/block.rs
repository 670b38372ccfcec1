//! A task: for each inner class, counts the light shapes, folds them, and joins the heavy shapes with their worth.

use super::{
    Part, Shared,
    chunk::Chunk,
    fold::{RowLink, link_rows, spread, sum_rows},
    panel::Panels,
    shape::{Images, Shapes},
};
use crate::{
    base::{LoopCoverage, Stopped},
    plan::task::{Block, ByColour, Colour, Inner, Outer},
    split::{context::Context, joins::Joins, sliced::Sliced, strips::make_room},
};

/// The axes along which a colour's shapes fall into panels.
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// A worker's memory. `fold.rs` draws the tables.
#[derive(Default)]
pub struct Scratch {
    light: Vec<u32>,
    /// The OR of the counts in `light`, so none is above it.
    all_bits: u32,
    row_sum: Vec<u32>,
    row_worth: Vec<u32>,
    worth: Vec<u32>,
}

/// One inner class of a block.
struct Class<'a> {
    context: Context<'a>,
    heavy: &'a Panels,
    part: &'a Part,
    block: &'a Block,
    inner: Inner,
    streamed_rows: ByColour<Images>,
}

impl Shared {
    pub(in crate::split) fn count(
        &self,
        context: Context<'_>,
        block: &Block,
        joins: &mut Joins,
        scratch: &mut Scratch,
        coverage: &mut LoopCoverage,
    ) -> Result<u128, Stopped> {
        let part = self.parts.iter().find(|part| part.right == block.right).expect("a block takes one whole part");
        coverage.sum(block.inner.clone(), |inner, coverage| {
            let axis = context.band.inner.part(inner..inner + 1);
            let streamed_rows = ByColour::new(|colour| part.halves[colour].streamed_rows(axis));
            let class = Class { context, heavy: &self.heavy, part, block, inner: Inner(inner), streamed_rows };
            let links = link_rows(ByColour::new(|colour| class.row_shapes(colour)), context.band.outer, axis);
            class.count_light(joins, scratch, coverage)?;
            class.count_heavy(&links, joins, scratch, coverage)
        })
    }
}

impl Class<'_> {
    fn row_shapes(&self, colour: Colour) -> Shapes<'_> {
        Shapes { sliced: &self.part.halves[colour].sliced_rows, streamed: &self.streamed_rows[colour] }
    }

    fn chunks(&self, colour: Colour, rows: usize) -> impl Iterator<Item = Chunk<'_>> {
        Chunk::all(self.context, &self.part.halves[colour], self.row_shapes(colour), rows)
    }

    /// The shapes on one image of streamed `rows`.
    fn size(&self, colour: Colour, rows: usize) -> usize {
        self.chunks(colour, rows).map(|chunk| chunk.size()).sum()
    }

    /// The one that `chunk` meets. A count has built them all beforehand, but a sample builds only those that it needs.
    fn panel(&self, colour: Colour, chunk: &Chunk<'_>, coverage: &mut LoopCoverage) -> Result<&Sliced, Stopped> {
        let (panels, place) = (if colour == Colour::Heavy { self.heavy } else { &self.part.light }, chunk.place());
        if let Some(panel) = panels.get(place) {
            return Ok(panel);
        }
        let narrowed = &self.context.band.with_right(self.part.right.clone());
        let context = if colour == Colour::Heavy { self.context } else { Context { band: narrowed, ..self.context } };
        coverage.set_up(panels.placements(context, place), || panels.build(context, place))
    }

    /// Fills `scratch.light`.
    fn count_light(
        &self,
        joins: &mut Joins,
        scratch: &mut Scratch,
        coverage: &mut LoopCoverage,
    ) -> Result<(), Stopped> {
        let row_len = self.part.halves.light.column_shapes().len();
        let len = self.row_shapes(Colour::Light).len() * row_len;
        make_room(&mut scratch.light, len);
        scratch.row_sum.resize(row_len, 0);
        scratch.all_bits = 0;
        let mut last_counts = 0..0;
        let size = |&rows: &usize| self.size(Colour::Light, rows);
        let side = |&rows: &usize| self.row_shapes(Colour::Light).rectangle_of(rows).index;
        coverage.sum_on_a_side(ROWS, 0..self.streamed_rows.light.len(), side, size, |rows, coverage| {
            let chunks = self.chunks(Colour::Light, rows);
            let side = |chunk: &Chunk<'_>| chunk.place()[COLUMNS];
            coverage.sum_on_a_side(COLUMNS, chunks, side, Chunk::size, |chunk, coverage| {
                last_counts = chunk.first_row(row_len);
                self.count_light_chunk(&chunk, row_len, joins, scratch, coverage).map(|()| 0)
            })
        })?;
        coverage.make_up(|| {
            let counts = scratch.light[last_counts].to_vec();
            for part in scratch.light[..len].chunks_mut(counts.len().max(1)) {
                part.iter_mut().zip(&counts).for_each(|(made_up, count)| *made_up = *count);
            }
        });
        Ok(())
    }

    fn count_light_chunk(
        &self,
        chunk: &Chunk<'_>,
        row_len: usize,
        joins: &mut Joins,
        scratch: &mut Scratch,
        coverage: &mut LoopCoverage,
    ) -> Result<(), Stopped> {
        let streamed = chunk.placements(self.context)?;
        let light = &mut scratch.light[chunk.first_row(row_len).start..];
        let width = chunk.width();
        match self.panel(Colour::Light, chunk, coverage)? {
            Sliced::Decks(decks) => joins.count_in_decks(self.context, decks, streamed, |group, cells, counts| {
                let (light, counts) = (&mut light[group * width..], &counts[..cells.len()]);
                cells.iter().zip(counts).for_each(|(&cell, &count)| light[cell as usize] = count);
                scratch.all_bits |= counts.iter().fold(0, |all, count| all | count);
            }),
            Sliced::Tree(tree) => {
                joins.count_in_tree(self.context, tree, &streamed, chunk.cells(), coverage, |group, counts| {
                    for (light, counts) in light[group * width..].chunks_mut(row_len).zip(counts.chunks(width)) {
                        light[..width].copy_from_slice(counts);
                    }
                    scratch.all_bits |= counts.iter().fold(0, |all, count| all | count);
                })
            }
        }
    }

    fn count_heavy(
        &self,
        links: &[RowLink],
        joins: &mut Joins,
        scratch: &mut Scratch,
        coverage: &mut LoopCoverage,
    ) -> Result<u128, Stopped> {
        let rows = |links: &[RowLink]| links[0].heavy.streamed;
        let size = |links: &&[RowLink]| self.size(Colour::Heavy, rows(links));
        let side = |links: &&[RowLink]| self.row_shapes(Colour::Heavy).rectangle_of(rows(links)).index;
        let by_rows = links.chunk_by(|a, b| a.heavy.streamed == b.heavy.streamed);
        coverage.sum_on_a_side(ROWS, by_rows, side, size, |links, coverage| {
            self.fold(links, scratch)?;
            let chunks = self.chunks(Colour::Heavy, rows(links));
            let side = |chunk: &Chunk<'_>| chunk.place()[COLUMNS];
            coverage.sum_on_a_side(COLUMNS, chunks, side, Chunk::size, |chunk, coverage| {
                let streamed = chunk.placements(self.context)?;
                let panel = self.panel(Colour::Heavy, &chunk, coverage)?;
                joins.sum(self.context, panel, streamed, chunk.strips(&scratch.worth), coverage)
            })
        })
    }

    /// Fills `scratch.worth` for the streamed rows of `links`.
    fn fold(&self, links: &[RowLink], scratch: &mut Scratch) -> Result<(), Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let half = &self.part.halves.heavy;
        let columns = half.column_shapes();
        let sliced_rows = self.row_shapes(Colour::Heavy).rectangle_of(links[0].heavy.streamed).sliced;
        let Scratch { light, all_bits, row_sum, row_worth, worth } = scratch;
        row_worth.resize(columns.len(), 0);
        worth.resize(worth.len().max(sliced_rows * columns.len()), 0);
        let mut by_shape = links.chunk_by(|a, b| a.heavy == b.heavy).peekable();
        for image in 0..sliced_rows {
            cancel.check()?;
            match by_shape.next_if(|links| links[0].heavy.sliced == image) {
                Some(links) => {
                    let weights = self.block.weights(Outer(half.sliced_rows.all[image].class), self.inner);
                    sum_rows(isa, links, light, *all_bits, row_sum);
                    self.part.links.fold(|left, right| weights.of(band, left, right), row_sum, row_worth);
                }
                // A palindrome leaves some shapes that no cell has.
                None => row_worth.fill(0),
            }
            spread(columns, row_worth, image, sliced_rows, worth);
        }
        Ok(())
    }
}
