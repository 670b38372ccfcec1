//! Choices that change the speed and never the result.

use super::prefetch::Needed;

/// With so many bytes, as Zen 4 has and Zen 3 has not, most of a sheet can wait in the second-level cache.
pub const LARGE_SECOND_LEVEL: usize = 1 << 20;

/// Tests vary these, to reach on a small board what only a large one needs.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub pick: Pick,
    /// Trees are joined with values of this many bits, at most 15. Larger ones take a slower way.
    pub digit_bits: u32,
    /// Cells that are counted in one walk down a tree. Each has a value of two bytes, which should stay in the cache.
    pub walk_cells: usize,
    /// The bytes of a core's second-level cache.
    pub second_level: usize,
    /// Cells counted at a time; their values should stay in the second-level cache.
    pub chunk_cells: usize,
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
        second_level: LARGE_SECOND_LEVEL,
        chunk_cells: 1_000_000,
        chunk_placements: 4e5,
        served: 1.0,
        tests_worth_a_search: 3e4,
    };

    pub const SWAPPED: Tuning = Tuning { pick: Pick::Swapped, ..Tuning::BEST };

    /// For a worker that has so many `bytes` of cache, on a core with such a `second_level`.
    pub fn within_cache(self, bytes: usize, second_level: usize) -> Tuning {
        // A third is left to the leaves and the partners that pass through.
        Tuning { walk_cells: self.walk_cells.min(bytes / 3), second_level, ..self }
    }

    /// How a tile asks for what it reads of sheets with so many `rows` of 64 bytes. If they fit the cache, it need not.
    pub fn fetch(self, rows: usize) -> Option<Needed> {
        match self.second_level {
            ..LARGE_SECOND_LEVEL => Some(Needed::Now),
            bytes => (64 * rows > bytes).then_some(Needed::Later),
        }
    }
}

/// Which join a colour gets. That is no part of a plan.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Fastest,
    /// Another than the fastest, and mostly one that shares no tree with it.
    Swapped,
    /// This one where it serves, and else the tiled one, which always does.
    #[cfg_attr(not(test), expect(dead_code))]
    Preferring(Join),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Dense,
    Tiled,
    Sparse,
}
