//! Which join each colour gets in an independent count.

use crate::{
    plan::task::Colour,
    split::{
        context::Context,
        dense,
        tuning::{Join, Pick, Tuning},
    },
};

/// The same settings, under which `join` is taken wherever it serves.
pub fn preferring(context: Context<'_>, join: Join) -> Context<'_> {
    Context { tuning: Tuning { pick: Pick::Preferring(join), ..context.tuning }, ..context }
}

/// With more queens in a quarter, the dense join is no faster than the tiled one, and its decks take long to deal.
const MOST_QUEENS_IN_PLACE_OF_SPARSE: usize = 7;

/// A join that an ordinary count with these settings does not take. The dense one shares no tree with the others.
pub fn other_join(context: Context<'_>, colour: Colour) -> Join {
    let queens = context.band.outer.queens(colour).max(context.band.inner.queens(colour));
    match context.join(colour) {
        Join::Tiled if queens <= dense::MAX_QUEENS => Join::Dense,
        Join::Tiled => Join::Sparse,
        Join::Sparse if queens <= MOST_QUEENS_IN_PLACE_OF_SPARSE => Join::Dense,
        Join::Sparse | Join::Dense => Join::Tiled,
    }
}
