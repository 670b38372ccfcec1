//! The linear relaxation, in which a square may hold any share of a queen.
//!
//! A search cannot count: that 17 rows do not fit into 16 columns, it learns only by trying every way. Where not even
//! shares fit, Farkas' lemma says that there are prices for the lines which prove it at a glance. Where they do fit,
//! they show the search which squares to prefer.
//!
//! Both come from one iteration, Chambolle and Pock's primal-dual method: a line that holds too much raises its price,
//! and squares on dear lines lose share. It is inexact, so it proves nothing itself; `certificate` does that.

use super::{certificate::refutes, residue::Residue};
use crate::base::{Cancel, Stopped};

/// The method converges if a price's step, times the squares of its line, times the lines of a square, is at most 1.
const STEP: f64 = 0.25;

/// Looks for a fractional solution on `squares`, for the rows and columns that they touch. Gives a share for each,
/// as near to a fit as the iterations came; or `None` if it is proved that there is no solution.
pub fn relax(
    residue: &Residue,
    squares: &[u32],
    iterations: u64,
    cancel: &Cancel,
) -> Result<Option<Vec<f64>>, Stopped> {
    let squares: Vec<_> = squares.iter().map(|&square| residue.squares[square as usize]).collect();
    let first_diagonal = 2 * residue.size;
    let mut lengths = vec![0.0; 6 * residue.size];
    for &line in squares.as_flattened() {
        lengths[usize::from(line)] += 1.0;
    }
    let lines: Vec<usize> = (0..lengths.len()).filter(|&line| lengths[line] > 0.0).collect();
    let mut shares: Vec<f64> = squares.iter().map(|&[row, ..]| 1.0 / lengths[usize::from(row)]).collect();
    let mut prices = vec![0.0; lengths.len()];
    let mut loads = vec![0.0; lengths.len()];
    let mut earlier_loads = vec![1.0; lengths.len()];
    let mut next_proof = 4;
    for iteration in 1..=iterations {
        cancel.check()?;
        for (lines, share) in squares.iter().zip(&mut shares) {
            let lines = lines.map(usize::from);
            *share = (*share - lines.iter().map(|&line| prices[line]).sum::<f64>()).max(0.0);
            lines.iter().for_each(|&line| loads[line] += *share);
        }
        let mut misfit = 0.0;
        for &line in &lines {
            let load = std::mem::take(&mut loads[line]);
            let expected_load = 2.0 * load - std::mem::replace(&mut earlier_loads[line], load);
            prices[line] += STEP * (expected_load - 1.0) / lengths[line];
            if line < first_diagonal {
                misfit += (load - 1.0).abs();
            } else {
                // A diagonal may stay empty.
                prices[line] = prices[line].max(0.0);
                misfit += (load - 1.0).max(0.0);
            }
        }
        // The more iterations are allowed, the closer a fit is asked for.
        if misfit < 1.0 / iterations as f64 {
            break;
        }
        // A try costs as much as an iteration, so they grow rarer.
        if iteration == next_proof {
            if refutes(&prices, &squares, residue.size) {
                return Ok(None);
            }
            next_proof += 2 + iteration / 4;
        }
    }
    Ok(Some(shares))
}
