//! Recounts a subtree by textbook recursion. It shares the plan with the vector search, and no other code.

use crate::{
    base::{Cancel, Stopped, bits::members},
    plan::{Grid, task::Subtree},
};

pub fn recount(subtree: Subtree<'_>, cancel: &Cancel) -> Result<u128, Stopped> {
    let mut grid = Grid { rows: subtree.rows.to_vec() };
    subtree.queens.iter().for_each(|&(row, column)| grid.place(row.into(), column.into()));
    grid.propagate();
    Ok(u128::from(subtree.weight) * count(&grid.rows, 0, 0, 0, cancel)?)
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
