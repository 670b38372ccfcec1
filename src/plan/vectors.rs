//! Holds plan 2 to single tasks, and to its weights, on boards too large to count whole in a test.

use super::{
    Fingerprint, Grid, Method, Plan,
    task::{Inner, Left, Outer, Right, Tasks},
};
use crate::{
    base::{Cancel, LoopCoverage},
    reference::{self, blocks},
    run::engine::{self, Engine, Worker},
    simd::{Isa, Kernel},
};

type NewEngine = fn(&Tasks, Isa) -> Box<dyn Engine + '_>;

fn plan_2(n: usize) -> Plan {
    reference::plan(&Grid::empty(n), Method::Split, 2)
}

fn count_task(plan: &Plan, task: usize, engine: NewEngine) -> u128 {
    let (engine, cancel) = (engine(plan.tasks(), Kernel::Auto.isa().unwrap()), &Cancel::new());
    engine.prepare(task, cancel).unwrap()(task, &mut Worker::new(cancel), &mut LoopCoverage::Whole).unwrap()
}

/// Each line has n, the black queens of a level, a task of that level, and its count. They are cheap tasks of the three
/// levels with the most work, in which every axis has a class with all the turns of its ring, or with its flips too.
fn check_vectors(quick_ones: bool) {
    let is_quick = |vector: &[u128]| vector[0] <= 25 && vector[3] < 600_000_000;
    let lines = include_str!("../../tests/vectors/plan-2-tasks.tsv").lines().skip(1);
    let vectors = lines.map(|line| line.split('\t').map(|number| number.parse().unwrap()).collect::<Vec<u128>>());
    let vectors: Vec<Vec<u128>> = vectors.filter(|vector| is_quick(vector) == quick_ones).collect();
    assert!(vectors.len() >= 9);
    for of_one_size in vectors.chunk_by(|a, b| a[0] == b[0]) {
        let plan = plan_2(of_one_size[0][0] as usize);
        for vector in of_one_size {
            let counts =
                [engine::fast, engine::independent].map(|engine| count_task(&plan, vector[2] as usize, engine));
            assert_eq!(counts, [vector[3]; 2], "{vector:?}");
        }
    }
}

/// If this fails, stored ledgers would add up wrongly.
#[test]
fn tasks_keep_their_counts_both_ways() {
    check_vectors(true);
}

#[test]
#[ignore = "takes minutes; run scripts/check-large"]
fn tasks_of_the_largest_boards_keep_their_counts_both_ways() {
    check_vectors(false);
}

/// A ledger's fingerprint has the corners of a few blocks. This has the sets and the weight of each cell of many.
#[test]
fn the_cells_of_the_largest_boards_keep_their_weights() {
    let hashes = [28, 29, 30].map(|n| {
        let (plan, mut hash) = (plan_2(n), Fingerprint::default());
        for task in plan.sections().iter().flat_map(|level| level.tasks.clone().step_by(level.tasks.len().div_ceil(20)))
        {
            let (band, block) = (blocks(&plan).band(task), blocks(&plan).block(task));
            for axis in
                [band.outer, band.inner.part(block.inner.clone()), band.left, band.right.part(block.right.clone())]
            {
                hash.add(axis.sets().iter().flat_map(|set| [set.heavy.into(), set.light.into()]));
            }
            let weights = block.weights(Outer(band.outer.len() - 1), Inner(block.inner.end - 1));
            for right in block.right.clone() {
                hash.add((0..band.left.len()).map(|left| weights.of(&band, Left(left), Right(right)).into()));
            }
        }
        hash.0
    });
    assert_eq!(hashes, [2_438_442_615_929_704_813, 6_161_935_614_785_886_294, 9_464_581_609_074_843_319]);
}
