//! A band, with the settings for working on it and the guesses that steer them.

use std::ops::Range;

use super::{
    dense,
    quarter::{KEYS, Quarter},
    tuning::{Join, Pick, Tuning},
};
use crate::{
    base::Cancel,
    plan::{
        even_parts, group_size,
        task::{Axis, Band, Colour},
    },
    simd::Isa,
};

/// From so many placements in a streamed group, a tree skips enough tests to pay for its tiles.
const TILED_GROUP: f64 = 50.0;

/// With more queens in a quarter, the dense join is no faster than the tiled one, and its decks take long to deal.
const MOST_QUEENS_IN_PLACE_OF_SPARSE: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub band: &'a Band<'a>,
    pub isa: Isa,
    pub tuning: Tuning,
    pub cancel: &'a Cancel,
}

impl Context<'_> {
    pub(super) fn n(&self) -> usize {
        self.band.rows.len()
    }

    pub(super) fn quarter(&self, rows: u32, side: Side) -> Quarter {
        Quarter::new(self.band.rows, rows, self.band.left_parity ^ usize::from(side == Side::Right))
    }

    /// About how many placements a group of `colour` has on the lines of `axis`.
    pub(super) fn group_size(&self, axis: Axis<'_>, colour: Colour) -> f64 {
        group_size(self.n(), axis.queens(colour))
    }

    /// How many groups to generate at a time.
    pub(super) fn groups_per_chunk(&self, axis: Axis<'_>, colour: Colour) -> usize {
        ((self.tuning.chunk_placements / self.group_size(axis, colour)) as usize).max(1)
    }

    /// The light colour of `by_cell/` is always joined densely, whatever this says.
    pub(super) fn join(&self, colour: Colour) -> Join {
        let queens = self.band.outer.queens(colour).max(self.band.inner.queens(colour));
        let wanted = match (self.tuning.pick, self.fastest_join(colour)) {
            (Pick::Fastest, join) | (Pick::Preferring(join), _) => join,
            (Pick::Swapped, Join::Tiled) if queens > dense::MAX_QUEENS => Join::Sparse,
            (Pick::Swapped, Join::Tiled) => Join::Dense,
            (Pick::Swapped, Join::Sparse) if queens <= MOST_QUEENS_IN_PLACE_OF_SPARSE => Join::Dense,
            (Pick::Swapped, _) => Join::Tiled,
        };
        match wanted {
            Join::Dense if queens > dense::MAX_QUEENS => Join::Tiled,
            // It gives a sum, and the light colour needs the count of each cell.
            Join::Sparse if colour == Colour::Light => Join::Tiled,
            _ => wanted,
        }
    }

    /// The further a colour leads, the fewer of its pairs survive. The larger the board, the more do.
    fn fastest_join(&self, colour: Colour) -> Join {
        let queens = self.band.outer.queens(colour) + self.band.inner.queens(colour);
        let lead = (2 * queens).saturating_sub(self.n());
        let sparse_lead = match self.n() {
            // Tiles are quicker for a lead of 3 here. On a smaller board their sheets would add half to the memory.
            21 if self.band.goes_by_shape() => 4,
            ..=22 => 3,
            23..=24 if !self.band.goes_by_shape() => 4,
            23..=28 => 5,
            _ => 6,
        };
        let is_small = self.group_size(self.band.inner, colour) < TILED_GROUP;
        if lead >= sparse_lead {
            Join::Sparse
        } else if lead < 3 && is_small || colour == Colour::Light && !self.band.goes_by_shape() {
            Join::Dense
        } else {
            Join::Tiled
        }
    }
}

/// The mean chance that a placement in one of these quarters leaves each key free, from a sample of them.
pub fn mean_chance_free<T>(row_sets: &[T], quarter: impl Fn(&T) -> Quarter) -> [f32; KEYS] {
    let sample = row_sets.iter().step_by(row_sets.len().div_ceil(16));
    let chances: Vec<[f32; KEYS]> = sample.map(|rows| quarter(rows).chance_free()).collect();
    std::array::from_fn(|key| chances.iter().map(|chance| chance[key]).sum::<f32>() / chances.len() as f32)
}

/// Like [`even_parts`], but cuts only after a whole number of `unit`s. So a part may have one of them, even if that is over `most`.
pub fn parts_of_units(range: Range<usize>, most: usize, unit: usize) -> impl Iterator<Item = Range<usize>> {
    even_parts(0..range.len().div_ceil(unit), (most / unit).max(1))
        .map(move |units| range.start + unit * units.start..range.end.min(range.start + unit * units.end))
}
