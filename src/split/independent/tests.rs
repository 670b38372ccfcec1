use super::choice::other_join;
use crate::{
    base::Cancel,
    board::Grid,
    plan::{
        Choice, Method, Plan,
        task::{Blocks, Colour, Tasks},
    },
    reference,
    run::engine::{self, Engine, IndependentOf, SplitEngine},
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
        let plan = Plan::new(&Grid::empty(n).rows, Choice::new(Method::Split, None).unwrap());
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
