mod shapes;

use super::{
    Context, Tuning, dense, tables,
    tuning::{Join, Pick},
};
use crate::{
    base::{Cancel, LoopCoverage, published, work},
    plan::{
        Grid, Method, Plan,
        task::{Band, Colour},
    },
    reference::{self, blocks},
    run::engine::{self, Demand, Engine, SplitEngine, Worker},
    simd::{Isa, Kernel},
};

/// Makes a small board need several digits, walks and chunks, and grow its trees best first.
const CRAMPED: Tuning = Tuning {
    digit_bits: 2,
    walk_cells: 400,
    second_level: 0,
    chunk_cells: 400,
    chunk_placements: 300.0,
    tests_worth_a_search: 0.0,
    ..Tuning::BEST
};

const TUNINGS: [Tuning; 4] = [
    Tuning::BEST,
    Tuning { pick: Pick::Preferring(Join::Sparse), ..CRAMPED },
    Tuning { pick: Pick::Preferring(Join::Tiled), chunk_placements: 3000.0, ..CRAMPED },
    Tuning { pick: Pick::Preferring(Join::Dense), chunk_cells: 7000, ..Tuning::BEST },
];

fn bands(plan: &Plan) -> impl Iterator<Item = Band<'_>> {
    let band_at = |task| (task < plan.len()).then(|| blocks(plan).band(task));
    std::iter::successors(band_at(0), move |band| band_at(band.tasks.end))
}

/// The ordinary and the independent count must agree.
fn task_counts(plan: &Plan, isa: Isa, tuning: Tuning) -> Vec<u128> {
    let engine = SplitEngine { blocks: blocks(plan), isa, tuning, is_independent: false };
    let counts = reference::task_counts(&engine, plan.len());
    assert_eq!(
        reference::task_counts(&SplitEngine { is_independent: true, ..engine }, plan.len()),
        counts,
        "{isa:?} {tuning:?}"
    );
    counts
}

/// Checks the joins against the plain search, and that against the reference. Returns the count.
fn check_every_task(grid: &Grid, plan: &Plan, isas: &[Isa]) -> u128 {
    let plain = reference::task_counts(&*engine::plain(plan.tasks()), plan.len());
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
    for n in 13..=16 {
        let rows = &Grid::empty(n).rows;
        for plan in [Plan::in_small_bands(rows, 7, 19), Plan::in_small_classes(rows, [5, 6, 15])] {
            for (isa, tuning) in Isa::all().into_iter().cycle().skip(n).zip(TUNINGS) {
                let total = task_counts(&plan, isa, tuning).iter().sum();
                assert_eq!(Some(total), published::all(n), "n={n} {isa:?} {tuning:?}");
            }
        }
    }
}

#[test]
fn every_task_of_a_puzzle_agrees_with_the_plain_search() {
    let mut rng = fastrand::Rng::with_seed(1);
    let isas = Isa::all();
    for round in 0..120 {
        let grid = if round < 13 { Grid::empty(round + 1) } else { reference::random_grid(&mut rng, 11) };
        let plan = Plan::in_small_bands(&grid.rows, rng.usize(1..9), rng.usize(3..40));
        check_every_task(&grid, &plan, &isas);
    }
}

#[test]
fn puzzles_with_a_diagonal_symmetry_agree_with_the_reference() {
    let mut rng = fastrand::Rng::with_seed(3);
    let isas = Isa::all();
    let mut solvable = 0;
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
        let plan = Plan::in_small_bands(&grid.rows, rng.usize(1..9), rng.usize(3..40));
        assert!(bands(&plan).all(|band| Grid { rows: band.rows.into() }.is_own_transpose()), "{grid:?}");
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
    let mut rng = fastrand::Rng::with_seed(2);
    let isas = Isa::all();
    let mut seen = std::collections::BTreeSet::new();
    for &(n, heavy) in sizes_and_heavy_queens {
        let grid = reference::grid_with_colours(&mut rng, n, heavy);
        let plan = reference::plan(&grid, Method::Split, 1);
        let expected = reference::solutions(&grid).len() as u128;
        assert!(expected > 0);
        seen.extend(bands(&plan).map(|band| band.outer.queens(Colour::Heavy).div_ceil(2)));
        for &isa in &isas {
            for tuning in [Tuning::BEST, Tuning::SWAPPED] {
                assert_eq!(task_counts(&plan, isa, tuning).iter().sum::<u128>(), expected, "{grid:?} {isa:?}");
            }
        }
    }
    assert!(pairs_reached.iter().all(|pairs| seen.contains(pairs)), "pairs of queens seen: {seen:?}");
}

#[test]
fn no_quarter_has_more_queens_than_the_tables_hold() {
    for n in [31, 32] {
        let mut grid = Grid::empty(n);
        grid.rows[0] &= !1;
        for band in bands(&reference::plan(&grid, Method::Split, 1)) {
            let most = band.outer.queens(Colour::Heavy).max(band.inner.queens(Colour::Heavy));
            assert!(most <= 2 * tables::MAX_PAIRS, "n={n}");
            assert!(
                band.outer.queens(Colour::Light).max(band.inner.queens(Colour::Light)) <= dense::MAX_QUEENS,
                "n={n}"
            );
        }
    }
}

#[test]
fn an_independent_count_changes_every_join_and_at_most_doubles_the_memory() {
    let (isa, cancel) = (Kernel::Auto.isa().unwrap(), &Cancel::new());
    for n in 12..=30 {
        let plan = reference::plan(&Grid::empty(n), Method::Split, 2);
        for section in plan.sections() {
            let band = &blocks(&plan).band(section.tasks.start);
            let join =
                |pick, colour| Context { band, isa, tuning: Tuning { pick, ..Tuning::BEST }, cancel }.join(colour);
            for colour in [Colour::Heavy, Colour::Light] {
                assert_ne!(join(Pick::Swapped, colour), join(Pick::Fastest, colour), "n={n} {section:?} {colour:?}");
            }
            assert!(band.goes_by_shape() || join(Pick::Fastest, Colour::Light) == Join::Dense);
        }
        let some_tasks = Vec::from_iter((0..plan.len()).step_by(plan.len().div_ceil(300)));
        let needs =
            [engine::fast, engine::independent].map(|new| engine::bundles(&*new(plan.tasks(), isa), &some_tasks).1);
        for threads in [1, 8, 192] {
            let [ordinary, independent] = needs.map(|needs| needs.total(threads));
            assert!(independent <= 2 * ordinary, "n={n} on {threads} threads: {independent} for {ordinary}");
        }
    }
}

#[test]
fn a_tree_that_serves_more_tasks_leaves_fewer_tests_and_the_same_count() {
    let plan = reference::plan(&Grid::empty(20), Method::Split, 2);
    let tuning = Tuning { tests_worth_a_search: 1e4, ..Tuning::BEST };
    let engine = SplitEngine { blocks: blocks(&plan), isa: Kernel::Auto.isa().unwrap(), tuning, is_independent: false };
    let (task, cancel) = (340, &Cancel::new());
    let [(count, greedy), (same_count, best_first)] = [0, usize::MAX].map(|tasks| {
        let begun = engine.begin(task, Demand { tasks, ..Demand::ALL }, cancel).unwrap();
        let before = work::so_far()[work::Step::LeafTest as usize];
        let count = (begun.counter)(task, &mut Worker::new(cancel), &mut LoopCoverage::Whole).unwrap();
        (count, work::so_far()[work::Step::LeafTest as usize] - before)
    });
    assert_eq!(count, same_count);
    assert!(10 * best_first < 9 * greedy, "{best_first} tests against {greedy}");
}

#[test]
fn a_part_of_a_band_takes_the_joins_of_the_whole() {
    let plan = reference::plan(&Grid::empty(24), Method::Split, 2);
    let (isa, cancel) = (Kernel::Auto.isa().unwrap(), &Cancel::new());
    let join = |band: &Band<'_>| Context { band, isa, tuning: Tuning::BEST, cancel }.join(Colour::Light);
    let band = blocks(&plan).band(0);
    assert_eq!(join(&band), Join::Tiled);
    assert_eq!(join(&band.with_right(band.right_parts[0].clone())), Join::Tiled);
}
