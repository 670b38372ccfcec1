//! Cuts levels into bands, and bands into numbered tasks.

use std::ops::Range;

use super::{
    level::{Level, Ranked},
    model::{cell_time, group_size},
    orient::orient,
};
use crate::plan::{
    Grid,
    outline::{Fingerprint, Section},
    task::{Band, Block, Blocks, Colour, Corner, Inner, Left, Outer, Right, Weights},
};

/// What a band may hold of the heavy colour's placements, and of the light colour's.
const MOST_HEAVY: f64 = 1.6e7;
const MOST_LIGHT: f64 = 1.3e7;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Of the sets in a band.
    pub most_outer: usize,
    pub most_left: usize,
    /// Small tasks are joined until there are about this many at most.
    pub most_tasks: u128,
}

impl Limits {
    pub fn of(grid: &Grid) -> Limits {
        // On a small even board, wide bands would waste much along the edge that symmetry cuts.
        let n = grid.size();
        let most_outer = if n.is_multiple_of(2) && n <= 22 && grid.is_empty() { 16 } else { 32 };
        Limits { most_outer, most_left: 512, most_tasks: 1 << 21 }
    }
}

/// Where a band lies in its level.
struct Cut {
    level: usize,
    outer: Range<usize>,
    left: Range<usize>,
    inner: Range<usize>,
    tasks: Range<usize>,
    inner_per_task: usize,
    /// Modelled nanoseconds for one inner and one right set.
    strip_cost: u128,
}

pub struct BandPlan {
    /// The puzzle, or a reflection of it.
    grid: Grid,
    levels: Vec<Level>,
    cuts: Vec<Cut>,
}

impl BandPlan {
    pub fn new(grid: Grid, limits: Limits) -> BandPlan {
        let grid = orient(grid);
        let levels = if grid.is_dead() { Vec::new() } else { Level::all(&grid) };
        BandPlan::of_levels(grid, levels, limits)
    }

    pub fn of_levels(grid: Grid, levels: Vec<Level>, limits: Limits) -> BandPlan {
        let mut plan = BandPlan { levels, grid, cuts: Vec::new() };
        for level in 0..plan.levels.len() {
            let cuts = plan.cut(level, limits);
            // Bands grow along a level. Starting and ending with small ones keeps many threads busy at both ends.
            match level {
                0 => plan.cuts.extend(cuts),
                _ => plan.cuts.extend(cuts.into_iter().rev()),
            }
        }
        plan.number_tasks(limits.most_tasks);
        plan
    }

    fn cut(&self, index: usize, limits: Limits) -> Vec<Cut> {
        let n = self.grid.size();
        let level = &self.levels[index];
        let heavy_groups = (MOST_HEAVY / group_size(n, level.outer.queens(Colour::Heavy))) as usize;
        let light_groups = (MOST_LIGHT / group_size(n, level.outer.queens(Colour::Light))) as usize;
        let most_left = heavy_groups.clamp(1, limits.most_left).min(level.left.len());
        let most_outer = (heavy_groups / most_left).min(light_groups / level.right.len()).clamp(1, limits.most_outer);
        let widest = |axis: &Ranked, end: usize| end.checked_sub(1).map(|last| axis.spreads[last]);
        let mut cuts = Vec::new();
        for outer in even_parts(0..level.outer.len(), most_outer) {
            let last = Outer(outer.end - 1);
            let inner_end = level.inner_end(last);
            let Some(inner) = widest(&level.inner, inner_end) else { continue };
            let Some(right) = widest(&level.right, level.right_end(last, Inner(inner_end - 1))) else { continue };
            let others = level.outer.spreads[last.0] + right;
            for left in even_parts(level.wide_enough(&level.left, level.left_end(last), others + inner), most_left) {
                cuts.push(Cut {
                    level: index,
                    inner: level.wide_enough(&level.inner, inner_end, others + level.left.spreads[left.end - 1]),
                    // A strip of cells along the left axis has a fixed cost too, about that of 64 cells.
                    strip_cost: (cell_time(n, level) * (outer.len() * (left.len() + 64)) as f64) as u128,
                    outer: outer.clone(),
                    left,
                    tasks: 0..0,
                    inner_per_task: 1,
                });
            }
        }
        cuts
    }

    fn number_tasks(&mut self, most_tasks: u128) {
        let dearest: Vec<u128> = self.cuts.iter().map(|cut| self.dearest_inner_cost(cut)).collect();
        let total: u128 = self.cuts.iter().zip(&dearest).map(|(cut, cost)| cost * cut.inner.len() as u128).sum();
        let mut next = 0;
        for (cut, cost) in self.cuts.iter_mut().zip(dearest) {
            let inner_sets = (total / most_tasks).div_ceil(cost).clamp(1, cut.inner.len() as u128) as usize;
            // This many row sets fit side by side in 512 lanes, when each takes a multiple of 16.
            let side_by_side = 32 / cut.left.len().div_ceil(16);
            cut.inner_per_task = inner_sets.next_multiple_of(side_by_side);
            cut.tasks = next..next + cut.inner.len().div_ceil(cut.inner_per_task);
            next = cut.tasks.end;
        }
    }

    pub fn len(&self) -> usize {
        self.cuts.last().map_or(0, |cut| cut.tasks.end)
    }

    fn cut_of(&self, task: usize) -> &Cut {
        &self.cuts[self.cuts.partition_point(|cut| cut.tasks.end <= task)]
    }

    /// The right sets that can add anything to `cut` beside `inner`. Later inner sets never have fewer.
    fn right(&self, cut: &Cut, inner: Inner) -> Range<usize> {
        let level = &self.levels[cut.level];
        let outer = Outer(cut.outer.end - 1);
        let others = level.outer.spreads[outer.0] + level.inner.spreads[inner.0] + level.left.spreads[cut.left.end - 1];
        level.wide_enough(&level.right, level.right_end(outer, inner), others)
    }

    /// An inner set's own quarters cost about as much as eight strips.
    fn inner_cost(&self, cut: &Cut, inner: Inner) -> u128 {
        cut.strip_cost * (self.right(cut, inner).len() + 8) as u128
    }

    fn dearest_inner_cost(&self, cut: &Cut) -> u128 {
        self.inner_cost(cut, Inner(cut.inner.end - 1))
    }

    /// Modelled nanoseconds for each task.
    pub fn costs(&self) -> impl Iterator<Item = u128> {
        self.cuts.iter().flat_map(move |cut| {
            cut.tasks.clone().map(move |task| {
                let inner = cut.inner_of(task);
                self.inner_cost(cut, Inner(inner.start.midpoint(inner.end))) * inner.len() as u128
            })
        })
    }

    /// Modelled time of the whole count. Blocked squares leave fewer pairs to test, but as many cells to visit.
    pub fn nanoseconds(&self) -> f64 {
        let n = self.grid.size();
        let open = self.grid.rows.iter().filter(|row| row.count_ones() > 1);
        let density = open.clone().map(|row| row.count_ones()).sum::<u32>() as f64 / (n * open.count()).max(1) as f64;
        let pairs = (0..n / 4).fold(1.0, |share, _| share * density);
        let costs = self.cuts.iter().map(|cut| self.dearest_inner_cost(cut) * cut.inner.len() as u128);
        costs.sum::<u128>() as f64 * (0.2 + 0.8 * pairs)
    }

    /// One for each level.
    pub fn sections(&self) -> Vec<Section> {
        let section = |cuts: &[Cut]| Section {
            tasks: cuts[0].tasks.start..cuts[cuts.len() - 1].tasks.end,
            black_queens: black_queens(&self.grid, self.levels[cuts[0].level].black_queens),
        };
        self.cuts.chunk_by(|a, b| a.level == b.level).map(section).collect()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = self.grid.fingerprint();
        for axis in self.levels.iter().flat_map(Level::axes) {
            fingerprint.add(axis.classes.axis().sets().iter().map(|set| set.heavy.into()));
        }
        for Cut { level, outer, left, inner, tasks, .. } in &self.cuts {
            fingerprint.add_sizes([*level, outer.start, outer.end, left.start, left.end, inner.start, tasks.end]);
        }
        fingerprint.add_some_weights(self, self.len());
        fingerprint
    }
}

/// What a level with `black` such queens counts, as [`Section::black_queens`] has it.
pub fn black_queens(grid: &Grid, black: usize) -> Vec<usize> {
    match grid.size() {
        // A puzzle may have been reflected, which can swap its colours.
        _ if !grid.is_empty() => Vec::new(),
        n if n.is_multiple_of(2) && 2 * black < n => vec![black, n - black],
        _ => vec![black],
    }
}

impl Cut {
    fn inner_of(&self, task: usize) -> Range<usize> {
        let start = self.inner.start + (task - self.tasks.start) * self.inner_per_task;
        start..self.inner.end.min(start + self.inner_per_task)
    }
}

impl Blocks for BandPlan {
    fn band(&self, task: usize) -> Band<'_> {
        let cut = self.cut_of(task);
        let level = &self.levels[cut.level];
        let right = self.right(cut, Inner(cut.inner.end - 1));
        let live = |outer: usize| Corner {
            left: Left(level.left_end(Outer(outer)).saturating_sub(cut.left.start)),
            right: Right(right.len()),
        };
        Band {
            tasks: cut.tasks.clone(),
            rows: &self.grid.rows,
            outer: level.outer.classes.axis().part(cut.outer.clone()),
            inner: level.inner.classes.axis().part(cut.inner.clone()),
            left: level.left.classes.axis().part(cut.left.clone()),
            right: level.right.classes.axis().part(right.clone()),
            left_parity: 1,
            live: cut.outer.clone().map(live).collect(),
            right_weights: &level.right.weights[right],
            right_parts: Vec::new(),
        }
    }

    fn block(&self, task: usize) -> Block {
        let cut = self.cut_of(task);
        let inner = cut.inner_of(task);
        let right = self.right(cut, Inner(inner.end - 1));
        let first_right = self.right(cut, Inner(cut.inner.end - 1)).start;
        let weights = |outer: Outer, inner: Inner| {
            let Weights { scale, doubled, live } =
                self.levels[cut.level].weights(Outer(cut.outer.start + outer.0), Inner(cut.inner.start + inner.0));
            let [doubled, live] = [doubled, live].map(|end| end.seen_from(Left(cut.left.start), Right(first_right)));
            Weights { scale, doubled, live }
        };
        let seen_from =
            |first: usize, range: Range<usize>| range.start.saturating_sub(first)..range.end.saturating_sub(first);
        Block::new(cut.outer.len(), seen_from(cut.inner.start, inner), seen_from(first_right, right), weights)
    }
}

/// Cuts `range` into the fewest parts of at most `most`, as equal as can be.
pub fn even_parts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let parts = range.len().div_ceil(most);
    let cut = move |part: usize| range.start + range.len() * part / parts;
    (0..parts).map(move |part| cut(part)..cut(part + 1))
}
