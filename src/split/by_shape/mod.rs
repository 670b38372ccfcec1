//! Joins each colour once a shape. It serves bands of the empty board whose classes hold many places of one shape.
//!
//! `shape.rs` says what a shape is. The quarters on the outer rows are sliced, once for all tasks, into the panels that
//! this file builds. A task, in `block.rs`, streams those on its inner rows past them: first the light colour's, into a
//! table of counts; and then, once `fold.rs` has turned that into the worth of each heavy shape, the heavy colour's.

mod block;
mod chunk;
mod fold;
mod half;
mod panel;
mod shape;

use std::ops::Range;

pub use block::Scratch;

use self::{
    fold::ColumnLinks,
    half::{Half, Sizes},
    panel::{PLACES, Panels, Place},
};
use super::{Bytes, context::Context, joins::Joins, tree::MOST_GROUPS};
use crate::{
    base::Stopped,
    plan::task::{ByColour, Colour, Right},
};

pub struct Shared {
    heavy: Panels,
    parts: Vec<Part>,
    /// The largest comes first, since it takes the longest, and needs the most room while it is built.
    pub portions: Vec<Portion>,
}

/// A panel to be built.
pub struct Portion {
    /// Of a light panel.
    part: Option<usize>,
    place: Place,
    pub placements: f64,
}

/// What depends on the right classes of a block.
struct Part {
    right: Range<usize>,
    halves: ByColour<Half>,
    light: Panels,
    links: ColumnLinks,
}

impl Shared {
    /// All but the panels.
    pub fn begin(context: Context<'_>) -> Result<Shared, Stopped> {
        let band = context.band;
        assert!(
            band.rows.iter().all(|row| row.count_ones() as usize == context.n()),
            "only the empty board has shapes"
        );
        let heavy = Panels::unbuilt(context, Colour::Heavy);
        let parts = band.right_parts.iter().map(|right| Part::begin(context, right.clone()));
        let parts: Vec<Part> = parts.collect::<Result<_, _>>()?;
        let light = parts.iter().enumerate().map(|(index, part)| (Some(index), &part.light));
        let mut portions: Vec<Portion> = (light.chain([(None, &heavy)]))
            .flat_map(|(part, panels)| {
                PLACES.map(|place| Portion { part, place, placements: panels.placements(context, place) })
            })
            .collect();
        portions.sort_by(|a, b| b.placements.total_cmp(&a.placements));
        Ok(Shared { heavy, parts, portions })
    }

    pub fn build_portion(&self, context: Context<'_>, portion: usize) -> Result<(), Stopped> {
        let Portion { part, place, .. } = self.portions[portion];
        let Some(Part { right, light, .. }) = part.map(|part| &self.parts[part]) else {
            return self.heavy.build(context, place).map(drop);
        };
        light.build(Context { band: &context.band.with_right(right.clone()), ..context }, place).map(drop)
    }
}

impl Part {
    fn begin(context: Context<'_>, right: Range<usize>) -> Result<Part, Stopped> {
        context.cancel.check()?;
        let band = &context.band.with_right(right.clone());
        let context = Context { band, ..context };
        let halves = ByColour::new(|colour| Half::new(context, colour));
        let links = ColumnLinks::new(band, Right(right.start), ByColour::new(|colour| halves[colour].column_shapes()));
        Ok(Part { right, halves, light: Panels::unbuilt(context, Colour::Light), links })
    }
}

/// A sliced placement takes about 10 bytes, and some lines allow a third more placements than the mean. A streamed
/// one takes up to 32 in its list, and 40 on its way down a tree.
pub fn bytes(context: Context<'_>) -> Bytes {
    let band = context.band;
    let whole = ByColour::new(|colour| Sizes::new(context, colour));
    let links = band.left.sets().len() * band.right.sets().len();
    // The last part has the largest classes, and no fewer than any other.
    let part = &band.with_right(band.right_parts.last().expect("this band has parts").clone());
    let ByColour { heavy, light } = ByColour::new(|colour| Sizes::new(Context { band: part, ..context }, colour));
    let tables = (light.row_shapes + 1.0) * light.column_shapes + (heavy.sliced_rows + 1.0) * heavy.column_shapes;
    let streamed = heavy.streamed_placements.min(chunk::most_placements(context, Colour::Heavy));
    let cells = heavy.cells.max(light.cells) as usize;
    Bytes {
        shared: (13.0 * (whole.heavy.sliced_placements + whole.light.sliced_placements)) as u64 + 16 * links as u64,
        per_thread: (4.0 * tables + 72.0 * streamed) as u64 + Joins::bytes(context, MOST_GROUPS, cells),
    }
}

/// The most cells that a panel of this band has.
#[cfg(test)]
pub fn most_cells(context: Context<'_>) -> usize {
    let cells = |context: Context<'_>, colour: Colour| {
        let half = Half::new(context, colour);
        half.sliced_rows.len() * half.sliced_columns.len()
    };
    let parts = context.band.right_parts.iter().map(|right| context.band.with_right(right.clone()));
    parts
        .map(|part| cells(Context { band: &part, ..context }, Colour::Light))
        .fold(cells(context, Colour::Heavy), usize::max)
}
