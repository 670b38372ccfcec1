//! A random walk among partial solutions, which is at every solution equally often in the long run.
//!
//! No two queens ever attack each other, but some rows may be vacant. Most steps pick a vacant row and one of its
//! squares. If no queen attacks the square, the row gets a queen there. If just one does, she moves there, and her old
//! row is vacant instead. Otherwise nothing happens. Now and then, and always from a solution, a step lifts a random
//! queen off the board.
//!
//! Weigh a state by the product of the numbers of squares in its vacant rows, and by a factor for how many rows those
//! are. Then each step and its reverse balance. Solutions have no vacant row, so they all weigh the same. Any state
//! leads to any other, by way of the empty board if need be.
//!
//! A board is the solution at which the walk stands on a given *visit* to a solution, counting every return to the same
//! one. The first solution after a given number of steps would be biased, towards those that end long absences.

use super::{
    open::{NO_QUEEN, OpenRows, lines},
    random::{Fraction, Random},
};
use crate::base::{Cancel, Stopped};

/// One step in this many times the number of open rows lifts a queen. Then about one further row is vacant at a time.
const STEPS_FOR_A_LIFT: usize = 8;

/// Marks a line as held, beside the row of the queen who holds it.
const HELD: usize = 1 << 14;

/// Steps between two looks at the cancellation: about a millisecond.
const STRETCH: u64 = 1 << 18;

/// How long the walk for one board is.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The visit that gives the board.
    pub visits: u64,
    /// On average.
    pub steps_for_a_visit: u64,
}

impl Pace {
    /// A visit moves over half of a large board's queens, and fewer of a small one's, which often comes back to the
    /// solution that it left. So nearly nothing is left of the first solution by the last visit.
    pub fn on_empty_board(n: usize) -> Pace {
        let n = n.max(1) as u64;
        Pace { visits: 20 + 8000 / (n * n), steps_for_a_visit: 20 * n }
    }
}

pub struct Walk<'a> {
    puzzle: &'a OpenRows,
    /// The column of each row's queen, or [`NO_QUEEN`].
    queens: Vec<u16>,
    /// For each column and diagonal, 0, or [`HELD`] plus a row. Fixed queens are left out: no open square meets theirs.
    holders: Vec<u16>,
    vacant: Vec<u16>,
    random: Random,
    /// Both counts would take centuries to reach 2^63.
    visits: u64,
    steps: u64,
}

impl<'a> Walk<'a> {
    /// Starts with only the fixed queens. Every open row must have a square.
    pub fn new(puzzle: &'a OpenRows, random: Random) -> Walk<'a> {
        let (queens, vacant) = (puzzle.fixed.clone(), puzzle.rows.clone());
        Walk { puzzle, queens, holders: vec![0; 5 * puzzle.size()], vacant, random, visits: 0, steps: 0 }
    }

    pub fn queens(&self) -> &[u16] {
        &self.queens
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Walks on to this visit, unless that makes more than `most_steps` in all. Says whether it got there.
    pub fn reach(&mut self, visit: u64, most_steps: u64, cancel: &Cancel) -> Result<bool, Stopped> {
        while self.visits < visit && !self.puzzle.rows.is_empty() {
            if self.steps >= most_steps {
                return Ok(false);
            }
            cancel.check()?;
            self.advance(visit, most_steps.min(self.steps + STRETCH));
        }
        Ok(true)
    }

    fn advance(&mut self, last_visit: u64, last_step: u64) {
        let puzzle = self.puzzle;
        let n = puzzle.size();
        let chance_to_lift = Fraction::one_in(STEPS_FOR_A_LIFT * puzzle.rows.len());
        // Locals stay in registers.
        let (mut random, mut steps) = (self.random.clone(), self.steps);
        let (queens, holders, vacant) = (&mut self.queens[..], &mut self.holders[..], &mut self.vacant);
        while steps < last_step {
            steps += 1;
            let mut draw = random.fraction();
            let place = draw.choose(vacant.len());
            let square = vacant.get(place).map(|&row| {
                let columns = puzzle.columns(row.into());
                (usize::from(row), usize::from(columns[draw.choose(columns.len())]))
            });
            let Some((row, column)) = square.filter(|_| draw >= chance_to_lift) else {
                let row = puzzle.rows[random.fraction().choose(puzzle.rows.len())];
                if queens[usize::from(row)] != NO_QUEEN {
                    lift(row.into(), queens, holders);
                    vacant.push(row);
                }
                continue;
            };
            // A queen shares at most one line with a square of another row, so each attacker adds `HELD` once.
            let attackers: usize = lines(n, row, column).iter().map(|&line| usize::from(holders[line])).sum();
            if attackers >= 2 * HELD {
                continue;
            }
            if attackers == 0 {
                vacant.swap_remove(place);
            } else {
                lift(attackers - HELD, queens, holders);
                vacant[place] = (attackers - HELD) as u16;
            }
            queens[row] = column as u16;
            lines(n, row, column).into_iter().for_each(|line| holders[line] = (HELD + row) as u16);
            if vacant.is_empty() {
                self.visits += 1;
                if self.visits == last_visit {
                    break;
                }
            }
        }
        (self.random, self.steps) = (random, steps);
    }
}

#[inline(always)]
fn lift(row: usize, queens: &mut [u16], holders: &mut [u16]) {
    let column = std::mem::replace(&mut queens[row], NO_QUEEN);
    lines(queens.len(), row, column.into()).into_iter().for_each(|line| holders[line] = 0);
}
