use super::choice::other_join;
use crate::{
    base::{Cancel, Coverage},
    board::Grid,
    plan::{
        Method, Plan, Section,
        task::{Axis, Blocks, Colour, Tasks},
    },
    reference,
    run::engine::{self, Engine, IndependentOf, SplitEngine, Worker},
    simd::{Isa, Kernel},
    split::{Context, Pick, Tuning, tuning::Join},
};

fn blocks(plan: &Plan) -> &dyn Blocks {
    let Tasks::Blocks(blocks) = plan.tasks() else { panic!("this is no plan for the split") };
    &**blocks
}

fn engines(plan: &Plan) -> [Box<dyn Engine + '_>; 2] {
    [engine::fast, engine::independent].map(|engine| engine(plan.tasks(), Kernel::Auto.isa().unwrap()))
}

fn count_task(engine: &dyn Engine, task: usize) -> u128 {
    let cancel = &Cancel::new();
    engine.prepare(task, cancel).unwrap()(task, &mut Worker::new(cancel), &mut Coverage::Whole).unwrap()
}

/// Each join is avoided in turn, with chunks so small that a small board needs several.
fn check_every_task(plan: &Plan, isa: Isa) {
    let plain = reference::task_counts(&*engine::plain(plan.tasks()), plan.len());
    let avoiding =
        |join| Tuning { pick: Pick::Preferring(join), chunk_cells: 400, chunk_placements: 300.0, ..Tuning::BEST };
    for tuning in [Tuning::BEST, avoiding(Join::Tiled), avoiding(Join::Dense)] {
        let engine = IndependentOf(SplitEngine { blocks: blocks(plan), isa, tuning });
        assert_eq!(reference::task_counts(&engine, plan.len()), plain, "{isa:?} {tuning:?}");
    }
}

#[test]
fn every_task_agrees_with_the_plain_search() {
    let mut isas = Isa::all().into_iter().cycle();
    for n in 1..=14 {
        let rows = &Grid::empty(n).rows;
        for plan in [Plan::in_small_classes(rows, [2, 3, 4]), Plan::in_small_bands(rows, 7, 19)] {
            check_every_task(&plan, isas.next().unwrap());
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for isa in isas.by_ref().take(60) {
        let grid = reference::random_grid(&mut rng, 11);
        check_every_task(&Plan::in_small_bands(&grid.rows, rng.usize(1..9), rng.usize(3..40)), isa);
    }
}

#[test]
fn lopsided_quarters_of_large_boards_agree_with_the_reference() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (n, heavy) in [(27, 14), (30, 18), (32, 22)] {
        let grid = reference::grid_with_colours(&mut rng, n, heavy);
        let plan = reference::plan(&grid, Method::Split, 2);
        let total: u128 = reference::task_counts(&*engines(&plan)[1], plan.len()).iter().sum();
        assert_eq!(total, reference::solutions(&grid).len() as u128, "{grid:?}");
    }
}

#[test]
fn no_colour_keeps_its_join_and_memory_at_most_doubles() {
    let (isa, cancel) = (Kernel::Auto.isa().unwrap(), &Cancel::new());
    for n in 12..=30 {
        let plan = Plan::new(&Grid::empty(n).rows, crate::plan::Choice::new(Method::Split, None).unwrap());
        for section in plan.sections() {
            let context = Context { band: &blocks(&plan).band(section.tasks.start), isa, tuning: Tuning::BEST, cancel };
            for colour in [Colour::Heavy, Colour::Light] {
                assert_ne!(other_join(context, colour), context.join(colour), "n={n} {section:?} {colour:?}");
            }
        }
        let some_tasks = Vec::from_iter((0..plan.len()).step_by(plan.len().div_ceil(300)));
        let [ordinary, independent] = engines(&plan).map(|engine| engine::bundles(&*engine, &some_tasks).1);
        for threads in [1, 8, 192] {
            let [ordinary, independent] = [ordinary, independent].map(|needs| needs.total(threads));
            assert!(independent <= 2 * ordinary, "n={n} on {threads} threads: {independent} for {ordinary}");
        }
    }
}

/// The three levels with the most work.
fn largest_levels(plan: &Plan) -> Vec<&Section> {
    let mut levels: Vec<&Section> = plan.sections().iter().collect();
    levels.sort_by_key(|level| std::cmp::Reverse(plan.costs().of_all(level.tasks.clone())));
    levels.truncate(3);
    levels
}

/// Whether every axis of the task has a class with all the turns of its ring, so that both colours slide both ways.
fn slides_on_every_axis(plan: &Plan, task: usize) -> bool {
    let (band, block) = (blocks(plan).band(task), blocks(plan).block(task));
    let has_all_turns = |axis: Axis<'_>| (0..axis.len()).any(|class| axis.sets_of(class).len() >= band.rows.len() / 2);
    let axes = [band.outer, band.inner.part(block.inner), band.left, band.right.part(block.right)];
    band.goes_by_shape() && axes.into_iter().all(has_all_turns)
}

#[test]
#[ignore = "prints lines for tests/vectors/plan-2-tasks.tsv, and takes minutes"]
fn count_new_vectors() {
    for n in std::env::var("NQUEENS_SIZES").unwrap_or("20".into()).split(' ') {
        let plan = reference::plan(&Grid::empty(n.parse().unwrap()), Method::Split, 2);
        let [ordinary, independent] = engines(&plan);
        for level in largest_levels(&plan) {
            let mut tasks: Vec<usize> = level.tasks.clone().collect();
            tasks.sort_by_key(|&task| plan.costs().of(task));
            let sliding = tasks.into_iter().filter(|&task| slides_on_every_axis(&plan, task));
            let t = cpu_time::ThreadTime::now();
            let (task, count) = sliding.map(|task| (task, count_task(&*ordinary, task))).find(|it| it.1 > 0).unwrap();
            let t1 = t.elapsed();
            assert_eq!(count_task(&*independent, task), count, "n={n}, task {task}");
            println!(
                "{n}\t{}\t{task}\t{count}\t{t1:.1?} {:.1?} cost/mean {:.3}",
                level.black_queens[0],
                t.elapsed() - t1,
                plan.costs().of(task) as f64 * level.tasks.len() as f64
                    / plan.costs().of_all(level.tasks.clone()) as f64
            );
        }
    }
}
