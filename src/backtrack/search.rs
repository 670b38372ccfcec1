//! The vector search of a subtree.
//!
//! A recursive search spends its time on mispredicted branches. Here each depth has a buffer of partial boards, as
//! parallel arrays. A sweep takes the lowest candidate of many boards at once and packs the live children into the
//! next buffer, and the search descends when that fills. No branch depends on a board.

use fearless_simd::prelude::*;

use crate::{
    base::{Cancel, Stopped, work},
    simd::{Selection, lowest_positions},
};

/// Boards in a sweep.
pub const SWEEP: usize = 128;
/// A buffer with fewer than `SWEEP` boards takes a sweep's children, and a vector store may run 16 past them.
const ROOM: usize = 2 * SWEEP + 16;

const LOOKAHEAD: usize = 3;

const COLUMNS: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;
const CANDIDATES: usize = 3;
/// A listing also carries each board's path, 5 bits a row: the first rows in this field, and the rest in the next.
const PATH: usize = 4;
pub const ROWS_IN_FIRST_PATH: usize = 5;

pub type CountingSearch = Search<4>;
pub type ListingSearch = Search<6>;

/// A row to fill.
#[derive(Clone, Copy)]
pub struct Step {
    pub allowed: u32,
    /// How far it lies below the row before.
    pub distance: u32,
}

/// Partial boards, one array a field: the columns taken, the squares attacked leftwards and rightwards in the row to
/// fill, and its squares still to try, which are never none.
#[derive(Clone)]
pub struct Buffer<const FIELDS: usize> {
    fields: [[u32; ROOM]; FIELDS],
    len: usize,
}

impl<const FIELDS: usize> Buffer<FIELDS> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn paths(&self) -> impl Iterator<Item = u64> {
        let halves = self.fields[PATH][..self.len].iter().zip(&self.fields[FIELDS - 1]);
        halves.map(|(&first, &rest)| u64::from(first) << 32 | u64::from(rest))
    }
}

#[derive(Default)]
pub struct Search<const FIELDS: usize> {
    buffers: Vec<Buffer<FIELDS>>,
}

impl<const FIELDS: usize> Search<FIELDS> {
    /// Fills `steps` below each of up to `SWEEP` `roots`, given as columns, left and right. A root's path starts with its
    /// position. `harvest` gets the boards whose last row has a square, in no particular order.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        steps: &[Step],
        roots: impl Iterator<Item = [u32; 3]>,
        cancel: &Cancel,
        mut harvest: impl FnMut(&Buffer<FIELDS>),
    ) -> Result<(), Stopped> {
        let buffers = self.start(steps, roots);
        // Every buffer above `top` is empty for good.
        let mut top = 0;
        let mut depth = 0;
        let mut turns: u16 = 0;
        while top < steps.len() {
            turns = turns.wrapping_add(1);
            if turns == 0 {
                cancel.check()?;
            }
            let (current, below) = buffers[depth..].split_first_mut().expect("depth is below the number of steps");
            let ready = current.len >= SWEEP || (depth == top && current.len > 0);
            match below.first_mut() {
                Some(next) if next.len >= SWEEP => depth += 1,
                Some(next) if ready => sweep(simd, current, next, &steps[depth + 1..], depth),
                None if ready => {
                    harvest(current);
                    current.len = 0;
                }
                _ if depth == top => (top, depth) = (top + 1, depth + 1),
                _ => depth -= 1,
            }
        }
        Ok(())
    }

    fn start(&mut self, steps: &[Step], roots: impl Iterator<Item = [u32; 3]>) -> &mut [Buffer<FIELDS>] {
        if self.buffers.len() < steps.len() {
            self.buffers.resize(steps.len(), Buffer { fields: [[0; ROOM]; FIELDS], len: 0 });
        }
        self.buffers.iter_mut().for_each(|buffer| buffer.len = 0);
        let first = &mut self.buffers[0];
        for (position, [columns, left, right]) in (0..).zip(roots) {
            let candidates = steps[0].allowed & !(columns | left | right);
            for (field, value) in first.fields.iter_mut().zip([columns, left, right, candidates, position, 0]) {
                field[first.len] = value;
            }
            first.len += usize::from(candidates != 0);
        }
        &mut self.buffers[..steps.len()]
    }
}

/// Puts a queen on the lowest candidate of the last `SWEEP` boards.
#[inline(always)]
fn sweep<S: Simd, const FIELDS: usize>(
    simd: S,
    parents: &mut Buffer<FIELDS>,
    children: &mut Buffer<FIELDS>,
    steps: &[Step],
    depth: usize,
) {
    // Packing a board costs more than looking at the rows after the next, where it often has no square already.
    let next = steps[0];
    let mut distance = 0;
    let later: [Step; LOOKAHEAD] = std::array::from_fn(|ahead| {
        distance += steps.get(ahead + 1).map_or(0, |step| step.distance);
        Step { distance, ..steps[(ahead + 1).min(steps.len() - 1)] }
    });
    let width = S::u32s::LEN;
    let none = S::u32s::splat(simd, 0);
    // The last look pays only on AVX-512, where it takes fewer instructions.
    let later = &later[..if width == 16 { LOOKAHEAD } else { LOOKAHEAD - 1 }];
    let (start, end) = (parents.len.saturating_sub(SWEEP), parents.len);
    work::add(work::Step::Queen, || end - start);
    none.store_slice(&mut parents.fields[CANDIDATES][end..end + width]);
    let mut kept = start;
    let mut born = children.len;
    for at in (start..end).step_by(width) {
        let mut parent = [none; FIELDS];
        for (vector, field) in parent.iter_mut().zip(&parents.fields) {
            *vector = S::u32s::from_slice(simd, &field[at..at + width]);
        }
        let candidates = parent[CANDIDATES];
        let queen = candidates & (none - candidates);
        parent[CANDIDATES] ^= queen;
        kept += pack::<S, FIELDS>(parent, Selection::new(simd, parent[CANDIDATES].simd_ne(0)), parents, kept);
        let mut child = parent;
        child[COLUMNS] |= queen;
        child[LEFT] = (parent[LEFT] | queen) >> next.distance;
        child[RIGHT] = (parent[RIGHT] | queen) << next.distance;
        child[CANDIDATES] = !(child[COLUMNS] | child[LEFT] | child[RIGHT]) & next.allowed;
        if let [first, rest] = &mut child[PATH..] {
            let column = lowest_positions(simd, candidates);
            if depth < ROWS_IN_FIRST_PATH { *first = *first << 5 | column } else { *rest = *rest << 5 | column }
        }
        let mut fewest = child[CANDIDATES].min(queen);
        for &Step { allowed, distance } in later {
            fewest = fewest.min(!(child[COLUMNS] | child[LEFT] >> distance | child[RIGHT] << distance) & allowed);
        }
        born += pack::<S, FIELDS>(child, Selection::new(simd, fewest.simd_ne(0)), children, born);
    }
    (parents.len, children.len) = (kept, born);
}

#[inline(always)]
fn pack<S: Simd, const FIELDS: usize>(
    boards: [S::u32s; FIELDS],
    alive: Selection<S>,
    buffer: &mut Buffer<FIELDS>,
    at: usize,
) -> usize {
    for (vector, field) in boards.into_iter().zip(&mut buffer.fields) {
        alive.pack(vector, field, at);
    }
    alive.len()
}
