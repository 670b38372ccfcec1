//! A complete search for one solution of a puzzle, up to size 64.
//!
//! It branches on the row or column with the fewest squares for the failures that it has caused. An unlucky early
//! choice can hide every solution for ages, so it restarts with a growing budget; the last try runs to its end.

use crate::{
    bits::{first, members},
    cancel::{Cancel, Stopped},
};

const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// For rows and for columns alike: which lines lack a queen, and the squares that each has left.
#[derive(Clone, Copy)]
struct State {
    open: [u64; 2],
    squares: [[u64; 64]; 2],
}

enum Outcome {
    Solved,
    Impossible,
    OutOfBudget,
}

struct Search<'a> {
    failures: [[f32; 64]; 2],
    columns: Vec<u32>,
    budget: u64,
    rng: fastrand::Rng,
    cancel: &'a Cancel,
}

pub fn solve(rows: &[u64], cancel: &Cancel) -> Result<Option<Vec<u32>>, Stopped> {
    let mut state = State { open: [first(rows.len()); 2], squares: [[0; 64]; 2] };
    for (row, &allowed) in rows.iter().enumerate() {
        state.squares[ROWS][row] = allowed;
        members(allowed).for_each(|column| state.squares[COLUMNS][column] |= 1 << row);
    }
    let (columns, rng) = (vec![0; rows.len()], fastrand::Rng::with_seed(0));
    let mut search = Search { failures: [[1.0; 64]; 2], columns, budget: 0, rng, cancel };
    let mut budget: u64 = 1000;
    loop {
        search.budget = budget;
        match search.explore(&state)? {
            Outcome::Solved => return Ok(Some(search.columns)),
            Outcome::Impossible => return Ok(None),
            Outcome::OutOfBudget => budget = budget.saturating_mul(3),
        }
    }
}

impl Search<'_> {
    fn explore(&mut self, state: &State) -> Result<Outcome, Stopped> {
        if self.budget == 0 {
            return Ok(Outcome::OutOfBudget);
        }
        self.budget -= 1;
        if self.budget.is_multiple_of(4096) {
            self.cancel.check()?;
        }
        let Some((side, line)) = self.tightest_line(state) else { return Ok(Outcome::Solved) };
        let (squares, turn) = (state.squares[side][line], self.rng.u32(..self.columns.len() as u32));
        for across in members(squares.rotate_right(turn)).map(|bit| (bit + turn as usize) % 64) {
            let square = if side == ROWS { [line, across] } else { [across, line] };
            let Some(next) = self.place(state, square) else { continue };
            self.columns[square[ROWS]] = square[COLUMNS] as u32;
            match self.explore(&next)? {
                Outcome::Impossible => {}
                outcome => return Ok(outcome),
            }
        }
        Ok(Outcome::Impossible)
    }

    fn tightest_line(&self, state: &State) -> Option<(usize, usize)> {
        let (mut tightest, mut least) = (None, f32::INFINITY);
        for side in [ROWS, COLUMNS] {
            for line in members(state.open[side]) {
                let squares = state.squares[side][line];
                if squares & squares.wrapping_sub(1) == 0 {
                    return Some((side, line));
                }
                let slack = (squares.count_ones() as f32).powi(2) / self.failures[side][line];
                if slack < least {
                    (tightest, least) = (Some((side, line)), slack);
                }
            }
        }
        tightest
    }

    /// `None` if the queen leaves some line without a square.
    fn place(&mut self, state: &State, square: [usize; 2]) -> Option<State> {
        let mut next = *state;
        for side in [ROWS, COLUMNS] {
            let queen: u64 = 1 << square[1 - side];
            next.open[side] ^= 1 << square[side];
            for line in members(next.open[side]) {
                let distance = line.abs_diff(square[side]);
                next.squares[side][line] &= !(queen | queen << distance | queen >> distance);
                if next.squares[side][line] == 0 {
                    self.failures[side][line] += 1.0;
                    return None;
                }
            }
        }
        Some(next)
    }
}
