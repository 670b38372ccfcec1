//! The subtrees of a count.
//!
//! Ledgers store their numbers for good. Whatever changes them is a new plan version, and the old one must stay.

use cpu_time::ThreadTime;

use super::search::{CountingSearch, Step};
use crate::{
    bits::members,
    board::Grid,
    cancel::{Cancel, Stopped},
    kernel::{Isa, with_simd},
};

/// A subtree with no more open rows than this is too small to split.
const FEWEST_ROWS: usize = 10;

/// Queens already placed, as row and column, and how many subtrees of the whole board this one stands for.
#[derive(Debug)]
struct Subtree {
    queens: Vec<(u8, u8)>,
    weight: u8,
}

#[derive(Debug)]
pub struct SubtreePlan {
    grid: Grid,
    subtrees: Vec<Subtree>,
}

impl SubtreePlan {
    pub fn new(grid: Grid) -> SubtreePlan {
        let n = grid.size();
        let whole = || vec![Subtree { queens: Vec::new(), weight: 1 }];
        let subtrees = if grid.is_symmetric() && n > 1 { edge_subtrees(n) } else { whole() };
        let mut plan = SubtreePlan { grid, subtrees };
        let enough = if n < 20 { 1 << 11 } else { 1 << 15 };
        while plan.subtrees.len() < enough && plan.split_next_row() {}
        // Neighbours are alike in size. Scattered, any stretch of numbers is a fair sample of the work, which is what
        // shards and the time left rely on.
        let mut numbered: Vec<(u32, Subtree)> = (0..).zip(plan.subtrees).collect();
        numbered.sort_by_key(|(number, _)| number.wrapping_mul(0x9e37_79b9));
        SubtreePlan { subtrees: numbered.into_iter().map(|(_, subtree)| subtree).collect(), ..plan }
    }

    /// Splits each subtree on its first open row, and says whether any was large enough for that.
    fn split_next_row(&mut self) -> bool {
        let (mut finer, mut split) = (Vec::new(), false);
        for subtree in std::mem::take(&mut self.subtrees) {
            let grid = self.narrowed(&subtree);
            let open = open_rows(&grid);
            if grid.is_dead() {
                continue;
            } else if open.len() <= FEWEST_ROWS {
                finer.push(subtree);
                continue;
            }
            split = true;
            finer.extend(members(grid.rows[open[0]]).map(|column| Subtree {
                queens: [&subtree.queens[..], &[(open[0] as u8, column as u8)]].concat(),
                weight: subtree.weight,
            }));
        }
        self.subtrees = finer;
        split
    }

    fn narrowed(&self, subtree: &Subtree) -> Grid {
        let mut grid = self.grid.clone();
        subtree.queens.iter().for_each(|&(row, column)| grid.place(row.into(), column.into()));
        grid.propagate();
        grid
    }

    pub fn tasks(&self) -> usize {
        self.subtrees.len()
    }

    /// Everything that gives a task number its meaning.
    #[cfg(test)]
    pub fn describe(&self, add: &mut impl FnMut(&[u64])) {
        for Subtree { queens, weight } in &self.subtrees {
            queens.iter().for_each(|&(row, column)| add(&[row.into(), column.into(), (*weight).into()]));
        }
    }

    /// The puzzle, and the queens and the weight of one of its subtrees.
    pub(super) fn parts(&self, task: usize) -> (&Grid, &[(u8, u8)], u128) {
        (&self.grid, &self.subtrees[task].queens, self.subtrees[task].weight.into())
    }

    pub fn run(&self, isa: Isa, task: usize, search: &mut CountingSearch, cancel: &Cancel) -> Result<u128, Stopped> {
        let subtree = &self.subtrees[task];
        Ok(count(isa, &self.narrowed(subtree), search, cancel)? * u128::from(subtree.weight))
    }

    /// Estimates the seconds that a task takes, from one random part of it that is quick to search.
    pub fn sample(&self, isa: Isa, task: usize, rng: &mut fastrand::Rng, cancel: &Cancel) -> Result<f64, Stopped> {
        let (mut grid, mut parts) = (self.narrowed(&self.subtrees[task]), 1.0);
        while !grid.is_dead() && open_rows(&grid).len() > 16 {
            parts *= descend(&mut grid, rng);
        }
        let (mut search, start) = (CountingSearch::default(), ThreadTime::now());
        std::hint::black_box(count(isa, &grid, &mut search, cancel)?);
        Ok(parts * start.elapsed().as_secs_f64())
    }
}

/// The rows of a propagated grid that still have a choice.
fn open_rows(grid: &Grid) -> Vec<usize> {
    (0..grid.size()).filter(|&row| grid.rows[row].count_ones() > 1).collect()
}

/// Puts a queen at random on the first open row, and returns how many squares it had.
fn descend(grid: &mut Grid, rng: &mut fastrand::Rng) -> f64 {
    let row = open_rows(grid)[0];
    let columns: Vec<usize> = members(grid.rows[row]).collect();
    grid.place(row, columns[rng.usize(..columns.len())]);
    grid.propagate();
    columns.len() as f64
}

/// Knuth's estimate of the boards that a search of a propagated `grid` visits. It is seeded, so it depends on the
/// puzzle alone.
pub fn estimate_nodes(grid: &Grid) -> f64 {
    const PROBES: u32 = 256;
    let (mut rng, mut nodes, open) = (fastrand::Rng::with_seed(0), 0.0, open_rows(grid));
    for _ in 0..PROBES {
        let (mut probe, mut breadth) = (grid.clone(), 1.0);
        for &row in &open {
            let squares = probe.rows[row].count_ones() as usize;
            let Some(column) = members(probe.rows[row]).nth(rng.usize(..squares.max(1))) else { break };
            probe.place(row, column);
            breadth *= squares as f64;
            nodes += breadth;
        }
    }
    nodes / f64::from(PROBES)
}

/// Propagation has already taken the placed queens' squares from the open rows, so the search skips their rows.
fn count(isa: Isa, grid: &Grid, search: &mut CountingSearch, cancel: &Cancel) -> Result<u128, Stopped> {
    let rows = open_rows(grid);
    if grid.is_dead() || rows.is_empty() {
        return Ok((!grid.is_dead()).into());
    }
    let step = |(index, &row): (usize, &usize)| Step {
        allowed: grid.rows[row],
        distance: (row - rows[index.saturating_sub(1)]) as u32,
    };
    let steps: Vec<Step> = rows.iter().enumerate().map(step).collect();
    let (mut total, root) = (0u128, std::iter::once([0; 3]));
    with_simd!(isa, simd => search.run(simd, &steps, root, cancel, |boards| total += boards.len() as u128))?;
    Ok(total)
}

/// The queens of the first and last row and column, once for each class under the eight symmetries.
///
/// A symmetry maps edges to edges, so it maps these subtrees onto each other, and a class counts as often as it has
/// members. No solution needs to be looked at.
fn edge_subtrees(n: usize) -> Vec<Subtree> {
    let last = n as u8 - 1;
    let mut subtrees = Vec::new();
    // Of the eight images, the least starts with the edge queen nearest to a corner.
    for top in 0..=last / 2 {
        let positions = top..=last - top;
        let pairs = positions.clone().flat_map(|a| positions.clone().map(move |b| (a, b)));
        for (right, bottom, left) in pairs.flat_map(|(a, b)| positions.clone().map(move |c| (a, b, c))) {
            // Each edge is read clockwise, so a quarter turn rotates the four, and a mirror reverses them.
            let queens = [(0, top), (right, last), (last, last - bottom), (last - left, 0)];
            let attacks = |(r, c): (u8, u8), (s, d): (u8, u8)| {
                (r, c) != (s, d) && (r == s || c == d || r.abs_diff(s) == c.abs_diff(d))
            };
            if (0..4).any(|a| (0..a).any(|b| attacks(queens[a], queens[b]))) {
                continue;
            }
            let edges = [top, right, bottom, left];
            let mirror = [top, left, bottom, right].map(|position| last - position);
            let turned = |four: [u8; 4]| (0..4).map(move |turns| [0, 1, 2, 3].map(|edge| four[(edge + turns) % 4]));
            let images = turned(edges).chain(turned(mirror));
            if images.clone().all(|image| edges <= image) {
                let weight = 8 / images.filter(|&image| image == edges).count() as u8;
                subtrees.push(Subtree { queens: queens.to_vec(), weight });
            }
        }
    }
    subtrees
}
