//! The tree of a listing. A branch is a board whose first rows are filled, with the solutions that begin so.

use std::ops::Range;

use crate::{
    base::bits::{first, members},
    board::MAX_SIZE,
    plan::Grid,
};

/// A place in a list: the columns of the first queens, and then zeros. It sorts just before the boards that begin so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub [u8; MAX_SIZE]);

impl Place {
    pub const START: Place = Place([0; MAX_SIZE]);
    pub const END: Place = Place([u8::MAX; MAX_SIZE]);

    pub fn before(columns: &[u8]) -> Place {
        let mut place = Place::START;
        place.0[..columns.len()].copy_from_slice(columns);
        place
    }

    /// Past all the boards that begin with these columns.
    pub fn after(columns: &[u8]) -> Place {
        let Some(last) = columns.len().checked_sub(1) else { return Place::END };
        let mut place = Place::before(columns);
        place.0[last] += 1;
        place
    }
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// The squares left in each row. A filled row has only its queen's.
    rows: [u32; MAX_SIZE],
    queens: [u8; MAX_SIZE],
    n: usize,
    depth: usize,
    /// Only the first board of each symmetry class is wanted.
    unique: bool,
}

impl Branch {
    /// The whole tree, or `None` where the puzzle plainly has no solution.
    pub fn root(mut grid: Grid, unique: bool) -> Option<Branch> {
        grid.propagate();
        let mut rows = [0; MAX_SIZE];
        rows[..grid.size()].copy_from_slice(&grid.rows);
        (!grid.is_dead()).then_some(Branch { rows, queens: [0; MAX_SIZE], n: grid.size(), depth: 0, unique })
    }

    pub fn rows(&self) -> &[u32] {
        &self.rows[..self.n]
    }

    /// The columns of the filled rows.
    pub fn queens(&self) -> &[u8] {
        &self.queens[..self.depth]
    }

    pub fn is_unique(&self) -> bool {
        self.unique
    }

    pub fn span(&self) -> Range<Place> {
        Place(self.queens)..Place::after(self.queens())
    }

    /// Roughly in proportion to the time of its search, at any size: ten million take a millisecond or less. It only
    /// decides how work is divided, and no result depends on it.
    pub fn effort(&self) -> f64 {
        self.rows[self.depth..self.n].iter().map(|row| f64::from(row.count_ones())).product::<f64>().sqrt()
    }

    /// In order, without those that plainly have no solution.
    pub fn children(&self) -> impl Iterator<Item = Branch> {
        members(self.rows().get(self.depth).copied().unwrap_or(0)).filter_map(|column| self.child(column))
    }

    fn child(&self, column: usize) -> Option<Branch> {
        let mut child = self.clone();
        let queen: u32 = 1 << column;
        (child.rows[self.depth], child.queens[self.depth], child.depth) = (queen, column as u8, self.depth + 1);
        for (distance, row) in (1u32..).zip(&mut child.rows[child.depth..self.n]) {
            *row &= !(queen | queen << distance | queen >> distance);
        }
        if self.unique {
            child.rule_out_later_images();
        }
        let columns = child.rows().iter().fold(0, |columns, row| columns | row);
        (!child.rows().contains(&0) && columns == first(self.n) as u32).then_some(child)
    }

    pub fn is_sibling_of(&self, other: &Branch) -> bool {
        self.depth == other.depth && self.depth > 0 && self.queens[..self.depth - 1] == other.queens[..self.depth - 1]
    }

    /// Their parent, with only their squares. It has the boards of these siblings, though its span is the parent's.
    pub fn union(siblings: &[Branch]) -> Branch {
        let mut union = siblings[0].clone();
        union.depth -= 1;
        union.queens[union.depth] = 0;
        for sibling in siblings {
            union.rows.iter_mut().zip(sibling.rows).for_each(|(row, squares)| *row |= squares);
        }
        union
    }

    /// Takes away squares that would give a board an image that comes before it. Ties are left to the search.
    fn rule_out_later_images(&mut self) {
        let last = self.n - 1;
        match *self.queens() {
            // No queen on an edge may be nearer to a corner than the top row's.
            [top] => {
                for line in (0..=last).filter(|&line| line.min(last - line) < top.into()) {
                    self.rows[line] &= !(1 | 1 << last);
                    self.rows[last] &= !(1 << line);
                }
            }
            // The image in the diagonal has the corner queen too, and then the row of column 1 for its second.
            [0, second] => self.rows[2..second.into()].iter_mut().for_each(|row| *row &= !0b10),
            _ => {}
        }
    }

    /// Roughly what share of the search comes before `place`.
    pub fn share_before(&self, place: Place) -> f64 {
        let (mut before, mut all) = (0.0, 0.0);
        for child in self.children() {
            let (span, effort) = (child.span(), child.effort());
            all += effort;
            if span.end <= place {
                before += effort;
            } else if span.start < place {
                before += effort * child.share_before(place);
            }
        }
        if all > 0.0 { before / all } else { 0.0 }
    }
}
