use super::{
    level::{Colour, Level, queens},
    *,
};
use crate::{Cancel, board::Grid, kernel::Isa, published, reference};

const TUNINGS: [Tuning; 3] = [
    Tuning::BEST,
    Tuning { sparse_lead: 0, digit_bits: 3, chunk_cells: 400 },
    Tuning { sparse_lead: 99, digit_bits: 16, chunk_cells: 7000 },
];

fn task_counts(plan: &SplitPlan, isa: Isa, tuning: Tuning) -> Vec<u128> {
    let (mut counts, mut scratch, cancel) = (vec![], Scratch::default(), &Cancel::new());
    for band in &plan.bands {
        let tile = Tile { plan, band, isa, tuning, cancel };
        let shared = tile.build().unwrap();
        counts.extend(band.tasks.clone().map(|task| tile.run(&shared, task, &mut scratch).unwrap()));
    }
    counts
}

/// Checks the joins against the plain search, and that against the reference. Returns the count.
fn check_every_task(grid: &Grid, plan: &SplitPlan, isas: &[Isa]) -> u128 {
    let plain: Vec<_> = (0..plan.tasks()).map(|task| recount(plan, task, &Cancel::new()).unwrap()).collect();
    let expected = reference::solutions(grid).len() as u128;
    assert_eq!(plain.iter().sum::<u128>(), expected, "{grid:?}");
    for &isa in isas {
        for tuning in TUNINGS {
            assert_eq!(task_counts(plan, isa, tuning), plain, "{grid:?} {isa:?} {tuning:?}");
        }
    }
    expected
}

#[test]
fn every_join_and_cut_gives_the_published_counts() {
    for isa in Isa::all() {
        for n in 1..=15 {
            for plan in [SplitPlan::new(Grid::empty(n)), SplitPlan::with_limits(Grid::empty(n), 7, 19)] {
                for tuning in TUNINGS {
                    let total = task_counts(&plan, isa, tuning).iter().sum();
                    assert_eq!(Some(total), published::all(n), "n={n} {isa:?} {tuning:?}");
                }
            }
        }
    }
}

#[test]
fn every_task_of_a_puzzle_agrees_with_the_plain_search() {
    let (mut rng, isas) = (fastrand::Rng::with_seed(1), Isa::all());
    for round in 0..120 {
        let grid = if round < 13 { Grid::empty(round + 1) } else { reference::random_grid(&mut rng, 11) };
        let plan = SplitPlan::with_limits(grid.clone(), rng.usize(1..9), rng.usize(3..40));
        check_every_task(&grid, &plan, &isas);
    }
}

#[test]
fn puzzles_with_a_diagonal_symmetry_agree_with_the_reference() {
    let (mut rng, isas, mut solvable) = (fastrand::Rng::with_seed(3), Isa::all(), 0);
    for round in 0..120 {
        let mut grid = Grid::empty(rng.usize(6..=11));
        let n = grid.size();
        for _ in 0..rng.usize(1..n) {
            let (row, column) = (rng.usize(0..n), rng.usize(0..n));
            grid.rows[row] &= !(1 << column);
            grid.rows[column] &= !(1 << row);
        }
        if round % 3 == 0 {
            let square = rng.usize(0..n);
            grid.place(square, square);
        }
        if round % 2 == 0 {
            grid.rows.reverse();
        }
        let plan = SplitPlan::with_limits(grid.clone(), rng.usize(1..9), rng.usize(3..40));
        assert!(plan.grid.is_own_transpose(), "{grid:?}");
        solvable += usize::from(check_every_task(&grid, &plan, &isas) > 0);
    }
    assert!(solvable > 80, "{solvable}");
}

#[test]
fn lopsided_quarters_of_large_boards_agree_with_the_reference() {
    check_lopsided(&[(20, 14), (27, 14), (28, 16), (29, 17), (30, 18)], &[4, 5]);
}

#[test]
fn quarters_with_sixteen_columns_agree_with_the_reference() {
    check_lopsided(&[(31, 20), (32, 16), (32, 20), (32, 22)], &[4, 5, 6]);
}

/// Large boards have up to 12 queens in a quarter, and use all 64 diagonals. A few squares around a known solution
/// reach that in moments.
fn check_lopsided(sizes_and_heavy_queens: &[(usize, usize)], pairs_reached: &[usize]) {
    let (mut rng, isas) = (fastrand::Rng::with_seed(2), Isa::all());
    let mut seen = std::collections::BTreeSet::new();
    for &(n, heavy) in sizes_and_heavy_queens {
        let grid = reference::grid_with_colours(&mut rng, n, heavy);
        let (plan, expected) = (SplitPlan::new(grid.clone()), reference::solutions(&grid).len() as u128);
        assert!(expected > 0);
        seen.extend(plan.levels.iter().map(|level| queens(&level.outer, Colour::Heavy).div_ceil(2)));
        for &isa in &isas {
            for tuning in [Tuning::BEST, Tuning { sparse_lead: 99, ..Tuning::BEST }] {
                assert_eq!(task_counts(&plan, isa, tuning).iter().sum::<u128>(), expected, "{grid:?} {isa:?}");
            }
        }
    }
    assert!(pairs_reached.iter().all(|pairs| seen.contains(pairs)), "pairs of queens seen: {seen:?}");
}

#[test]
fn no_quarter_has_more_queens_than_the_tables_hold() {
    for n in 1..=32 {
        let mut grid = Grid::empty(n);
        grid.rows[0] &= !1;
        for level in Level::all(&grid) {
            let most = queens(&level.outer, Colour::Heavy).max(queens(&level.inner, Colour::Heavy));
            assert!(most <= 2 * tables::MAX_PAIRS, "n={n}");
            assert!(queens(&level.outer, Colour::Light) <= dense::MAX_QUEENS, "n={n}");
        }
    }
}
