//! Recounts a block by searching each colour depth-first, for every cell. It shares no code with the joins.

use std::collections::HashMap;

use crate::{
    base::{Cancel, Stopped, bits::members},
    plan::task::{Band, Block, Colour, Inner, Left, Lines, Outer, Right},
};

pub fn recount(band: &Band<'_>, block: &Block, cancel: &Cancel) -> Result<u128, Stopped> {
    let right_axis = band.right.part(block.right.clone());
    let mut total: u128 = 0;
    for (inner, inner_rows) in band.inner.part(block.inner.clone()).numbered_sets() {
        for (outer, outer_rows) in band.outer.numbered_sets() {
            let table = |colour: Colour, on_left: Lines, on_right: Lines| {
                let sets = [band.left, right_axis].map(|axis| axis.sets().iter().map(|set| set[colour]).collect());
                Search::new(band, on_left[colour], on_right[colour], sets, cancel).run()
            };
            let heavy = table(Colour::Heavy, outer_rows, inner_rows)?;
            let light = table(Colour::Light, inner_rows, outer_rows)?;
            let weights = block.weights(Outer(outer), Inner(block.inner.start + inner));
            let cell_weights = band.left.numbered_sets().flat_map(|(left, _)| {
                let weight = move |right: usize| weights.of(band, Left(left), Right(block.right.start + right));
                right_axis.numbered_sets().map(move |(right, _)| weight(right))
            });
            for ((&heavy, &light), weight) in heavy.iter().zip(&light).zip(cell_weights) {
                total += u128::from(heavy) * u128::from(light) * u128::from(weight);
            }
        }
    }
    Ok(total)
}

/// One colour's placements on given rows, counted by their left and their right columns.
struct Search<'a> {
    n: usize,
    /// Each row with the columns that it may use. Those on the left columns come first.
    rows: Vec<(usize, u32)>,
    rows_on_left: usize,
    left_columns: u32,
    /// The position of each set on its axis.
    left: HashMap<u32, usize>,
    right: HashMap<u32, usize>,
    /// A count is at most 12! * 12! < 2^58.
    counts: Vec<u64>,
    cancel: &'a Cancel,
}

/// What the queens so far have taken.
#[derive(Clone, Copy, Default)]
struct Taken {
    columns: u32,
    sums: u64,
    differences: u64,
}

impl<'a> Search<'a> {
    fn new(band: &Band<'_>, on_left: u32, on_right: u32, sets: [Vec<u32>; 2], cancel: &'a Cancel) -> Search<'a> {
        let [left_columns, right_columns] = sets.each_ref().map(|sets| sets.iter().fold(0, |all, set| all | set));
        let rows_with = |rows: u32, columns: u32| members(rows).map(move |row| (row, band.rows[row] & columns));
        let counts = vec![0; sets[0].len() * sets[1].len()];
        let [left, right] = sets.map(|sets| sets.into_iter().zip(0..).collect());
        Search {
            n: band.rows.len(),
            rows: rows_with(on_left, left_columns).chain(rows_with(on_right, right_columns)).collect(),
            rows_on_left: on_left.count_ones() as usize,
            left_columns,
            left,
            right,
            counts,
            cancel,
        }
    }

    fn run(mut self) -> Result<Vec<u64>, Stopped> {
        self.place(0, Taken::default(), 0)?;
        Ok(self.counts)
    }

    /// `left` is the position of the left set, once its queens stand.
    fn place(&mut self, depth: usize, taken: Taken, mut left: usize) -> Result<(), Stopped> {
        if depth == self.rows_on_left {
            self.cancel.check()?;
            let Some(&found) = self.left.get(&taken.columns) else { return Ok(()) };
            left = found;
        }
        let Some(&(row, allowed)) = self.rows.get(depth) else {
            if let Some(&right) = self.right.get(&(taken.columns & !self.left_columns)) {
                self.counts[left * self.right.len() + right] += 1;
            }
            return Ok(());
        };
        let rows_below = self.n - 1 - row;
        let attacked = taken.columns | (taken.sums >> row | taken.differences >> rows_below) as u32;
        for column in members(allowed & !attacked) {
            let next = Taken {
                columns: taken.columns | 1 << column,
                sums: taken.sums | 1 << (row + column),
                differences: taken.differences | 1 << (rows_below + column),
            };
            self.place(depth + 1, next, left)?;
        }
        Ok(())
    }
}
