//! A task: builds the quarters of its inner sets, joins them with its band's, and sums the products.

use std::{ops::Range, time::Instant};

use super::{
    band::{Heavy, Shared, Tile},
    block::Block,
    deck::Deck,
    dense::{DenseJoin, Stream},
    level::Colour,
    line::{dot, weigh, write_digits},
    plan::even_parts,
    sparse::{SparseJoin, Values},
    tables::Tables,
    tree::Tree,
};
use crate::{cancel::Stopped, kernel::with_simd};

/// A worker's memory.
pub struct Scratch {
    tables: Box<Tables>,
    dense: DenseJoin,
    sparse: SparseJoin,
    /// The light colour's weighted counts for one outer set: a line for each streamed set of the chunk.
    light: Vec<Block>,
    /// One digit of them, for every outer set.
    digits: Vec<u16>,
}

impl Default for Scratch {
    fn default() -> Scratch {
        let (dense, sparse, light, digits) = Default::default();
        Scratch { tables: Tables::new(), dense, sparse, light, digits }
    }
}

/// One inner set, with its light deck, and some of the streamed sets.
struct Chunk<'a> {
    shared: &'a Shared,
    inner: usize,
    deck: &'a Deck,
    streamed: Range<usize>,
}

impl Tile<'_> {
    /// The task's share of the count. That is at most Q(32) < 32! < 2^118, so it fits.
    pub fn run(&self, shared: &Shared, task: usize, scratch: &mut Scratch) -> Result<u128, Stopped> {
        let mut total = 0;
        for inner in self.plan.inner(self.band, task).filter(|&inner| self.chunks(inner).len() > 0) {
            let deck = &self.light_deck(shared, inner)?;
            for streamed in self.chunks(inner) {
                total += self.join(&Chunk { shared, inner, deck, streamed }, scratch)?;
            }
        }
        Ok(total)
    }

    /// Estimates the seconds that `inner` takes from one of its chunks: the one `position` of the way through.
    pub fn sample(&self, shared: &Shared, inner: usize, position: f64, scratch: &mut Scratch) -> Result<f64, Stopped> {
        let chunks = self.chunks(inner).len() as f64;
        let Some(streamed) = self.chunks(inner).nth((position * chunks) as usize) else { return Ok(0.0) };
        let start = Instant::now();
        let deck = &self.light_deck(shared, inner)?;
        let dealt = Instant::now();
        std::hint::black_box(self.join(&Chunk { shared, inner, deck, streamed }, scratch)?);
        Ok((dealt - start).as_secs_f64() + chunks * dealt.elapsed().as_secs_f64())
    }

    fn light_deck(&self, shared: &Shared, inner: usize) -> Result<Deck, Stopped> {
        self.deck(&self.level().inner[inner], Colour::Light, &shared.light_chance_free)
    }

    fn chunks(&self, inner: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
        let most = self.groups_per_chunk(&self.level().inner);
        let most = if self.is_sparse() {
            most.min(self.tuning.chunk_cells / (16 * self.width() * self.band.outer.len()))
        } else {
            // The dense join passes over its stream once for every leaf, so that must stay in the cache.
            (most / 8).min(self.tuning.chunk_cells / 2048)
        };
        even_parts(self.plan.streamed(self.band, inner), most.max(1))
    }

    fn join(&self, chunk: &Chunk<'_>, scratch: &mut Scratch) -> Result<u128, Stopped> {
        scratch.light.resize(self.width() * chunk.streamed.len(), Block::EMPTY);
        match &chunk.shared.heavy {
            Heavy::Decks(decks) => self.join_densely(chunk, decks, scratch),
            Heavy::Tree(tree) => self.join_sparsely(chunk, tree, scratch),
        }
    }

    fn join_densely(&self, chunk: &Chunk<'_>, decks: &[Deck], scratch: &mut Scratch) -> Result<u128, Stopped> {
        let rows = &self.level().inner[chunk.inner];
        let (quarter, groups) = self.streamed_groups(rows, Colour::Heavy, chunk.streamed.clone())?;
        let stream = Stream::new(self.isa, quarter, groups);
        let (mut total, mut counts) = (0, [Block::EMPTY; 32]);
        for (position, deck) in decks.iter().enumerate() {
            let lines = self.count_light(chunk, position, scratch)?;
            let counters = scratch.dense.run(self.isa, &mut scratch.tables, deck, &stream, 0..lines, self.cancel)?;
            with_simd!(self.isa, simd => for (counter, light) in counters.iter().zip(scratch.light.chunks(self.width())) {
                counter.read(simd, &deck.copies, &mut counts);
                total += dot(simd, light, &counts);
            });
        }
        Ok(total)
    }

    /// The sum is linear in the light counts, so it can be taken digit by digit. Up to n = 28 one is nearly always
    /// enough, and narrow values are much quicker to look up.
    fn join_sparsely(&self, chunk: &Chunk<'_>, tree: &Tree, scratch: &mut Scratch) -> Result<u128, Stopped> {
        let rows = &self.level().inner[chunk.inner];
        let (quarter, groups) = self.streamed_groups(rows, Colour::Heavy, chunk.streamed.clone())?;
        let (width, bits) = (self.width(), self.tuning.digit_bits);
        let stride = 16 * width * self.band.outer.len();
        scratch.digits.resize(stride * chunk.streamed.len(), 0);
        let mut total = 0;
        for shift in (0..u32::BITS).step_by(bits as usize) {
            let mut largest = 0;
            for position in 0..self.band.outer.len() {
                let lines = self.count_light(chunk, position, scratch)?;
                scratch.light[width * lines..].fill(Block::EMPTY);
                let digits = scratch.digits[16 * width * position..].chunks_mut(stride);
                with_simd!(self.isa, simd => for (light, digits) in scratch.light.chunks(width).zip(digits) {
                    largest = largest.max(write_digits(simd, light, shift..shift + bits, digits));
                });
            }
            let (values, tables) = (Values { cells: &scratch.digits, stride }, &mut scratch.tables);
            total += scratch.sparse.run(self.isa, tables, tree, (&quarter, &groups), values, self.cancel)? << shift;
            if largest >> shift >> bits == 0 {
                break;
            }
        }
        Ok(total)
    }

    /// Fills `scratch.light` for one outer set, and returns how many of its lines symmetry keeps.
    fn count_light(&self, chunk: &Chunk<'_>, position: usize, scratch: &mut Scratch) -> Result<usize, Stopped> {
        let (level, outer, deck) = (self.level(), self.band.outer.start + position, chunk.deck);
        let end = if chunk.inner < level.inner_end(outer) { level.streamed_end(outer, chunk.inner) } else { 0 };
        let kept = chunk.streamed.start..end.clamp(chunk.streamed.start, chunk.streamed.end);
        let (stream, first) = (&chunk.shared.light[position], kept.start - chunk.shared.first_streamed);
        let groups = first..first + kept.len();
        let counters = scratch.dense.run(self.isa, &mut scratch.tables, deck, stream, groups, self.cancel)?;
        let (mut counts, weights) = ([Block::EMPTY; 32], level.weights(outer, chunk.inner));
        let lines = kept.zip(counters).zip(scratch.light.chunks_mut(self.width()));
        with_simd!(self.isa, simd => for ((streamed, counter), line) in lines {
            counter.read(simd, &deck.copies, &mut counts);
            weigh(simd, &counts, weights(streamed), self.band.lanes.start, line);
        });
        Ok(counters.len())
    }
}
