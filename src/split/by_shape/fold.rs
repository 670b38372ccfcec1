//! The fold: from the light colour's count of each shape, to what each shape of the heavy colour is worth.
//!
//! A cell has a shape of rows and a shape of columns in each colour, so it *links* a heavy shape to a light one along
//! the rows, and another pair along the columns. The worth of a heavy shape is the weighted sum of the light counts that
//! its cells link it to. That sum is taken along the rows first, a vector at a time, and then along the columns.
//!
//! ```text
//!   light   [shape of rows][shape of columns]                     for one inner class
//!   worth   [streamed columns][sliced rows][sliced columns]       for one image of streamed rows
//! ```

use std::ops::Range;

use super::shape::{Shape, Shapes};
use crate::{
    plan::task::{Axis, Band, ByColour, Left, Right},
    simd::{Isa, with_simd512},
};

/// The shapes that two sets of rows have in each colour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowLink {
    pub heavy: Shape,
    /// The number of the light shape.
    light: usize,
}

/// One for each outer and inner set, in the order of their heavy shapes.
pub fn link_rows(shapes: ByColour<Shapes<'_>>, outer: Axis<'_>, inner: Axis<'_>) -> Vec<RowLink> {
    let mut links = Vec::new();
    for outer in 0..outer.sets().len() {
        links.extend((0..inner.sets().len()).map(|inner| RowLink {
            heavy: shapes.heavy.of(outer, inner),
            light: shapes.light.number(shapes.light.of(outer, inner)),
        }));
    }
    links.sort_unstable();
    links
}

/// Sets `sum` to the sum of the rows of `light` that `links` name. No count in them is above `largest`.
pub fn sum_rows(isa: Isa, links: &[RowLink], light: &[u32], largest: u32, sum: &mut [u32]) {
    assert!(u64::from(largest) * links.len() as u64 <= u32::MAX.into(), "a sum of light counts overflowed");
    let len = sum.len();
    with_simd512!(isa, _simd => for (index, alike) in links.chunk_by(|a, b| a == b).enumerate() {
        let row = &light[alike[0].light * len..][..len];
        let times = alike.len() as u32;
        // Cells that symmetry drops hold anything, and are never read.
        if index == 0 {
            sum.iter_mut().zip(row).for_each(|(sum, count)| *sum = count.wrapping_mul(times));
        } else {
            sum.iter_mut().zip(row).for_each(|(sum, count)| *sum = sum.wrapping_add(count.wrapping_mul(times)));
        }
    });
}

/// The numbers of the shapes that two sets of columns have in each colour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ColumnLink {
    heavy: u32,
    light: u32,
}

/// Links that have all else in common.
struct Run {
    left: Left,
    right: Right,
    /// How many pairs of sets each link stands for.
    times: u32,
    links: Range<usize>,
}

/// The links of all left and right sets of a block.
pub struct ColumnLinks {
    runs: Vec<Run>,
    links: Vec<ColumnLink>,
}

impl ColumnLinks {
    /// `band` has been narrowed to the block's right classes, which start at `first_right`.
    pub fn new(band: &Band<'_>, first_right: Right, shapes: ByColour<Shapes<'_>>) -> ColumnLinks {
        let number = |shapes: Shapes<'_>, sliced: usize, streamed: usize| {
            u32::try_from(shapes.number(shapes.of(sliced, streamed))).expect("columns have at most C(16, 8)^2 shapes")
        };
        let mut all = ColumnLinks { runs: Vec::new(), links: Vec::new() };
        for right in 0..band.right.len() {
            for left in 0..band.left.len() {
                let mut links = Vec::new();
                for left in band.left.sets_of(left) {
                    links.extend(band.right.sets_of(right).map(|right| ColumnLink {
                        heavy: number(shapes.heavy, left, right),
                        light: number(shapes.light, right, left),
                    }));
                }
                all.add(Left(left), Right(first_right.0 + right), links);
            }
        }
        all
    }

    /// On an odd board a mirror gives most links twice. They are followed once.
    fn add(&mut self, left: Left, right: Right, mut links: Vec<ColumnLink>) {
        links.sort_unstable_by_key(|link| u64::from(link.heavy) << 32 | u64::from(link.light));
        let mut repeats: Vec<&[ColumnLink]> = links.chunk_by(|a, b| a == b).collect();
        repeats.sort_by_key(|alike| alike.len());
        for run in repeats.chunk_by(|a, b| a.len() == b.len()) {
            let start = self.links.len();
            self.links.extend(run.iter().map(|alike| alike[0]));
            self.runs.push(Run { left, right, times: run[0].len() as u32, links: start..self.links.len() });
        }
    }

    /// From a sum of rows of the light table, the worth of each heavy shape of columns.
    pub fn fold(&self, weight: impl Fn(Left, Right) -> u32, light: &[u32], worth: &mut [u32]) {
        worth.fill(0);
        let mut all_bits: u64 = 0;
        for run in &self.runs {
            // At most 8 * 32 * 32, so nothing below passes 64 bits.
            let weight = u64::from(weight(run.left, run.right) * run.times);
            if weight == 0 {
                continue;
            }
            for link in &self.links[run.links.clone()] {
                let worth = &mut worth[link.heavy as usize];
                let sum = u64::from(*worth) + weight * u64::from(light[link.light as usize]);
                all_bits |= sum;
                *worth = sum as u32;
            }
        }
        assert!(all_bits <= u32::MAX.into(), "the worth of a shape overflowed");
    }
}

/// Copies the worth of the shapes on one image of sliced rows into the table of all `sliced_rows`.
pub fn spread(columns: Shapes<'_>, row: &[u32], image: usize, sliced_rows: usize, worth: &mut [u32]) {
    for rectangle in columns.rectangles() {
        let width = rectangle.sliced;
        for start in rectangle.streamed.clone().map(|streamed| rectangle.start_of(streamed)) {
            worth[start * sliced_rows + image * width..][..width].copy_from_slice(&row[start..][..width]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Kernel;

    #[test]
    #[should_panic(expected = "overflowed")]
    fn a_sum_of_rows_that_overflows_is_detected() {
        let links = [RowLink { heavy: Shape { streamed: 0, sliced: 0 }, light: 0 }; 16];
        sum_rows(Kernel::Auto.isa().unwrap(), &links, &[1 << 28], 1 << 28, &mut [0]);
    }

    #[test]
    #[should_panic(expected = "overflowed")]
    fn a_worth_that_overflows_is_detected() {
        let run = Run { left: Left(0), right: Right(0), times: 2, links: 0..1 };
        let links = ColumnLinks { runs: vec![run], links: vec![ColumnLink { heavy: 0, light: 0 }] };
        links.fold(|_, _| 8, &[1 << 28], &mut [0]);
    }
}
