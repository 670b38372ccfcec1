//! The boards of a branch, in order.

use super::{
    branch::Branch,
    search::{ListingSearch, ROWS_IN_FIRST_PATH, Step},
};
use crate::{
    base::{Cancel, Stopped, bits::members},
    board::symmetry::is_first_of_its_class,
    simd::{Isa, with_simd},
};

const MOST_ROWS: usize = 12;

#[derive(Default)]
pub struct Lister {
    search: ListingSearch,
}

impl Lister {
    /// Appends the boards, a byte a queen.
    pub fn list(&mut self, isa: Isa, branch: &Branch, cancel: &Cancel, boards: &mut Vec<u8>) -> Result<(), Stopped> {
        let (n, depth) = (branch.rows().len(), branch.queens().len());
        let mut board = branch.queens().to_vec();
        if n - depth > MOST_ROWS {
            return branch.children().try_for_each(|child| self.list(isa, &child, cancel, boards));
        }
        let mut paths = Vec::new();
        if n == depth {
            if !branch.is_unique() || is_first_of_its_class(&board) {
                boards.extend_from_slice(&board);
            }
            return Ok(());
        }
        let steps: Vec<Step> = branch.rows()[depth..].iter().map(|&allowed| Step { allowed, distance: 1 }).collect();
        let (search, roots) = (&mut self.search, std::iter::once([0; 3]));
        with_simd!(isa, simd => search.run(simd, &steps, roots, cancel, |boards| paths.extend(boards.paths())))?;
        paths.sort_unstable();
        let in_rest = (n - 1 - depth).saturating_sub(ROWS_IN_FIRST_PATH);
        let sum = members(branch.rows()[depth..].iter().fold(0, |all, row| all | row)).sum::<usize>();
        board.resize(n, 0);
        for path in paths {
            let path = (path >> 32) << (5 * in_rest) | u64::from(path as u32);
            (depth..n - 1).for_each(|row| board[row] = (path >> (5 * (n - 2 - row))) as u8 % 32);
            board[n - 1] = (sum - board[depth..n - 1].iter().map(|&c| usize::from(c)).sum::<usize>()) as u8;
            if !branch.is_unique() || is_first_of_its_class(&board) {
                boards.extend_from_slice(&board);
            }
        }
        Ok(())
    }
}
