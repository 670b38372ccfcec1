use super::*;
use crate::{
    base::Cancel,
    plan::{Grid, Method, task::Colour},
    reference::{self, blocks},
    split::{
        Tuning,
        quarter::{Placement, Quarter},
        tree::{Outlook, Partners, Pool, Tree},
    },
};

/// Only a large board has counts that wrap. Here a few placements, many times over, make them wrap once or twice.
#[test]
fn counts_of_any_size_agree_with_a_test_of_each_pair() {
    let (grid, cancel) = (Grid::empty(12), &Cancel::new());
    let plan = reference::plan(&grid, Method::Split, 1);
    let (sliced, quarter) = (Quarter::new(&grid.rows, 0b101, 0), &Quarter::new(&grid.rows, 0b1010_0000, 1));
    let cells = sliced.placements([0b1_0001, 0b1_0000_0100].into_iter(), cancel).unwrap();
    let few = quarter.placements([0b10_0000_0010].into_iter(), cancel).unwrap().placements;
    for (isa, copies) in Isa::all().into_iter().flat_map(|isa| [(isa, 1), (isa, 300)]) {
        let context = Context { band: &blocks(&plan).band(0), isa, tuning: Tuning::BEST, cancel };
        let cells: Vec<Vec<Placement>> = cells.iter().map(|cell| cell.repeat(copies)).collect();
        let mut pool = Pool::with_capacity(0);
        cells.iter().enumerate().for_each(|(cell, placements)| pool.add(placements, cell));
        let outlook = Outlook::new(context, Colour::Heavy, &[()], |()| Quarter::new(&grid.rows, 0b10, 1), vec![0b10]);
        let tree = &Tree::grow(context, 12, pool, &outlook).unwrap();
        for times in [9, 127, 700] {
            let groups = [few.repeat(times), Vec::new(), few.clone()];
            let pairs = |group: &[Placement], cell: &[Placement]| {
                group.iter().map(|a| cell.iter().filter(|b| a.diagonals & b.diagonals == 0).count() as u32).sum()
            };
            let expected: Vec<u32> =
                groups.iter().flat_map(|group| cells.iter().map(|cell| pairs(group, cell))).collect();
            let (partners, tables, offsets) = &mut <(Partners, Box<_>, _)>::default();
            partners.load(quarter, groups.iter().map(Vec::as_slice));
            let mut join = TiledJoin::default();
            let counts = join.count(Walk { context, tree, quarter, partners, tables, offsets }, 3, 2).unwrap();
            assert_eq!([0, 1, 2].map(|group| counts.strip(group)).concat(), expected, "{isa:?}");
            let worth = Strips { values: &[3, 32_767, 1, 1, 5, 1 << 20], stride: 2, groups: 3, cells: 2 };
            let sum = join.sum(Walk { context, tree, quarter, partners, tables, offsets }, worth).unwrap();
            let products =
                expected.iter().zip(worth.values).map(|(&count, &worth)| u128::from(count) * u128::from(worth));
            assert_eq!(sum, products.sum(), "{isa:?}");
        }
    }
}
