//! Cuts the levels that slide into bands, and bands into numbered tasks.
//!
//! A band is one outer class, with some left and some right classes. Its right classes are cut into parts, and a task
//! is one part beside one or more inner classes.

use std::ops::Range;

use super::{level::Level, model::Extent, ring::Ranked};
use crate::plan::{
    Grid,
    outline::{Fingerprint, Section},
    task::{Axis, Band, Block, Blocks, Corner, Inner, Left, Outer, Right, Weights},
    v1::{black_queens, even_parts},
};

/// The shortest tasks take several inner classes where there would be more than this many.
const MOST_TASKS: usize = 3_800_000;

/// A short axis of columns fills the vectors badly. It costs about as much as if it had this many sets more.
const SETS_OF_OVERHEAD: usize = 32;

/// Where a band lies in its level. It has the inner classes from the first.
struct Cut {
    level: usize,
    outer: Outer,
    inner_end: usize,
    left: Range<usize>,
    right: Range<usize>,
    most_in_part: usize,
    tasks: Range<usize>,
}

pub struct ClassPlan {
    grid: Grid,
    levels: Vec<Level>,
    cuts: Vec<Cut>,
    /// No right class has a weight of its own.
    ones: Vec<u8>,
}

impl ClassPlan {
    pub fn new(grid: Grid, levels: Vec<Level>, extent: impl Fn(&Level) -> Extent) -> ClassPlan {
        let mut cuts: Vec<Cut> = Vec::new();
        for (index, level) in levels.iter().enumerate() {
            cuts.extend(cut(index, level, extent(level)));
        }
        number_tasks(&mut cuts, &levels);
        let ones = vec![1; levels.iter().map(|level| level.right.len()).max().unwrap_or(0)];
        ClassPlan { grid, levels, cuts, ones }
    }

    pub fn len(&self) -> usize {
        self.cuts.last().map_or(0, |cut| cut.tasks.end)
    }

    fn cut_of(&self, task: usize) -> &Cut {
        &self.cuts[self.cuts.partition_point(|cut| cut.tasks.end <= task)]
    }

    /// Modelled nanoseconds for each task.
    pub fn costs(&self) -> impl Iterator<Item = u128> {
        self.cuts.iter().flat_map(move |cut| {
            cut.tasks.clone().map(move |task| {
                let (inner, right) = cut.classes_of(task);
                cut.cost(&self.levels[cut.level], inner, right)
            })
        })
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
            fingerprint
                .add(axis.classes.axis().numbered_sets().flat_map(|(class, set)| [class as u64, set.heavy.into()]));
        }
        for Cut { level, outer, inner_end, left, right, most_in_part, tasks } in &self.cuts {
            fingerprint.add_sizes([left, right, tasks].iter().flat_map(|range| [range.start, range.end]));
            fingerprint.add_sizes([*level, outer.0, *inner_end, *most_in_part]);
        }
        fingerprint.add_some_weights(self, self.len());
        fingerprint
    }
}

/// The highest outer classes come first. They have the largest tasks, so the small ones are left to fill the end.
fn cut(index: usize, level: &Level, extent: Extent) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for outer in (0..level.outer.len()).map(Outer) {
        let live = level.live(outer);
        for left in even_parts(0..live.left.0, extent.left) {
            cuts.extend(even_parts(0..live.right.0, extent.right).map(|right| Cut {
                level: index,
                outer,
                inner_end: level.inner_end(outer),
                left: left.clone(),
                right,
                most_in_part: extent.part(left.len()),
                tasks: 0..0,
            }));
        }
    }
    cuts.reverse();
    cuts
}

/// Makes the tasks as short as they can be, while there are not too many.
fn number_tasks(cuts: &mut [Cut], levels: &[Level]) {
    let cost = |cut: &Cut| {
        let last_part = cut.part(cut.part_count() - 1);
        cut.cost(&levels[cut.level], cut.inner_end.saturating_sub(1)..cut.inner_end, last_part).max(1)
    };
    let costs_of_a_class: Vec<u128> = cuts.iter().map(cost).collect();
    let mut task_cost = costs_of_a_class.iter().copied().min().unwrap_or(0);
    loop {
        let mut next = 0;
        for (cut, cost) in cuts.iter_mut().zip(&costs_of_a_class) {
            let inner_per_task = (task_cost / cost).min(cut.inner_end as u128).max(1) as usize;
            cut.tasks = next..next + cut.inner_end.div_ceil(inner_per_task) * cut.part_count();
            next = cut.tasks.end;
        }
        if next <= MOST_TASKS {
            return;
        }
        task_cost += task_cost.div_ceil(8);
    }
}

fn classes<'a>(axis: &'a Ranked, classes: &Range<usize>) -> Axis<'a> {
    axis.classes.axis().part(classes.clone())
}

/// One of so many shares of `0..len`, as equal as can be.
fn share(len: usize, index: usize, of: usize) -> Range<usize> {
    len * index / of..len * (index + 1) / of
}

impl Cut {
    /// Modelled nanoseconds for some of its inner and right classes.
    fn cost(&self, level: &Level, inner: Range<usize>, right: Range<usize>) -> u128 {
        let outer = classes(&level.outer, &(self.outer.0..self.outer.0 + 1)).sets().len();
        let inner = classes(&level.inner, &inner).sets().len();
        let left = classes(&level.left, &self.left).sets().len() + SETS_OF_OVERHEAD;
        let right = classes(&level.right, &self.right).part(right).sets().len() + SETS_OF_OVERHEAD;
        (level.cell_time * (outer * inner * left * right) as f64) as u128
    }

    fn part_count(&self) -> usize {
        self.right.len().div_ceil(self.most_in_part)
    }

    /// Counted from the band's first right class.
    fn part(&self, part: usize) -> Range<usize> {
        share(self.right.len(), part, self.part_count())
    }

    /// The inner and the right classes of a task.
    fn classes_of(&self, task: usize) -> (Range<usize>, Range<usize>) {
        let parts = self.part_count();
        let position = task - self.tasks.start;
        (share(self.inner_end, position / parts, self.tasks.len() / parts), self.part(position % parts))
    }

    fn seen(&self, corner: Corner) -> Corner {
        corner.seen_from(Left(self.left.start), Right(self.right.start))
    }
}

impl Blocks for ClassPlan {
    fn band(&self, task: usize) -> Band<'_> {
        let cut = self.cut_of(task);
        let level = &self.levels[cut.level];
        Band {
            tasks: cut.tasks.clone(),
            rows: &self.grid.rows,
            outer: classes(&level.outer, &(cut.outer.0..cut.outer.0 + 1)),
            inner: classes(&level.inner, &(0..cut.inner_end)),
            left: classes(&level.left, &cut.left),
            right: classes(&level.right, &cut.right),
            left_parity: level.left_parity,
            live: vec![cut.seen(level.live(cut.outer))],
            right_weights: &self.ones[..cut.right.len()],
            right_parts: (0..cut.part_count()).map(|part| cut.part(part)).collect(),
        }
    }

    fn block(&self, task: usize) -> Block {
        let cut = self.cut_of(task);
        let weights = |_: Outer, inner: Inner| {
            let Weights { scale, doubled, live } = self.levels[cut.level].weights(cut.outer, inner);
            Weights { scale, doubled: cut.seen(doubled), live: cut.seen(live) }
        };
        let (inner, right) = cut.classes_of(task);
        Block::new(1, inner, right, weights)
    }
}
