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

/// Boards in a sweep. With more, a buffer and its children outgrow the nearest cache.
const SWEEP: usize = 128;
/// A buffer with fewer than `SWEEP` boards takes a sweep's children, and a vector store may run 16 past them.
const ROOM: usize = 2 * SWEEP + 16;

/// A child is judged by so many rows after its next one.
const LOOKAHEAD: usize = 3;

const COLUMNS: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;
const CANDIDATES: usize = 3;
/// A listing also carries each board's path, in this field and the next. Together they are one number, which sorts as
/// the boards do: 7 bits for the root, 5 for the column in each of 11 rows, and 2 that are unused.
const PATH: usize = 4;
pub const MOST_ROOTS: usize = 128;
pub const ROWS_IN_PATH: usize = 11;
pub const ROOT_SHIFT: u32 = 57;

pub type CountingSearch = Search<4>;
pub type ListingSearch = Search<6>;

/// A row to fill.
#[derive(Clone, Copy)]
pub struct Step {
    pub allowed: u32,
    /// How far it lies below the row before.
    pub distance: u32,
}

/// What a child is judged by. Packing a board costs more than looking at the rows after its next one, where it often has
/// no square already.
struct Outlook {
    next: Step,
    /// Their distances count from `next`. Near the end of the board, the last row is repeated.
    later: [Step; LOOKAHEAD],
    /// The columns that no row past these allows.
    due: u32,
}

impl Outlook {
    fn new(steps: &[Step]) -> Outlook {
        let (near, far) = steps.split_at(steps.len().min(1 + LOOKAHEAD));
        let mut step = Step { distance: 0, ..steps[0] };
        let later = std::array::from_fn(|ahead| {
            if let Some(&Step { allowed, distance }) = near.get(1 + ahead) {
                step = Step { allowed, distance: step.distance + distance };
            }
            step
        });
        let columns = |steps: &[Step]| steps.iter().fold(0, |columns, step| columns | step.allowed);
        Outlook { next: steps[0], later, due: columns(near) & !columns(far) }
    }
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
    /// For the children of each buffer.
    outlooks: Vec<Outlook>,
}

impl<const FIELDS: usize> Search<FIELDS> {
    /// Fills the first `rows` of the `steps` below each of up to [`MOST_ROOTS`] `roots`, given as columns, left and right.
    /// `harvest` gets the boards that may lead to a solution, in no particular order. There must be a step left, and
    /// where it is the last one, each of those boards has exactly one.
    ///
    /// Every column that the steps allow must be one that a solution takes, in these rows or in its root.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        steps: &[Step],
        rows: usize,
        roots: impl Iterator<Item = [u32; 3]>,
        cancel: &Cancel,
        mut harvest: impl FnMut(&Buffer<FIELDS>),
    ) -> Result<(), Stopped> {
        self.start(steps, roots);
        let (buffers, outlooks) = (&mut self.buffers[..=rows], &self.outlooks);
        // Every buffer above `top` is empty for good.
        let mut top = 0;
        let mut depth = 0;
        let mut turns: u16 = 0;
        while top <= rows {
            turns = turns.wrapping_add(1);
            if turns == 0 {
                cancel.check()?;
            }
            let (current, below) = buffers[depth..].split_first_mut().expect("depth is below the number of steps");
            let ready = current.len >= SWEEP || (depth == top && current.len > 0);
            match below.first_mut() {
                Some(next) if next.len >= SWEEP => depth += 1,
                Some(next) if ready => sweep(simd, current, next, &outlooks[depth], depth),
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

    fn start(&mut self, steps: &[Step], roots: impl Iterator<Item = [u32; 3]>) {
        self.outlooks.clear();
        self.outlooks.extend((1..steps.len()).map(|next| Outlook::new(&steps[next..])));
        if self.buffers.len() < steps.len() {
            self.buffers.resize(steps.len(), Buffer { fields: [[0; ROOM]; FIELDS], len: 0 });
        }
        self.buffers.iter_mut().for_each(|buffer| buffer.len = 0);
        let first = &mut self.buffers[0];
        for (number, [columns, left, right]) in (0..).zip(roots) {
            let path = number << (ROOT_SHIFT - 32);
            let candidates = steps[0].allowed & !(columns | left | right);
            for (field, value) in first.fields.iter_mut().zip([columns, left, right, candidates, path, 0]) {
                field[first.len] = value;
            }
            first.len += usize::from(candidates != 0);
        }
    }
}

/// Puts a queen on the lowest candidate of the last `SWEEP` boards.
#[inline(always)]
fn sweep<S: Simd, const FIELDS: usize>(
    simd: S,
    parents: &mut Buffer<FIELDS>,
    children: &mut Buffer<FIELDS>,
    outlook: &Outlook,
    depth: usize,
) {
    let Outlook { next, later, due } = *outlook;
    let width = S::u32s::LEN;
    let none = S::u32s::splat(simd, 0);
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
        if let [high, low] = &mut child[PATH..] {
            let (column, shift) = (lowest_positions(simd, candidates), ROOT_SHIFT - 5 * (depth as u32 + 1));
            if shift >= 32 { *high |= column << (shift - 32) } else { *low |= column << shift }
        }
        // A child lives if each row has a square, and each column that is due has a queen or a square.
        let (mut fewest, mut covered) = (queen.min(child[CANDIDATES]), child[COLUMNS] | child[CANDIDATES]);
        for Step { allowed, distance } in later {
            let squares = !(child[COLUMNS] | child[LEFT] >> distance | child[RIGHT] << distance) & allowed;
            (fewest, covered) = (fewest.min(squares), covered | squares);
        }
        let alive = fewest.simd_ne(0) & (!covered & due).simd_eq(0);
        born += pack::<S, FIELDS>(child, Selection::new(simd, alive), children, born);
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
