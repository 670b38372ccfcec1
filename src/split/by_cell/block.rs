//! A task: builds the quarters of its inner sets, joins them with its band's, and sums the products.

use std::ops::Range;

use super::{
    Heavy, Shared, deck, pack_size,
    strip::{dot, weigh},
    strip_width,
};
use crate::{
    base::{LoopCoverage, Stopped},
    plan::{
        even_parts,
        task::{Block, Colour, Inner, Outer, Right, Weights},
    },
    simd::{Words, with_simd, with_simd512},
    split::{
        context::{Context, Side},
        dense::{Deck, Stream},
        joins::{Joins, Streamed, chunks},
        strips::Strips,
        tree::Tree,
    },
};

/// A worker's memory.
#[derive(Default)]
pub struct Scratch {
    /// The light colour's weighted counts, by inner set, right set, some of the outer sets, and left set.
    light: Vec<Words>,
}

/// A pack of inner sets, with its light deck, and some of the right sets.
struct Chunk<'a> {
    context: Context<'a>,
    shared: &'a Shared,
    block: &'a Block,
    inner: Range<usize>,
    deck: &'a Deck,
    right: Range<usize>,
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
        coverage.sum(even_parts(block.inner.clone(), pack_size(context)), |inner, coverage| {
            let pack = &context.band.inner.sets()[inner.clone()];
            let deck = &deck(context, pack, Colour::Light, &self.light_chance_free)?;
            coverage.sum(right_chunks(context, block.right.clone()), |right, coverage| {
                Chunk { context, shared: self, block, inner: inner.clone(), deck, right }
                    .count(joins, scratch, coverage)
            })
        })
    }
}

fn right_chunks(context: Context<'_>, right: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let cached = context.tuning.chunk_cells / (16 * strip_width(context) * context.band.outer.len());
    let most = context.groups_per_chunk(context.band.inner, Colour::Heavy).min(cached).max(1);
    chunks(context, Colour::Heavy, right, most)
}

impl Chunk<'_> {
    fn count(&self, joins: &mut Joins, scratch: &mut Scratch, coverage: &mut LoopCoverage) -> Result<u128, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let mut heavy = Vec::new();
        for rows in &band.inner.sets()[self.inner.clone()] {
            let quarter = self.context.quarter(rows.heavy, Side::Right);
            let columns = band.right.sets()[self.right.clone()].iter().map(|set| set.heavy);
            let groups = quarter.placements(columns, cancel)?;
            heavy.push(Streamed { quarter, groups });
        }
        match &self.shared.heavy {
            Heavy::Decks(decks) => {
                let streams = heavy.into_iter().map(|Streamed { quarter, groups }| Stream::new(isa, quarter, groups));
                self.join_densely(decks, &streams.collect::<Vec<Stream>>(), joins, scratch)
            }
            Heavy::Tree(tree) => self.join_tree(tree, &heavy, joins, scratch, coverage),
        }
    }

    fn join_densely(
        &self,
        decks: &[Deck],
        streams: &[Stream],
        joins: &mut Joins,
        scratch: &mut Scratch,
    ) -> Result<u128, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let pack = pack_size(self.context);
        let mut total = 0;
        let mut counts = [Words::ZERO; 32];
        for (first, deck) in (0..).step_by(pack).zip(decks) {
            let outer = first..band.outer.len().min(first + pack);
            self.count_light(outer.clone(), joins, scratch)?;
            let width = strip_width(self.context) * outer.len();
            let by_inner = scratch.light.chunks(width * self.right.len());
            for ((inner, stream), light) in self.inner.clone().zip(streams).zip(by_inner) {
                let groups = 0..self.kept_right_sets(outer.clone(), inner..inner + 1);
                let counters = joins.dense.run(isa, &mut joins.tables, deck, stream, groups, cancel)?;
                for (counter, light) in counters.iter().zip(light.chunks(width)) {
                    counter.read(isa, &deck.owners, &mut counts);
                    total += with_simd!(isa, simd => dot(simd, light, &counts));
                }
            }
        }
        Ok(total)
    }

    fn join_tree(
        &self,
        tree: &Tree,
        heavy: &[Streamed],
        joins: &mut Joins,
        scratch: &mut Scratch,
        coverage: &mut LoopCoverage,
    ) -> Result<u128, Stopped> {
        let width = strip_width(self.context);
        let outer_sets = self.context.band.outer.len();
        let (groups, cells) = (self.right.len(), 16 * width * outer_sets);
        self.count_light(0..outer_sets, joins, scratch)?;
        let worth: &[u32] = bytemuck::cast_slice(&scratch.light);
        coverage.sum(heavy.iter().zip(worth.chunks(cells * groups)), |(streamed, values), coverage| {
            joins.sum_in_tree(self.context, tree, streamed, Strips { values, stride: cells, groups, cells }, coverage)
        })
    }

    /// How many of the chunk's right sets, from the first, count beside any of these rows.
    fn kept_right_sets(&self, outer: Range<usize>, inner: Range<usize>) -> usize {
        let rows = outer.flat_map(|outer| inner.clone().map(move |inner| (Outer(outer), Inner(inner))));
        let weights = rows.map(|(outer, inner)| self.block.weights(outer, inner));
        let end = weights.filter(|weights| weights.scale > 0).map(|weights| weights.live.right.0).max();
        end.unwrap_or(0).saturating_sub(self.right.start).min(self.right.len())
    }

    /// Fills `scratch.light` for these outer sets.
    fn count_light(&self, outer: Range<usize>, joins: &mut Joins, scratch: &mut Scratch) -> Result<(), Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let width = strip_width(self.context);
        let stride = width * outer.len();
        let mut counts = [Words::ZERO; 32];
        scratch.light.resize(stride * self.right.len() * self.inner.len(), Words::ZERO);
        for (slot, outer) in outer.enumerate() {
            let kept = self.kept_right_sets(outer..outer + 1, self.inner.clone());
            let groups = self.right.start..self.right.start + kept;
            let counters =
                joins.dense.run(isa, &mut joins.tables, self.deck, &self.shared.light[outer], groups, cancel)?;
            let weights: Vec<Weights> =
                self.inner.clone().map(|inner| self.block.weights(Outer(outer), Inner(inner))).collect();
            with_simd512!(isa, simd => for (group, right) in self.right.clone().enumerate() {
                // Strips past the counters have weight 0, whatever `counts` still holds.
                if let Some(counter) = counters.get(group) {
                    counter.read(isa, &self.deck.owners, &mut counts);
                }
                for (inner, (&weights, counts)) in weights.iter().zip(counts.chunks(width)).enumerate() {
                    let start = (inner * self.right.len() + group) * stride + slot * width;
                    let weights = weights.beside(band, Right(right));
                    weigh(simd, counts, weights, band.left.len(), &mut scratch.light[start..start + width]);
                }
            });
        }
        Ok(())
    }
}
