//! A second way through any task, to check the first: cell by cell, and by another join for each colour, which
//! [`Pick::Swapped`](super::tuning::Pick::Swapped) chooses.
//!
//! It knows no shapes and no fold, and uses nothing of `by_shape/` or `by_cell/`. Both colours' quarters on the outer
//! rows are sliced, once for all tasks of a band. For each inner set, a task then
//!
//! 1. counts the light colour in every cell,
//! 2. multiplies each count by the weight that the plan gives its cell, and
//! 3. joins the heavy colour with those values.

mod colour;

use std::ops::Range;

use self::colour::{Set, SlicedColour};
use super::{
    Bytes,
    context::{Context, parts_of_units},
    joins::Joins,
    strips::{Strips, make_room},
    tiled::GROUPS,
    tree::MOST_CELLS,
};
use crate::{
    base::{Stopped, bits::mirrored},
    plan::task::{Axis, Band, Block, Colour, Inner, Left, Lines, Outer, Right},
};

/// What the tasks of a band share.
pub struct Shared {
    outer: Vec<Set>,
    left: Vec<Set>,
    heavy: SlicedColour,
    stretches: Vec<Stretch>,
}

/// As many of the right sets as a worker takes at a time.
struct Stretch {
    right: Vec<Set>,
    light: SlicedColour,
}

/// A worker's memory. Its tables have a value for each cell of one inner set and one stretch.
#[derive(Default)]
pub struct Scratch {
    joins: Joins,
    /// By outer, left and right set.
    light: Vec<u32>,
    /// The same times their weights, by right, outer and left set.
    worth: Vec<u32>,
}

fn all_sets(axis: Axis<'_>) -> Vec<Set> {
    axis.numbered_sets().map(|(class, lines)| Set { class, lines, times: 1 }).collect()
}

/// The sets of some `classes` of the inner or the right axis.
///
/// A mirror of an odd board takes a cell to another of the same value. Where a class holds the mirror images of its
/// sets, both are in one task and have one weight. So one of each pair of inner sets is enough, and of right sets too.
fn sets_up_to_mirrors(band: &Band<'_>, axis: Axis<'_>, classes: Range<usize>) -> Vec<Set> {
    let n = band.rows.len();
    let has_mirror_images = n % 2 == 1 && band.goes_by_shape();
    let keep = |(class, lines): (usize, Lines)| {
        let image = if has_mirror_images { mirrored(lines.heavy, n) } else { lines.heavy };
        let times = if image == lines.heavy { 1 } else { 2 };
        (lines.heavy <= image).then_some(Set { class: classes.start + class, lines, times })
    };
    axis.part(classes.clone()).numbered_sets().filter_map(keep).collect()
}

/// The right sets of each stretch. Where the plan has cut the right axis into parts, no stretch spans two.
fn cut_right_axis(context: Context<'_>) -> Vec<Vec<Set>> {
    let band = context.band;
    let outer = band.outer.sets().len();
    let cut = |classes: Range<usize>, most: usize| {
        let sets = sets_up_to_mirrors(band, band.right, classes);
        parts_of_units(0..sets.len(), most.min(MOST_CELLS / outer), GROUPS).map(move |stretch| sets[stretch].to_vec())
    };
    match band.goes_by_shape() {
        true => band.right_parts.iter().flat_map(|part| cut(part.clone(), usize::MAX)).collect(),
        false => cut(0..band.right.len(), context.tuning.chunk_cells / (outer * band.left.sets().len())).collect(),
    }
}

impl Shared {
    /// A sliced placement takes about 10 bytes, and as many while its tree is grown. Some lines allow half as many
    /// placements again as the mean.
    pub fn bytes(context: Context<'_>) -> Bytes {
        let band = context.band;
        let (outer, left) = (band.outer.sets().len(), band.left.sets().len());
        let stretches: Vec<usize> = cut_right_axis(context).iter().map(Vec::len).collect();
        let widest = stretches.iter().copied().max().unwrap_or(0);
        let placements = |rows, colour, groups: usize| (context.group_size(rows, colour) * groups as f64) as u64;
        let heavy = placements(band.outer, Colour::Heavy, outer * left);
        let light = placements(band.outer, Colour::Light, outer * stretches.iter().sum::<usize>());
        let streamed = placements(band.inner, Colour::Heavy, widest)
            .max(placements(band.inner, Colour::Light, left))
            .min(context.tuning.chunk_placements as u64);
        let tables = 2 * size_of::<u32>() * outer * left * widest;
        Bytes {
            shared: (30 * heavy).max(15 * (heavy + light)),
            per_thread: tables as u64
                + 100 * streamed
                + Joins::bytes(context, widest.max(left), outer * widest.max(left)),
        }
    }

    pub fn build(context: Context<'_>) -> Result<Shared, Stopped> {
        let (outer, left) = (all_sets(context.band.outer), all_sets(context.band.left));
        let heavy = SlicedColour::new(context, Colour::Heavy, &outer, &left)?;
        let stretch =
            |right: Vec<Set>| Ok(Stretch { light: SlicedColour::new(context, Colour::Light, &outer, &right)?, right });
        let stretches = cut_right_axis(context).into_iter().map(stretch).collect::<Result<_, Stopped>>()?;
        Ok(Shared { outer, left, heavy, stretches })
    }

    /// The count of a task of this band. It is part of a total, which is below 2^118.
    pub fn count(&self, context: Context<'_>, block: &Block, scratch: &mut Scratch) -> Result<u128, Stopped> {
        let mut total = 0;
        for inner in sets_up_to_mirrors(context.band, context.band.inner, block.inner.clone()) {
            for stretch in &self.stretches {
                let counted = self.counted_sets(block, inner, stretch);
                if counted.is_empty() {
                    continue;
                }
                self.count_light(context, inner, stretch, scratch)?;
                let Scratch { joins, light, worth } = scratch;
                let worth = self.weigh(context.band, block, inner, (stretch, counted.clone()), light, worth);
                let sum = self.heavy.sum(context, inner, &stretch.right[counted], worth, joins)?;
                total += u128::from(inner.times) * sum;
            }
        }
        Ok(total)
    }

    /// Those sets of `stretch` that are in the block, and have a weight beside `inner`.
    fn counted_sets(&self, block: &Block, inner: Set, stretch: &Stretch) -> Range<usize> {
        let weights = self.outer.iter().map(|outer| block.weights(Outer(outer.class), Inner(inner.class)));
        let end = weights.filter(|weights| weights.scale > 0).map(|weights| weights.live.right.0).max().unwrap_or(0);
        let position = |class: usize| stretch.right.partition_point(|set| set.class < class);
        position(block.right.start)..position(end.min(block.right.end))
    }

    /// Fills `scratch.light`.
    fn count_light(
        &self,
        context: Context<'_>,
        inner: Set,
        stretch: &Stretch,
        Scratch { joins, light, .. }: &mut Scratch,
    ) -> Result<(), Stopped> {
        let (lefts, rights) = (self.left.len(), stretch.right.len());
        make_room(light, self.outer.len() * lefts * rights);
        stretch.light.count(context, inner, &self.left, joins, |left, counts| {
            for (outer, counts) in counts.chunks(rights).enumerate() {
                light[(outer * lefts + left) * rights..][..rights].copy_from_slice(counts);
            }
        })
    }

    /// What a heavy placement is worth in each cell on the `counted` sets of a stretch.
    fn weigh<'w>(
        &self,
        band: &Band<'_>,
        block: &Block,
        inner: Set,
        (stretch, counted): (&Stretch, Range<usize>),
        light: &[u32],
        worth: &'w mut Vec<u32>,
    ) -> Strips<'w> {
        let (lefts, rights) = (self.left.len(), stretch.right.len());
        let cells = self.outer.len() * lefts;
        make_room(worth, cells * rights);
        let mut all_bits: u64 = 0;
        for (row, (outer, light)) in self.outer.iter().zip(light.chunks(lefts * rights)).enumerate() {
            let weights = block.weights(Outer(outer.class), Inner(inner.class));
            for (strip, position) in counted.clone().enumerate() {
                let right = stretch.right[position];
                let weights = weights.beside(band, Right(right.class));
                let counts = light[position..].iter().step_by(rights);
                for ((worth, left), &count) in
                    worth[strip * cells + row * lefts..].iter_mut().zip(&self.left).zip(counts)
                {
                    let weight = right.times * weights.of(Left(left.class));
                    let value = u64::from(weight) * u64::from(count);
                    all_bits |= value;
                    *worth = value as u32;
                }
            }
        }
        assert!(all_bits <= u32::MAX.into(), "the worth of a cell overflowed");
        Strips { values: worth, stride: cells, groups: counted.len(), cells }
    }
}
