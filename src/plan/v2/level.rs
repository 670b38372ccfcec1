//! A level of the empty board, with its four axes in ring classes.

use super::{
    model::{cell_time, outer_parity},
    ring::{Complements, Ranked, Ring},
};
use crate::plan::{
    task::{Corner, Inner, Left, Outer, Right, Weights},
    v1,
};

/// How the board's symmetries move the four classes of a cell. Those that only flip a ring move none.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Symmetry {
    EvenBoard,
    /// On an odd board, the transposition swaps the outer rows with the columns of their parity. Those are the left ones
    /// where black is heavy.
    SwapsOuterWithLeft,
    SwapsOuterWithRight,
}

pub struct Level {
    pub black_queens: usize,
    /// Modelled nanoseconds.
    pub cell_time: f64,
    pub outer: Ranked,
    pub inner: Ranked,
    pub left: Ranked,
    pub right: Ranked,
    pub left_parity: usize,
    symmetry: Symmetry,
}

impl Level {
    /// The same cells as plan 1's level has.
    pub fn new(n: usize, level: &v1::Level) -> Level {
        let black_queens = level.black_queens;
        let white_is_heavy = 2 * black_queens <= n;
        let heavy_queens = level.heavy_queens();
        let outer_parity = outer_parity(n, heavy_queens);
        let left_parity = outer_parity ^ usize::from(white_is_heavy);
        let axis = |parity: usize, where_equal: Complements| {
            let complements = if 2 * heavy_queens == n { where_equal } else { Complements::Unrelated };
            Ring::new(n, parity).classes((heavy_queens + 1 - parity) / 2, complements)
        };
        let symmetry = match white_is_heavy {
            _ if n.is_multiple_of(2) => Symmetry::EvenBoard,
            true => Symmetry::SwapsOuterWithRight,
            false => Symmetry::SwapsOuterWithLeft,
        };
        Level {
            black_queens,
            cell_time: cell_time(n, level),
            outer: axis(outer_parity, Complements::LesserOnly),
            inner: axis(1 - outer_parity, Complements::Both),
            left: axis(left_parity, Complements::Both),
            right: axis(1 - left_parity, Complements::Both),
            left_parity,
            symmetry,
        }
    }

    pub fn axes(&self) -> [&Ranked; 4] {
        [&self.outer, &self.inner, &self.left, &self.right]
    }

    /// The end of the inner classes that symmetry keeps beside `outer`.
    pub fn inner_end(&self, outer: Outer) -> usize {
        match self.symmetry {
            Symmetry::EvenBoard => self.inner.count_up_to(self.outer.ranks[outer.0]),
            _ => self.inner.len(),
        }
    }

    /// The columns that symmetry keeps beside `outer`.
    pub fn live(&self, outer: Outer) -> Corner {
        self.corner(|axis| axis.count_up_to(self.outer.ranks[outer.0]))
    }

    /// Ends each axis of columns that a symmetry swaps with the outer rows.
    fn corner(&self, end: impl Fn(&Ranked) -> usize) -> Corner {
        let (left, right) = match self.symmetry {
            Symmetry::EvenBoard => (end(&self.left), end(&self.right)),
            Symmetry::SwapsOuterWithLeft => (end(&self.left), self.right.len()),
            Symmetry::SwapsOuterWithRight => (self.left.len(), end(&self.right)),
        };
        Corner { left: Left(left), right: Right(right) }
    }

    /// How many cells of the whole board the cells on these rows stand for. A symmetry moves whole classes, so the
    /// derivation is that of plan 1's `Level::weights`, with classes for sets. Two things differ.
    ///
    /// The mirrors of an odd board stay within a class. They give no weight, and save their work as reflections do.
    ///
    /// Where the colours are equal, the mirror that swaps them takes each class to its complement, of the same rank, and
    /// swaps left with right, which the weights treat alike. So an outer class stands for its complement too, unless
    /// it is its own.
    pub fn weights(&self, outer: Outer, inner: Inner) -> Weights {
        let rank = self.outer.ranks[outer.0];
        let scale = match self.symmetry {
            Symmetry::EvenBoard => {
                let inner_rank = self.inner.ranks[inner.0];
                let mirrors = if self.outer.is_own_complement[outer.0] { 1 } else { 2 };
                mirrors * (u32::from(inner_rank < rank) + u32::from(inner_rank <= rank))
            }
            _ => 1,
        };
        Weights { scale, doubled: self.corner(|axis| axis.count_below(rank)), live: self.live(outer) }
    }
}
