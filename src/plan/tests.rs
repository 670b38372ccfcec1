use std::{cmp::Reverse, collections::BinaryHeap, time::Instant};

use super::*;
use crate::{
    Cancel, Kernel, published, reference,
    run::{Queue, Step, Work},
};

#[test]
fn shards_cover_every_task_once() {
    for (n, method) in [(3, Method::Split), (13, Method::Backtrack), (17, Method::Split), (20, Method::Split)] {
        let plan = Plan::new(&Grid::empty(n), method);
        let costs = Costs::new(&plan);
        for of in [1, 2, 7, 100_000] {
            let mut tasks: Vec<_> = (1..=of).flat_map(|index| costs.tasks(Some(Shard { index, of }))).collect();
            tasks.sort_unstable();
            assert!(tasks.into_iter().eq(0..plan.tasks()), "n={n} K={of}");
        }
    }
}

#[test]
fn the_largest_plans_keep_within_their_bounds() {
    let plan = Plan::new(&Grid::empty(28), Method::Split);
    let tasks: Vec<_> = (0..plan.tasks()).collect();
    let (_, needs) = Fast { plan: &plan, isa: Kernel::Auto.isa().unwrap() }.groups(&tasks);
    assert!(needs.shared(192) <= 2 << 30 && needs.per_thread <= 256 << 20, "{needs:?}");
    for (n, method) in [(28, Method::Split), (32, Method::Split), (32, Method::Backtrack)] {
        assert!(Plan::new(&Grid::empty(n), method).tasks() < 2_400_000);
    }
}

/// Ledgers hold task numbers and shards of this plan. If this fails, they would no longer resume: see
/// docs/how-it-works.md.
#[test]
fn plan_version_1_never_changes() {
    let mut digests = vec![];
    for method in [Method::Backtrack, Method::Split] {
        let mut digest = crc32fast::Hasher::new();
        let puzzles = [9, 18, 23, 26].map(|n| {
            let mut grid = Grid::empty(n);
            grid.rows[3] = 1 << 4;
            grid.rows[7] &= !0b110;
            grid
        });
        let reflected = [(18, (17, 0)), (18, (9, 9)), (19, (4, 14)), (20, (2, 7))]
            .map(|(n, queen)| reference::grid_with_queen(n, queen));
        for grid in (0..=32).map(Grid::empty).chain(puzzles).chain(reflected) {
            let plan = Plan::new(&grid, method);
            let mut add = |numbers: &[u64]| numbers.iter().for_each(|number| digest.update(&number.to_le_bytes()));
            match &plan {
                Plan::Backtrack(plan) => plan.describe(&mut add),
                Plan::Split(plan) => plan.describe(&mut add),
            }
            add(&(0..plan.tasks()).step_by(97).map(|task| plan.cost(task) as u64).collect::<Vec<_>>());
            add(&plan.sections().iter().map(|section| section.end as u64).collect::<Vec<_>>());
            let costs = Costs::new(&plan);
            for of in [8, 1000] {
                add(&costs.tasks(Some(Shard { index: 3, of })).map(|task| task as u64).collect::<Vec<_>>());
            }
        }
        digests.push(digest.finalize());
    }
    assert_eq!(digests, [960_414_332, 4_138_597_528]);
}

#[test]
fn auto_picks_by_the_puzzle() {
    let mut one_queen = Grid::empty(18);
    one_queen.rows[5] = 1 << 7;
    let crowded = reference::grid_with_colours(&mut fastrand::Rng::with_seed(4), 32, 16);
    let methods =
        [Grid::empty(8), Grid::empty(16), one_queen, crowded].map(|grid| Plan::new(&grid, Method::Auto).method());
    assert_eq!(methods, [Method::Backtrack, Method::Split, Method::Split, Method::Backtrack]);
}

/// A measurement, run by `scripts/replay`: times every build and task of a count on one thread, and then replays them
/// through the real queue on simulated workers.
#[test]
#[ignore = "a measurement that takes minutes; run scripts/replay"]
fn replay_on_many_workers() {
    let n = std::env::var("NQUEENS_REPLAY").map_or(22, |n| n.parse().unwrap());
    let start = Instant::now();
    let plan = Plan::new(&Grid::empty(n), Method::Split);
    let tasks: Vec<_> = Costs::new(&plan).tasks(None).collect();
    let (fast, cancel) = (Fast { plan: &plan, isa: Kernel::Auto.isa().unwrap() }, Cancel::new());
    let (groups, needs) = fast.groups(&tasks);
    let planning = start.elapsed();
    let (mut builds, mut runs, mut total, mut scratch) = (vec![], vec![planning; tasks.len()], 0, Default::default());
    for group in groups {
        let start = Instant::now();
        let shared = fast.build(group.id, &cancel).unwrap();
        builds.push(start.elapsed());
        for task in group.tasks {
            let start = Instant::now();
            total += fast.run(task, &shared, &mut scratch, &cancel).unwrap();
            runs[task] = start.elapsed();
        }
    }
    assert_eq!(Some(total), published::all(n));
    let work = planning + builds.iter().chain(&runs).sum();
    println!("n={n}: {} builds, {} tasks, {work:.2?} of work, {planning:.2?} of it serial", builds.len(), runs.len());
    for workers in [2, 64, 256] {
        let mut queue = Queue::new(fast.groups(&tasks).0, workers, needs.shared(workers));
        let (mut now, mut running) = (planning, BinaryHeap::new());
        loop {
            let step = if running.len() < workers { queue.next() } else { Step::Wait };
            match step {
                Step::Build { group } => running.push(Reverse((now + builds[group], group, true))),
                Step::Run { group, task, .. } => running.push(Reverse((now + runs[task], group, false))),
                Step::Wait | Step::Done => {
                    let Some(Reverse((end, group, is_build))) = running.pop() else { break };
                    now = end;
                    if is_build { queue.built(group, ()) } else { queue.finished_task(group) }
                }
            }
        }
        let efficiency = 100.0 * work.as_secs_f64() / workers as f64 / now.as_secs_f64();
        println!("{workers} simulated workers: {now:.3?}, efficiency {efficiency:.1}%");
    }
}
