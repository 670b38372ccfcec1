//! Choices that change the speed and never the result.

use super::{context::Context, dense};
use crate::plan::task::{ByColour, Colour};

/// Tests vary these, to reach on a small board what only a large one needs.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub pick: Pick,
    /// Trees are joined with values of this many bits, at most 15. Larger ones take a slower way.
    pub digit_bits: u32,
    /// Cells that are counted in one walk down a tree. Each has a value of two bytes, which should stay in the cache.
    pub walk_cells: usize,
    /// Cells counted at a time; their values should stay in the second-level cache.
    pub chunk_cells: usize,
    /// The sparse join reads a table of so many values without asking ahead.
    pub cached_values: usize,
    /// Placements that a worker generates at a time.
    pub chunk_placements: f64,
    /// The share of a band's tasks that its trees will serve.
    pub served: f64,
    /// To search for a leaf that will meet fewer partners than this in all takes longer than it saves.
    pub tests_worth_a_search: f64,
}

impl Tuning {
    pub const BEST: Tuning = Tuning {
        pick: Pick::Fastest,
        digit_bits: 15,
        walk_cells: 1_400_000,
        chunk_cells: 1_000_000,
        cached_values: 1 << 18,
        chunk_placements: 4e5,
        served: 1.0,
        tests_worth_a_search: 3e4,
    };

    /// For a worker that has so many `bytes` of cache, if that is known.
    pub fn within_cache(self, bytes: Option<usize>) -> Tuning {
        // A third is left to the leaves and the partners that pass through.
        let cells = bytes.map_or(usize::MAX, |bytes| bytes / 3);
        Tuning { walk_cells: self.walk_cells.min(cells), ..self }
    }
}

/// Which join a colour gets.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Fastest,
    /// Another than the fastest, and if it can be, one that shares no tree with it.
    Swapped,
    /// This one where it serves, and else the tiled one, which always does.
    Preferring(Join),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Dense,
    Tiled,
    Sparse,
}

/// From so many placements in a streamed group, a tree skips enough tests to pay for its tiles.
const TILED_GROUP: f64 = 50.0;

impl Context<'_> {
    pub(super) fn join(&self, colour: Colour) -> Join {
        if colour == Colour::Light && !self.band.goes_by_shape() {
            // `by_cell/` has no other way to count it.
            return Join::Dense;
        }
        let first_that_serves = |joins: &[Join]| joins.iter().copied().find(|&join| self.serves(join, colour));
        let picked = match (self.tuning.pick, self.fastest_join(colour)) {
            (Pick::Fastest, fastest) => Some(fastest),
            (Pick::Swapped, Join::Dense) => None,
            (Pick::Swapped, Join::Tiled) => first_that_serves(&[Join::Dense, Join::Sparse]),
            (Pick::Swapped, Join::Sparse) => first_that_serves(&[Join::Dense]),
            (Pick::Preferring(join), _) => first_that_serves(&[join]),
        };
        picked.unwrap_or(Join::Tiled)
    }

    pub(super) fn joins(&self) -> ByColour<Join> {
        ByColour::new(|colour| self.join(colour))
    }

    fn serves(&self, join: Join, colour: Colour) -> bool {
        match join {
            Join::Dense => self.band.outer.queens(colour).max(self.band.inner.queens(colour)) <= dense::MAX_QUEENS,
            Join::Tiled => true,
            // It gives a sum, and the light colour needs the count of each cell.
            Join::Sparse => colour == Colour::Heavy,
        }
    }

    /// The further a colour leads, the fewer of its pairs survive. The larger the board, the more do.
    fn fastest_join(&self, colour: Colour) -> Join {
        let queens = self.band.outer.queens(colour) + self.band.inner.queens(colour);
        let lead = (2 * queens).saturating_sub(self.n());
        let sparse_lead = match self.n() {
            ..=22 => 3,
            23..=24 if !self.band.goes_by_shape() => 4,
            23..=28 => 5,
            _ => 6,
        };
        let is_small = self.group_size(self.band.inner, colour) < TILED_GROUP;
        if lead >= sparse_lead {
            Join::Sparse
        } else if lead < 3 && is_small && self.serves(Join::Dense, colour) {
            Join::Dense
        } else {
            Join::Tiled
        }
    }
}
