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
        context::{Context, even_parts},
        dense::Deck,
        quarter::{Groups, Placement},
        tree::{Outlook, Pool, Tree},
        tuning::Join,
    },
};

/// How many sixteens of groups a deck may have. With these it can give them all the same number of copies, and still
/// fill 27 of its 32 bits.
const GOOD_SIXTEENS: [usize; 19] = [32, 31, 30, 29, 28, 27, 16, 15, 14, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

/// A rectangle of rows, and one of columns.
pub type Place = [usize; 2];

pub const PLACES: [Place; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];

pub enum Panel {
    Decks(Vec<PlacedDeck>),
    Tree(Tree),
}

/// One colour's panels. Each is built apart, so that several workers can share them out.
pub struct Panels {
    half: Half,
    /// The rows of cells of a deck are so far apart. Otherwise they lie end to end.
    deck_stride: Option<usize>,
    /// The images of all rows that will be streamed.
    partners: Images,
    built: [[OnceLock<Panel>; 2]; 2],
}

impl Panels {
    pub fn unbuilt(context: Context<'_>, colour: Colour) -> Panels {
        let half = Half::new(context, colour);
        let deck_stride = (colour == Colour::Light).then(|| half.column_shapes().len());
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

    pub fn get(&self, [rows, columns]: Place) -> Option<&Panel> {
        self.built[rows][columns].get()
    }

    pub fn build(&self, context: Context<'_>, place: Place) -> Result<&Panel, Stopped> {
        let half = &self.half;
        let [rows, columns] = self.rectangles(place);
        let partners = if rows.streamed.is_empty() { &self.partners.all } else { &self.partners.all[rows.streamed] };
        let outlook = &Outlook::new(
            context,
            half.colour,
            partners,
            |rows| half.column_frame.quarter(rows.lines, Role::Streamed),
            half.streamed_columns.all[columns.streamed].iter().map(|columns| columns.lines).collect(),
        );
        let (rows, columns) = (rows.sliced, columns.sliced);
        let outline = Outline { context, half, rows, columns, row_stride: columns, outlook };
        let panel = match context.join(half.colour) {
            Join::Dense => {
                Panel::Decks(Outline { row_stride: self.deck_stride.unwrap_or(columns), ..outline }.decks()?)
            }
            Join::Tiled | Join::Sparse => Panel::Tree(outline.tree()?),
        };
        Ok(self.built[place[0]][place[1]].get_or_init(|| panel))
    }
}

/// How many sliced images a panel has, from the first. Each group on them has a *cell*: `row * row_stride + column`.
struct Outline<'a> {
    context: Context<'a>,
    half: &'a Half,
    rows: usize,
    columns: usize,
    row_stride: usize,
    outlook: &'a Outlook,
}

/// A deck, and the cell of each of its groups.
pub struct PlacedDeck {
    pub deck: Deck,
    pub cells: Vec<u32>,
}

impl Outline<'_> {
    /// The largest groups of a deck set its time, so groups go together with others of their size.
    fn decks(&self) -> Result<Vec<PlacedDeck>, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let mut runs: Vec<(usize, Groups)> = Vec::new();
        self.generate(|first_cell, groups| runs.push((first_cell, groups)))?;
        let mut groups: Vec<(usize, &[Placement])> =
            runs.iter().flat_map(|(first_cell, groups)| (*first_cell..).zip(groups.iter())).collect();
        groups.sort_by_key(|(_, group)| group.len());

        let partner_group = self.context.group_size(band.inner, self.half.colour) as f32;
        let mut decks = Vec::new();
        let mut rest = &groups[..];
        while let Some(sixteens) = GOOD_SIXTEENS.into_iter().find(|&sixteens| sixteens <= rest.len().div_ceil(16)) {
            let (dealt, later) = rest.split_at(rest.len().min(16 * sixteens));
            let cell = |cell: usize| u32::try_from(cell).expect("a table has under 2^32 cells");
            let (cells, dealt): (Vec<u32>, Vec<&[Placement]>) =
                dealt.iter().map(|&(at, group)| (cell(at), group)).unzip();
            let deck =
                Deck::new(isa, self.half.column_frame.size, &dealt, &self.outlook.chance_free, partner_group, cancel)?;
            decks.push(PlacedDeck { deck, cells });
            rest = later;
        }
        Ok(decks)
    }

    fn tree(&self) -> Result<Tree, Stopped> {
        let band = self.context.band;
        let largest_group = (2.0 * self.context.group_size(band.outer, self.half.colour)) as usize;
        let mut pool = Pool::with_capacity(largest_group * self.rows * self.columns);
        self.generate(|first_cell, groups| {
            for (cell, group) in (first_cell..).zip(groups.iter()) {
                pool.add(group, cell);
            }
        })?;
        Tree::grow(self.context, self.half.column_frame.size, pool, self.outlook)
    }

    /// Hands over runs of groups with consecutive cells, each after its first cell. Groups that symmetry drops are
    /// left out.
    fn generate(&self, mut take: impl FnMut(usize, Groups)) -> Result<(), Stopped> {
        let Context { band, cancel, .. } = self.context;
        let columns = &self.half.sliced_columns.all[..self.columns];
        for (row, rows) in self.half.sliced_rows.all[..self.rows].iter().enumerate() {
            let quarter = self.half.column_frame.quarter(rows.lines, Role::Sliced);
            let live = band.live[rows.class];
            let end = if self.half.colour == Colour::Heavy { live.left.0 } else { live.right.0 };
            let kept = 0..columns.partition_point(|columns| columns.class < end);
            for chunk in even_parts(kept, self.context.groups_per_chunk(band.outer, self.half.colour)) {
                let groups = quarter.placements(columns[chunk.clone()].iter().map(|columns| columns.lines), cancel)?;
                take(row * self.row_stride + chunk.start, groups);
            }
        }
        Ok(())
    }
}
