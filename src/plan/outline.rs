//! What a plan hands over: its tasks, and what is known of them without running any.

use std::ops::Range;

use crate::plan::task::{Blocks, Inner, Outer, Tasks};

pub struct Outline {
    pub tasks: Tasks,
    pub costs: Costs,
    pub sections: Vec<Section>,
    /// Of what the task numbers stand for.
    pub fingerprint: Fingerprint,
}

/// A stretch of tasks of one kind.
#[derive(Clone, Debug)]
pub struct Section {
    pub tasks: Range<usize>,
    /// For the split on an empty board, the number of queens on black squares in the solutions that these tasks count.
    /// Where there are two numbers, half of the solutions have each.
    pub black_queens: Vec<usize>,
}

/// The modelled cost of every task. None is 0.
pub struct Costs {
    /// The cost of all tasks before each, and then the total. Under 2^80, so multiplying by a shard count fits.
    before: Vec<u128>,
}

impl FromIterator<u128> for Costs {
    fn from_iter<I: IntoIterator<Item = u128>>(costs: I) -> Costs {
        let mut before = vec![0];
        for (task, cost) in costs.into_iter().enumerate() {
            before.push(before[task] + cost);
        }
        Costs { before }
    }
}

impl Costs {
    pub fn tasks(&self) -> usize {
        self.before.len() - 1
    }

    pub fn of(&self, task: usize) -> u128 {
        self.of_all(task..task + 1)
    }

    pub fn of_all(&self, tasks: Range<usize>) -> u128 {
        self.before[tasks.end] - self.before[tasks.start]
    }

    /// The share of all work that `tasks` are.
    pub fn share(&self, tasks: impl Iterator<Item = usize>) -> f64 {
        tasks.map(|task| self.of(task)).sum::<u128>() as f64 / self.of_all(0..self.tasks()).max(1) as f64
    }

    /// The task that lies `position`, from 0 to 1, of the way through the work of `tasks`. There must be one.
    pub fn task_at(&self, tasks: Range<usize>, position: f64) -> usize {
        let offset = position * self.of_all(tasks.clone()) as f64;
        let start = self.before[tasks.start];
        tasks.start + self.before[tasks].partition_point(|&before| (before - start) as f64 <= offset) - 1
    }

    /// Cuts `tasks` into `parts` of equal cost, and returns those that start within the one numbered `part`.
    pub fn part(&self, tasks: Range<usize>, part: u128, parts: u128) -> Range<usize> {
        let cost = self.of_all(tasks.clone());
        let starts = &self.before[tasks.clone()];
        let cut = |part: u128| tasks.start + starts.partition_point(|&at| (at - starts[0]) * parts < cost * part);
        cut(part)..cut(part + 1)
    }
}

/// A hash that is written out here, so that no library's next version can change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    /// Each step can be undone, so two lists that differ in one number never hash alike. It wraps by design.
    pub fn add(&mut self, numbers: impl IntoIterator<Item = u64>) {
        for number in numbers {
            self.0 = (self.0.rotate_left(29) ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    pub fn add_sizes(&mut self, sizes: impl IntoIterator<Item = usize>) {
        self.add(sizes.into_iter().map(|size| size as u64));
    }

    /// The weights follow from a rule, so those of a few blocks stand for all.
    pub fn add_some_weights(&mut self, blocks: &dyn Blocks, tasks: usize) {
        for task in (0..tasks).step_by(tasks.div_ceil(32).max(1)) {
            let (band, block) = (blocks.band(task), blocks.block(task));
            self.add(band.right_weights.iter().map(|&weight| weight.into()));
            self.add_sizes([band.left_parity, block.inner.start, block.inner.end, block.right.start, block.right.end]);
            for outer in 0..band.outer.len() {
                let weights = block.weights(Outer(outer), Inner(block.inner.end - 1));
                self.add_sizes([weights.scale as usize, band.live[outer].left.0]);
                self.add_sizes([weights.doubled, weights.live].iter().flat_map(|end| [end.left.0, end.right.0]));
            }
        }
    }
}
