//! One colour's quarters on the outer rows, sliced for its join, and the quarters that are streamed past them.
//!
//! A *cell* here is one outer set and one sliced set of columns, numbered by the first and then by the second.

use std::ops::Range;

use crate::{
    base::{LoopCoverage, Stopped},
    plan::task::{Colour, Lines},
    split::{
        context::{Context, Side},
        joins::{Joins, Streamed, chunks},
        sliced::{GroupsOnRows, Sliced, Slicing},
        strips::Strips,
        tree::Outlook,
    },
};

/// One set of an axis.
#[derive(Clone, Copy)]
pub struct Set {
    /// The position of its class.
    pub class: usize,
    pub lines: Lines,
    /// 2 where it also stands for its mirror image, and else 1.
    pub times: u32,
}

pub struct SlicedColour {
    colour: Colour,
    cells: usize,
    sliced: Sliced,
}

impl SlicedColour {
    pub fn new(context: Context<'_>, colour: Colour, outer: &[Set], columns: &[Set]) -> Result<SlicedColour, Stopped> {
        let side = if colour == Colour::Heavy { Side::Left } else { Side::Right };
        let groups = outer.iter().enumerate().map(|(row, rows)| GroupsOnRows {
            quarter: context.quarter(rows.lines[colour], side),
            columns: columns.iter().map(|set| set.lines[colour]).collect(),
            first_cell: row * columns.len(),
        });
        let outlook = Outlook::by_cell(context, colour);
        let sliced = Slicing { context, colour, n: context.n(), groups: groups.collect(), outlook }.sliced()?;
        Ok(SlicedColour { colour, cells: outer.len() * columns.len(), sliced })
    }

    /// Hands over the position of each set of `columns`, and the colour's count beside it in every cell.
    pub fn count(
        &self,
        context: Context<'_>,
        inner: Set,
        columns: &[Set],
        joins: &mut Joins,
        mut take: impl FnMut(usize, &[u32]),
    ) -> Result<(), Stopped> {
        for chunk in self.chunks(context, columns.len()) {
            let streamed = self.stream(context, inner, &columns[chunk.clone()])?;
            match &self.sliced {
                Sliced::Tree(tree) => {
                    let take = |group: usize, counts: &[u32]| take(chunk.start + group, counts);
                    joins.count_in_tree(context, tree, &streamed, self.cells, &mut LoopCoverage::Whole, take)?;
                }
                Sliced::Decks(decks) => {
                    let mut strips = vec![0; chunk.len() * self.cells];
                    joins.count_in_decks(context, decks, streamed, |group, cells, counts| {
                        let strip = &mut strips[group * self.cells..][..self.cells];
                        cells.iter().zip(counts).for_each(|(&cell, &count)| strip[cell as usize] = count);
                    })?;
                    chunk.zip(strips.chunks(self.cells)).for_each(|(position, counts)| take(position, counts));
                }
            }
        }
        Ok(())
    }

    /// The sum, over `columns` and cells, of the colour's count times its `worth`.
    pub fn sum(
        &self,
        context: Context<'_>,
        inner: Set,
        columns: &[Set],
        worth: Strips<'_>,
        joins: &mut Joins,
    ) -> Result<u128, Stopped> {
        let sum = |chunk: Range<usize>| {
            let streamed = self.stream(context, inner, &columns[chunk.clone()])?;
            joins.sum(context, &self.sliced, streamed, worth.part(chunk), &mut LoopCoverage::Whole)
        };
        self.chunks(context, columns.len()).map(sum).sum()
    }

    fn chunks(&self, context: Context<'_>, groups: usize) -> impl Iterator<Item = Range<usize>> {
        chunks(context, self.colour, 0..groups, context.groups_per_chunk(context.band.inner, self.colour))
    }

    fn stream(&self, context: Context<'_>, inner: Set, columns: &[Set]) -> Result<Streamed, Stopped> {
        let side = if self.colour == Colour::Heavy { Side::Right } else { Side::Left };
        let quarter = context.quarter(inner.lines[self.colour], side);
        let groups = quarter.placements(columns.iter().map(|set| set.lines[self.colour]), context.cancel)?;
        Ok(Streamed { quarter, groups })
    }
}
