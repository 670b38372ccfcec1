//! Recounts a task by searching each colour depth-first. It shares the plan with the joins, and no other code.

use std::collections::HashMap;

use super::{level::Colour, plan::SplitPlan};
use crate::{
    bits::members,
    board::Grid,
    cancel::{Cancel, Stopped},
};

pub fn recount(plan: &SplitPlan, task: usize, cancel: &Cancel) -> Result<u128, Stopped> {
    let band = &plan.bands[plan.band_of(task)];
    let level = &plan.levels[band.level];
    let mut total: u128 = 0;
    for inner in plan.inner(band, task) {
        for outer in band.outer.clone() {
            let (outer_rows, inner_rows) = (level.outer[outer], level.inner[inner]);
            let table = |lane_rows: u32, streamed_rows: u32, colour: Colour| {
                let lanes = level.lanes[band.lanes.clone()].iter().zip(0..).map(|(set, i)| (set.lines(colour), i));
                let streamed = level.streamed.iter().zip(0..).map(|(set, i)| (set.lines(colour), i));
                Search::new(&plan.grid, [lane_rows, streamed_rows], lanes.collect(), streamed.collect(), cancel).run()
            };
            let heavy = table(outer_rows.heavy, inner_rows.heavy, Colour::Heavy)?;
            let light = table(inner_rows.light, outer_rows.light, Colour::Light)?;
            let weights = level.weights(outer, inner);
            for (cell, (&heavy, &light)) in heavy.iter().zip(&light).enumerate() {
                let (lane, weights) =
                    (band.lanes.start + cell / level.streamed.len(), weights(cell % level.streamed.len()));
                let weight = weights.scale * (u32::from(lane < weights.doubled) + u32::from(lane < weights.live));
                total += u128::from(heavy) * u128::from(light) * u128::from(weight);
            }
        }
    }
    Ok(total)
}

/// One colour's placements, counted by their odd and their even columns.
struct Search<'a> {
    n: usize,
    /// Each row with the columns that it may use. Those on odd columns come first.
    rows: Vec<(usize, u32)>,
    on_odd_columns: usize,
    lanes: HashMap<u32, usize>,
    streamed: HashMap<u32, usize>,
    /// A count is at most 12! * 12! < 2^58.
    counts: Vec<u64>,
    cancel: &'a Cancel,
}

impl<'a> Search<'a> {
    const ODD: u32 = 0xaaaa_aaaa;

    fn new(
        grid: &Grid,
        [on_odd, on_even]: [u32; 2],
        lanes: HashMap<u32, usize>,
        streamed: HashMap<u32, usize>,
        cancel: &'a Cancel,
    ) -> Search<'a> {
        let odd = members(on_odd).map(|row| (row, grid.rows[row] & Search::ODD));
        let rows = odd.chain(members(on_even).map(|row| (row, grid.rows[row] & !Search::ODD))).collect();
        let (counts, on_odd_columns) = (vec![0; lanes.len() * streamed.len()], on_odd.count_ones() as usize);
        Search { n: grid.size(), rows, on_odd_columns, lanes, streamed, counts, cancel }
    }

    fn run(mut self) -> Result<Vec<u64>, Stopped> {
        self.place(0, 0, 0, 0, 0)?;
        Ok(self.counts)
    }

    fn place(
        &mut self,
        depth: usize,
        columns: u32,
        sums: u64,
        differences: u64,
        mut lane: usize,
    ) -> Result<(), Stopped> {
        if depth == self.on_odd_columns {
            self.cancel.check()?;
            let Some(&found) = self.lanes.get(&columns) else { return Ok(()) };
            lane = found;
        }
        let Some(&(row, allowed)) = self.rows.get(depth) else {
            if let Some(&streamed) = self.streamed.get(&(columns & !Search::ODD)) {
                self.counts[lane * self.streamed.len() + streamed] += 1;
            }
            return Ok(());
        };
        let rows_below = self.n - 1 - row;
        for column in members(allowed & !(columns | (sums >> row | differences >> rows_below) as u32)) {
            let (sum, difference) = (1 << (row + column), 1 << (rows_below + column));
            self.place(depth + 1, columns | 1 << column, sums | sum, differences | difference, lane)?;
        }
        Ok(())
    }
}
