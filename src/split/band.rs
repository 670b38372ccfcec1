//! The quarters that a band's tasks share: all that stands on its outer rows.

use std::ops::Range;

use super::{
    block::LANES,
    deck::Deck,
    dense::{self, Stream},
    level::{Choice, Colour, Level, queens},
    model::group_size,
    plan::{Band, SplitPlan, even_parts},
    quarter::{Groups, KEYS, Quarter},
    tree::{Pooled, Tree},
};
use crate::{
    cancel::{Cancel, Stopped},
    kernel::Isa,
};

/// Parities of the two column axes.
const STREAMED: usize = 0;
const LANE: usize = 1;

/// Placements that a worker generates at a time.
const CHUNK_PLACEMENTS: f64 = 4e5;

/// Choices that change the speed and never the result. Tests vary them, to reach on a small board what only a large
/// one needs.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The sparse join is used where the heavy colour has at least this many queens more than the light.
    pub sparse_lead: usize,
    /// The sparse join takes the light counts in digits of this many bits, at most 16.
    pub digit_bits: u32,
    /// Cells counted at a time; their values should stay in the second-level cache.
    pub chunk_cells: usize,
}

impl Tuning {
    pub const BEST: Tuning = Tuning { sparse_lead: 3, digit_bits: 16, chunk_cells: 1_000_000 };
}

pub struct Shared {
    pub heavy: Heavy,
    /// One for each outer set.
    pub light: Vec<Stream>,
    /// The streamed set with which each of them starts.
    pub first_streamed: usize,
    pub light_chance_free: [f32; KEYS],
}

pub enum Heavy {
    /// One for each pack of outer sets.
    Decks(Vec<Deck>),
    Tree(Tree),
}

/// A band, with all that is needed to work on it.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub plan: &'a SplitPlan,
    pub band: &'a Band,
    pub isa: Isa,
    pub tuning: Tuning,
    pub cancel: &'a Cancel,
}

impl Tile<'_> {
    pub(super) fn level(&self) -> &Level {
        &self.plan.levels[self.band.level]
    }

    fn group_size(&self, axis: &[Choice], colour: Colour) -> f64 {
        group_size(self.plan.grid.size(), queens(axis, colour))
    }

    /// How many groups of the heavy colour to generate at a time on the rows of `axis`.
    pub(super) fn groups_per_chunk(&self, axis: &[Choice]) -> usize {
        ((CHUNK_PLACEMENTS / self.group_size(axis, Colour::Heavy)) as usize).max(1)
    }

    pub(super) fn is_sparse(&self) -> bool {
        let (outer, inner) = (queens(&self.level().outer, Colour::Heavy), queens(&self.level().inner, Colour::Heavy));
        outer.max(inner) > dense::MAX_QUEENS || 2 * (outer + inner) - self.plan.grid.size() >= self.tuning.sparse_lead
    }

    /// An upper estimate of the bytes that [`build`](Tile::build) needs at its peak. Lines far from the centre allow
    /// about twice the mean number of placements.
    pub fn bytes(&self) -> u64 {
        let (level, band) = (self.level(), self.band);
        let heavy = self.group_size(&level.outer, Colour::Heavy) * band.lanes.len() as f64;
        let light_words = (self.group_size(&level.outer, Colour::Light) / 64.0 + 1.0) * level.streamed.len() as f64;
        (band.outer.len() as f64 * (40.0 * heavy + 1000.0 * light_words)) as u64
    }

    /// An upper estimate of the bytes that a worker needs for a task.
    pub fn worker_bytes(&self) -> u64 {
        let level = self.level();
        let chunk = (self.group_size(&level.inner, Colour::Heavy) * level.streamed.len() as f64).min(CHUNK_PLACEMENTS);
        let deck = self.group_size(&level.inner, Colour::Light) * LANES as f64;
        (250.0 * chunk + 120.0 * deck) as u64 + (4 << 20)
    }

    pub(super) fn streamed_groups(
        &self,
        rows: &Choice,
        colour: Colour,
        streamed: Range<usize>,
    ) -> Result<(Quarter, Groups), Stopped> {
        let quarter = Quarter::new(&self.plan.grid, rows.lines(colour), STREAMED);
        let groups =
            quarter.placements(self.level().streamed[streamed].iter().map(|set| set.lines(colour)), self.cancel)?;
        Ok((quarter, groups))
    }

    fn lane_groups(&self, rows: &Choice, colour: Colour, lanes: Range<usize>) -> Result<Groups, Stopped> {
        let quarter = Quarter::new(&self.plan.grid, rows.lines(colour), LANE);
        quarter.placements(self.level().lanes[lanes].iter().map(|set| set.lines(colour)), self.cancel)
    }

    /// Each of `pack` gets a whole number of blocks.
    pub(super) fn deck(&self, pack: &[Choice], colour: Colour, chance_free: &[f32; KEYS]) -> Result<Deck, Stopped> {
        let mut groups = Groups::new();
        for rows in pack {
            groups.append(self.lane_groups(rows, colour, self.band.lanes.clone())?, 16 * self.band.width());
        }
        let partner_group = self.group_size(&self.level().streamed, colour) as f32;
        Deck::new(self.isa, self.plan.grid.size(), &groups, chance_free, partner_group, self.cancel)
    }

    /// The mean chance that a streamed placement on one of `row_sets` leaves each key free, from a sample of them.
    fn chance_free(&self, row_sets: &[Choice], colour: Colour) -> [f32; KEYS] {
        let sample = row_sets.iter().step_by(row_sets.len().div_ceil(16));
        let chances: Vec<[f32; KEYS]> =
            sample.map(|rows| Quarter::new(&self.plan.grid, rows.lines(colour), STREAMED).chance_free()).collect();
        std::array::from_fn(|key| chances.iter().map(|chance| chance[key]).sum::<f32>() / chances.len() as f32)
    }

    pub fn build(&self) -> Result<Shared, Stopped> {
        let (level, band) = (self.level(), self.band);
        let outer = &level.outer[band.outer.clone()];
        let chance_free = self.chance_free(&level.inner[band.inner.clone()], Colour::Heavy);
        let heavy = if self.is_sparse() {
            Heavy::Tree(Tree::new(self.isa, self.plan.grid.size(), self.pool()?, &chance_free, self.cancel)?)
        } else {
            let decks = outer.chunks(band.pack()).map(|pack| self.deck(pack, Colour::Heavy, &chance_free));
            Heavy::Decks(decks.collect::<Result<_, _>>()?)
        };
        let streamed = self.plan.streamed(band, band.inner.end - 1);
        let mut light = Vec::new();
        for rows in outer {
            let (quarter, groups) = self.streamed_groups(rows, Colour::Light, streamed.clone())?;
            light.push(Stream::new(self.isa, quarter, groups));
        }
        let light_chance_free = self.chance_free(outer, Colour::Light);
        Ok(Shared { heavy, light, first_streamed: streamed.start, light_chance_free })
    }

    /// The heavy placements on every outer set and lane.
    fn pool(&self) -> Result<Vec<Pooled>, Stopped> {
        let (level, band) = (self.level(), self.band);
        // Room for the most there can be, since growing would copy it. Pages that stay unused cost nothing.
        let groups = band.outer.len() * band.lanes.len();
        let mut pool = Vec::with_capacity((2.0 * self.group_size(&level.outer, Colour::Heavy)) as usize * groups);
        for (position, outer) in band.outer.clone().enumerate() {
            let kept = band.lanes.start..band.lanes.end.min(level.lanes_end(outer));
            for lanes in even_parts(kept, self.groups_per_chunk(&level.outer)) {
                let groups = self.lane_groups(&level.outer[outer], Colour::Heavy, lanes.clone())?;
                for (lane, group) in lanes.zip(groups.iter()) {
                    let cell = 16 * band.width() * position + lane - band.lanes.start;
                    let cell = u16::try_from(cell).expect("a band has at most 32 x 512 cells in a line");
                    pool.extend(group.iter().map(|placement| Pooled { diagonals: placement.diagonals, cell }));
                }
            }
        }
        Ok(pool)
    }
}
