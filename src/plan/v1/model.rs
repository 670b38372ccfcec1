//! Fixed models of size and time, fitted to measurements at n = 19 to 28.
//!
//! The plan is cut by them, so they use only correctly rounded float operations, on which every machine agrees.

use super::level::Level;
use crate::plan::task::Colour;

/// The mean number of placements of `queens` on given rows and columns of a quarter: the permutations, times the
/// chance that each pair of queens is safe.
pub fn group_size(n: usize, queens: usize) -> f64 {
    let pair_is_safe = (1.0 - 3.0 / n as f64).max(0.5);
    let mut size = 1.0;
    let mut queen_is_safe = 1.0;
    for placed in 0..queens {
        size *= (placed + 1) as f64 * queen_is_safe;
        queen_is_safe *= pair_is_safe;
    }
    size.max(1.0)
}

/// Nanoseconds for both colours of one cell. It grows with n, and only slowly as the colours grow apart.
pub fn cell_time(n: usize, level: &Level) -> f64 {
    let balanced = (group_size(n, (n + 1) / 4) * group_size(n, (n + 2) / 4)).sqrt();
    let heavy = group_size(n, level.outer.queens(Colour::Heavy));
    (1.0 + balanced * balanced.sqrt() / 25.0) * (1.0 + heavy / balanced / 16.0)
}
