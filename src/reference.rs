//! For tests: the naive solver that they trust, puzzles to try it on, and a way to run a plan without threads.

use crate::{
    base::{Cancel, LoopCoverage},
    plan::{
        Choice, Grid, Method, Plan, Version,
        task::{Blocks, Tasks},
    },
    run::engine::{Engine, Worker},
};

pub fn plan(grid: &Grid, method: Method, version: u32) -> Plan {
    Plan::new(&grid.rows, Choice { method, version: Some(Version::new(version).unwrap()) })
}

pub fn blocks(plan: &Plan) -> &dyn Blocks {
    let Tasks::Blocks(blocks) = plan.tasks() else { panic!("this is no plan for the split") };
    &**blocks
}

/// The count of each of the first `tasks`, on this thread.
pub fn task_counts(engine: &dyn Engine, tasks: usize) -> Vec<u128> {
    let cancel = Cancel::new();
    let mut worker = Worker::new(&cancel);
    let mut counts = vec![];
    while counts.len() < tasks {
        let counter = engine.prepare(counts.len(), &cancel).unwrap();
        let bundle = counts.len()..engine.siblings(counts.len()).end.min(tasks);
        counts.extend(bundle.map(|task| counter(task, &mut worker, &mut LoopCoverage::Whole).unwrap()));
    }
    counts
}

/// Every solution, in order, by comparing each new queen with each earlier one.
pub fn solutions(grid: &Grid) -> Vec<Vec<u32>> {
    fn extend(grid: &Grid, queens: &mut Vec<u32>, found: &mut Vec<Vec<u32>>) {
        let row = queens.len();
        if row == grid.size() {
            return found.push(queens.clone());
        }
        for column in (0..grid.size() as u32).filter(|&column| grid.allows(row, column as usize)) {
            if queens.iter().enumerate().all(|(r, &c)| c != column && c.abs_diff(column) as usize != row - r) {
                queens.push(column);
                extend(grid, queens, found);
                queens.pop();
            }
        }
    }
    let mut found = vec![];
    if grid.size() > 0 {
        extend(grid, &mut vec![], &mut found);
    }
    found
}

/// Some blocked squares, and perhaps a few fixed queens.
pub fn random_grid(rng: &mut fastrand::Rng, largest: usize) -> Grid {
    let n = rng.usize(1..=largest).max(rng.usize(1..=largest));
    let mut grid = Grid::empty(n);
    for _ in 0..rng.usize(0..=n * n / 3) {
        grid.rows[rng.usize(0..n)] &= !(1 << rng.usize(0..n));
    }
    for _ in 0..rng.usize(0..4).saturating_sub(1) {
        grid.rows[rng.usize(0..n)] &= 1 << rng.usize(0..n);
    }
    grid
}

pub fn grid_with_queen(n: usize, (row, column): (usize, usize)) -> Grid {
    let mut grid = Grid::empty(n);
    grid.place(row, column);
    grid
}

/// A solvable puzzle in which each line has squares of one colour only, and `heavy` rows are white.
pub fn grid_with_colours(rng: &mut fastrand::Rng, n: usize, heavy: usize) -> Grid {
    let is_white = |row: usize, column: usize| (row + column) % 2 == 1;
    let faults = |columns: &[usize]| {
        let attacks = (0..n).map(|a| (0..a).filter(|&b| columns[a].abs_diff(columns[b]) == a - b).count());
        attacks.sum::<usize>() + (0..n).filter(|&row| is_white(row, columns[row])).count().abs_diff(heavy)
    };
    // Odd boards have an even number of white queens, so an odd `heavy` means black.
    if heavy % 2 == 1 {
        return grid_with_colours(rng, n, n - heavy);
    }
    let mut columns: Vec<usize> = (0..n).collect();
    let mut now = faults(&columns);
    while now > 0 {
        let (a, b) = (rng.usize(0..n), rng.usize(0..n));
        columns.swap(a, b);
        let then = faults(&columns);
        if then <= now || (then == now + 1 && rng.u32(0..200) == 0) { now = then } else { columns.swap(a, b) }
    }
    let mut grid = Grid { rows: columns.iter().map(|column| 1 << column).collect() };
    for _ in 0..8 * n {
        let (row, other) = (rng.usize(0..n), rng.usize(0..n));
        if row % 2 == other % 2 && is_white(row, columns[row]) == is_white(other, columns[other]) {
            grid.rows[row] |= 1 << columns[other];
        }
    }
    grid
}
