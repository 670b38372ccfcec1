//! A panel: one colour's sliced quarters on one rectangle of rows and one of columns. A colour has four.
//!
//! The first holds all, and the others repeat those that touch. That takes about twice the memory of four disjoint parts,
//! but most streamed groups then meet one large tree instead of four small ones.

use std::sync::OnceLock;

use super::{
    half::Half,
    shape::{Images, Rectangle, Role, Shapes},
};
use crate::{
    base::Stopped,
    plan::task::Colour,
    split::{
        context::Context,
        sliced::{GroupsOnRows, Sliced, Slicing},
        tree::Outlook,
        tuning::Join,
    },
};

/// A rectangle of rows, and one of columns.
pub type Place = [usize; 2];

pub const PLACES: [Place; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];

/// One colour's panels. Each is built apart, so that several workers can share them out.
pub struct Panels {
    half: Half,
    /// The rows of cells of light decks are so far apart, as in the table of counts. Others lie end to end.
    deck_stride: Option<usize>,
    /// The images of all rows that will be streamed.
    partners: Images,
    built: [[OnceLock<Sliced>; 2]; 2],
}

impl Panels {
    pub fn unbuilt(context: Context<'_>, colour: Colour) -> Panels {
        let half = Half::new(context, colour);
        let deck_stride =
            (colour == Colour::Light && context.join(colour) == Join::Dense).then(|| half.column_shapes().len());
        Panels { partners: half.streamed_rows(context.band.inner), half, deck_stride, built: Default::default() }
    }

    fn rectangles(&self, [rows, columns]: Place) -> [Rectangle; 2] {
        let row_shapes = Shapes { sliced: &self.half.sliced_rows, streamed: &self.partners };
        [row_shapes.rectangles()[rows].clone(), self.half.column_shapes().rectangles()[columns].clone()]
    }

    /// About how many a panel has.
    pub fn placements(&self, context: Context<'_>, place: Place) -> f64 {
        let [rows, columns] = self.rectangles(place);
        (rows.sliced * columns.sliced) as f64 * context.group_size(context.band.outer, self.half.colour)
    }

    pub fn get(&self, [rows, columns]: Place) -> Option<&Sliced> {
        self.built[rows][columns].get()
    }

    pub fn build(&self, context: Context<'_>, place: Place) -> Result<&Sliced, Stopped> {
        let half = &self.half;
        let [rows, columns] = self.rectangles(place);
        let partners = if rows.streamed.is_empty() { &self.partners.all } else { &self.partners.all[rows.streamed] };
        let outlook = Outlook::new(
            context,
            half.colour,
            partners,
            |rows| half.column_frame.quarter(rows.lines, Role::Streamed),
            half.streamed_columns.all[columns.streamed].iter().map(|columns| columns.lines).collect(),
        );
        let groups = half.sliced_rows.all[..rows.sliced].iter().enumerate().map(|(row, rows)| {
            // Groups that symmetry drops are left out.
            let live = context.band.live[rows.class];
            let end = if half.colour == Colour::Heavy { live.left.0 } else { live.right.0 };
            let kept = half.sliced_columns.all[..columns.sliced].iter().take_while(|columns| columns.class < end);
            GroupsOnRows {
                quarter: half.column_frame.quarter(rows.lines, Role::Sliced),
                columns: kept.map(|columns| columns.lines).collect(),
                first_cell: row * self.deck_stride.unwrap_or(columns.sliced),
            }
        });
        let slicing =
            Slicing { context, colour: half.colour, n: half.column_frame.size, groups: groups.collect(), outlook };
        let panel = slicing.sliced()?;
        Ok(self.built[place[0]][place[1]].get_or_init(|| panel))
    }
}
