//! A block: the cells of one task, and how often each counts.

use std::ops::Range;

use super::{
    band::Band,
    position::{Corner, Inner, Left, Outer, Right},
};

/// How often the cells on some rows count: `2 * scale` in `doubled`, `scale` in the rest of `live`, and else never.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weights {
    pub scale: u32,
    pub doubled: Corner,
    pub live: Corner,
}

/// All outer and left classes of a [`Band`], with some of its inner and right ones. Positions count from the band's
/// start. The task's count is the sum of its cells' values, each times its weight.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub inner: Range<usize>,
    pub right: Range<usize>,
    /// By outer class, and then by inner class.
    weights: Vec<Weights>,
}

impl Block {
    pub fn new(
        outer_classes: usize,
        inner: Range<usize>,
        right: Range<usize>,
        weights: impl Fn(Outer, Inner) -> Weights,
    ) -> Block {
        let rows = (0..outer_classes).flat_map(|outer| inner.clone().map(move |inner| (Outer(outer), Inner(inner))));
        let weights = rows.map(|(outer, inner)| weights(outer, inner)).collect();
        Block { inner, right, weights }
    }

    pub fn weights(&self, outer: Outer, inner: Inner) -> Weights {
        self.weights[outer.0 * self.inner.len() + inner.0 - self.inner.start]
    }
}

/// The same for the cells that differ only in their left class: `scale` for being before `live`, and `scale` again for
/// being before `doubled`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StripWeights {
    pub scale: u32,
    pub doubled: Left,
    pub live: Left,
}

impl Weights {
    /// How many cells of the whole table this one stands for. The board has 8 symmetries, so it is at most 8.
    #[inline(always)]
    pub fn of(self, band: &Band<'_>, left: Left, right: Right) -> u32 {
        self.beside(band, right).of(left)
    }

    #[inline(always)]
    pub fn beside(self, band: &Band<'_>, right: Right) -> StripWeights {
        let end = |corner: Corner| if right < corner.right { corner.left } else { Left(0) };
        let scale = self.scale * u32::from(band.right_weights[right.0]);
        StripWeights { scale, doubled: end(self.doubled), live: end(self.live) }
    }
}

impl StripWeights {
    #[inline(always)]
    pub fn of(self, left: Left) -> u32 {
        self.scale * (u32::from(left < self.live) + u32::from(left < self.doubled))
    }
}
