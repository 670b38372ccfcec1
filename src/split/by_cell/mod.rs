//! Joins both colours anew for every cell. It serves bands in which each class is a single set.
//!
//! The quarters on the left columns are sliced into leaves, and those on the right columns are streamed past them.
//! This file builds what stands on the outer rows, once for all tasks; `block.rs` runs a task.

mod block;
mod strip;

pub use block::Scratch;

use super::{
    Bytes,
    context::{Context, Side, mean_chance_free},
    dense::{Deck, Stream},
    joins::Joins,
    leaf::LANES,
    quarter::{Groups, KEYS, Placement},
    sliced::{GroupsOnRows, Slicing},
    tree::{Outlook, Tree},
    tuning::Join,
};
use crate::{
    base::Stopped,
    plan::task::{Colour, Lines},
};

pub struct Shared {
    heavy: Heavy,
    /// One for each outer set.
    light: Vec<Stream>,
    light_chance_free: [f32; KEYS],
}

enum Heavy {
    /// One for each pack of outer sets.
    Decks(Vec<Deck>),
    Tree(Tree),
}

/// The vectors of 16 cells in a *strip*: the cells that differ only in their left set.
fn strip_width(context: Context<'_>) -> usize {
    context.band.left.len().div_ceil(16)
}

/// The row sets in a *pack*: as many as fit side by side in one deck.
fn pack_size(context: Context<'_>) -> usize {
    LANES / 16 / strip_width(context)
}

/// Lines far from the centre allow about twice the mean number of placements.
pub fn bytes(context: Context<'_>) -> Bytes {
    let band = context.band;
    let heavy = context.group_size(band.outer, Colour::Heavy) * band.left.len() as f64;
    let light_words = (context.group_size(band.outer, Colour::Light) / 64.0 + 1.0) * band.right.len() as f64;
    let streamed = context.group_size(band.inner, Colour::Heavy) * band.right.len() as f64;
    let deck = context.group_size(band.inner, Colour::Light) * LANES as f64;
    let cells = 16 * strip_width(context) * band.outer.len();
    Bytes {
        shared: (band.outer.len() as f64 * (40.0 * heavy + 1000.0 * light_words)) as u64,
        per_thread: (250.0 * streamed.min(context.tuning.chunk_placements) + 120.0 * deck) as u64
            + Joins::bytes(context, band.right.len(), cells),
    }
}

impl Shared {
    pub fn build(context: Context<'_>) -> Result<Shared, Stopped> {
        let Context { band, isa, cancel, .. } = context;
        assert!(band.left.len() <= LANES, "a strip must fit in a deck");
        let heavy = if context.join(Colour::Heavy) != Join::Dense {
            Heavy::Tree(tree(context)?)
        } else {
            let chance_free = Outlook::by_cell(context, Colour::Heavy).chance_free;
            let packs = band.outer.sets().chunks(pack_size(context));
            Heavy::Decks(packs.map(|pack| deck(context, pack, Colour::Heavy, &chance_free)).collect::<Result<_, _>>()?)
        };
        let mut light = Vec::new();
        for rows in band.outer.sets() {
            let quarter = context.quarter(rows.light, Side::Right);
            let groups = quarter.placements(band.right.sets().iter().map(|set| set.light), cancel)?;
            light.push(Stream::new(isa, quarter, groups));
        }
        let light_chance_free = mean_chance_free(band.outer.sets(), |rows| context.quarter(rows.light, Side::Right));
        Ok(Shared { heavy, light, light_chance_free })
    }
}

/// Each row set of `pack` gets a whole strip.
fn deck(context: Context<'_>, pack: &[Lines], colour: Colour, chance_free: &[f32; KEYS]) -> Result<Deck, Stopped> {
    let strip = |rows: &Lines| {
        let columns = context.band.left.sets().iter().map(|set| set[colour]);
        context.quarter(rows[colour], Side::Left).placements(columns, context.cancel)
    };
    let strips: Vec<Groups> = pack.iter().map(strip).collect::<Result<_, _>>()?;
    let cells = 16 * strip_width(context);
    let padded = strips.iter().flat_map(|strip| strip.iter().chain(std::iter::repeat(&[][..])).take(cells));
    let groups: Vec<&[Placement]> = padded.collect();
    let partner_group = context.group_size(context.band.right, colour) as f32;
    Deck::new(context.isa, context.n(), &groups, chance_free, partner_group, context.cancel)
}

/// The heavy placements on every outer and left set.
fn tree(context: Context<'_>) -> Result<Tree, Stopped> {
    let (band, colour) = (context.band, Colour::Heavy);
    let groups = band.outer.sets().iter().enumerate().map(|(outer, rows)| GroupsOnRows {
        quarter: context.quarter(rows.heavy, Side::Left),
        columns: band.left.sets().iter().take(band.live[outer].left.0).map(|set| set.heavy).collect(),
        first_cell: 16 * strip_width(context) * outer,
    });
    Slicing { context, colour, n: context.n(), groups: groups.collect(), outlook: Outlook::by_cell(context, colour) }
        .tree()
}
