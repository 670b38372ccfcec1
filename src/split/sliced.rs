//! The sliced side of a join: groups laid out in decks, or in a tree. Each group is known by a number, its *cell*.

use super::{
    context::Context,
    dense::Deck,
    quarter::{Groups, Placement, Quarter},
    tree::{Outlook, Pool, Tree},
    tuning::Join,
};
use crate::{
    base::Stopped,
    plan::{even_parts, task::Colour},
};

/// How many sixteens of groups a deck may have. With these it can give them all the same number of copies, and still
/// fill 27 of its 32 bits.
const GOOD_SIXTEENS: [usize; 19] = [32, 31, 30, 29, 28, 27, 16, 15, 14, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

pub enum Sliced {
    /// Each with the cells of its groups.
    Decks(Vec<(Deck, Vec<u32>)>),
    Tree(Tree),
}

/// The groups on one set of rows. Their cells follow each other.
pub struct GroupsOnRows {
    pub quarter: Quarter,
    pub columns: Vec<u32>,
    pub first_cell: usize,
}

/// What is to be sliced: groups of one colour on the outer rows of a board of size `n`.
pub struct Slicing<'a> {
    pub context: Context<'a>,
    pub colour: Colour,
    pub n: usize,
    pub groups: Vec<GroupsOnRows>,
    pub outlook: Outlook,
}

impl Slicing<'_> {
    /// For the join that the colour gets.
    pub fn sliced(&self) -> Result<Sliced, Stopped> {
        match self.context.join(self.colour) {
            Join::Dense => self.decks().map(Sliced::Decks),
            Join::Tiled | Join::Sparse => self.tree().map(Sliced::Tree),
        }
    }

    pub fn tree(&self) -> Result<Tree, Stopped> {
        let largest_group = (2.0 * self.context.group_size(self.context.band.outer, self.colour)) as usize;
        let mut pool = Pool::with_capacity(self.groups.iter().map(|some| largest_group * some.columns.len()).sum());
        self.generate(|first_cell, groups| {
            (first_cell..).zip(groups.iter()).for_each(|(cell, group)| pool.add(group, cell));
        })?;
        Tree::grow(self.context, self.n, pool, &self.outlook)
    }

    /// The largest groups of a deck set its time, so groups go together with others of their size.
    fn decks(&self) -> Result<Vec<(Deck, Vec<u32>)>, Stopped> {
        let Context { band, isa, cancel, .. } = self.context;
        let mut generated: Vec<(usize, Groups)> = Vec::new();
        self.generate(|first_cell, groups| generated.push((first_cell, groups)))?;
        let mut groups: Vec<(usize, &[Placement])> =
            generated.iter().flat_map(|(first_cell, groups)| (*first_cell..).zip(groups.iter())).collect();
        groups.sort_by_key(|(_, group)| group.len());

        let partner_group = self.context.group_size(band.inner, self.colour) as f32;
        let mut decks = Vec::new();
        let mut rest = &groups[..];
        while let Some(sixteens) = GOOD_SIXTEENS.into_iter().find(|&sixteens| sixteens <= rest.len().div_ceil(16)) {
            let (dealt, later) = rest.split_at(rest.len().min(16 * sixteens));
            let cell = |cell: usize| u32::try_from(cell).expect("a table has under 2^32 cells");
            let (cells, dealt): (Vec<u32>, Vec<&[Placement]>) =
                dealt.iter().map(|&(at, group)| (cell(at), group)).unzip();
            decks.push((Deck::new(isa, self.n, &dealt, &self.outlook.chance_free, partner_group, cancel)?, cells));
            rest = later;
        }
        Ok(decks)
    }

    /// Hands over some neighbouring groups at a time, after the cell of the first.
    fn generate(&self, mut take: impl FnMut(usize, Groups)) -> Result<(), Stopped> {
        let Context { band, cancel, .. } = self.context;
        for GroupsOnRows { quarter, columns, first_cell } in &self.groups {
            for chunk in even_parts(0..columns.len(), self.context.groups_per_chunk(band.outer, self.colour)) {
                take(first_cell + chunk.start, quarter.placements(columns[chunk].iter().copied(), cancel)?);
            }
        }
        Ok(())
    }
}
