//! Ring classes: the sets of an axis, gathered so that no slide or reflection of the lines leads out of a class.
//!
//! Bend the lines of one parity into a ring. Sliding a set by two lines turns that ring, and reflecting the set flips
//! it. So a class is a set with all its turns and flips, and the sets that it leaves to the other colour are a class too.
//!
//! ```text
//!   ##.#..   .##.#.   ..##.#   #..##.   .#..##   #.#..#     the turns of a set on six lines
//!   ..#.##   .#.##.   #.##..   .##..#   ##..#.   #..#.#     and their flips
//! ```

use std::collections::BTreeMap;

use crate::plan::task::{ByColour, Classes, Lines};

/// The lines of one parity. A set of them has bit `i` for line `2 * i + parity`.
#[derive(Clone, Copy)]
pub struct Ring {
    len: usize,
    parity: usize,
}

/// The classes of one axis, by rank.
pub struct Ranked {
    pub classes: Classes,
    /// Symmetry keeps one block of each orbit by comparing these.
    pub ranks: Vec<Rank>,
    /// Whether swapping the colours leads to the same class.
    pub is_own_complement: Vec<bool>,
}

/// Small classes rank low, so that the bands, which are those of the highest class of a block, are mostly full.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Only where the colours are equal. As an outer class, one that is its own complement would cost twice as much.
    has_complement: bool,
    sets: usize,
    /// The least set of the class; where the colours are equal, of its complement too.
    least: u32,
}

/// Which classes to list where the colours are equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Complements {
    /// The colours are not equal.
    Unrelated,
    Both,
    LesserOnly,
}

impl Ring {
    pub fn new(n: usize, parity: usize) -> Ring {
        Ring { len: (n + 1 - parity) / 2, parity }
    }

    fn all(self) -> u32 {
        (1 << self.len) - 1
    }

    /// The least of the set's turns and flips, by which its class is known.
    fn least(self, set: u32) -> u32 {
        let flipped = set.reverse_bits().checked_shr(32 - self.len as u32).unwrap_or(0);
        let turned = |set: u32, by: usize| (set >> by | set << (self.len - by)) & self.all();
        (0..self.len).map(|by| turned(set, by).min(turned(flipped, by))).min().unwrap_or(0)
    }

    fn lines(self, heavy: u32) -> Lines {
        let spaced = |set: u32| (0..self.len).map(|i| (set >> i & 1) << (2 * i + self.parity)).sum();
        ByColour { heavy: spaced(heavy), light: spaced(self.all() ^ heavy) }
    }

    /// The ways to give `size` of the lines to the heavy colour.
    pub fn classes(self, size: usize, complements: Complements) -> Ranked {
        let mut sets_by_least: BTreeMap<u32, Vec<Lines>> = BTreeMap::new();
        for set in (0..=self.all()).filter(|set| set.count_ones() as usize == size) {
            sets_by_least.entry(self.least(set)).or_default().push(self.lines(set));
        }
        let mut classes: Vec<(Rank, Vec<Lines>)> = Vec::new();
        for (least, sets) in sets_by_least {
            let complement = if complements == Complements::Unrelated { least } else { self.least(self.all() ^ least) };
            if complements != Complements::LesserOnly || least <= complement {
                classes.push((
                    Rank { has_complement: complement != least, sets: sets.len(), least: least.min(complement) },
                    sets,
                ));
            }
        }
        classes.sort_by_key(|&(rank, _)| rank);
        let ranks: Vec<Rank> = classes.iter().map(|&(rank, _)| rank).collect();
        let is_own_complement = |rank: &Rank| complements != Complements::Unrelated && !rank.has_complement;
        Ranked {
            is_own_complement: ranks.iter().map(is_own_complement).collect(),
            ranks,
            classes: classes.into_iter().map(|(_, sets)| sets).collect(),
        }
    }
}

impl Ranked {
    pub fn len(&self) -> usize {
        self.ranks.len()
    }

    pub fn count_below(&self, rank: Rank) -> usize {
        self.ranks.partition_point(|&other| other < rank)
    }

    pub fn count_up_to(&self, rank: Rank) -> usize {
        self.ranks.partition_point(|&other| other <= rank)
    }
}
