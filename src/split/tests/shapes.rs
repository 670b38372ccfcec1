//! Plan 2 and the joins by shape.

use super::*;
use crate::{
    base::LoopCoverage,
    plan::{
        Section,
        task::{Axis, Block, Classes, Corner, Inner, Left, Lines, Outer, Right, Weights},
    },
    split::{Scratch, Shared, by_shape, recount, tree::MOST_CELLS},
};

#[test]
fn every_task_of_classes_agrees_with_the_plain_search() {
    let isas = Isa::all();
    for n in 1..=12 {
        let grid = Grid::empty(n);
        for extent in [[1, 2, 1], [2, 3, 4], [99, 99, 9999]] {
            check_every_task(&grid, &Plan::in_small_classes(&grid.rows, extent), &isas);
        }
    }
}

fn slides(plan: &Plan, section: &Section) -> bool {
    blocks(plan).band(section.tasks.start).goes_by_shape()
}

/// A level with `black` queens on black squares has a cell for each way to choose their lines.
fn cells_of_level(n: usize, black: usize) -> u128 {
    let choose =
        |of: usize, some: usize| (0..some).fold(1, |ways, taken| ways * (of - taken) as u128 / (taken + 1) as u128);
    (choose(n.div_ceil(2), black.div_ceil(2)) * choose(n / 2, black / 2)).pow(2)
}

fn weighted_cells(band: &Band<'_>, block: &Block) -> u128 {
    let sets = |axis: Axis<'_>, classes: std::ops::Range<usize>| axis.part(classes).sets().len() as u128;
    let columns = |corner: Corner| {
        let right_end = corner.right.0.clamp(block.right.start, block.right.end);
        sets(band.left, 0..corner.left.0.min(band.left.len())) * sets(band.right, block.right.start..right_end)
    };
    let on_rows = |inner: usize| {
        let Weights { scale, doubled, live } = block.weights(Outer(0), Inner(inner));
        u128::from(scale) * sets(band.inner, inner..inner + 1) * (columns(live) + columns(doubled))
    };
    band.outer.sets().len() as u128 * block.inner.clone().map(on_rows).sum::<u128>()
}

/// The other levels are plan 1's, which leaves out the cells that its bound on spread shows to be empty.
fn check_weights(n: usize) {
    let plan = reference::plan(&Grid::empty(n), Method::Split, 2);
    let mut cells = vec![0; plan.len()];
    for band in bands(&plan).filter(Band::goes_by_shape) {
        band.tasks.clone().for_each(|task| cells[task] = weighted_cells(&band, &blocks(&plan).block(task)));
    }
    assert!(slides(&plan, &plan.sections()[0]), "n={n}");
    for section in plan.sections().iter().filter(|section| slides(&plan, section)) {
        let expected: u128 = section.black_queens.iter().map(|&black| cells_of_level(n, black)).sum();
        assert_eq!(cells[section.tasks.clone()].iter().sum::<u128>(), expected, "n={n} {section:?}");
    }
}

/// A pool that does not fit would stop the count. Neighbouring bands are alike, so some hundreds stand for all.
fn check_panels(n: usize) {
    let plan = reference::plan(&Grid::empty(n), Method::Split, 2);
    let (isa, cancel) = (Kernel::Auto.isa().unwrap(), &Cancel::new());
    let tuning = Tuning { pick: Pick::Preferring(Join::Tiled), ..Tuning::BEST };
    let sliding = || bands(&plan).filter(Band::goes_by_shape);
    let sliding = sliding().step_by(sliding().count().div_ceil(500));
    let most = sliding.map(|band| by_shape::most_cells(Context { band: &band, isa, tuning, cancel })).max().unwrap();
    assert!(most <= MOST_CELLS, "n={n}: {most}");
}

/// Two sets of a class: one at random, and if there is one, the same slid by two lines.
fn two_sets(rng: &mut fastrand::Rng, axis: Axis<'_>, class: usize) -> Vec<Lines> {
    let sets = axis.part(class..class + 1).sets();
    let first = *rng.choice(sets).unwrap();
    let is_slid = |set: &&Lines| set.heavy == first.heavy >> 2 || set.light == first.light >> 2;
    let mut two = vec![first, *sets.iter().find(is_slid).or(rng.choice(sets)).unwrap()];
    two.dedup();
    two
}

/// Counts the cells on some outer, inner, left and right sets, each `weight` times.
fn count_cells(like: &Band<'_>, sets: [Vec<Lines>; 4], weight: u32, count: impl Fn(&Band<'_>, &Block) -> u128) -> u128 {
    let classes = sets.map(|sets| Classes::from_iter([sets]));
    let [outer, inner, left, right] = classes.each_ref().map(Classes::axis);
    let live = Corner { left: Left(1), right: Right(1) };
    let right_parts = like.right_parts.iter().take(1).map(|_| 0..1).collect();
    let band = Band { outer, inner, left, right, live: vec![live], right_weights: &[1], right_parts, ..like.clone() };
    count(&band, &Block::new(1, 0..1, 0..1, |_, _| Weights { scale: weight, doubled: Corner::EMPTY, live }))
}

/// A whole task would take a plain search days. So this takes 16 cells of one, and searches each where it lies.
/// Returns their count.
fn check_cells_of_a_task(rng: &mut fastrand::Rng, plan: &Plan, section: &Section) -> u128 {
    let cancel = &Cancel::new();
    let task = plan.costs().task_at(section.tasks.clone(), rng.f64());
    let (band, block) = (blocks(plan).band(task), blocks(plan).block(task));
    let classes = [0..band.outer.len(), block.inner.clone(), 0..band.left.len(), block.right.clone()];
    let axes = [band.outer, band.inner, band.left, band.right];
    if classes.iter().any(|classes| classes.is_empty()) {
        return 0;
    }
    let classes = classes.map(|classes| rng.usize(classes));
    let sets: [Vec<Lines>; 4] = std::array::from_fn(|axis| two_sets(rng, axes[axis], classes[axis]));
    let weight = block.weights(Outer(classes[0]), Inner(classes[1])).of(&band, Left(classes[2]), Right(classes[3]));
    let joined = count_cells(&band, sets.clone(), weight, |band, block| {
        let context = Context { band, isa: Kernel::Auto.isa().unwrap(), tuning: Tuning::BEST, cancel };
        Shared::begin(context)
            .unwrap()
            .count(context, block, &mut Scratch::default(), &mut LoopCoverage::Whole)
            .unwrap()
    });
    let cells = (0..16).filter(|cell: &usize| (0..4).all(|axis| cell >> axis & 1 < sets[axis].len()));
    let searched = cells.map(|cell| {
        let one = std::array::from_fn(|axis| vec![sets[axis][cell >> axis & 1]]);
        count_cells(&band, one, weight, |band, block| recount(band, block, cancel).unwrap())
    });
    assert_eq!(joined, searched.sum::<u128>(), "n={} task {task}: {sets:?}", band.rows.len());
    joined
}

#[test]
fn the_weights_of_each_level_add_up_to_its_cells() {
    (4..=30).for_each(check_weights);
}

#[test]
fn the_cells_of_a_panel_fit_in_a_tree() {
    (4..=24).for_each(check_panels);
}

#[test]
fn cells_of_large_boards_agree_with_the_plain_search() {
    let mut rng = fastrand::Rng::with_seed(6);
    for n in [26, 27, 32] {
        let plan = reference::plan(&Grid::empty(n), Method::Split, 2);
        for section in &plan.sections()[..2] {
            assert!((0..20).any(|_| check_cells_of_a_task(&mut rng, &plan, section) > 0), "n={n} {section:?}");
        }
    }
}

#[test]
#[ignore = "takes minutes; run scripts/check-large"]
fn every_level_of_the_largest_boards() {
    (25..=32).for_each(check_panels);
    let mut rng = fastrand::Rng::with_seed(7);
    for n in 26..=32 {
        check_weights(n);
        let plan = reference::plan(&Grid::empty(n), Method::Split, 2);
        for section in plan.sections() {
            let counts: Vec<u128> = (0..3).map(|_| check_cells_of_a_task(&mut rng, &plan, section)).collect();
            println!("n={n}, {:?} black queens: both count {counts:?}", section.black_queens);
        }
    }
}
