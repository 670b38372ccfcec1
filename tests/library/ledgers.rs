use std::{fs, path::Path, sync::LazyLock};

use nqueens::{Audit, Audited, Board, Cancel, Count, Error, Ledgers, Merged, Method, Options, Shard};
use proptest::{prelude::*, sample::Index};

const Q13: Option<u128> = Some(73_712);

fn count(path: &Path) -> Count {
    Count::new(Board::new(13).unwrap()).ledger(path)
}

fn merge(paths: &[&Path]) -> Result<Merged, Error> {
    Ledgers::read(paths, &Options::new())?.merge(false, &Options::new())
}

fn audit(path: &Path) -> Audited {
    Ledgers::read([path], &Options::new()).unwrap().audit(usize::MAX, 0, &Options::new()).unwrap()
}

static WHOLE: LazyLock<String> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    count(&folder.path().join("l")).run(&Options::new()).unwrap();
    fs::read_to_string(folder.path().join("l")).unwrap()
});

/// Adds `error` to the count on line `index`, with a checksum made as docs/long-counts.md specifies.
fn forge(index: usize, error: u128) -> String {
    let mut lines: Vec<String> = WHOLE.lines().map(String::from).collect();
    let work = lines[0].split(' ').collect::<Vec<_>>()[2..7].join(" ");
    let words: Vec<_> = lines[index].split(' ').collect();
    let body = format!("task {} {} 0", words[1], words[2].parse::<u128>().unwrap() + error);
    lines[index] = format!("{body} {:08x}", crc32fast::hash(format!("{work}{body}").as_bytes()));
    lines.join("\n") + "\n"
}

#[test]
fn ledgers_of_version_1_open_resume_and_audit() {
    for (name, board, total) in [
        ("v1-split", Board::new(16), 14_772_512),
        ("v1-split-odd", Board::new(15), 2_279_184),
        ("v1-backtrack", Board::new(10), 724),
        ("v1-puzzle", Board::new(14).and_then(|board| board.with_queen("a1")?.with_block("c2")), 11416),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::copy(format!("tests/fixtures/{name}.ledger"), &path).unwrap();
        let Audited { records, sampled, checked, share, faults, .. } = audit(&path);
        assert!(records > 3 && [sampled, checked] == [records; 2] && share < 1.0 && faults.is_empty(), "{name}");
        assert_eq!(Count::new(board.unwrap()).ledger(&path).run(&Options::new()).unwrap().total, Some(total));
    }
}

#[test]
fn a_ledger_of_format_2_keeps_its_meaning() {
    let path = Path::new("tests/fixtures/format-2.ledger");
    let Audited { checked, faults, .. } = audit(path);
    assert!(checked == 10 && faults.is_empty(), "{faults:?}");
    let Merged { missing, cpu_times, .. } = merge(&[path]).unwrap();
    assert_eq!((missing, cpu_times[0].time.as_millis(), &*cpu_times[0].kernel), (vec![2], 38, "avx2"));
}

#[test]
fn a_campaign_of_format_1_is_finished_by_the_commands_that_began_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("tests/fixtures/v1-shard.ledger", folder.path().join("2")).unwrap();
    for index in [1, 3] {
        let shard = Count::new(Board::new(16).unwrap()).shard(Shard::new(index, 3).unwrap());
        shard.ledger(folder.path().join(index.to_string())).run(&Options::new()).unwrap();
    }
    let [old, new] = ["2", "3"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(old.starts_with("nqueens-ledger 1 ") && new.starts_with("nqueens-ledger 2 "));
    let Merged { total, method, plan, .. } = merge(&[folder.path()]).unwrap();
    assert_eq!((total, method, plan), (Some(14_772_512), Method::Split, 1));
}

#[test]
fn a_new_shard_follows_the_ledgers_of_its_puzzle_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |count: Count, name: &str, index| {
        let shard = count.shard(Shard::new(index, 3).unwrap()).ledger(folder.path().join(name));
        shard.run(&Options::new()).unwrap().method
    };
    let empty = |n| Count::new(Board::new(n).unwrap());
    fs::write(folder.path().join("0-notes"), "no ledger").unwrap();
    assert_eq!(run(empty(12).method(Method::Split), "a", 1), Method::Split);
    assert_eq!(run(empty(12), "b", 2), Method::Split);
    assert_eq!(run(empty(11), "c", 2), Method::Backtrack);
    assert_eq!(run(empty(12).method(Method::Backtrack), "d", 3), Method::Backtrack);
}

#[test]
fn a_ledger_of_a_plan_that_was_built_differently_is_refused() {
    let (header, records) = WHOLE.split_once('\n').unwrap();
    let header = format!("{}fingerprint=0123456789abcdef", header.split_once("fingerprint=").unwrap().0);
    let foreign = format!("{header} {:08x}\n{records}", crc32fast::hash(header.as_bytes()));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    for text in [foreign.clone(), WHOLE.clone() + &foreign] {
        fs::write(&path, &text).unwrap();
        for error in [merge(&[&path]).unwrap_err(), count(&path).run(&Options::new()).unwrap_err()] {
            assert!(matches!(&error, Error::Ledger { cause, .. } if cause.contains("0123456789abcdef")), "{error}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_wrong_record_is_caught_three_ways_and_can_be_redone() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad) = (folder.path().join("good"), folder.path().join("bad"));
    fs::write(&good, &*WHOLE).unwrap();
    fs::write(&bad, forge(3, 1 << 32)).unwrap();
    let Err(Error::Mismatch(why)) = merge(&[&bad]) else { panic!("a wrong total was accepted") };
    assert!(why.contains("published") && !why.contains("--"), "{why}");
    assert!(matches!(merge(&[&good, &bad]), Err(Error::Mismatch(why)) if why.contains("bad line 4")));
    assert!(matches!(&audit(&bad).faults[..], [fault] if fault.contains("bad line 4")));
    let task = WHOLE.lines().nth(3).unwrap().split(' ').nth(1).unwrap().parse().unwrap();
    let twice = Ledgers::read([&bad, &bad], &Options::new()).unwrap();
    let Audited { checked, faults, .. } = Audit::tasks([task, task]).fast(true).run(&twice, &Options::new()).unwrap();
    assert!(checked == 1 && faults[0].matches("bad line 4").count() == 2, "{faults:?}");
    let text = fs::read_to_string(&bad).unwrap();
    fs::write(&bad, text.replace(&format!("{}\n", text.lines().nth(3).unwrap()), "")).unwrap();
    assert_eq!(count(&bad).run(&Options::new()).unwrap().total, Q13);
    fs::write(&bad, forge(3, u128::MAX - 73_712)).unwrap();
    assert!(matches!(merge(&[&bad]), Err(Error::Mismatch(_))));
}

#[test]
fn damage_is_a_fault_until_it_is_redone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    fs::write(&path, WHOLE.replacen("\ntask ", "\ntusk ", 1)).unwrap();
    assert!(matches!(&audit(&path).faults[..], [fault] if fault.contains("line 2 is damaged")));
    let cancel = Cancel::new();
    cancel.cancel();
    assert!(count(&path).run(&Options::new().cancel(cancel)).is_err() && audit(&path).faults.len() == 1);
    // Another ledger can make it good.
    fs::write(folder.path().join("other"), &*WHOLE).unwrap();
    assert!(audit(folder.path()).faults.is_empty());
    assert_eq!(count(&path).run(&Options::new()).unwrap().total, Q13);
    // Even if other work is missing again, this damage stays redone.
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace(&format!("{}\n", text.lines().nth(5).unwrap()), "")).unwrap();
    assert!(audit(&path).faults.is_empty() && merge(&[&path]).unwrap().total.is_none());
}

#[test]
fn shardings_merge_by_task_and_name_what_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |index, of| {
        let (shard, path) = (Shard::new(index, of).unwrap(), folder.path().join(format!("{index}-{of}")));
        let counted = count(&path).shard(shard).run(&Options::new()).unwrap();
        assert_eq!((counted.total, counted.shard), (None, Some(shard)));
    };
    [(1, 4), (2, 4)].into_iter().for_each(|(index, of)| run(index, of));
    let Merged { n, total, done, shards, missing, .. } = merge(&[folder.path()]).unwrap();
    assert!((n, total, shards, missing) == (13, None, Some(4), vec![3, 4]) && 0.3 < done && done < 0.8);
    run(2, 2);
    assert_eq!(merge(&[folder.path()]).unwrap().total, Q13);
    count(&folder.path().join("other")).method(Method::Split).run(&Options::new()).unwrap();
    assert!(
        matches!(merge(&[folder.path()]), Err(Error::Ledger { cause, path, .. }) if cause.contains("method") && path.ends_with("other"))
    );
}

#[derive(Clone, Debug)]
enum Harm {
    Truncate(Index),
    Flip(Index, u8),
    Zeros(Index, usize),
    Duplicate(Index, Index),
    Swap(Index, Index),
    Delete(Index),
}

fn harm() -> impl Strategy<Value = Harm> {
    prop_oneof![
        any::<Index>().prop_map(Harm::Truncate),
        (any::<Index>(), 1..=255u8).prop_map(|(at, bits)| Harm::Flip(at, bits)),
        (any::<Index>(), 1..1500usize).prop_map(|(at, len)| Harm::Zeros(at, len)),
        any::<(Index, Index)>().prop_map(|(from, to)| Harm::Duplicate(from, to)),
        any::<(Index, Index)>().prop_map(|(a, b)| Harm::Swap(a, b)),
        any::<Index>().prop_map(Harm::Delete),
    ]
}

fn inflict(harm: &Harm, bytes: &mut Vec<u8>) {
    let mut lines: Vec<Vec<u8>> = bytes.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    let (len, count) = (bytes.len(), lines.len());
    match harm {
        _ if len == 0 => return,
        Harm::Truncate(at) => return bytes.truncate(at.index(len)),
        Harm::Flip(at, bits) => return bytes[at.index(len)] ^= bits,
        Harm::Zeros(at, zeros) => return drop(bytes.splice(at.index(len)..at.index(len), vec![0; *zeros])),
        Harm::Duplicate(from, to) => lines.insert(to.index(count), lines[from.index(count)].clone()),
        Harm::Swap(a, b) => lines.swap(a.index(count), b.index(count)),
        Harm::Delete(at) => drop(lines.remove(at.index(count))),
    }
    *bytes = lines.concat();
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn no_harm_to_the_records_yields_a_wrong_total(harms in prop::collection::vec(harm(), 1..5)) {
        let (header, records) = WHOLE.split_at(WHOLE.find('\n').unwrap() + 1);
        let mut records = records.as_bytes().to_vec();
        harms.iter().for_each(|harm| inflict(harm, &mut records));
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("l");
        fs::write(&path, [header.as_bytes(), &records].concat()).unwrap();
        prop_assert!([None, Q13].contains(&merge(&[&path])?.total));
        prop_assert_eq!(count(&path).run(&Options::new())?.total, Q13);
        prop_assert_eq!(merge(&[&path])?.total, Q13);
        prop_assert!(Ledgers::read([&path], &Options::new())?.audit(1, 0, &Options::new())?.faults.is_empty());
    }

    #[test]
    fn a_harmed_header_is_mended_for_its_own_work_and_left_alone_for_other(at in any::<Index>(), bits in 1..=255u8) {
        let mut bytes = WHOLE.clone().into_bytes();
        bytes[at.index(WHOLE.find('\n').unwrap())] ^= bits;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("l");
        fs::write(&path, &bytes).unwrap();
        let other = Count::new(Board::new(9)?).ledger(&path).run(&Options::new());
        let refused = matches!(other, Err(Error::Ledger { .. }));
        prop_assert!(refused && fs::read(&path)? == bytes);
        prop_assert_eq!(count(&path).run(&Options::new())?.total, Q13);
        let mended = fs::read_to_string(&path).unwrap_or_default();
        // A newline in the header leaves half of it behind, as damage.
        prop_assert!(mended == *WHOLE || bytes[at.index(WHOLE.find('\n').unwrap())] == b'\n');
    }
}

#[test]
fn a_shard_with_a_damaged_header_merges_beside_its_fellows_and_is_mended_in_its_own_format() {
    let old = fs::read_to_string("tests/fixtures/v1-shard.ledger").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("2");
    let sixteen = || Count::new(Board::new(16).unwrap()).ledger(&path);
    let shard = |index| sixteen().shard(Shard::new(index, 3).unwrap());
    for index in [1, 3] {
        shard(index).plan(1).ledger(folder.path().join(index.to_string())).run(&Options::new()).unwrap();
    }
    fs::write(&path, old.replace("nqueens", "\0\0").replace("2/3", "2/?")).unwrap();
    assert_eq!(merge(&[folder.path()]).unwrap().total, Some(14_772_512));
    for unsure in [sixteen(), shard(1)] {
        assert!(unsure.run(&Options::new()).unwrap_err().to_string().contains("name the shard"));
    }
    shard(2).run(&Options::new()).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), old);
}

#[test]
fn a_damaged_header_does_not_hide_that_the_plan_was_built_differently() {
    let (header, records) = WHOLE.split_once('\n').unwrap();
    let foreign = format!("{}fingerprint=0123456789abcdef 0\n{records}", header.split_once("fingerprint=").unwrap().0);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    fs::write(&path, &foreign).unwrap();
    let error = count(&path).run(&Options::new()).unwrap_err().to_string();
    assert!(error.contains("delete line 1") && !error.contains("can mend"), "{error}");
    assert_eq!(fs::read_to_string(&path).unwrap(), foreign);
    fs::write(&path, records).unwrap();
    assert_eq!(count(&path).run(&Options::new()).unwrap().total, Q13);
}

#[test]
fn a_fingerprint_is_mended_where_the_checksum_vouches_for_it() {
    let at = WHOLE.find("fingerprint=").unwrap() + "fingerprint=".len();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    fs::write(&path, format!("{}0123456789{}", &WHOLE[..at], &WHOLE[at + 10..])).unwrap();
    let error = Count::new(Board::new(9).unwrap()).ledger(&path).run(&Options::new()).unwrap_err().to_string();
    assert!(error.contains("no record shows it to be of this count"), "{error}");
    assert_eq!(count(&path).run(&Options::new()).unwrap().total, Q13);
    assert_eq!(fs::read_to_string(&path).unwrap(), *WHOLE);
}

/// The first of `WHOLE`'s lines, with one word changed and a checksum to match.
fn header_with(word: &str, other: &str) -> String {
    let body = WHOLE.lines().next().unwrap().rsplit_once(' ').unwrap().0.replacen(word, other, 1);
    format!("{body} {:08x}\n", crc32fast::hash(body.as_bytes()))
}

#[test]
fn a_sound_header_of_a_later_release_or_other_tasks_is_refused_and_not_mended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    for (word, other, cause) in [
        ("ledger 2", "ledger 4", "format version 4, which needs a newer"),
        ("plan=", "plan=9", "which needs a newer"),
        ("tasks=", "tasks=1", "tasks, not"),
    ] {
        let text = header_with(word, other) + WHOLE.split_once('\n').unwrap().1;
        fs::write(&path, &text).unwrap();
        let error = count(&path).run(&Options::new()).unwrap_err().to_string();
        assert!(error.contains(cause) && fs::read_to_string(&path).unwrap() == text, "{error}");
        assert!(nqueens::is_ledger(&path));
    }
    assert!(!nqueens::is_ledger(Path::new("Cargo.toml")) && !nqueens::is_ledger(folder.path()));
}

#[test]
fn sound_lines_of_other_work_or_of_no_task_are_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    let work = WHOLE.split(' ').collect::<Vec<_>>()[2..7].join(" ");
    let beyond = format!("task 999999 1 1 {:08x}\n", crc32fast::hash(format!("{work}task 999999 1 1").as_bytes()));
    for line in [beyond, header_with("n=13", "n=12")] {
        fs::write(&path, header_with("", "") + &line).unwrap();
        assert!(matches!(&audit(&path).faults[..], [fault] if fault.contains("line 2 is damaged")), "{line}");
    }
}

#[test]
fn a_last_record_that_lacks_only_its_newline_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    fs::write(&path, WHOLE.lines().take(3).collect::<Vec<_>>().join("\n")).unwrap();
    count(&path).run(&Options::new()).unwrap();
    assert_eq!(merge(&[&path]).unwrap().total, Q13);
}
