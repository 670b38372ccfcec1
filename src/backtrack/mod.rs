//! Bitboard backtracking: the board is split into independent subtrees, and each is searched a vector at a time.

mod branch;
mod branches;
mod count;
mod listing;
mod plain;
mod search;
mod turns;

pub(crate) use branch::{Branch, Place};
pub(crate) use branches::Branches;
pub(crate) use count::Backtracker;
pub(crate) use listing::Lister;
pub(crate) use plain::recount;
pub(crate) use search::CountingSearch;
pub(crate) use turns::Turn;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        base::Cancel,
        plan::{Grid, Method},
        reference,
        run::engine,
        simd::Isa,
    };

    fn grids() -> Vec<Grid> {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut grids: Vec<_> = (1..=10).map(Grid::empty).collect();
        grids.extend((0..150).map(|_| reference::random_grid(&mut rng, 11)));
        grids.extend([(17, 8), (31, 16), (32, 16)].map(|(n, white)| reference::grid_with_colours(&mut rng, n, white)));
        grids
    }

    #[test]
    fn every_subtree_agrees_with_the_plain_search() {
        let isas = Isa::all();
        for grid in grids() {
            let plan = reference::plan(&grid, Method::Backtrack, 1);
            let plain = reference::task_counts(&*engine::plain(plan.tasks()), plan.len());
            assert_eq!(plain.iter().sum::<u128>(), reference::solutions(&grid).len() as u128, "{grid:?}");
            for &isa in &isas {
                let fast = reference::task_counts(&*engine::fast(plan.tasks(), isa), plan.len());
                assert_eq!(fast, plain, "{grid:?} {isa:?}");
            }
        }
    }

    #[test]
    fn listing_gives_the_reference_boards_in_order() {
        let isas = Isa::all();
        let (mut lister, cancel) = (Lister::default(), Cancel::new());
        for grid in grids() {
            let expected = reference::solutions(&grid).concat();
            for &isa in &isas {
                let mut boards = vec![];
                if let Some(root) = Branch::root(grid.clone(), false) {
                    lister.list(isa, &root, &cancel, &mut boards).unwrap();
                }
                let boards: Vec<u32> = boards.into_iter().map(u32::from).collect();
                assert_eq!(boards, expected, "{grid:?} {isa:?}");
            }
        }
    }

    #[test]
    fn symmetric_solutions_are_those_of_oeis_a032522_and_a033148() {
        let count = |turn: Turn, n| (0..Turn::tasks(n)).map(|task| turn.count(n, task, &Cancel::new()).unwrap()).sum();
        let half: Vec<u128> = (2..=17).map(|n| count(Turn::Half, n)).collect();
        assert_eq!(half, [0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152]);
        let quarter: Vec<u128> = (2..=25).map(|n| count(Turn::Quarter, n)).collect();
        assert_eq!(quarter, [0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264]);
    }
}
