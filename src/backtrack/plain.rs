//! Recounts a subtree by textbook recursion. It shares the plan with the vector search, and no other code.

use super::plan::SubtreePlan;
use crate::{
    bits::members,
    cancel::{Cancel, Stopped},
};

pub fn recount(plan: &SubtreePlan, task: usize, cancel: &Cancel) -> Result<u128, Stopped> {
    let (grid, queens, weight) = plan.parts(task);
    let mut grid = grid.clone();
    queens.iter().for_each(|&(row, column)| grid.place(row.into(), column.into()));
    grid.propagate();
    Ok(weight * count(&grid.rows, 0, 0, 0, cancel)?)
}

fn count(rows: &[u32], columns: u32, left: u32, right: u32, cancel: &Cancel) -> Result<u128, Stopped> {
    let Some((allowed, below)) = rows.split_first() else { return Ok(1) };
    if below.len() == 9 {
        cancel.check()?;
    }
    let mut total = 0;
    for column in members(allowed & !(columns | left | right)) {
        let queen: u32 = 1 << column;
        total += count(below, columns | queen, (left | queen) >> 1, (right | queen) << 1, cancel)?;
    }
    Ok(total)
}
