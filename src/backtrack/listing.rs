//! The boards of a branch, in order.
//!
//! The vector search finds boards in no order, each with its path: the columns of up to 11 rows, as one number. The
//! paths are sorted and then spelled out. A branch with more rows is searched in stages, and the boards of one stage are
//! the roots of the next.

use super::{
    branch::Branch,
    search::{ListingSearch, MOST_ROOTS, ROOT_SHIFT, ROWS_IN_PATH, Step},
};
use crate::{
    base::{Cancel, Stopped, bits::members},
    board::{MAX_SIZE, symmetry::firsts_of_classes},
    simd::{Isa, with_simd},
};

/// A board is written in whole words, which may reach this far from its start.
const REACH: usize = MAX_SIZE + 16;

#[derive(Default)]
pub struct Lister {
    search: ListingSearch,
    paths: Vec<u64>,
}

/// A board whose first rows are filled.
#[derive(Clone, Copy)]
struct Root {
    queens: [u8; MAX_SIZE],
    /// The columns taken, and the squares of the next row that are attacked leftwards and rightwards. The branch's own
    /// queens are left out, since its rows already lack their squares.
    attacks: [u32; 3],
}

/// What the stages of one branch share.
#[derive(Clone, Copy)]
struct Task<'a> {
    isa: Isa,
    /// One for each row of the board.
    steps: &'a [Step],
    /// The columns that the branch's own queens leave.
    open_columns: u32,
    cancel: &'a Cancel,
}

impl Lister {
    /// Appends the boards, a byte a queen.
    pub fn list(&mut self, isa: Isa, branch: &Branch, cancel: &Cancel, boards: &mut Vec<u8>) -> Result<(), Stopped> {
        let (n, depth, start) = (branch.rows().len(), branch.queens().len(), boards.len());
        if depth == n {
            boards.extend_from_slice(branch.queens());
        } else {
            let steps: Vec<Step> = branch.rows().iter().map(|&allowed| Step { allowed, distance: 1 }).collect();
            let open_columns = branch.rows()[depth..].iter().fold(0, |columns, row| columns | row);
            let root = Root { queens: branch.span().start.0, attacks: [0; 3] };
            self.list_below(Task { isa, steps: &steps, open_columns, cancel }, &[root], depth, boards)?;
        }
        if branch.is_unique() {
            let firsts = firsts_of_classes(n, &boards[start..]);
            boards.truncate(start);
            boards.extend_from_slice(&firsts);
        }
        Ok(())
    }

    fn list_below(
        &mut self,
        task: Task<'_>,
        roots: &[Root],
        depth: usize,
        boards: &mut Vec<u8>,
    ) -> Result<(), Stopped> {
        // The last row is on no path: its queen takes the column that is left.
        let left = task.steps.len() - 1 - depth;
        if left <= ROWS_IN_PATH {
            self.find_paths(task, roots, depth, left)?;
            spell_out(task, roots, depth, &self.paths, boards);
            return Ok(());
        }
        // The last stage has the most work, so it gets a full path.
        let rows = (left - ROWS_IN_PATH).min(ROWS_IN_PATH);
        self.find_paths(task, roots, depth, rows)?;
        for paths in self.paths.clone().chunks(MOST_ROOTS) {
            task.cancel.check()?;
            let next: Vec<Root> = paths.iter().map(|&path| roots[root_of(path)].extended(depth, rows, path)).collect();
            self.list_below(task, &next, depth + rows, boards)?;
        }
        Ok(())
    }

    fn find_paths(&mut self, task: Task<'_>, roots: &[Root], depth: usize, rows: usize) -> Result<(), Stopped> {
        let (Lister { search, paths }, roots) = (self, roots.iter().map(|root| root.attacks));
        paths.clear();
        with_simd!(task.isa, simd => {
            search.run(simd, &task.steps[depth..], rows, roots, task.cancel, |found| paths.extend(found.paths()))
        })?;
        paths.sort_unstable();
        Ok(())
    }
}

impl Root {
    fn extended(mut self, depth: usize, rows: usize, path: u64) -> Root {
        let columns = columns_of(path).map(u64::to_be_bytes);
        let columns = &columns.as_flattened()[..rows];
        self.queens[depth..][..rows].copy_from_slice(columns);
        for queen in columns.iter().map(|column| 1 << column) {
            let [columns, left, right] = self.attacks;
            self.attacks = [columns | queen, (left | queen) >> 1, (right | queen) << 1];
        }
        self
    }
}

fn root_of(path: u64) -> usize {
    (path >> ROOT_SHIFT) as usize
}

/// The columns of a path, a byte each from the highest, and then zeros.
#[inline(always)]
fn columns_of(path: u64) -> [u64; 2] {
    // The halves move apart, then their halves, and then theirs.
    let first = path >> (ROOT_SHIFT - 40);
    let first = first & 0xf_ffff | (first & 0xff_fff0_0000) << 12;
    let first = first & 0x3ff_0000_03ff | (first & 0xf_fc00_000f_fc00) << 6;
    let first = first & 0x1f_001f_001f_001f | (first & 0x3e0_03e0_03e0_03e0) << 3;
    [first, (path >> 12 & 31) << 56 | (path >> 7 & 31) << 48 | (path >> 2 & 31) << 40]
}

fn spell_out(task: Task<'_>, roots: &[Root], depth: usize, paths: &[u64], boards: &mut Vec<u8>) {
    let (n, mut at) = (task.steps.len(), boards.len());
    boards.resize(at + paths.len() * n + REACH, 0);
    for paths in paths.chunk_by(|&a, &b| root_of(a) == root_of(b)) {
        let root = &roots[root_of(paths[0])];
        let open_sum = members(task.open_columns ^ root.attacks[0]).sum::<usize>() as u8;
        for &path in paths {
            let board: &mut [u8; REACH] = boards[at..].first_chunk_mut().expect("there is room past the end");
            let [first, rest] = columns_of(path);
            board[..MAX_SIZE].copy_from_slice(&root.queens);
            board[depth..][..16].copy_from_slice((u128::from(first) << 64 | u128::from(rest)).to_be_bytes().as_slice());
            // The product has the sum of eight bytes in its highest. The column is below 32, so the sums may wrap.
            let [first, rest] = [first, rest].map(|bytes| (bytes.wrapping_mul(u64::MAX / 255) >> 56) as u8);
            board[n - 1] = open_sum.wrapping_sub(first).wrapping_sub(rest);
            at += n;
        }
    }
    boards.truncate(at);
}
