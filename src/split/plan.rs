//! The plan: levels are cut into bands, and bands into numbered tasks.
//!
//! Ledgers store task numbers for good. Whatever changes which cells a number stands for, here, in `level.rs`,
//! `model.rs` or `orient.rs`, is a new plan version, and the old one must stay.

use std::ops::Range;

use super::{
    block::LANES,
    level::{Choice, Colour, Level, queens},
    model::{cell_time, group_size},
    orient::orient,
};
use crate::board::Grid;

/// Small tasks are joined until there are about this many at most.
const MOST_TASKS: u128 = 1 << 21;
/// What a band may hold of the heavy colour's placements, and of the light colour's.
const MOST_HEAVY: f64 = 1.6e7;
const MOST_LIGHT: f64 = 1.3e7;

/// A few outer sets by up to 512 lanes. Its quarters are built once, and shared by all its tasks.
#[derive(Debug)]
pub struct Band {
    pub level: usize,
    pub outer: Range<usize>,
    pub lanes: Range<usize>,
    pub inner: Range<usize>,
    pub tasks: Range<usize>,
    inner_per_task: usize,
    /// Modelled nanoseconds for one inner and one streamed set.
    line_cost: u128,
}

impl Band {
    /// Blocks of 16 cells along the lanes.
    pub fn width(&self) -> usize {
        self.lanes.len().div_ceil(16)
    }

    /// How many row sets fit side by side in one deck.
    pub fn pack(&self) -> usize {
        LANES / 16 / self.width()
    }
}

#[derive(Debug)]
pub struct SplitPlan {
    /// The puzzle, or a reflection of it.
    pub grid: Grid,
    pub levels: Vec<Level>,
    pub bands: Vec<Band>,
}

impl SplitPlan {
    pub fn new(grid: Grid) -> SplitPlan {
        // On a small even board, wide bands would waste much along the edge that symmetry cuts.
        let n = grid.size();
        let most_outer = if n.is_multiple_of(2) && n <= 22 && grid.is_symmetric() { 16 } else { 32 };
        SplitPlan::with_limits(grid, most_outer, LANES)
    }

    pub fn with_limits(grid: Grid, most_outer: usize, most_lanes: usize) -> SplitPlan {
        let grid = orient(grid);
        let levels = if grid.is_dead() { Vec::new() } else { Level::all(&grid) };
        let mut plan = SplitPlan { levels, grid, bands: Vec::new() };
        for level in 0..plan.levels.len() {
            let bands = plan.cut(level, most_outer, most_lanes);
            // Bands grow along a level. Starting and ending with small ones keeps many threads busy at both ends.
            match level {
                0 => plan.bands.extend(bands),
                _ => plan.bands.extend(bands.into_iter().rev()),
            }
        }
        plan.number_tasks();
        plan
    }

    fn cut(&self, index: usize, most_outer: usize, most_lanes: usize) -> Vec<Band> {
        let (n, level) = (self.grid.size(), &self.levels[index]);
        let heavy_groups = (MOST_HEAVY / group_size(n, queens(&level.outer, Colour::Heavy))) as usize;
        let light_groups = (MOST_LIGHT / group_size(n, queens(&level.outer, Colour::Light))) as usize;
        let most_lanes = heavy_groups.clamp(1, most_lanes).min(level.lanes.len());
        let most_outer = (heavy_groups / most_lanes).min(light_groups / level.streamed.len()).clamp(1, most_outer);
        let widest = |axis: &[Choice], end: usize| end.checked_sub(1).map(|last| axis[last].spread);
        let mut bands = Vec::new();
        for outer in even_parts(0..level.outer.len(), most_outer) {
            let (last, inner_end) = (outer.end - 1, level.inner_end(outer.end - 1));
            let Some(inner) = widest(&level.inner, inner_end) else { continue };
            let Some(streamed) = widest(&level.streamed, level.streamed_end(last, inner_end - 1)) else { continue };
            let others = level.outer[last].spread + streamed;
            for lanes in even_parts(level.wide_enough(&level.lanes, level.lanes_end(last), others + inner), most_lanes)
            {
                bands.push(Band {
                    level: index,
                    inner: level.wide_enough(&level.inner, inner_end, others + level.lanes[lanes.end - 1].spread),
                    // A line has a fixed cost too, about that of 64 cells.
                    line_cost: (cell_time(n, level) * (outer.len() * (lanes.len() + 64)) as f64) as u128,
                    outer: outer.clone(),
                    lanes,
                    tasks: 0..0,
                    inner_per_task: 1,
                });
            }
        }
        bands
    }

    fn number_tasks(&mut self) {
        let dearest: Vec<u128> = self.bands.iter().map(|band| self.inner_cost(band, band.inner.end - 1)).collect();
        let total: u128 = self.bands.iter().zip(&dearest).map(|(band, cost)| cost * band.inner.len() as u128).sum();
        let mut next = 0;
        for (band, cost) in self.bands.iter_mut().zip(dearest) {
            let inner_sets = (total / MOST_TASKS).div_ceil(cost).clamp(1, band.inner.len() as u128) as usize;
            band.inner_per_task = inner_sets.next_multiple_of(band.pack());
            band.tasks = next..next + band.inner.len().div_ceil(band.inner_per_task);
            next = band.tasks.end;
        }
    }

    pub fn tasks(&self) -> usize {
        self.bands.last().map_or(0, |band| band.tasks.end)
    }

    pub fn band_of(&self, task: usize) -> usize {
        self.bands.partition_point(|band| band.tasks.end <= task)
    }

    /// The inner sets of a task of `band`.
    pub fn inner(&self, band: &Band, task: usize) -> Range<usize> {
        let start = band.inner.start + (task - band.tasks.start) * band.inner_per_task;
        start..band.inner.end.min(start + band.inner_per_task)
    }

    /// The streamed sets that can add anything to `band` beside `inner`. Later inner sets never have fewer.
    pub fn streamed(&self, band: &Band, inner: usize) -> Range<usize> {
        let (level, outer) = (&self.levels[band.level], band.outer.end - 1);
        let others = level.outer[outer].spread + level.inner[inner].spread + level.lanes[band.lanes.end - 1].spread;
        level.wide_enough(&level.streamed, level.streamed_end(outer, inner), others)
    }

    /// An inner set's own quarters cost about as much as eight lines.
    fn inner_cost(&self, band: &Band, inner: usize) -> u128 {
        band.line_cost * (self.streamed(band, inner).len() + 8) as u128
    }

    /// Modelled nanoseconds for a task of `band`.
    pub fn cost(&self, band: &Band, task: usize) -> u128 {
        let inner = self.inner(band, task);
        self.inner_cost(band, inner.start.midpoint(inner.end)) * inner.len() as u128
    }

    /// Modelled time of the whole count. Blocked squares leave fewer pairs to test, but as many cells to visit.
    pub fn nanoseconds(&self) -> f64 {
        let n = self.grid.size();
        let open = self.grid.rows.iter().filter(|row| row.count_ones() > 1);
        let density = open.clone().map(|row| row.count_ones()).sum::<u32>() as f64 / (n * open.count()).max(1) as f64;
        let pairs = (0..n / 4).fold(1.0, |share, _| share * density);
        let costs = self.bands.iter().map(|band| self.inner_cost(band, band.inner.end - 1) * band.inner.len() as u128);
        costs.sum::<u128>() as f64 * (0.2 + 0.8 * pairs)
    }

    /// Everything that gives a task number its meaning.
    #[cfg(test)]
    pub fn describe(&self, add: &mut impl FnMut(&[u64])) {
        for level in &self.levels {
            for axis in [&level.outer, &level.inner, &level.lanes, &level.streamed] {
                add(&axis.iter().map(|choice| choice.heavy.into()).collect::<Vec<u64>>());
            }
        }
        for Band { level, outer, lanes, inner, tasks, .. } in &self.bands {
            add(&[*level, outer.start, outer.end, lanes.start, lanes.end, inner.start, tasks.end].map(|i| i as u64));
        }
    }
}

/// Cuts `range` into the fewest parts of at most `most`, as equal as can be.
pub fn even_parts(range: Range<usize>, most: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
    let (start, len) = (range.start, range.len());
    let parts = len.div_ceil(most);
    (0..parts).map(move |part| start + len * part / parts..start + len * (part + 1) / parts)
}
