//! The subtrees of a listing, in order, and their boards.

use super::search::{ListingSearch, ROWS_IN_FIRST_PATH, SWEEP, Step};
use crate::{
    base::{Cancel, Stopped, bits::members},
    board::{Grid, MAX_SIZE},
    simd::{Isa, with_simd},
};

/// A subtree has at most this many rows. A path has room for no more, and it keeps a batch's boards few and prompt.
const MOST_ROWS: usize = 12;

/// The queens of the first rows.
#[derive(Clone, Copy, Default)]
struct Prefix {
    queens: [u8; MAX_SIZE],
    /// The columns taken, and the squares of the next row that are attacked leftwards and rightwards.
    attacks: [u32; 3],
}

/// Neighbouring subtrees, searched together so that the vectors stay full.
pub struct Batch {
    prefixes: Vec<Prefix>,
    depth: usize,
    steps: Vec<Step>,
    all_columns: u32,
    /// Roughly how much of the listing comes before this batch.
    pub position: f64,
}

/// Walks the first rows depth-first.
pub struct Batches {
    grid: Grid,
    depth: usize,
    /// For each row reached, the board above it and its squares still to try.
    stack: Vec<(Prefix, u32)>,
}

impl Batches {
    pub fn new(mut grid: Grid) -> Batches {
        grid.propagate();
        let n = grid.size();
        let stack = if grid.is_dead() { vec![] } else { vec![(Prefix::default(), grid.rows[0])] };
        // At least the first two rows are split, where the board has more.
        Batches { grid, depth: n.saturating_sub(MOST_ROWS).max(2).min(n.saturating_sub(1)), stack }
    }

    pub fn next(&mut self, cancel: &Cancel) -> Result<Option<Batch>, Stopped> {
        // The deeper the prefix, the more it attacks, and the smaller its subtree.
        let most = 1 << (self.depth.saturating_sub(2).min(7) + self.depth.saturating_sub(12) / 2);
        let position = self.position();
        let mut prefixes = Vec::new();
        let mut turns: u16 = 0;
        while let Some((prefix, candidates)) = self.stack.pop() {
            let row = self.stack.len();
            turns = turns.wrapping_add(1);
            if row == self.depth {
                prefixes.push(prefix);
            } else if candidates != 0 {
                let queen = candidates & candidates.wrapping_neg();
                let [columns, left, right] = prefix.attacks;
                let mut child = prefix;
                child.queens[row] = queen.trailing_zeros() as u8;
                child.attacks = [columns | queen, (left | queen) >> 1, (right | queen) << 1];
                let free = child.attacks.iter().fold(self.grid.rows[row + 1], |free, attacked| free & !attacked);
                self.stack.extend([(prefix, candidates ^ queen), (child, free)]);
            }
            // Where prefixes are rare, those in hand must not wait for a full batch.
            if prefixes.len() == most || (turns == 0 && !prefixes.is_empty()) {
                break;
            } else if turns == 0 {
                cancel.check()?;
            }
        }
        let steps = self.grid.rows[self.depth..].iter().map(|&allowed| Step { allowed, distance: 1 }).collect();
        let batch = Batch { prefixes, depth: self.depth, steps, all_columns: self.grid.lines(), position };
        Ok((!batch.prefixes.is_empty()).then_some(batch))
    }

    /// Takes all squares of a row to lead to equal work.
    fn position(&self) -> f64 {
        let mut left = 0.0;
        let mut share = 1.0;
        for ((prefix, candidates), allowed) in self.stack.iter().zip(&self.grid.rows) {
            share /= f64::from(prefix.attacks.iter().fold(*allowed, |free, taken| free & !taken).count_ones().max(1));
            left += share * f64::from(candidates.count_ones());
        }
        1.0 - left
    }
}

impl Batch {
    /// Calls `visit` with the columns of each board, in order.
    pub fn solve(
        &self,
        isa: Isa,
        search: &mut ListingSearch,
        cancel: &Cancel,
        mut visit: impl FnMut(&[u32]),
    ) -> Result<(), Stopped> {
        self.prefixes.chunks(SWEEP).try_for_each(|prefixes| self.solve_below(prefixes, isa, search, cancel, &mut visit))
    }

    fn solve_below(
        &self,
        prefixes: &[Prefix],
        isa: Isa,
        search: &mut ListingSearch,
        cancel: &Cancel,
        visit: &mut impl FnMut(&[u32]),
    ) -> Result<(), Stopped> {
        let roots = prefixes.iter().map(|prefix| prefix.attacks);
        let mut paths = Vec::new();
        with_simd!(isa, simd => search.run(simd, &self.steps, roots, cancel, |boards| paths.extend(boards.paths())))?;
        paths.sort_unstable();
        let last = self.depth + self.steps.len() - 1;
        let in_first = (last - self.depth).min(ROWS_IN_FIRST_PATH);
        let in_rest = last - self.depth - in_first;
        let root = |path: &u64| (path >> (32 + 5 * in_first)) as usize;
        let mut board = [0u32; MAX_SIZE + MOST_ROWS];
        for paths in paths.chunk_by(|a, b| root(a) == root(b)) {
            let prefix = &prefixes[root(&paths[0])];
            board.iter_mut().zip(prefix.queens).for_each(|(column, queen)| *column = queen.into());
            let open_sum = members(self.all_columns ^ prefix.attacks[0]).sum::<usize>() as u32;
            for &path in paths {
                // Short paths are padded with zeros, so that the loop has a fixed length.
                let first = (path >> 32) << (5 * (MOST_ROWS - 1 - in_first));
                let path = first | u64::from(path as u32) << (5 * (MOST_ROWS - 1 - in_first - in_rest));
                let mut sum = 0;
                for (row, column) in board[self.depth..][..MOST_ROWS - 1].iter_mut().rev().enumerate() {
                    *column = (path >> (5 * row)) as u32 % 32;
                    sum += *column;
                }
                // The last row is on no path: its queen takes the column that is left.
                board[last] = open_sum - sum;
                visit(&board[..=last]);
            }
        }
        Ok(())
    }
}
