//! A level: every way to share the lines between the colours, for one number of black queens.
//!
//! A level is a four-dimensional table. Each axis lists the sets of lines that the *heavy* colour, the one with more
//! queens, may take; the *light* colour takes the rest. A cell's value is the product of the two colours' counts:
//!
//! ```text
//!                 lanes (odd columns)   streamed (even columns)
//!   outer rows          heavy                   light
//!   inner rows          light                   heavy
//! ```

use std::ops::Range;

use crate::{
    bits::{members, mirrored},
    board::Grid,
};

const EVEN: u32 = 0x5555_5555;
pub const ODD: u32 = 0xaaaa_aaaa;

/// The lines of one parity that hold the heavy colour's queens.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub heavy: u32,
    pub light: u32,
    /// Orders the axis. Symmetry keeps one cell of each orbit by comparing ranks.
    rank: u64,
    /// Sum of the squared distances of the heavy lines from the centre, in half squares.
    pub spread: u32,
    /// 2 where this set also stands for its mirror image.
    weight: u32,
}

impl Choice {
    pub fn lines(&self, colour: Colour) -> u32 {
        match colour {
            Colour::Heavy => self.heavy,
            Colour::Light => self.light,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Colour {
    Heavy,
    Light,
}

/// How many queens of `colour` stand on the lines of `axis`. It is the same for all its sets.
pub fn queens(axis: &[Choice], colour: Colour) -> usize {
    axis[0].lines(colour).count_ones() as usize
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Symmetry {
    None,
    EvenBoard,
    /// The grid is its own transpose, which swaps the even rows with the even columns.
    Diagonal {
        /// The even rows are the outer axis when white is heavy, and the inner axis when black is.
        outer_is_even: bool,
        /// On an odd empty board the two mirrors also reverse each of them.
        mirrors: bool,
    },
}

/// How often each cell along the lanes counts: `2 * scale` before `doubled`, `scale` before `live`, and then 0.
#[derive(Clone, Copy, Debug)]
pub struct LaneWeights {
    pub scale: u32,
    pub doubled: usize,
    pub live: usize,
}

#[derive(Debug)]
pub struct Level {
    pub outer: Vec<Choice>,
    pub inner: Vec<Choice>,
    pub lanes: Vec<Choice>,
    pub streamed: Vec<Choice>,
    /// The least total spread that lets the heavy queens have distinct diagonals, or 0 if the axes are not by spread.
    pub needed_spread: u32,
    symmetry: Symmetry,
}

impl Level {
    /// The levels of `grid` that have any cell, the most balanced first.
    pub fn all(grid: &Grid) -> Vec<Level> {
        let n = grid.size();
        // On an even empty board a mirror swaps the colours, which covers the levels past the middle.
        let last = if n.is_multiple_of(2) && grid.is_symmetric() { n / 4 } else { n.div_ceil(2) };
        let mut levels: Vec<Level> = (n % 2..=last).filter_map(|level| Level::new(grid, level)).collect();
        levels.sort_by_key(|level| queens(&level.outer, Colour::Heavy) + queens(&level.inner, Colour::Heavy));
        levels
    }

    fn new(grid: &Grid, black_on_even_rows: usize) -> Option<Level> {
        let n = grid.size();
        let black = 2 * black_on_even_rows - n % 2;
        let white_is_heavy = 2 * black <= n;
        let queens = if white_is_heavy { n - black } else { black };
        let (on_even, on_odd) = (queens.div_ceil(2), queens / 2);
        let symmetry = match grid.is_symmetric() {
            true if n.is_multiple_of(2) => Symmetry::EvenBoard,
            mirrors if grid.is_own_transpose() => Symmetry::Diagonal { outer_is_even: white_is_heavy, mirrors },
            _ => Symmetry::None,
        };
        // Where the colours are equal, the mirror pairs each outer set with its complement, so they share a rank.
        let halved = symmetry == Symmetry::EvenBoard && 2 * queens == n;
        let axis = |parity: u32, size: usize, usable: [u32; 2]| {
            choices(n, parity & grid.lines(), size, usable, symmetry, halved)
        };
        let [rows, columns] = usable_lines(grid, usize::from(white_is_heavy));
        let (even_rows, odd_rows) = (axis(EVEN, on_even, rows), axis(ODD, on_odd, rows));
        let (mut outer, inner) = if white_is_heavy { (even_rows, odd_rows) } else { (odd_rows, even_rows) };
        outer.retain(|choice| !halved || choice.heavy < choice.light);
        let level = Level {
            outer,
            inner,
            lanes: axis(ODD, on_odd, columns),
            streamed: axis(EVEN, on_even, columns),
            needed_spread: if halved { 0 } else { (4 * (queens.pow(3) - queens) / 3) as u32 },
            symmetry,
        };
        let axes = [&level.outer, &level.inner, &level.lanes, &level.streamed];
        let widest: Option<u32> = axes.iter().map(|axis| Some(axis.last()?.spread)).sum();
        (widest? >= level.needed_spread).then_some(level)
    }

    /// The end of the inner sets that symmetry keeps beside `outer`.
    pub fn inner_end(&self, outer: usize) -> usize {
        self.end_on_even_board(&self.inner, outer)
    }

    /// The end of the lanes that symmetry keeps beside `outer`.
    pub fn lanes_end(&self, outer: usize) -> usize {
        self.end_on_even_board(&self.lanes, outer)
    }

    fn end_on_even_board(&self, axis: &[Choice], outer: usize) -> usize {
        match self.symmetry {
            Symmetry::EvenBoard => axis.partition_point(|choice| choice.rank <= self.outer[outer].rank),
            _ => axis.len(),
        }
    }

    /// The end of the streamed sets that symmetry keeps beside these rows.
    pub fn streamed_end(&self, outer: usize, inner: usize) -> usize {
        match self.symmetry {
            Symmetry::None => self.streamed.len(),
            _ => self.streamed.partition_point(|choice| choice.rank <= self.even_rows(outer, inner).rank),
        }
    }

    fn even_rows(&self, outer: usize, inner: usize) -> &Choice {
        match self.symmetry {
            Symmetry::Diagonal { outer_is_even: false, .. } => &self.inner[inner],
            _ => &self.outer[outer],
        }
    }

    /// The part of `axis[..end]` that can reach the needed spread when the other axes bring at most `others`.
    pub fn wide_enough(&self, axis: &[Choice], end: usize, others: u32) -> Range<usize> {
        axis[..end].partition_point(|choice| choice.spread + others < self.needed_spread)..end
    }

    /// For each streamed set, how many cells of the whole board each cell along the lanes stands for: at most 8.
    pub fn weights(&self, outer: usize, inner: usize) -> impl Fn(usize) -> LaneWeights {
        let rows = self.even_rows(outer, inner);
        // 2 for a rank below that of the even rows, 1 for a tie, 0 for a cell that another one covers.
        let order = move |rank: u64| u32::from(rank < rows.rank) + u32::from(rank <= rows.rank);
        let (below, live) = (self.lanes.partition_point(|choice| choice.rank < rows.rank), self.lanes_end(outer));
        move |streamed| {
            let columns = &self.streamed[streamed];
            let (scale, doubled) = match (self.symmetry, order(columns.rank)) {
                (Symmetry::None, _) => (1, 0),
                (Symmetry::Diagonal { .. }, order) => (rows.weight * columns.weight * order, 0),
                (Symmetry::EvenBoard, 0) => (0, 0),
                (Symmetry::EvenBoard, 1) => (2 * order(self.inner[inner].rank), 0),
                (Symmetry::EvenBoard, _) => (2 * order(self.inner[inner].rank), below),
            };
            LaneWeights { scale, doubled, live }
        }
    }
}

/// For rows and then columns: the lines that have a square of the heavy colour, and those with one of the light.
pub fn usable_lines(grid: &Grid, heavy_colour: usize) -> [[u32; 2]; 2] {
    let mut usable = [[0; 2]; 2];
    for (row, &allowed) in grid.rows.iter().enumerate() {
        for column in members(allowed) {
            let is_light = (row + column + heavy_colour) % 2;
            usable[0][is_light] |= 1 << row;
            usable[1][is_light] |= 1 << column;
        }
    }
    usable
}

/// The ways to give `size` of `lines` to the heavy colour, by rank.
fn choices(n: usize, lines: u32, size: usize, usable: [u32; 2], symmetry: Symmetry, halved: bool) -> Vec<Choice> {
    let subsets = std::iter::successors(Some(lines), |&set| Some(set.checked_sub(1)? & lines));
    let has_odd_lines = lines & ODD != 0;
    let is_reversible = matches!(symmetry, Symmetry::Diagonal { mirrors: true, .. }) && !has_odd_lines;
    let mut choices: Vec<Choice> = subsets
        .filter(|heavy| heavy.count_ones() as usize == size && heavy & !usable[0] == 0)
        .filter(|heavy| (lines ^ heavy) & !usable[1] == 0)
        .filter_map(|heavy| {
            let (light, mirror) = (lines ^ heavy, mirrored(heavy, n));
            let spread = members(heavy).map(|line| (2 * line).abs_diff(n - 1).pow(2) as u32).sum();
            // The half turn takes odd lines to even ones, so sets of both kinds are ranked as even ones.
            let as_even = |set: u32| if has_odd_lines { mirrored(set, n) } else { set };
            let rank = match halved {
                true => u64::from(as_even(heavy).min(as_even(light))),
                false => u64::from(spread) << 32 | u64::from(as_even(heavy)),
            };
            let stands_for_mirror = is_reversible && mirror != heavy;
            let weight = 1 + u32::from(stands_for_mirror);
            (!stands_for_mirror || heavy < mirror).then_some(Choice { heavy, light, rank, spread, weight })
        })
        .collect();
    choices.sort_unstable_by_key(|choice| (choice.rank, choice.heavy));
    choices
}
