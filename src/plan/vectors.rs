//! Holds plan 2 to single tasks, and to its weights, on boards too large to count whole in a test.

use super::{
    Fingerprint, Method, Plan, Section,
    task::{Axis, Blocks, Inner, Left, Outer, Right, Tasks},
};
use crate::{
    base::{Cancel, Coverage},
    board::Grid,
    reference,
    run::engine::{self, Engine, Worker},
    simd::{Isa, Kernel},
};

type NewEngine = fn(&Tasks, Isa) -> Box<dyn Engine + '_>;

fn plan_2(n: usize) -> Plan {
    reference::plan(&Grid::empty(n), Method::Split, 2)
}

fn blocks(plan: &Plan) -> &dyn Blocks {
    let Tasks::Blocks(blocks) = plan.tasks() else { panic!("this is no plan for the split") };
    &**blocks
}

fn count_task(plan: &Plan, task: usize, engine: NewEngine) -> u128 {
    let (engine, cancel) = (engine(plan.tasks(), Kernel::Auto.isa().unwrap()), &Cancel::new());
    engine.prepare(task, cancel).unwrap()(task, &mut Worker::new(cancel), &mut Coverage::Whole).unwrap()
}

/// Each line has n, the black queens of a level, a task of that level, and its count.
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

/// Whether every axis of the task has a class of at least so many sets.
fn has_classes_of(plan: &Plan, task: usize, sets: usize) -> bool {
    let (band, block) = (blocks(plan).band(task), blocks(plan).block(task));
    let has_one = |axis: Axis<'_>| (0..axis.len()).any(|class| axis.sets_of(class).len() >= sets);
    [band.outer, band.inner.part(block.inner), band.left, band.right.part(block.right)].into_iter().all(has_one)
}

/// The cheapest task that counts something, and has classes of so many `sets` if its level slides.
fn cheapest_task(plan: &Plan, level: &Section, sets: usize) -> (usize, u128) {
    let mut tasks: Vec<usize> = level.tasks.clone().collect();
    tasks.sort_by_key(|&task| plan.costs().of(task));
    let slides = blocks(plan).band(level.tasks.start).goes_by_shape();
    let fitting = tasks.into_iter().filter(|&task| !slides || has_classes_of(plan, task, sets));
    fitting.map(|task| (task, count_task(plan, task, engine::fast))).find(|&(_, count)| count > 0).unwrap()
}

/// For each of the three levels with the most work: a task in which every axis has a class with all the turns of its
/// ring, and one in which those classes also have as many flips. From n=29 the file has only the first.
#[test]
#[ignore = "prints new lines for plan-2-tasks.tsv, for the sizes in NQUEENS_SIZES"]
fn print_vectors() {
    for n in std::env::var("NQUEENS_SIZES").unwrap_or_default().split_whitespace().map(|n| n.parse().unwrap()) {
        let plan = plan_2(n);
        let mut levels: Vec<&Section> = plan.sections().iter().collect();
        levels.sort_by_key(|level| std::cmp::Reverse(plan.costs().of_all(level.tasks.clone())));
        for level in &levels[..3] {
            let mut tasks = [n / 2, n / 2 * 2].map(|sets| cheapest_task(&plan, level, sets)).to_vec();
            tasks.dedup();
            for (task, count) in tasks {
                assert_eq!(count_task(&plan, task, engine::independent), count, "n={n}, task {task}");
                println!("{n}\t{}\t{task}\t{count}", level.black_queens[0]);
            }
        }
    }
}
