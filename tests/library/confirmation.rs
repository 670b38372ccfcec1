//! A second count, and what does and does not confirm the first.

use std::{fs, path::Path};

use nqueens::{Audit, Board, Count, Ledgers, Merged, Method, Options, Shard};

fn count(path: &Path) -> Count {
    Count::new(Board::new(12).unwrap()).ledger(path)
}

fn run(count: Count) {
    count.run(&Options::new()).unwrap();
}

fn read(paths: &[&Path]) -> Ledgers {
    Ledgers::read(paths, &Options::new().on_note(|note| panic!("{note}"))).unwrap()
}

fn merge(paths: &[&Path]) -> Merged {
    read(paths).merge(false, &Options::new()).unwrap()
}

fn confirmed(paths: &[&Path]) -> (f64, f64) {
    let Merged { confirmed, confirmed_independently, .. } = merge(paths);
    (confirmed, confirmed_independently)
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

/// Gives every record the same time, as short runs can by chance.
fn make_simultaneous(path: &Path) {
    let text = text(path);
    let work = text.split(' ').collect::<Vec<_>>()[2..7].join(" ");
    let alter = |line: &str| {
        let ["task", task, count, ..] = line.split(' ').collect::<Vec<_>>()[..] else { return format!("{line}\n") };
        let body = format!("task {task} {count} 7");
        format!("{body} {:08x}\n", crc32fast::hash(format!("{work}{body}").as_bytes()))
    };
    fs::write(path, text.lines().map(alter).collect::<String>()).unwrap();
}

#[test]
fn two_runs_confirm_each_other_even_if_their_records_read_alike() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, joined, half] = &["a", "b", "joined", "half"].map(|name| folder.path().join(name));
    for path in [a, b] {
        run(count(path));
        make_simultaneous(path);
    }
    fs::write(joined, text(a) + &text(b)).unwrap();
    assert_eq!([confirmed(&[a]), confirmed(&[a, b]), confirmed(&[joined])], [(0.0, 0.0), (1.0, 0.0), (1.0, 0.0)]);
    run(count(half).shard(Shard::new(1, 2).unwrap()).independent(true));
    let share = merge(&[half]).done;
    assert!(0.3 < share && share < 0.7);
    assert_eq!([confirmed(&[a, half]), confirmed(&[half, a, b])], [(share, share), (1.0, share)]);
}

#[test]
fn copies_and_reused_records_confirm_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for independent in [false, true] {
        let [a, reused, joined, cut] =
            &["a", "reused", "joined", "cut"].map(|name| folder.path().join(format!("{name}-{independent}")));
        run(count(a).independent(independent));
        run(count(reused).independent(independent).reuse(a));
        fs::write(joined, text(a).repeat(2)).unwrap();
        for other in [a, reused, joined] {
            assert_eq!(confirmed(&[a, other]), (0.0, 0.0), "{}", other.display());
        }
        // This copy lacks the lines of the run that made its five records, and gets a run of its own.
        fs::write(cut, text(a).split_inclusive('\n').take(6).collect::<String>()).unwrap();
        let copied = merge(&[cut]).done;
        run(count(cut));
        assert!(confirmed(&[a, cut]).0 <= 1.0 - copied + 1e-9);
    }
}

#[test]
fn what_format_1_has_reused_confirms_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let new = &folder.path().join("new");
    // The first is the second, after it has reused all that it lacked.
    let [old, begun] = ["tests/fixtures/v1-reused.ledger", "tests/fixtures/v1-split.ledger"].map(Path::new);
    run(Count::new(Board::new(16).unwrap()).plan(1).ledger(new).independent(true));
    let share = merge(&[begun]).done;
    assert_eq!((merge(&[old]).done, confirmed(&[old, new])), (1.0, (share, share)));
}

#[test]
fn an_independent_count_reuses_only_its_own_kind_and_stays_so_when_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let [first, half, second] = &["first", "half", "second"].map(|name| folder.path().join(name));
    run(count(first).method(Method::Split).plan(2));
    run(count(half).shard(Shard::new(1, 2).unwrap()).independent(true));
    assert_eq!(read(&[folder.path()]).independent().missing(2).unwrap(), [2]);
    run(count(second).independent(true).reuse(folder.path()));
    let whole = text(second);
    assert_eq!(whole.matches("\nreused ").count(), text(half).matches("\ntask ").count());
    assert_eq!(confirmed(&[folder.path()]), (1.0, 1.0));

    // With only a damaged header and one record left, it is still independent.
    let start: String = whole.split_inclusive('\n').take(2).collect();
    fs::write(second, start.replace("count=independent", "?")).unwrap();
    run(count(second));
    assert_eq!(read(&[second]).independent().merge(false, &Options::new()).unwrap().total, Some(14_200));
}

#[test]
fn records_that_are_added_to_joined_ledgers_are_of_the_kind_that_computed_them() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, joined] = &["first", "second", "joined"].map(|name| folder.path().join(name));
    run(count(first));
    run(count(second).independent(true));
    let headers = [first, second].map(|path| text(path).lines().next().unwrap().to_owned() + "\n");
    fs::write(joined, headers.concat()).unwrap();
    run(count(joined));
    assert_eq!(confirmed(&[first, joined]).1, 0.0);
    run(count(joined).independent(true));
    assert_eq!(confirmed(&[joined]), (1.0, 1.0));
}

#[test]
fn plans_with_the_same_tasks_merge_and_keep_their_own_shards() {
    let folder = tempfile::tempdir().unwrap();
    let path = |plan: u32, index: u32| folder.path().join(format!("{plan}-{index}"));
    let puzzle = || Count::new(Board::new(14).unwrap().with_block("c2").unwrap()).method(Method::Split);
    for (plan, index) in [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3)] {
        run(puzzle().plan(plan).shard(Shard::new(index, 3).unwrap()).ledger(path(plan, index)));
    }
    let expected = puzzle().run(&Options::new()).unwrap().total;
    let Merged { total, confirmed, .. } = merge(&[folder.path()]);
    assert_eq!((total, confirmed), (expected, 1.0));

    let [one, two] = [1, 2].map(|plan| merge(&[&path(plan, 1)]).done);
    let joined = &folder.path().join("joined");
    fs::write(joined, text(&path(1, 1)) + &text(&path(2, 1))).unwrap();
    let both = Ledgers::read([joined], &Options::new()).unwrap().status();
    assert!(both.done > one.min(two), "the two plans should deal this puzzle out differently");
    assert_eq!(both.shards.iter().filter(|shard| shard.done == 1.0).count(), 2);
    let before = text(joined);
    run(puzzle().ledger(joined));
    assert_eq!(text(joined), before);

    let reusing = &folder.path().join("reusing");
    run(puzzle().plan(2).ledger(reusing).reuse(path(1, 1)).reuse(path(1, 2)).reuse(path(1, 3)));
    assert!(merge(&[reusing]).total == expected && !text(reusing).contains("\ntask "));
}

#[test]
fn a_ledger_of_format_3_keeps_its_meaning() {
    let [first, second] = ["tests/fixtures/format-2.ledger", "tests/fixtures/format-3.ledger"].map(Path::new);
    let Merged { done, cpu_times, .. } = read(&[second]).independent().merge(false, &Options::new()).unwrap();
    assert!(done == merge(&[first]).done && cpu_times[0].independent && cpu_times[0].processor.is_some());
    let (twice, independently) = confirmed(&[first, second]);
    assert!(0.0 < twice && twice < done && independently == twice);

    // Anyone can draw the sample of an audit again, with any release.
    let ledgers = read(&[second]);
    assert_eq!(ledgers.seed(), 0x9345_3bab_473f);
    assert_eq!(Audit::sample(3, ledgers.seed()).run(&ledgers, &Options::new()).unwrap().tasks, [0, 9, 13]);

    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("l");
    fs::write(path, text(second).split_inclusive('\n').take(3).collect::<String>()).unwrap();
    run(Count::new(Board::new(15).unwrap()).ledger(path));
    assert_eq!(read(&[path]).independent().seed(), ledgers.seed());
}

#[test]
fn a_plan_without_tasks_is_done_and_confirms_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("l");
    run(Count::new(Board::new(8).unwrap().with_queen("a1").unwrap().with_queen("a2").unwrap()).ledger(path));
    let Merged { total, done, .. } = read(&[path]).merge(false, &Options::new()).unwrap();
    assert_eq!((total, done, read(&[path]).status().done), (Some(0), 1.0, 1.0));
    assert_eq!(confirmed(&[path]), (0.0, 0.0));
}

#[test]
fn the_independent_code_does_not_vouch_for_itself() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, reused] = &["a", "b", "reused"].map(|name| folder.path().join(name));
    run(count(a).independent(true));
    run(count(b).independent(true));
    run(count(reused).reuse(a));
    assert_eq!([confirmed(&[a, b]), confirmed(&[a, b, reused])], [(1.0, 0.0); 2]);

    // Backtracking is independent by the plain search, which has no kernel.
    let kernel = |audit: Audit, path: &Path| audit.run(&read(&[path]), &Options::new()).unwrap().kernel;
    let ordinary = &folder.path().join("ordinary");
    run(count(ordinary));
    for audit in [Audit::sample(3, 0), Audit::sample(3, 0).independent(true)] {
        assert!(kernel(audit.clone(), a).is_some() && kernel(audit, ordinary).is_none());
    }
}
