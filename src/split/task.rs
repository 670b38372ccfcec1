//! A task: builds the quarters of its inner sets, joins them with its band's, and sums the products.

use std::ops::Range;

use cpu_time::ThreadTime;

use super::{
    band::{Heavy, Shared, Tile},
    block::Block,
    deck::Deck,
    dense::{DenseJoin, Stream},
    level::Colour,
    line::{dot, weigh, write_digits},
    plan::even_parts,
    quarter::{Groups, Quarter},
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
    /// The light colour's weighted counts, by inner set, streamed set, some of the outer sets, and lane.
    light: Vec<Block>,
    /// One digit of them, laid out alike but for all the outer sets.
    digits: Vec<u16>,
}

impl Default for Scratch {
    fn default() -> Scratch {
        let (dense, sparse, light, digits) = Default::default();
        Scratch { tables: Tables::new(), dense, sparse, light, digits }
    }
}

/// A pack of inner sets, with its light deck, and some of the streamed sets.
struct Chunk<'a> {
    shared: &'a Shared,
    inner: Range<usize>,
    deck: &'a Deck,
    streamed: Range<usize>,
}

impl Tile<'_> {
    /// The task's share of the count. That is at most Q(32) < 32! < 2^118, so it fits.
    pub fn run(&self, shared: &Shared, task: usize, scratch: &mut Scratch) -> Result<u128, Stopped> {
        let mut total = 0;
        for inner in even_parts(self.plan.inner(self.band, task), self.band.pack()) {
            let deck = &self.light_deck(shared, &inner)?;
            for streamed in self.chunks(&inner) {
                total += self.join(&Chunk { shared, inner: inner.clone(), deck, streamed }, scratch)?;
            }
        }
        Ok(total)
    }

    /// Estimates the seconds of all the band's tasks from one pack and one of its chunks. Each is chosen by how far
    /// through it lies, from 0 to 1.
    pub fn sample(&self, shared: &Shared, [pack, chunk]: [f64; 2], scratch: &mut Scratch) -> Result<f64, Stopped> {
        let choose = |parts: Vec<Range<usize>>, position: f64| {
            parts.get((position * parts.len() as f64) as usize).map(|part| (part.clone(), parts.len() as f64))
        };
        let packs = even_parts(self.band.inner.clone(), self.band.pack()).collect();
        let Some((inner, packs)) = choose(packs, pack) else { return Ok(0.0) };
        let start = ThreadTime::now();
        let deck = &self.light_deck(shared, &inner)?;
        let mut seconds = start.elapsed().as_secs_f64();
        if let Some((streamed, chunks)) = choose(self.chunks(&inner).collect(), chunk) {
            let start = ThreadTime::now();
            std::hint::black_box(self.join(&Chunk { shared, inner, deck, streamed }, scratch)?);
            seconds += chunks * start.elapsed().as_secs_f64();
        }
        Ok(packs * seconds)
    }

    fn light_deck(&self, shared: &Shared, inner: &Range<usize>) -> Result<Deck, Stopped> {
        self.deck(&self.level().inner[inner.clone()], Colour::Light, &shared.light_chance_free)
    }

    fn chunks(&self, inner: &Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        let most = self.groups_per_chunk(&self.level().inner);
        let most = if self.is_sparse() {
            most.min(self.tuning.chunk_cells / (16 * self.band.width() * self.band.outer.len()))
        } else {
            // The dense join passes over its stream once for every leaf, so that must stay in the cache.
            (most / 8).min(self.tuning.chunk_cells / 2048)
        };
        even_parts(self.plan.streamed(self.band, inner.end - 1), most.max(1))
    }

    fn join(&self, chunk: &Chunk<'_>, scratch: &mut Scratch) -> Result<u128, Stopped> {
        let mut heavy = Vec::new();
        for rows in &self.level().inner[chunk.inner.clone()] {
            heavy.push(self.streamed_groups(rows, Colour::Heavy, chunk.streamed.clone())?);
        }
        match &chunk.shared.heavy {
            Heavy::Decks(decks) => {
                let streams = heavy.into_iter().map(|(quarter, groups)| Stream::new(self.isa, quarter, groups));
                self.join_densely(chunk, decks, &streams.collect::<Vec<Stream>>(), scratch)
            }
            Heavy::Tree(tree) => self.join_sparsely(chunk, tree, &heavy, scratch),
        }
    }

    fn join_densely(
        &self,
        chunk: &Chunk<'_>,
        decks: &[Deck],
        streams: &[Stream],
        scratch: &mut Scratch,
    ) -> Result<u128, Stopped> {
        let (mut total, mut counts) = (0, [Block::EMPTY; 32]);
        for (first, deck) in self.band.outer.clone().step_by(self.band.pack()).zip(decks) {
            let outer = first..self.band.outer.end.min(first + self.band.pack());
            self.count_light(chunk, outer.clone(), scratch)?;
            let width = self.band.width() * outer.len();
            let planes = scratch.light.chunks(width * chunk.streamed.len());
            for ((inner, stream), light) in chunk.inner.clone().zip(streams).zip(planes) {
                let lines = 0..self.kept_lines(chunk, outer.end - 1, &(inner..inner + 1));
                let counters = scratch.dense.run(self.isa, &mut scratch.tables, deck, stream, lines, self.cancel)?;
                with_simd!(self.isa, simd => for (counter, light) in counters.iter().zip(light.chunks(width)) {
                    counter.read(simd, &deck.owners, &mut counts);
                    total += dot(simd, light, &counts);
                });
            }
        }
        Ok(total)
    }

    /// The sum is linear in the light counts, so it can be taken digit by digit. Up to n = 28 one is nearly always
    /// enough, and narrow values are much quicker to look up.
    fn join_sparsely(
        &self,
        chunk: &Chunk<'_>,
        tree: &Tree,
        heavy: &[(Quarter, Groups)],
        scratch: &mut Scratch,
    ) -> Result<u128, Stopped> {
        let (width, bits) = (self.band.width(), self.tuning.digit_bits);
        let stride = 16 * width * self.band.outer.len();
        scratch.digits.resize(stride * chunk.streamed.len() * heavy.len(), 0);
        let mut total = 0;
        for shift in (0..u32::BITS).step_by(bits as usize) {
            let mut largest = 0;
            for (position, outer) in self.band.outer.clone().enumerate() {
                self.count_light(chunk, outer..outer + 1, scratch)?;
                let digits = scratch.digits[16 * width * position..].chunks_mut(stride);
                with_simd!(self.isa, simd => for (light, digits) in scratch.light.chunks(width).zip(digits) {
                    largest = largest.max(write_digits(simd, light, shift..shift + bits, digits));
                });
            }
            for (partners, cells) in heavy.iter().zip(scratch.digits.chunks(stride * chunk.streamed.len())) {
                let values = Values { cells, stride };
                total +=
                    scratch.sparse.run(self.isa, &mut scratch.tables, tree, partners, values, self.cancel)? << shift;
            }
            if largest >> shift >> bits == 0 {
                break;
            }
        }
        Ok(total)
    }

    /// How many of the chunk's streamed sets symmetry keeps for any of `inner`.
    fn kept_lines(&self, chunk: &Chunk<'_>, outer: usize, inner: &Range<usize>) -> usize {
        let level = self.level();
        let end = if inner.start < level.inner_end(outer) { level.streamed_end(outer, inner.end - 1) } else { 0 };
        end.saturating_sub(chunk.streamed.start).min(chunk.streamed.len())
    }

    /// Fills `scratch.light` for these outer sets.
    fn count_light(&self, chunk: &Chunk<'_>, outer: Range<usize>, scratch: &mut Scratch) -> Result<(), Stopped> {
        let (Chunk { shared, deck, streamed, .. }, width) = (chunk, self.band.width());
        let (stride, mut counts) = (width * outer.len(), [Block::EMPTY; 32]);
        scratch.light.resize(stride * streamed.len() * chunk.inner.len(), Block::EMPTY);
        for (slot, outer) in outer.enumerate() {
            let (stream, first) =
                (&shared.light[outer - self.band.outer.start], streamed.start - shared.first_streamed);
            let groups = first..first + self.kept_lines(chunk, outer, &chunk.inner);
            let counters = scratch.dense.run(self.isa, &mut scratch.tables, deck, stream, groups, self.cancel)?;
            let weights: Vec<_> = chunk.inner.clone().map(|inner| self.level().weights(outer, inner)).collect();
            with_simd!(self.isa, simd => for (line, set) in streamed.clone().enumerate() {
                // Lines past the counters have weight 0, whatever `counts` still holds.
                if let Some(counter) = counters.get(line) {
                    counter.read(simd, &deck.owners, &mut counts);
                }
                for (inner, (weights, counts)) in weights.iter().zip(counts.chunks(width)).enumerate() {
                    let light = &mut scratch.light[(inner * streamed.len() + line) * stride + slot * width..][..width];
                    weigh(simd, counts, weights(set), &self.band.lanes, light);
                }
            });
        }
        Ok(())
    }
}
