//! A task: for each inner class, counts the light shapes, folds them, and joins the heavy shapes with their worth.

use std::ops::Range;

use super::{
    Heavy, Part, Shared,
    fold::{RowLink, link_rows, narrow, spread, sum_rows},
    half::Half,
    panel::{Panels, PlacedDeck},
    shape::{Images, Rectangle, Role, Shapes},
};
use crate::{
    cancel::Stopped,
    coverage::Coverage,
    kernel::with_simd,
    split::{
        Joins,
        context::{Context, even_parts},
        dense::Stream,
        leaf::Words,
        quarter::{Groups, Quarter},
        sparse::{MOST_VALUES, Tree, Values},
    },
    task::{Block, ByColour, Colour, Inner, Outer},
};

/// A worker's memory. `fold.rs` draws the tables.
#[derive(Default)]
pub struct Scratch {
    light: Vec<u32>,
    /// Of the counts in `light`.
    largest: u32,
    row_sum: Vec<u32>,
    row_worth: Vec<u32>,
    worth: Vec<u32>,
    narrow_worth: Vec<u16>,
}

/// One inner class of a block.
struct Class<'a> {
    context: Context<'a>,
    heavy: &'a Heavy,
    part: &'a Part,
    block: &'a Block,
    inner: Inner,
    streamed_rows: ByColour<Images>,
}

/// One image of streamed rows, with some of the streamed columns.
struct Chunk<'a> {
    half: &'a Half,
    row_shapes: Shapes<'a>,
    rows: usize,
    columns: Range<usize>,
}

/// Where a chunk meets a panel.
struct Meeting<'a, T> {
    panel: &'a T,
    rows: Rectangle,
    columns: Rectangle,
    /// How many of the chunk's groups take part, from the first.
    groups: usize,
}

impl Shared {
    pub(in crate::split) fn count(
        &self,
        context: Context<'_>,
        block: &Block,
        joins: &mut Joins,
        scratch: &mut Scratch,
        coverage: &mut Coverage,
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
        let half = &self.part.halves[colour];
        let most = match colour == Colour::Heavy && self.context.is_sparse() {
            true => self.context.groups_per_chunk(self.context.band.inner, colour),
            false => self.context.groups_per_dense_chunk(colour),
        };
        // Those that touch meet twice as many panels, and each chunk would have to pay for their tables.
        let Images { touching, .. } = half.streamed_columns;
        let all = half.streamed_columns.len();
        let first_end = most.max(touching).min(all);
        let chunks = even_parts(0..first_end, most).chain(even_parts(first_end..all, most));
        chunks.map(move |columns| Chunk { half, row_shapes: self.row_shapes(colour), rows, columns })
    }

    /// Fills `scratch.light`.
    fn count_light(&self, joins: &mut Joins, scratch: &mut Scratch, coverage: &mut Coverage) -> Result<(), Stopped> {
        let row_len = self.part.halves.light.column_shapes().len();
        let len = self.row_shapes(Colour::Light).len() * row_len;
        if scratch.light.len() < len {
            // Freed first, since what it holds is not needed.
            scratch.light = Vec::new();
            scratch.light = vec![0; len];
        }
        scratch.row_sum.resize(row_len, 0);
        scratch.largest = 0;
        let chunks = (0..self.streamed_rows.light.len()).flat_map(|rows| self.chunks(Colour::Light, rows));
        coverage.sum_unequal(chunks, Chunk::size, |chunk, _| {
            let stream = chunk.stream(self.context)?;
            for Meeting { panel, rows, columns, groups } in chunk.meetings(&self.part.light) {
                let light = &mut scratch.light[rows.start_of(chunk.rows) * row_len..];
                self.join_densely(panel, &stream, groups, joins, |group, cells, counts| {
                    let light = &mut light[columns.start_of(chunk.columns.start + group)..];
                    let mut largest = scratch.largest;
                    for (cells, counts) in cells.chunks(16).zip(counts) {
                        for (&cell, &count) in cells.iter().zip(&counts.0) {
                            light[cell as usize] = count;
                            largest = largest.max(count);
                        }
                    }
                    scratch.largest = largest;
                })?;
            }
            Ok(0)
        })?;
        Ok(())
    }

    fn count_heavy(
        &self,
        links: &[RowLink],
        joins: &mut Joins,
        scratch: &mut Scratch,
        coverage: &mut Coverage,
    ) -> Result<u128, Stopped> {
        let chunks = |links: &[RowLink]| self.chunks(Colour::Heavy, links[0].heavy.streamed);
        let size = |links: &&[RowLink]| chunks(links).map(|chunk| chunk.size()).sum();
        coverage.sum_unequal(links.chunk_by(|a, b| a.heavy.streamed == b.heavy.streamed), size, |links, coverage| {
            self.fold(links, scratch)?;
            coverage.sum_unequal(chunks(links), Chunk::size, |chunk, _| match self.heavy {
                Heavy::Decks(panels) => self.join_decks(&chunk, panels, &scratch.worth, joins),
                Heavy::Trees(panels) => self.join_trees(&chunk, panels, scratch, joins),
            })
        })
    }

    /// Fills `scratch.worth` for the streamed rows of `links`.
    fn fold(&self, links: &[RowLink], scratch: &mut Scratch) -> Result<(), Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let half = &self.part.halves.heavy;
        let columns = half.column_shapes();
        let Scratch { light, largest, row_sum, row_worth, worth, .. } = scratch;
        row_worth.resize(columns.len(), 0);
        worth.resize(worth.len().max(half.sliced_rows.len() * columns.len()), 0);
        let mut by_shape = links.chunk_by(|a, b| a.heavy == b.heavy).peekable();
        let is_touching = links[0].heavy.streamed < self.streamed_rows.heavy.touching;
        for image in 0..if is_touching { half.sliced_rows.len() } else { half.sliced_rows.touching } {
            cancel.check()?;
            match by_shape.next_if(|links| links[0].heavy.sliced == image) {
                Some(links) => {
                    let weights = self.block.weights(Outer(half.sliced_rows.all[image].class), self.inner);
                    sum_rows(isa, links, light, *largest, row_sum);
                    self.part.links.fold(|left, right| weights.of(band, left, right), row_sum, row_worth);
                }
                // A palindrome leaves some shapes that no cell has.
                None => row_worth.fill(0),
            }
            spread(columns, row_worth, image, half.sliced_rows.len(), worth);
        }
        Ok(())
    }

    fn join_decks(
        &self,
        chunk: &Chunk<'_>,
        panels: &Panels<Vec<PlacedDeck>>,
        worth: &[u32],
        joins: &mut Joins,
    ) -> Result<u128, Stopped> {
        let stream = chunk.stream(self.context)?;
        let mut total: u128 = 0;
        for meeting in chunk.meetings(panels) {
            let (worth, stride) = chunk.strips(&meeting, worth);
            self.join_densely(meeting.panel, &stream, meeting.groups, joins, |group, cells, counts| {
                let worth = &worth[group * stride..];
                let product = |(&cell, &count): (&u32, &u32)| u64::from(worth[cell as usize]) * u64::from(count);
                // A count is below 2^29, so eight products fit in 64 bits.
                for (cells, counts) in cells.chunks(8).zip(counts.iter().flat_map(|counts| counts.0.chunks(8))) {
                    total += u128::from(cells.iter().zip(counts).map(product).sum::<u64>());
                }
            })?;
        }
        Ok(total)
    }

    fn join_trees(
        &self,
        chunk: &Chunk<'_>,
        panels: &Panels<Tree>,
        scratch: &mut Scratch,
        joins: &mut Joins,
    ) -> Result<u128, Stopped> {
        let Context { isa, cancel, tuning, .. } = self.context;
        let (quarter, groups) = chunk.placements(self.context)?;
        let mut total: u128 = 0;
        for meeting in chunk.meetings(panels) {
            let (worth, stride) = chunk.strips(&meeting, &scratch.worth);
            let cells = meeting.rows.sliced.len() * meeting.columns.sliced.len();
            for some in even_parts(0..meeting.groups, (2 * tuning.chunk_cells / cells).clamp(1, MOST_VALUES / stride)) {
                let wide = &worth[some.start * stride..][..(some.len() - 1) * stride + cells];
                let shift = narrow(isa, wide, cells, stride, tuning.digit_bits, &mut scratch.narrow_worth);
                let values = Values { narrow: &scratch.narrow_worth[..wide.len()], wide, shift, stride };
                joins.sparse.load(some.map(|group| groups.get(group)).enumerate());
                total += joins.sparse.run(isa, &mut joins.tables, meeting.panel, &quarter, values, cancel)? << shift;
            }
        }
        Ok(total)
    }

    /// For each deck and each of the stream's first `groups`, hands over the group, the deck's cells, and their counts.
    fn join_densely(
        &self,
        decks: &[PlacedDeck],
        stream: &Stream,
        groups: usize,
        joins: &mut Joins,
        mut take: impl FnMut(usize, &[u32], &[Words; 32]),
    ) -> Result<(), Stopped> {
        let Context { isa, cancel, .. } = self.context;
        let mut words = [Words::ZERO; 32];
        for PlacedDeck { deck, cells } in decks {
            let counters = joins.dense.run(isa, &mut joins.tables, deck, stream, 0..groups, cancel)?;
            with_simd!(isa, simd => for (group, counter) in counters.iter().enumerate() {
                counter.read(simd, &deck.owners, &mut words);
                take(group, cells, &words);
            });
        }
        Ok(())
    }
}

impl Chunk<'_> {
    fn placements(&self, context: Context<'_>) -> Result<(Quarter, Groups), Stopped> {
        let quarter = self.half.column_frame.quarter(self.row_shapes.streamed.all[self.rows].lines, Role::Streamed);
        let columns = self.half.streamed_columns.all[self.columns.clone()].iter().map(|columns| columns.lines);
        let groups = quarter.placements(columns, context.cancel)?;
        Ok((quarter, groups))
    }

    fn stream(&self, context: Context<'_>) -> Result<Stream, Stopped> {
        let (quarter, groups) = self.placements(context)?;
        Ok(Stream::new(context.isa, quarter, groups))
    }

    /// Its shapes, and one more for the set-up.
    fn size(&self) -> usize {
        let shapes =
            |meeting: &Meeting<'_, ()>| meeting.rows.sliced.len() * meeting.columns.sliced.len() * meeting.groups;
        1 + self.meetings(&[[(); 2]; 2]).iter().map(shapes).sum::<usize>()
    }

    /// The panels that make shapes with this chunk.
    fn meetings<'a, T>(&self, panels: &'a Panels<T>) -> Vec<Meeting<'a, T>> {
        let mut meetings = Vec::new();
        for (column_index, columns) in self.half.column_shapes().rectangles().into_iter().enumerate() {
            let groups = columns.streamed_end.min(self.columns.end).saturating_sub(self.columns.start);
            for (rows, panels) in self.row_shapes.rectangles().into_iter().zip(panels) {
                if groups > 0 && self.rows < rows.streamed_end && !rows.sliced.is_empty() && !columns.sliced.is_empty()
                {
                    meetings.push(Meeting { panel: &panels[column_index], rows, columns: columns.clone(), groups });
                }
            }
        }
        meetings
    }

    /// The worth of a meeting's shapes, as a strip of the panel's cells for each group; and the length of a strip.
    fn strips<'a, T>(&self, meeting: &Meeting<'_, T>, worth: &'a [u32]) -> (&'a [u32], usize) {
        let Meeting { rows, columns, groups, .. } = meeting;
        let sliced_rows = self.half.sliced_rows.len();
        let stride = sliced_rows * columns.sliced.len();
        let strips = &worth[columns.start_of(self.columns.start) * sliced_rows..][..groups * stride];
        (&strips[rows.sliced.start * columns.sliced.len()..], stride)
    }
}
