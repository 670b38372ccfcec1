//! Which method `auto` means. Shards that start apart must agree on that, so it depends on the puzzle alone.

use super::bands::{BandPlan, Limits};
use crate::{
    base::bits::members,
    plan::{Grid, Method},
};

/// What a board costs the vector search, on the scale of the split's model.
const NANOSECONDS_A_NODE: f64 = 0.5;
const PROBES: u32 = 256;

pub fn faster_method(rows: &[u32]) -> Method {
    faster_method_at(rows, NANOSECONDS_A_NODE)
}

pub fn faster_method_at(rows: &[u32], nanoseconds_a_node: f64) -> Method {
    let grid = Grid::propagated(rows);
    let split_wins = if grid.is_empty() {
        grid.size() >= 14
    } else {
        let backtracking = estimate_nodes(&grid) * nanoseconds_a_node;
        // Below a few milliseconds it is not worth planning the split.
        backtracking > 5e6 && BandPlan::new(grid.clone(), Limits::of(&grid)).nanoseconds() < backtracking
    };
    if split_wins { Method::Split } else { Method::Backtrack }
}

/// Knuth's estimate of the boards that a search visits.
fn estimate_nodes(grid: &Grid) -> f64 {
    let open = grid.open_rows();
    let mut random = WyRand(0);
    let mut nodes = 0.0;
    for _ in 0..PROBES {
        let mut probe = grid.clone();
        let mut breadth = 1.0;
        for &row in &open {
            let squares = probe.rows[row].count_ones();
            let Some(column) = members(probe.rows[row]).nth(random.below(squares)) else { break };
            probe.place(row, column);
            breadth *= f64::from(squares);
            nodes += breadth;
        }
    }
    nodes / f64::from(PROBES)
}

/// Wang Yi's generator, with the constants of wyhash 4.2. It wraps by design.
struct WyRand(u64);

impl WyRand {
    /// 0 where `limit` is.
    fn below(&mut self, limit: u32) -> usize {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        let fraction = product as u64 ^ (product >> 64) as u64;
        ((u128::from(fraction) * u128::from(limit)) >> 64) as usize
    }
}
