//! One colour's half of a band: the images of its sets.

use super::shape::{Frame, Images, Role, Shapes};
use crate::{
    plan::task::{Axis, Band, Colour},
    split::{context::Context, tuning::Join},
};

pub struct Half {
    pub colour: Colour,
    row_frame: Frame,
    pub column_frame: Frame,
    pub sliced_rows: Images,
    pub sliced_columns: Images,
    pub streamed_columns: Images,
}

impl Half {
    pub fn new(context: Context<'_>, colour: Colour) -> Half {
        let (sliced, streamed) = columns(context.band, colour);
        let (row_frame, column_frame) = frames(context, colour);
        Half {
            colour,
            row_frame,
            column_frame,
            sliced_rows: Images::new(row_frame, Role::Sliced, context.band.outer, colour),
            sliced_columns: Images::new(column_frame, Role::Sliced, sliced, colour),
            streamed_columns: Images::new(column_frame, Role::Streamed, streamed, colour),
        }
    }

    pub fn streamed_rows(&self, inner: Axis<'_>) -> Images {
        Images::new(self.row_frame, Role::Streamed, inner, self.colour)
    }

    pub fn column_shapes(&self) -> Shapes<'_> {
        Shapes { sliced: &self.sliced_columns, streamed: &self.streamed_columns }
    }
}

/// The colour's sliced and its streamed columns.
fn columns<'a>(band: &Band<'a>, colour: Colour) -> (Axis<'a>, Axis<'a>) {
    match colour {
        Colour::Heavy => (band.left, band.right),
        Colour::Light => (band.right, band.left),
    }
}

/// Of the rows and of the columns. The role that does not lead has two or three times as many images.
///
/// Many sliced rows make large trees and full decks, and each stream that is built then meets more of them. Many
/// streamed columns pay for the tables that each leaf must fill; but a tree gains more from being large.
fn frames(context: Context<'_>, colour: Colour) -> (Frame, Frame) {
    let band = context.band;
    let outer_lines = band.outer.sets()[0];
    let outer_parity = (outer_lines.heavy | outer_lines.light).trailing_zeros() as usize % 2;
    let column_parity = band.left_parity ^ usize::from(colour == Colour::Light);
    let column_leader = if context.join(colour) == Join::Dense { Role::Sliced } else { Role::Streamed };
    (Frame::new(context.n(), outer_parity, Role::Streamed), Frame::new(context.n(), column_parity, column_leader))
}

/// A guess at the size of a half, from the numbers of its sets.
pub struct Sizes {
    /// In all four panels.
    pub sliced_placements: f64,
    pub sliced_rows: f64,
    /// Of the largest panel.
    pub cells: f64,
    /// Beside one inner class.
    pub row_shapes: f64,
    pub column_shapes: f64,
    /// On one image of rows.
    pub streamed_placements: f64,
}

impl Sizes {
    pub fn new(context: Context<'_>, colour: Colour) -> Sizes {
        let band = context.band;
        let n = context.n();
        let (row_frame, column_frame) = frames(context, colour);
        let (sliced, streamed) = columns(band, colour);
        let share = (band.outer.queens(colour) + band.inner.queens(colour)) as f64 / n as f64;
        let images = |frame: Frame, role: Role, sets: usize| {
            frame.images_per_set(n, role, share).map(|images| images * sets as f64)
        };
        let shapes = |[sliced, touching_sliced]: [f64; 2], [streamed, touching_streamed]: [f64; 2]| {
            touching_sliced * streamed + (sliced - touching_sliced) * touching_streamed
        };
        let sliced_rows = images(row_frame, Role::Sliced, band.outer.sets().len());
        let sliced_columns = images(column_frame, Role::Sliced, sliced.sets().len());
        let streamed_columns = images(column_frame, Role::Streamed, streamed.sets().len());
        // A class has at most as many sets as its ring has turns and flips.
        let streamed_rows = images(row_frame, Role::Streamed, n);
        let sliced_groups = sliced_rows.iter().sum::<f64>() * sliced_columns.iter().sum::<f64>();
        Sizes {
            sliced_placements: sliced_groups * context.group_size(band.outer, colour),
            sliced_rows: sliced_rows[0],
            cells: sliced_rows[0] * sliced_columns[0],
            row_shapes: shapes(sliced_rows, streamed_rows),
            column_shapes: shapes(sliced_columns, streamed_columns),
            streamed_placements: streamed_columns[0] * context.group_size(band.inner, colour),
        }
    }
}
