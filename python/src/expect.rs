//! What is known of an array's chance to fit before any work is done.

use pyo3::prelude::*;

use crate::board::Board;

/// They take some milliseconds.
const PROBES: u32 = 20_000;
const STANDARD_ERRORS: f64 = 5.0;

#[pyfunction]
pub fn available_memory() -> Option<u64> {
    nqueens::available_memory()
}

/// A cautious guess at the least number of solutions of a puzzle up to size 32, by Knuth's estimate of a search tree.
#[pyfunction]
pub fn fewest_solutions(puzzle: &Board) -> f64 {
    let n = puzzle.0.size();
    if !(1..=32).contains(&n) {
        return 0.0;
    }
    let mut rows = vec![(1u64 << n) - 1; n];
    puzzle.0.queens().iter().for_each(|queen| rows[queen.row as usize] &= 1 << queen.column);
    puzzle.0.blocked().iter().for_each(|square| rows[square.row as usize] &= !(1 << square.column));
    let mut random = fastrand::Rng::with_seed(0);
    let guesses: Vec<f64> = (0..PROBES).map(|_| probe(&rows, &mut random)).collect();
    let mean = guesses.iter().sum::<f64>() / f64::from(PROBES);
    let standard_error = guesses.iter().map(|guess| (guess - mean).powi(2)).sum::<f64>().sqrt() / f64::from(PROBES);
    (mean - STANDARD_ERRORS * standard_error).max(0.0)
}

/// Places queens at random, each in the row with the fewest free squares. The product of the numbers of choices is, on
/// average, the number of solutions.
fn probe(rows: &[u64], random: &mut fastrand::Rng) -> f64 {
    let mut open: Vec<(usize, u64)> = rows.iter().copied().enumerate().collect();
    let mut product = 1.0;
    while let Some(tightest) = (0..open.len()).min_by_key(|&index| open[index].1.count_ones()) {
        let (row, mut free) = open.swap_remove(tightest);
        if free == 0 {
            return 0.0;
        }
        product *= f64::from(free.count_ones());
        (0..random.u32(..free.count_ones())).for_each(|_| free &= free - 1);
        let queen = 1 << free.trailing_zeros();
        for (other, free) in &mut open {
            let distance = other.abs_diff(row);
            *free &= !(queen | queen << distance | queen >> distance);
        }
    }
    product
}
