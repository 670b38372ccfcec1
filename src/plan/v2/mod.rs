//! Plan 2: tasks in which each colour need be counted only once a shape. No number that it computes may change;
//! `tests/vectors/plan-2.tsv` holds it to that.
//!
//! Plan 1 ranks the sets of an axis one by one. Here they go in the classes of `ring.rs`, so all the cells that need
//! the count of one shape fall in one task. Only the empty board has shapes; a puzzle, a search by backtracking and
//! the most lopsided levels keep plan 1's tasks. All get shards that nest.

mod bands;
mod level;
mod model;
mod ring;

use std::ops::Range;

use bands::ClassPlan;
use level::Level;
pub use model::Extent;

use super::{
    Grid, Method,
    outline::{Outline, Section},
    v1::{self, BandPlan, Limits},
};
use crate::plan::task::{Axis, Band, Block, Blocks, Tasks};

/// The lopsided levels are a small part of the work, and get this many of its tasks at most.
const MOST_LOPSIDED_TASKS: u128 = 1 << 19;

/// Stretches of each section that a shard gets. That does not depend on the number of shards, so `I/K` is exactly
/// `2I-1` and `2I` of `2K`, and likewise for any factor.
pub const PASSES: u128 = 4;

/// Fitted to puzzles of n = 16 to 21 with one to four queens, of which plan 1's figure sends too many to backtracking.
const NANOSECONDS_A_NODE: f64 = 1.1;

pub fn faster_method(rows: &[u32]) -> Method {
    v1::faster_method_at(rows, NANOSECONDS_A_NODE)
}

/// Otherwise it has the very tasks of plan 1, and only deals them out to other shards.
pub fn has_own_tasks(rows: &[u32], method: Method) -> bool {
    let grid = Grid::propagated(rows);
    method == Method::Split && grid.is_empty() && !grid.is_dead()
}

pub fn outline(rows: &[u32], method: Method) -> Outline {
    if has_own_tasks(rows, method) {
        return outline_of_empty_board(Grid::propagated(rows), model::slides, Extent::new);
    }
    v1::outline(rows, method)
}

pub fn outline_of_empty_board(
    grid: Grid,
    slides: fn(usize, usize) -> bool,
    extent: impl Fn(usize, Axis<'_>) -> Extent,
) -> Outline {
    let n = grid.size();
    let (sliding, lopsided): (Vec<v1::Level>, Vec<v1::Level>) =
        v1::Level::all(&grid).into_iter().partition(|level| slides(n, level.heavy_queens()));
    let sliding = sliding.iter().map(|level| Level::new(n, level)).collect();
    let limits = Limits { most_tasks: MOST_LOPSIDED_TASKS, ..Limits::of(&grid) };
    let lopsided = BandPlan::of_levels(grid.clone(), lopsided, limits);
    let sliding = ClassPlan::new(grid, sliding, |level| extent(n, level.outer.classes.axis()));

    let mut sections = sliding.sections();
    let renumbered = |section: Section| Section { tasks: after(sliding.len(), section.tasks), ..section };
    sections.extend(lopsided.sections().into_iter().map(renumbered));
    let mut fingerprint = sliding.fingerprint();
    fingerprint.add([lopsided.fingerprint().0]);
    let costs = sliding.costs().chain(lopsided.costs()).collect();
    Outline { costs, sections, fingerprint, tasks: Tasks::Blocks(Box::new(EmptyBoard { sliding, lopsided })) }
}

/// The tasks of `lopsided` are numbered after those of `sliding`.
struct EmptyBoard {
    sliding: ClassPlan,
    lopsided: BandPlan,
}

impl Blocks for EmptyBoard {
    fn band(&self, task: usize) -> Band<'_> {
        let Some(later) = task.checked_sub(self.sliding.len()) else { return self.sliding.band(task) };
        let band = self.lopsided.band(later);
        Band { tasks: after(self.sliding.len(), band.tasks), ..band }
    }

    fn block(&self, task: usize) -> Block {
        task.checked_sub(self.sliding.len())
            .map_or_else(|| self.sliding.block(task), |later| self.lopsided.block(later))
    }
}

fn after(earlier: usize, tasks: Range<usize>) -> Range<usize> {
    earlier + tasks.start..earlier + tasks.end
}
