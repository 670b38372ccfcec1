//! A quarter: non-attacking queens on some rows of one parity, and on columns of one parity.

use crate::base::{Cancel, Stopped, bits::members, work};

/// The most central diagonals have the lowest numbers, and the first 32 are the *keys* by which joins skip work.
pub const KEYS: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub diagonals: u64,
    /// Half of each queen's column, 4 bits a queen. Each byte is an index into one of the pair tables.
    pub columns: u64,
}

impl Placement {
    pub fn keys(self) -> u32 {
        self.diagonals as u32
    }
}

/// The two diagonals through a square, numbered within its colour from the centre outwards: all are below `2 * n`.
fn diagonals(n: usize, row: usize, column: usize) -> [u8; 2] {
    let outwards = |d: usize| if d >= n / 2 { 2 * (d - n / 2) } else { 2 * (n / 2 - d) - 1 };
    [2 * outwards((row + column) / 2) as u8, 2 * outwards((row + n - 1 - column) / 2) as u8 + 1]
}

/// One row of a quarter. Columns are halved, so there are at most 16.
#[derive(Clone, Copy)]
pub struct Row {
    pub allowed: u16,
    pub diagonals: [[u8; 2]; 16],
    pub keys: [u32; 16],
    masks: [u64; 16],
}

/// The squares of a quarter.
pub struct Quarter {
    pub n: usize,
    pub rows: Vec<Row>,
}

/// A *group* is all the placements on one set of rows and one set of columns. These are stored end to end.
pub struct Groups {
    pub placements: Vec<Placement>,
    starts: Vec<usize>,
}

impl Groups {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Sorts within each group.
    pub fn sort_by(&mut self, key: impl Fn(&Placement) -> u32) {
        for group in self.starts.windows(2) {
            self.placements[group[0]..group[1]].sort_by_cached_key(&key);
        }
    }

    pub fn get(&self, group: usize) -> &[Placement] {
        &self.placements[self.starts[group]..self.starts[group + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Placement]> {
        (0..self.len()).map(|group| self.get(group))
    }
}

impl Quarter {
    /// `puzzle` has, for each row, the columns that its queen may take.
    pub fn new(puzzle: &[u32], rows: u32, column_parity: usize) -> Quarter {
        let n = puzzle.len();
        let row = |row: usize| {
            let mut cells = Row { allowed: 0, diagonals: [[0; 2]; 16], keys: [0; 16], masks: [0; 16] };
            for column in (column_parity..n).step_by(2).filter(|&column| puzzle[row] >> column & 1 == 1) {
                let [sum, difference] = diagonals(n, row, column);
                cells.allowed |= 1 << (column / 2);
                cells.diagonals[column / 2] = [sum, difference];
                cells.masks[column / 2] = 1 << sum | 1 << difference;
                cells.keys[column / 2] = cells.masks[column / 2] as u32;
            }
            cells
        };
        Quarter { n, rows: members(rows).map(row).collect() }
    }

    /// One group for each of `column_sets`.
    pub fn placements(&self, column_sets: impl Iterator<Item = u32>, cancel: &Cancel) -> Result<Groups, Stopped> {
        let halved = |set: u32| members(set).fold(0, |halved: u16, column| halved | 1 << (column / 2));
        let sets: Vec<u16> = column_sets.map(halved).collect();
        extend(&self.rows, &sets, &mut vec![ABSENT; 1 << self.n.div_ceil(2)], cancel)
    }

    /// Whether its placements have columns beyond their first 32 bits.
    pub fn has_backs(&self) -> bool {
        self.rows.len() > 8
    }

    /// Random orders of `columns`: for each, its keys if it is a placement. All placements are equally likely.
    pub fn shuffle(&self, columns: u32, rng: &mut fastrand::Rng) -> impl Iterator<Item = Option<u32>> {
        let mut order = [0; 16];
        order.iter_mut().zip(members(columns)).for_each(|(half, column)| *half = column / 2);
        std::iter::repeat_with(move || {
            let mut diagonals = 0;
            for (last, row) in self.rows.iter().enumerate().rev() {
                order.swap(last, rng.usize(..=last));
                if row.allowed >> order[last] & 1 == 0 || diagonals & row.masks[order[last]] != 0 {
                    return None;
                }
                diagonals |= row.masks[order[last]];
            }
            Some(diagonals as u32)
        })
    }

    /// For each key, the estimated chance that a placement leaves it free. It steers speed, never a result.
    pub fn chance_free(&self) -> [f32; KEYS] {
        let mut chance = [1.0; KEYS];
        for row in &self.rows {
            let stays_off = 1.0 - 1.0 / row.allowed.count_ones().max(2) as f32;
            for key in members(row.allowed).flat_map(|column| members(row.keys[column])) {
                chance[key] *= stays_off;
            }
        }
        chance
    }
}

const ABSENT: u16 = u16::MAX;

/// Most lists of a small board fit in so many placements, and growing one costs more than filling it.
const FIRST_CAPACITY: usize = 1 << 13;

/// A list is lengthened by so many more placements than it needs, so that most groups find room.
const SPARE: usize = 128;

/// Builds each set's placements from those of its subsets on one row fewer. Sets share subsets, and the inner loop
/// has no branch to mispredict, so this is several times as fast as a depth-first search.
fn extend(rows: &[Row], sets: &[u16], position: &mut [u16], cancel: &Cancel) -> Result<Groups, Stopped> {
    let Some((row, earlier_rows)) = rows.split_last() else {
        return Ok(Groups { placements: vec![Placement::default(); sets.len()], starts: (0..=sets.len()).collect() });
    };
    let subsets = list_subsets(sets, row.allowed, position);
    let earlier = extend(earlier_rows, &subsets, position, cancel)?;
    let sources: Vec<&[Placement]> = earlier.iter().collect();
    let largest_group = rows.len() * sources.iter().map(|source| source.len()).max().unwrap_or(0);
    let shift = 4 * earlier_rows.len();
    let mut placements = Vec::with_capacity(FIRST_CAPACITY.min(largest_group * sets.len() + SPARE));
    let mut len = 0;
    let mut starts = Vec::with_capacity(sets.len() + 1);
    for (index, &set) in sets.iter().enumerate() {
        if index % 64 == 0 {
            cancel.check()?;
        }
        starts.push(len);
        if placements.len() < len + largest_group {
            placements.resize(len + largest_group + SPARE, Placement::default());
        }
        let placements = &mut placements[..];
        for column in members(set & row.allowed) {
            let mask = row.masks[column];
            let queen = (column as u64) << shift;
            for old in sources[usize::from(position[usize::from(set ^ 1 << column)])] {
                placements[len] = Placement { diagonals: old.diagonals | mask, columns: old.columns | queen };
                len += usize::from(old.diagonals & mask == 0);
            }
        }
    }
    starts.push(len);
    placements.truncate(len);
    work::add(work::Step::Placement, || len);
    Ok(Groups { placements, starts })
}

/// What is left of `sets` without one of the `allowed` columns, each once. `position` gets its place in the list;
/// there are at most C(16, 8) of one size, so that never reaches `ABSENT`.
fn list_subsets(sets: &[u16], allowed: u16, position: &mut [u16]) -> Vec<u16> {
    let mut subsets = Vec::with_capacity(2 * sets.len());
    for &set in sets {
        for subset in members(set & allowed).map(|column| set ^ 1 << column) {
            let position = &mut position[usize::from(subset)];
            if *position == ABSENT {
                *position = subsets.len() as u16;
                subsets.push(subset);
            }
        }
    }
    subsets
}
