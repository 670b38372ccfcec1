use super::*;
use crate::{reference, run::engine, simd::Kernel};

#[test]
fn shards_cover_every_task_once() {
    for &version in Version::VARIANTS {
        for (n, method) in [(3, Method::Split), (13, Method::Backtrack), (17, Method::Split), (20, Method::Split)] {
            let plan = reference::plan(&Grid::empty(n), method, version as u32);
            for of in [1, 2, 7, 20_000] {
                let mut tasks: Vec<_> = (1..=of).flat_map(|index| plan.tasks_of(Some(Shard { index, of }))).collect();
                tasks.sort_unstable();
                assert!(tasks.into_iter().eq(0..plan.len()), "n={n} K={of} plan {version}");
            }
        }
    }
}

#[test]
fn the_largest_plans_keep_within_their_bounds() {
    for &version in Version::VARIANTS {
        let plan = reference::plan(&Grid::empty(28), Method::Split, version as u32);
        let engine = engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap());
        let (_, needs) = engine::bundles(&*engine, &Vec::from_iter(0..plan.len()));
        assert!(needs.largest_bundle <= 2 << 30 && needs.per_thread <= 256 << 20, "plan {version}: {needs:?}");
        for threads in [1, 2, 64, 192, 1024] {
            let allowed = (2 << 30) + threads as u64 * (256 << 20);
            assert!(needs.total(threads) <= allowed, "plan {version} on {threads} threads: {needs:?}");
        }
        // A record takes under 56 bytes, so a ledger stays under 256 MiB.
        for (n, method) in [(28, Method::Split), (31, Method::Split), (32, Method::Split), (32, Method::Backtrack)] {
            let tasks = reference::plan(&Grid::empty(n), method, version as u32).len();
            assert!(tasks < 4_700_000, "n={n} plan {version}: {tasks}");
        }
    }
}

/// Each line of `vectors` has a method, a puzzle, the tasks of shard 2/3, and the count of every task.
fn check_vectors(version: u32, vectors: &str) {
    let mut differing = vec![];
    for (line, number) in vectors.lines().zip(1..).skip(1) {
        let [method, rows, shard, counts] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("line {number}") };
        let grid = Grid { rows: rows.split(' ').map(|row| u32::from_str_radix(row, 16).unwrap()).collect() };
        let plan = reference::plan(&grid, method.parse().unwrap(), version);
        let stretches = shard.split_whitespace().map(|stretch| stretch.split_once('-').unwrap_or((stretch, stretch)));
        let shard = stretches.flat_map(|(first, last)| first.parse::<usize>().unwrap()..=last.parse().unwrap());
        let counts = counts.split_whitespace().map(|count| count.parse::<u128>().unwrap());
        let counted = reference::task_counts(&*engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap()), plan.len());
        if !counts.eq(counted) || !plan.tasks_of(Some(Shard { index: 2, of: 3 })).eq(shard) {
            differing.push(number);
        }
    }
    assert!(vectors.lines().count() > 10 && differing.is_empty(), "plan {version} differs on lines {differing:?}");
}

/// One fingerprint for boards too large to count here.
fn fingerprint_of_large_boards(method: Method, version: u32) -> u64 {
    let puzzles = [9, 18, 23, 26].map(|n| {
        let mut grid = Grid::empty(n);
        grid.rows[3] = 1 << 4;
        grid.rows[7] &= !0b110;
        grid
    });
    let reflected = [(18, (17, 0)), (18, (9, 9)), (19, (4, 14)), (20, (2, 7))];
    let reflected = reflected.map(|(n, queen)| reference::grid_with_queen(n, queen));
    let grids = (0..=32).map(Grid::empty).chain(puzzles).chain(reflected);
    let mut all = Fingerprint::default();
    all.add(grids.map(|grid| reference::plan(&grid, method, version).fingerprint().0));
    all.0
}

/// If this fails, stored ledgers would add up wrongly or be refused. Undo the change, and make it in a new plan.
#[test]
fn plan_1_never_changes() {
    check_vectors(1, include_str!("../../tests/vectors/plan-1.tsv"));
    let fingerprints = [Method::Backtrack, Method::Split].map(|method| fingerprint_of_large_boards(method, 1));
    assert_eq!(fingerprints, [10_738_259_681_630_947_800, 17_297_877_928_518_817_192]);
}

#[test]
fn plan_2_never_changes() {
    check_vectors(2, include_str!("../../tests/vectors/plan-2.tsv"));
    let fingerprints = [Method::Backtrack, Method::Split].map(|method| fingerprint_of_large_boards(method, 2));
    assert_eq!(fingerprints, [14_988_087_566_543_000_727, 16_645_254_553_989_945_611]);
}

#[test]
fn plans_have_the_same_tasks_just_where_they_say_so() {
    let puzzle = reference::grid_with_queen(13, (2, 7));
    for (grid, method, expected) in [
        (puzzle, Method::Split, true),
        (Grid::empty(13), Method::Backtrack, true),
        (Grid::empty(13), Method::Split, false),
    ] {
        let [one, two] = [1, 2].map(|version| reference::plan(&grid, method, version));
        assert_eq!(Version::One.has_tasks_of(Version::Two, &grid.rows, method), expected);
        assert_eq!(one.fingerprint_under(Version::Two) == two.fingerprint(), expected);
    }
}

#[test]
fn shards_of_plan_2_nest() {
    let puzzle = reference::grid_with_queen(19, (2, 7));
    for (grid, method) in
        [(Grid::empty(22), Method::Split), (puzzle, Method::Split), (Grid::empty(14), Method::Backtrack)]
    {
        let plan = reference::plan(&grid, method, 2);
        let tasks = |index, of| plan.tasks_of(Some(Shard { index, of }));
        for of in [1, 2, 3, 8, 50, 777] {
            for index in 1..=of {
                let mut halves: Vec<_> = tasks(2 * index - 1, 2 * of).chain(tasks(2 * index, 2 * of)).collect();
                halves.sort_unstable();
                assert!(tasks(index, of).eq(halves), "n={} {index}/{of}", grid.size());
            }
        }
    }
}

#[test]
fn auto_picks_by_the_puzzle() {
    let mut one_queen = Grid::empty(18);
    one_queen.rows[5] = 1 << 7;
    let crowded = reference::grid_with_colours(&mut fastrand::Rng::with_seed(4), 32, 16);
    let methods = [Grid::empty(8), Grid::empty(16), one_queen, crowded]
        .map(|grid| Plan::new(&grid.rows, Choice::default()).method);
    let mut two_queens = reference::grid_with_queen(19, (0, 9));
    two_queens.place(1, 11);
    let by_plan = [1, 2].map(|version| reference::plan(&two_queens, Method::Auto, version).method);
    assert_eq!(by_plan, [Method::Backtrack, Method::Split]);
    let versions = [18, 20, 29].map(|n| Plan::new(&Grid::empty(n).rows, Choice::default()).version);
    assert_eq!(versions, [Version::One, Version::Two, Version::Two]);
    assert_eq!(methods, [Method::Backtrack, Method::Split, Method::Split, Method::Backtrack]);
}
