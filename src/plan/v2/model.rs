//! Fixed models of size and time, fitted to measurements at n = 20 to 28.
//!
//! As in plan 1, they use only correctly rounded float operations, on which every machine agrees.

use crate::plan::{
    task::{Axis, Colour},
    v1,
};

/// What a band may hold of the heavy colour's placements, and of the light colour's. At n = 28 it fits in 1.5 GiB.
const MOST_HEAVY: f64 = 4e7;
const MOST_LIGHT: f64 = 1.2e7;

/// More right classes would make a task no faster for its size, and leave a band too few for 192 threads.
const MOST_IN_PART: usize = 24;

/// The most classes of columns that a band takes.
#[derive(Clone, Copy)]
pub struct Extent {
    pub left: usize,
    pub right: usize,
    /// For a task: the left classes times the right ones.
    pub task: usize,
}

impl Extent {
    /// For the level with this `outer` axis.
    pub fn new(n: usize, outer: Axis<'_>) -> Extent {
        // A task's table of light counts must fit in a thread's memory, and a small count needs enough tasks.
        let cells: usize = match n {
            ..=20 => 20_000_000,
            21..=22 => 60_000_000,
            _ => 140_000_000,
        };
        // A class has about n sets. An odd board has about half as many shapes for its cells.
        let task = (cells * (1 + n % 2) / n.pow(4)).max(1);
        let queens = |colour: Colour| outer.queens(colour);
        // On an even board, reflections add sets that lie one line off it.
        let sets = |colour: Colour| (if n.is_multiple_of(2) { n + 2 * queens(colour) } else { n }) as f64;
        let placements = |colour: Colour| sets(colour) * v1::group_size(n, queens(colour));
        let left = MOST_HEAVY / (placements(Colour::Heavy) * sets(Colour::Heavy));
        let right = MOST_LIGHT / (placements(Colour::Light) * 0.55 * n as f64);
        Extent { left: (left as usize).clamp(1, (2 * task).isqrt()), right: (right as usize).max(1), task }
    }

    /// The most right classes of a task, in a band with this many left ones.
    pub fn part(self, left: usize) -> usize {
        (self.task / left).clamp(1, MOST_IN_PART)
    }
}

/// Nanoseconds for both colours of one cell. On an odd board there are four cells for each of plan 1's.
pub fn cell_time(n: usize, level: &v1::Level) -> f64 {
    let lead = 2 * level.heavy_queens() - n;
    v1::cell_time(n, level) * (1.0 + lead as f64 / 6.0) * if n.is_multiple_of(2) { 0.2 } else { 0.1 }
}

/// Whether a level is faster in classes than as plan 1 has it.
///
/// The more queens a colour has, the less room it has to slide, and the more plan 1 gains by its bound on spread. An
/// odd board has the reflections in both plans, so there the slides alone must pay for the fold. Past 20 queens, even
/// one class of each axis would not fit in memory.
pub fn slides(n: usize, heavy_queens: usize) -> bool {
    let most = match n {
        ..=24 if n.is_multiple_of(2) => 2 * n / 3,
        ..=24 => n.div_ceil(2),
        25 => 15,
        26 | 27 => 18,
        29 | 31 => 19,
        _ => 20,
    };
    heavy_queens <= most
}

/// On an odd board, black has a queen more on the even rows than on the odd. Where many pairs survive, it is cheaper to
/// slice the smaller quarter.
pub fn outer_parity(n: usize, heavy_queens: usize) -> usize {
    let most_lead = if n < 29 { 3 } else { 5 };
    usize::from(n % 2 == 1 && 2 * heavy_queens - n <= most_lead)
}
