//! A chunk: the streamed groups that a worker generates at a time. All of them meet the same panel.

use std::ops::Range;

use super::{
    half::Half,
    panel::Place,
    shape::{Rectangle, Role, Shapes},
};
use crate::{
    base::Stopped,
    plan::task::Colour,
    split::{
        context::Context,
        joins::{Streamed, chunks},
        strips::Strips,
        tuning::Join,
    },
};

/// The sparse join fills a leaf's tables once for each chunk, and few partners reach them. So it wants many groups.
const SPARSE_GROUPS: f64 = 200.0;

/// Of a chunk of `colour`, unless a single group or tile has more.
pub fn most_placements(context: Context<'_>, colour: Colour) -> f64 {
    let usual = context.tuning.chunk_placements;
    match context.join(colour) {
        Join::Sparse => (SPARSE_GROUPS * context.group_size(context.band.inner, colour)).clamp(usual, 3.0 * usual),
        Join::Dense | Join::Tiled => usual,
    }
}

/// One image of streamed rows, with some of the streamed columns.
pub struct Chunk<'a> {
    half: &'a Half,
    row_shapes: Shapes<'a>,
    rows: usize,
    columns: Range<usize>,
}

impl<'a> Chunk<'a> {
    /// Those on one image of streamed `rows`.
    pub fn all(
        context: Context<'_>,
        half: &'a Half,
        row_shapes: Shapes<'a>,
        rows: usize,
    ) -> impl Iterator<Item = Chunk<'a>> + use<'a> {
        let group_size = context.group_size(context.band.inner, half.colour);
        let generated = (most_placements(context, half.colour) / group_size) as usize;
        let cut = |rectangle: Rectangle| chunks(context, half.colour, rectangle.streamed, generated);
        half.column_shapes().rectangles().map(cut).into_iter().flatten().map(move |columns| Chunk {
            half,
            row_shapes,
            rows,
            columns,
        })
    }

    fn row_rectangle(&self) -> Rectangle {
        self.row_shapes.rectangle_of(self.rows)
    }

    fn column_rectangle(&self) -> Rectangle {
        self.half.column_shapes().rectangle_of(self.columns.start)
    }

    /// Of its panel.
    pub fn place(&self) -> Place {
        [self.row_rectangle().index, self.column_rectangle().index]
    }

    /// The sliced columns of its panel.
    pub fn width(&self) -> usize {
        self.column_rectangle().sliced
    }

    /// Of its panel.
    pub fn cells(&self) -> usize {
        self.row_rectangle().sliced * self.width()
    }

    /// Its shapes.
    pub fn size(&self) -> usize {
        self.cells() * self.columns.len()
    }

    /// Its shapes on the first sliced rows, in a table with `row_len` shapes of columns.
    pub fn first_row(&self, row_len: usize) -> Range<usize> {
        let start = self.row_rectangle().start_of(self.rows) * row_len + self.first_column_shape();
        start..start + self.columns.len() * self.width()
    }

    fn first_column_shape(&self) -> usize {
        self.column_rectangle().start_of(self.columns.start)
    }

    /// Its part of the table of worth.
    pub fn strips<'w>(&self, worth: &'w [u32]) -> Strips<'w> {
        let values = &worth[self.first_column_shape() * self.row_rectangle().sliced..];
        Strips { values, stride: self.cells(), groups: self.columns.len(), cells: self.cells() }
    }

    pub fn placements(&self, context: Context<'_>) -> Result<Streamed, Stopped> {
        let quarter = self.half.column_frame.quarter(self.row_shapes.streamed.all[self.rows].lines, Role::Streamed);
        let columns = self.half.streamed_columns.all[self.columns.clone()].iter().map(|columns| columns.lines);
        let groups = quarter.placements(columns, context.cancel)?;
        Ok(Streamed { quarter, groups })
    }
}
