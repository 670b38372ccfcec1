//! A complete search for one solution, or for as many as are wanted.
//!
//! It branches on the row or column with the fewest squares for the dead ends that it has caused. That decides most
//! puzzles at once. For the rest, the relaxation cuts off branches and says which squares to try first.
//!
//! An unlucky early choice can hide every solution for ages, so the search is reviewed at growing intervals, and
//! starts afresh unless it is getting through its tree. As the intervals grow without bound, some try runs to its end.

use super::{
    partial::{DeadLine, Partial},
    relaxation::relax,
    residue::Residue,
};
use crate::base::{Cancel, Stopped};

/// Dead ends before the first review. Each later one comes at twice the dead ends of the last.
const FIRST_INTERVAL: u64 = 1000;
/// A try goes on if it got through this part of its tree since the last review.
const STEADY_PACE: f64 = 1e-4;
/// Where lines have no more squares than this on average, searching is cheaper than relaxing.
const FEW_SQUARES: usize = 10;
/// For a relaxation inside the tree, which need only be a good guide.
const BRANCH_ITERATIONS: u64 = 100;
/// A relaxation inside the tree takes about as long as one dead end for every so many squares.
const SQUARES_FOR_A_DEAD_END: u64 = 16;
/// A line loses half its trust by this many dead ends. The first few are mostly chance.
const PATIENCE: f32 = 32.0;
/// Leaves some chance among squares that have no share.
const LEAST_SHARE: f32 = 1e-6;

/// Gets the number of a solution, from 0, and its squares. When the search starts afresh, so do the numbers.
pub type Take<'a> = dyn FnMut(u64, &[u32]) + 'a;

enum Outcome {
    /// As many solutions are found as were wanted.
    Enough,
    /// The branch has no further solution.
    Exhausted,
    /// The whole puzzle has no solution, and not only this branch.
    Refuted,
    Restart,
}

/// When a branch was last relaxed.
#[derive(Clone, Copy)]
struct Guidance {
    open_lines: usize,
    dead_ends: u64,
}

struct Search<'a> {
    residue: &'a Residue,
    partial: Partial<'a>,
    /// For each row and column, `PATIENCE / (PATIENCE + the dead ends that it caused)`.
    trust: Vec<f32>,
    /// For each square, its share in the latest relaxation that had it.
    shares: Vec<f32>,
    is_guided: bool,
    /// Each step and each dead end takes over 10 ns, so 2^63 of either would take thousands of years.
    steps: u64,
    dead_ends: u64,
    next_review: u64,
    /// The part of the tree that was finished since the last review, if all squares of a line lead to equal work.
    covered: f64,
    wanted: u64,
    /// The solutions of this try, and how many they were at the last review.
    found: u64,
    found_by_review: u64,
    take: &'a mut Take<'a>,
    rng: fastrand::Rng,
    cancel: &'a Cancel,
}

/// The number of solutions, but at most `wanted`, which must not be 0.
pub fn solve(residue: &Residue, wanted: u64, take: &mut Take<'_>, cancel: &Cancel) -> Result<u64, Stopped> {
    solve_with_first_review(FIRST_INTERVAL, residue, wanted, take, cancel)
}

/// An early review lets tests reach restarts and relaxations on boards that are small enough for the reference.
pub fn solve_with_first_review(
    next_review: u64,
    residue: &Residue,
    wanted: u64,
    take: &mut Take<'_>,
    cancel: &Cancel,
) -> Result<u64, Stopped> {
    let Ok(partial) = Partial::new(residue) else { return Ok(0) };
    let start = partial.mark();
    let mut search = Search {
        residue,
        partial,
        trust: vec![1.0; 2 * residue.size],
        shares: vec![1.0; residue.squares.len()],
        is_guided: false,
        steps: 0,
        dead_ends: 0,
        next_review,
        covered: 0.0,
        wanted,
        found: 0,
        found_by_review: 0,
        take: &mut |number, squares| take(number, squares),
        rng: fastrand::Rng::with_seed(0),
        cancel,
    };
    loop {
        match search.explore(1.0, search.guidance_now())? {
            Outcome::Enough | Outcome::Exhausted | Outcome::Refuted => return Ok(search.found),
            // The next try would meet some of these solutions again, and miss those on squares that are struck out.
            Outcome::Restart if search.found > 0 => {
                search.partial.undo(start);
                (search.found, search.found_by_review) = (0, 0);
            }
            Outcome::Restart => {}
        }
    }
}

impl Search<'_> {
    /// Searches a branch that is `part` of the tree. It recurses once for a queen, so at most 1,000 deep.
    fn explore(&mut self, mut part: f64, mut guidance: Guidance) -> Result<Outcome, Stopped> {
        loop {
            self.steps += 1;
            if self.steps.is_multiple_of(64) {
                self.cancel.check()?;
            }
            if let Some(outcome) = self.review()? {
                return Ok(outcome);
            }
            if self.is_stale(guidance) {
                guidance = self.guidance_now();
                if !self.relax(&self.partial.free_squares(), BRANCH_ITERATIONS)? {
                    self.dead_ends += self.cost_of_relaxing();
                    self.covered += part;
                    return Ok(Outcome::Exhausted);
                }
            }
            let Some(line) = self.tightest_line() else { return Ok(self.solution(part)) };
            let square = self.likely_square(line);
            let square_part = part / f64::from(self.partial.free_count_on(line));
            part -= square_part;

            let mark = self.partial.mark();
            let outcome = match self.partial.place(square) {
                Ok(()) => self.explore(square_part, guidance)?,
                Err(dead) => self.dead_end(dead, square_part),
            };
            if let Outcome::Enough = outcome {
                return Ok(outcome);
            }
            self.partial.undo(mark);
            let Outcome::Exhausted = outcome else { return Ok(outcome) };
            if let Err(dead) = self.partial.strike(square) {
                return Ok(self.dead_end(dead, part));
            }
        }
    }

    fn solution(&mut self, part: f64) -> Outcome {
        (self.take)(self.found, self.partial.queens());
        self.found += 1;
        self.covered += part;
        if self.found == self.wanted { Outcome::Enough } else { Outcome::Exhausted }
    }

    fn dead_end(&mut self, DeadLine(line): DeadLine, part: f64) -> Outcome {
        self.trust[line] /= 1.0 + self.trust[line] / PATIENCE;
        self.covered += part;
        self.dead_ends += 1;
        Outcome::Exhausted
    }

    /// When a review is due, relaxes the whole puzzle, for longer each time. `None` if the try goes on,
    /// as one that is finding solutions always does.
    fn review(&mut self) -> Result<Option<Outcome>, Stopped> {
        if self.dead_ends < self.next_review {
            return Ok(None);
        }
        self.next_review = 2 * self.dead_ends;
        if std::mem::replace(&mut self.found_by_review, self.found) < self.found {
            self.covered = 0.0;
            return Ok(None);
        }
        self.is_guided = true;
        let all: Vec<u32> = (0..self.residue.squares.len() as u32).collect();
        if !self.relax(&all, self.dead_ends / 4)? {
            return Ok(Some(Outcome::Refuted));
        }
        Ok((std::mem::take(&mut self.covered) < STEADY_PACE).then_some(Outcome::Restart))
    }

    fn guidance_now(&self) -> Guidance {
        Guidance { open_lines: self.partial.open_lines().len(), dead_ends: self.dead_ends }
    }

    /// Whether the branch has lost a fifth of its lines, or has wasted as much as relaxing it again would cost.
    fn is_stale(&self, guidance: Guidance) -> bool {
        let open_lines = self.partial.open_lines().len();
        let has_shrunk = 5 * open_lines < 4 * guidance.open_lines;
        let has_failed = self.dead_ends - guidance.dead_ends > self.cost_of_relaxing();
        let is_dense = 2 * self.partial.free_count() > FEW_SQUARES * open_lines;
        self.is_guided && is_dense && (has_shrunk || has_failed)
    }

    /// In dead ends.
    fn cost_of_relaxing(&self) -> u64 {
        self.partial.free_count() as u64 / SQUARES_FOR_A_DEAD_END
    }

    /// Whether there may still be a solution on these squares.
    fn relax(&mut self, squares: &[u32], iterations: u64) -> Result<bool, Stopped> {
        let Some(shares) = relax(self.residue, squares, iterations, self.cancel)? else { return Ok(false) };
        for (&square, share) in squares.iter().zip(shares) {
            self.shares[square as usize] = share as f32;
        }
        Ok(true)
    }

    fn tightest_line(&self) -> Option<usize> {
        let slack = |line: usize| f32::from(self.partial.free_count_on(line)).powi(2) * self.trust[line];
        // Positive floats are ordered as their bits are, which compare faster.
        self.partial.open_lines().iter().copied().min_by_key(|&line| slack(line).to_bits())
    }

    /// At random, but a square with more share is more likely.
    fn likely_square(&mut self, line: usize) -> u32 {
        let draw = |&square: &u32| ((self.shares[square as usize] + LEAST_SHARE) * self.rng.f32()).to_bits();
        self.partial.free_squares_on(line).max_by_key(draw).expect("an open line has squares")
    }
}
