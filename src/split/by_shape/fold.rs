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

/// Heavy shapes that have all in common but their light shapes, so that no branch depends on one of them.
struct LikeFans {
    left: Left,
    right: Right,
    fan: Fan,
    /// Where each is listed, and then its light shapes.
    shapes: Range<usize>,
}

/// The links of one heavy shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fan {
    links: usize,
    /// How many pairs of sets each link stands for.
    times: usize,
}

impl Fan {
    /// `links` are sorted. On an odd board a mirror gives most links twice, and then they are followed once.
    fn of(links: &[ColumnLink]) -> Fan {
        let is_paired = links.chunk_by(|a, b| a == b).all(|alike| alike.len() % 2 == 0);
        let times = if is_paired { 2 } else { 1 };
        Fan { links: links.len() / times, times }
    }
}

/// The links of all left and right sets of a block.
pub struct ColumnLinks {
    alike: Vec<LikeFans>,
    shapes: Vec<u32>,
}

impl ColumnLinks {
    /// `band` has been narrowed to the block's right classes, which start at `first_right`.
    pub fn new(band: &Band<'_>, first_right: Right, shapes: ByColour<Shapes<'_>>) -> ColumnLinks {
        let number = |shapes: Shapes<'_>, sliced: usize, streamed: usize| {
            u32::try_from(shapes.number(shapes.of(sliced, streamed))).expect("columns have at most C(16, 8)^2 shapes")
        };
        let mut all = ColumnLinks { alike: Vec::new(), shapes: Vec::new() };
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

    /// A shape belongs to one pair of classes, so `links` are all that their heavy shapes have.
    fn add(&mut self, left: Left, right: Right, mut links: Vec<ColumnLink>) {
        links.sort_unstable_by_key(|link| u64::from(link.heavy) << 32 | u64::from(link.light));
        let mut fans: Vec<_> = links.chunk_by(|a, b| a.heavy == b.heavy).map(|links| (Fan::of(links), links)).collect();
        fans.sort_by_key(|&(fan, _)| fan);
        for like in fans.chunk_by(|a, b| a.0 == b.0) {
            let start = self.shapes.len();
            for (fan, links) in like {
                self.shapes.push(links[0].heavy);
                self.shapes.extend(links.iter().step_by(fan.times).map(|link| link.light));
            }
            self.alike.push(LikeFans { left, right, fan: like[0].0, shapes: start..self.shapes.len() });
        }
    }

    /// From a sum of rows of the light table, the worth of each heavy shape of columns. One past 32 bits panics.
    pub fn fold(&self, weight: impl Fn(Left, Right) -> u32, light: &[u32], worth: &mut [u32]) {
        worth.fill(0);
        let mut all_bits: u64 = 0;
        for like in &self.alike {
            let weight = u64::from(weight(like.left, like.right)) * like.fan.times as u64;
            let shapes = &self.shapes[like.shapes.clone()];
            // Nearly all fans are this short, and a loop of a known length is unrolled.
            all_bits |= match like.fan.links {
                _ if weight == 0 => 0,
                1 => follow(1, shapes, weight, light, worth),
                2 => follow(2, shapes, weight, light, worth),
                3 => follow(3, shapes, weight, light, worth),
                4 => follow(4, shapes, weight, light, worth),
                links => follow(links, shapes, weight, light, worth),
            };
        }
        assert!(all_bits <= u32::MAX.into(), "the worth of a shape overflowed");
    }
}

/// Returns the OR of the sums. A shape has at most 32 * 32 `links`, and a weight is at most 16, so they fit in 64 bits.
#[inline(always)]
fn follow(links: usize, shapes: &[u32], weight: u64, light: &[u32], worth: &mut [u32]) -> u64 {
    let mut all_bits = 0;
    for shapes in shapes.chunks_exact(1 + links) {
        let sum = weight * shapes[1..].iter().map(|&shape| u64::from(light[shape as usize])).sum::<u64>();
        worth[shapes[0] as usize] = sum as u32;
        all_bits |= sum;
    }
    all_bits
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
        let like = LikeFans { left: Left(0), right: Right(0), fan: Fan { links: 1, times: 2 }, shapes: 0..2 };
        let links = ColumnLinks { alike: vec![like], shapes: vec![0, 0] };
        links.fold(|_, _| 8, &[1 << 28], &mut [0]);
    }
}
