//! A level: every way to share the lines between the colours, for one number of black queens.
//!
//! `task/band.rs` draws its four axes. Here the left columns are the odd ones, and every set is a class of its own.

use std::ops::Range;

use crate::base::bits::{members, mirrored};
use crate::plan::grid::{EVEN, Grid, ODD};
use crate::plan::task::{ByColour, Classes, Colour, Corner, Inner, Left, Lines, Outer, Right, Weights};

/// The sets of one axis, by rank.
pub struct Ranked {
    pub classes: Classes,
    /// Symmetry keeps one cell of each orbit by comparing these.
    ranks: Vec<u64>,
    /// The sum of the squared distances of the heavy lines from the centre, in half squares.
    pub spreads: Vec<u32>,
    /// 2 where a set also stands for its mirror image.
    pub weights: Vec<u8>,
}

impl Ranked {
    pub fn len(&self) -> usize {
        self.ranks.len()
    }

    pub fn queens(&self, colour: Colour) -> usize {
        self.classes.axis().queens(colour)
    }

    fn count_below(&self, rank: u64) -> usize {
        self.ranks.partition_point(|&other| other < rank)
    }

    fn count_up_to(&self, rank: u64) -> usize {
        self.ranks.partition_point(|&other| other <= rank)
    }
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

pub struct Level {
    pub black_queens: usize,
    pub outer: Ranked,
    pub inner: Ranked,
    pub left: Ranked,
    pub right: Ranked,
    /// The least total spread that the heavy queens can have, or 0 if the axes are not ranked by spread.
    needed_spread: u32,
    symmetry: Symmetry,
}

/// The least spread, of rows and columns together, that lets `queens` of one colour have distinct diagonals.
///
/// Measure a queen's row r and column c from the centre. Then (r + c)^2 + (r - c)^2 = 2 (r^2 + c^2). On one colour the
/// sums r + c differ by at least 2, so k of them have squares that add up to at least those of -(k - 1), ..., k - 3,
/// k - 1, which make (k^3 - k) / 3. So do the differences. Hence the r^2 + c^2 add up to at least (k^3 - k) / 3, and to
/// four times that in half squares.
fn needed_spread(queens: usize) -> u32 {
    (4 * (queens.pow(3) - queens) / 3) as u32
}

impl Level {
    /// The levels of `grid` that have any cell, the most balanced first.
    pub fn all(grid: &Grid) -> Vec<Level> {
        let n = grid.size();
        // On an even empty board a mirror swaps the colours, which covers the levels past the middle.
        let last = if n.is_multiple_of(2) && grid.is_empty() { n / 4 } else { n.div_ceil(2) };
        let mut levels: Vec<Level> = (n % 2..=last).filter_map(|level| Level::new(grid, level)).collect();
        levels.sort_by_key(Level::heavy_queens);
        levels
    }

    fn new(grid: &Grid, black_on_even_rows: usize) -> Option<Level> {
        let n = grid.size();
        let black_queens = 2 * black_on_even_rows - n % 2;
        let white_is_heavy = 2 * black_queens <= n;
        let queens = if white_is_heavy { n - black_queens } else { black_queens };
        let (on_even, on_odd) = (queens.div_ceil(2), queens / 2);
        let symmetry = match grid.is_empty() {
            true if n.is_multiple_of(2) => Symmetry::EvenBoard,
            mirrors if grid.is_own_transpose() => Symmetry::Diagonal { outer_is_even: white_is_heavy, mirrors },
            _ => Symmetry::None,
        };
        let is_halved = symmetry == Symmetry::EvenBoard && 2 * queens == n;
        let axis = |parity: u32, size: usize, usable: Lines| {
            choices(n, parity & grid.lines(), size, usable, symmetry, is_halved)
        };
        let usable = usable_lines(grid, white_is_heavy);
        let (even_rows, odd_rows) = (axis(EVEN, on_even, usable.rows), axis(ODD, on_odd, usable.rows));
        let (mut outer, inner) = if white_is_heavy { (even_rows, odd_rows) } else { (odd_rows, even_rows) };
        outer.retain(|choice| !is_halved || choice.lines.heavy < choice.lines.light);
        let level = Level {
            black_queens,
            outer: ranked(&outer),
            inner: ranked(&inner),
            left: ranked(&axis(ODD, on_odd, usable.columns)),
            right: ranked(&axis(EVEN, on_even, usable.columns)),
            needed_spread: if is_halved { 0 } else { needed_spread(queens) },
            symmetry,
        };
        let widest: Option<u32> = level.axes().iter().map(|axis| axis.spreads.last()).sum();
        (widest? >= level.needed_spread).then_some(level)
    }

    pub fn axes(&self) -> [&Ranked; 4] {
        [&self.outer, &self.inner, &self.left, &self.right]
    }

    pub fn heavy_queens(&self) -> usize {
        self.outer.queens(Colour::Heavy) + self.inner.queens(Colour::Heavy)
    }

    /// The end of the inner sets that symmetry keeps beside `outer`.
    pub fn inner_end(&self, outer: Outer) -> usize {
        self.end_on_even_board(&self.inner, outer)
    }

    /// The end of the left sets that symmetry keeps beside `outer`.
    pub fn left_end(&self, outer: Outer) -> usize {
        self.end_on_even_board(&self.left, outer)
    }

    fn end_on_even_board(&self, axis: &Ranked, outer: Outer) -> usize {
        match self.symmetry {
            Symmetry::EvenBoard => axis.count_up_to(self.outer.ranks[outer.0]),
            _ => axis.len(),
        }
    }

    /// The end of the right sets that symmetry keeps beside these rows.
    pub fn right_end(&self, outer: Outer, inner: Inner) -> usize {
        let (axis, set) = self.even_rows(outer, inner);
        if self.symmetry == Symmetry::None { self.right.len() } else { self.right.count_up_to(axis.ranks[set]) }
    }

    fn even_rows(&self, outer: Outer, inner: Inner) -> (&Ranked, usize) {
        match self.symmetry {
            Symmetry::Diagonal { outer_is_even: false, .. } => (&self.inner, inner.0),
            _ => (&self.outer, outer.0),
        }
    }

    /// The sets of `axis` before `end` that can reach the needed spread when the other axes bring at most `others`.
    pub fn wide_enough(&self, axis: &Ranked, end: usize, others: u32) -> Range<usize> {
        axis.spreads[..end].partition_point(|spread| spread + others < self.needed_spread)..end
    }

    /// How many cells of the whole board the cells on these rows stand for.
    ///
    /// **With a diagonal symmetry**, the transposition swaps the even rows with the right columns. A cell whose right
    /// set ranks below its even rows stands for its transpose too, and a tie only for itself. The mirrors of an odd
    /// board each double that again, for a set that is no palindrome.
    ///
    /// **On an even board**, the half turn and the two transpositions each swap the four axes in pairs, so just one of
    /// a cell's four images has any given set as its outer one. Those whose outer set has the highest rank are kept,
    /// and share the weight of 4:
    ///
    /// | Ties with the outer set | Images kept | Their weights |
    /// |---|---|---|
    /// | None | 1 | 4 |
    /// | One | 2 | 2 each |
    /// | Two | 3 | 2 where the inner set is the lower one, else 1 |
    /// | Three | 4 | 1 each |
    ///
    /// That is 2 for a lower inner set, times 2 if both sets of columns are lower. A last factor of 2 is for the mirror
    /// that swaps the colours. It maps the level to one that is left out; or, where the colours are equal, each outer
    /// set to its complement, which has the same rank and is left out.
    pub fn weights(&self, outer: Outer, inner: Inner) -> Weights {
        let (axis, set) = self.even_rows(outer, inner);
        let rank = axis.ranks[set];
        let live = Corner { left: Left(self.left_end(outer)), right: Right(self.right_end(outer, inner)) };
        let lower_right = Right(self.right.count_below(rank));
        match self.symmetry {
            Symmetry::None => Weights { scale: 1, doubled: Corner::EMPTY, live },
            Symmetry::Diagonal { .. } => {
                Weights { scale: axis.weights[set].into(), doubled: Corner { right: lower_right, ..live }, live }
            }
            Symmetry::EvenBoard => {
                let inner_rank = self.inner.ranks[inner.0];
                let scale = 2 * (u32::from(inner_rank < rank) + u32::from(inner_rank <= rank));
                Weights { scale, doubled: Corner { left: Left(self.left.count_below(rank)), right: lower_right }, live }
            }
        }
    }
}

/// The lines that have a free square of each colour.
#[derive(Default)]
pub struct Usable {
    pub rows: Lines,
    pub columns: Lines,
}

pub fn usable_lines(grid: &Grid, white_is_heavy: bool) -> Usable {
    let mut usable = Usable::default();
    for (row, &allowed) in grid.rows.iter().enumerate() {
        let heavy_squares = if (row % 2 == 1) == white_is_heavy { EVEN } else { ODD };
        let columns = ByColour { heavy: allowed & heavy_squares, light: allowed & !heavy_squares };
        usable.rows.heavy |= u32::from(columns.heavy != 0) << row;
        usable.rows.light |= u32::from(columns.light != 0) << row;
        usable.columns.heavy |= columns.heavy;
        usable.columns.light |= columns.light;
    }
    usable
}

/// One set of an axis; [`Ranked`] explains the fields.
struct Choice {
    lines: Lines,
    rank: u64,
    spread: u32,
    weight: u8,
}

fn ranked(choices: &[Choice]) -> Ranked {
    Ranked {
        classes: choices.iter().map(|choice| [choice.lines]).collect(),
        ranks: choices.iter().map(|choice| choice.rank).collect(),
        spreads: choices.iter().map(|choice| choice.spread).collect(),
        weights: choices.iter().map(|choice| choice.weight).collect(),
    }
}

/// The ways to give `size` of `lines` to the heavy colour, by rank.
fn choices(n: usize, lines: u32, size: usize, usable: Lines, symmetry: Symmetry, is_halved: bool) -> Vec<Choice> {
    let subsets = std::iter::successors(Some(lines), |&set| Some(set.checked_sub(1)? & lines));
    let has_odd_lines = lines & ODD != 0;
    let is_reversible = matches!(symmetry, Symmetry::Diagonal { mirrors: true, .. }) && !has_odd_lines;
    let mut choices: Vec<Choice> = subsets
        .filter(|heavy| heavy.count_ones() as usize == size && heavy & !usable.heavy == 0)
        .filter(|heavy| (lines ^ heavy) & !usable.light == 0)
        .filter_map(|heavy| {
            let light = lines ^ heavy;
            let mirror = mirrored(heavy, n);
            let spread = members(heavy).map(|line| (2 * line).abs_diff(n - 1).pow(2) as u32).sum();
            // The half turn takes odd lines to even ones, so sets of both kinds are ranked as even ones.
            let as_even = |set: u32| if has_odd_lines { mirrored(set, n) } else { set };
            let rank = match is_halved {
                true => u64::from(as_even(heavy).min(as_even(light))),
                false => u64::from(spread) << 32 | u64::from(as_even(heavy)),
            };
            let stands_for_mirror = is_reversible && mirror != heavy;
            let weight = 1 + u8::from(stands_for_mirror);
            let choice = Choice { lines: ByColour { heavy, light }, rank, spread, weight };
            (!stands_for_mirror || heavy < mirror).then_some(choice)
        })
        .collect();
    choices.sort_unstable_by_key(|choice| (choice.rank, choice.lines.heavy));
    choices
}
