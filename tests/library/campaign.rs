//! Reuse, provenance, and what others do to a ledger while a run holds it.

use std::{
    fs::{self, OpenOptions},
    io::{Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Once,
};

use nqueens::{Board, Count, Counted, Error, Kernel, Ledgers, Method, Options, Shard};

fn twelve() -> Count {
    Count::new(Board::new(12).unwrap())
}

fn total(path: &Path) -> Option<u128> {
    Ledgers::read([path], &Options::new()).unwrap().merge(false, &Options::new()).unwrap().total
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn counted_tasks(path: &Path) -> Vec<usize> {
    read(path).lines().filter_map(|line| line.strip_prefix("task ")?.split(' ').next()?.parse().ok()).collect()
}

/// A ledger with five records and then half of one, and the whole text that it was cut from.
fn torn_ledger(folder: &Path) -> (PathBuf, String) {
    let path = folder.join("l");
    twelve().ledger(&path).run(&Options::new()).unwrap();
    let whole = read(&path);
    fs::write(&path, &whole[..whole.match_indices('\n').nth(5).unwrap().0 + 8]).unwrap();
    (path, whole)
}

/// Calls `meddle` once the run has read its ledger.
fn resume_while(path: &Path, meddle: impl Fn(&Path) + Send + Sync + 'static) -> Result<Counted, Error> {
    let once = Once::new();
    let ledger = path.to_owned();
    twelve().ledger(path).run(&Options::new().on_progress(move |_| once.call_once(|| meddle(&ledger))))
}

#[test]
fn a_ledger_that_is_deleted_moved_emptied_or_set_back_gets_its_records_again() {
    fn set_back(path: &Path, to: &Path) {
        fs::write(to, read(path).split_inclusive('\n').take(2).collect::<String>()).unwrap();
    }
    let meddlings: [fn(&Path); 5] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::rename(path, path.with_extension("moved")).unwrap(),
        |path| fs::write(path, "").unwrap(),
        |path| set_back(path, path),
        |path| {
            set_back(path, &path.with_extension("stale"));
            fs::rename(path.with_extension("stale"), path).unwrap();
        },
    ];
    for (index, meddle) in meddlings.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let (path, whole) = torn_ledger(folder.path());
        assert_eq!(resume_while(&path, meddle).unwrap().total, Some(14_200));
        assert_eq!(total(&path), Some(14_200), "meddling {index}");
        assert_eq!(counted_tasks(&path).len(), whole.matches("\ntask ").count(), "meddling {index}");
    }
}

#[test]
fn lines_that_are_overwritten_in_place_are_put_back() {
    // Some records, and the header.
    for start in [150, 0] {
        let folder = tempfile::tempdir().unwrap();
        let (path, _) = torn_ledger(folder.path());
        let overwrite = move |path: &Path| {
            let mut file = OpenOptions::new().write(true).open(path)?;
            file.seek(SeekFrom::Start(start))?;
            file.write_all(&[b'#'; 40])
        };
        resume_while(&path, move |path| overwrite(path).unwrap()).unwrap();
        assert_eq!(total(&path), Some(14_200), "from byte {start}");
    }
}

#[test]
fn a_file_that_takes_a_ledgers_place_is_left_alone_and_the_records_are_rescued() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _) = torn_ledger(folder.path());
    let error = resume_while(&path, |path| fs::write(path, "notes\n").unwrap()).unwrap_err().to_string();
    assert_eq!(read(&path), "notes\n");
    let rescued = Path::new(error.split_once("saved in ").unwrap().1.split_once(';').unwrap().0);
    assert!(counted_tasks(rescued).len() > 5);
    assert_eq!(twelve().ledger(rescued).run(&Options::new()).unwrap().total, Some(14_200));
}

#[test]
fn a_second_writers_lines_are_never_cut() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = torn_ledger(folder.path());
    // What looked torn was being written on another node, which goes on, and is then killed in mid-line.
    let theirs = whole[..whole.match_indices('\n').nth(9).unwrap().0 + 8].to_owned();
    let rest = theirs[read(&path).len()..].to_owned();
    let append = move |path: &Path| OpenOptions::new().append(true).open(path)?.write_all(rest.as_bytes());
    resume_while(&path, move |path| append(path).unwrap()).unwrap();
    assert!(read(&path).starts_with(&theirs));
    assert_eq!(total(&path), Some(14_200));
    Ledgers::read([&path], &Options::new().on_note(|note| panic!("a torn line is no damage: {note}"))).unwrap();
}

#[test]
fn a_ledger_of_format_1_keeps_its_lines_and_gains_those_of_today() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old");
    let old = read(Path::new("tests/fixtures/v1-backtrack.ledger"));
    fs::write(&path, &old[..old.len() - 5]).unwrap();
    let ten = || Count::new(Board::new(10).unwrap());
    ten().shard(Shard::new(1, 2).unwrap()).ledger(folder.path().join("new")).run(&Options::new()).unwrap();
    assert_eq!(ten().ledger(&path).reuse(folder.path()).run(&Options::new()).unwrap().total, Some(724));
    let text = read(&path);
    assert!(text.starts_with(&old[..old.len() - 5]) && text.contains("\nreused ") && text.contains("\nrun "));
    Ledgers::read([&path], &Options::new().on_note(|note| panic!("{note}"))).unwrap();
    assert_eq!(total(&path), Some(724));
}

#[test]
fn reuse_lets_k_change_and_counts_no_task_twice() {
    let [old, new] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let fourteen = || Count::new(Board::new(14).unwrap());
    let first = old.path().join("2-of-3");
    fourteen().method(Method::Backtrack).shard(Shard::new(2, 3).unwrap()).ledger(&first).run(&Options::new()).unwrap();
    twelve().ledger(old.path().join("another count")).run(&Options::new()).unwrap();
    let mut tasks = counted_tasks(&first);
    for index in 1..=4 {
        let path = new.path().join(index.to_string());
        fourteen().shard(Shard::new(index, 4).unwrap()).ledger(&path).reuse(old.path()).run(&Options::new()).unwrap();
        tasks.extend(counted_tasks(&path));
    }
    tasks.sort_unstable();
    assert!(tasks.iter().copied().eq(0..tasks.len()));
    assert_eq!(total(new.path()), Some(365_596));
    assert_eq!(fourteen().reuse(&first).run(&Options::new()).unwrap().total, Some(365_596));
    assert!(matches!(fourteen().reuse(old.path().join("absent")).run(&Options::new()), Err(Error::Io(_))));
}

#[test]
fn a_finished_ledger_reports_what_ran_and_a_copy_adds_no_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("l");
    let ran = twelve().ledger(&path).run(&Options::new().threads(3).kernel(Kernel::Scalar)).unwrap();
    let text = read(&path);
    let read_back = twelve().ledger(&path).run(&Options::new().threads(1)).unwrap();
    assert_eq!((read_back.threads, read_back.kernel), (3, Kernel::Scalar));
    assert!(read_back.elapsed <= ran.elapsed && read(&path) == text);
    let merged = Ledgers::read([&path, &path], &Options::new()).unwrap().merge(false, &Options::new()).unwrap();
    let [cpu] = &merged.cpu_times[..] else { panic!("{merged:?}") };
    assert_eq!((cpu.runs, &*cpu.kernel, &*cpu.version), (1, "scalar", env!("CARGO_PKG_VERSION")));
    assert!(!cpu.host.is_empty() && !cpu.time.is_zero());
}

#[test]
#[cfg(unix)]
#[allow(unsafe_code)]
fn a_forked_child_does_not_keep_the_lock() {
    use std::{
        io::{Read, pipe},
        os::unix::process::CommandExt,
        process::Command,
        sync::Arc,
    };

    let folder = tempfile::tempdir().unwrap();
    let (path, _) = torn_ledger(folder.path());
    let [forked, released] = [(); 2].map(|()| Arc::new(pipe().unwrap()));
    let release = Arc::clone(&released);
    let fork = move |_: &Path| {
        let (mut child, signal, released) = (Command::new("true"), Arc::clone(&forked), Arc::clone(&released));
        let linger = move || (&signal.1).write_all(b"!").and_then(|()| (&released.0).read_exact(&mut [0]));
        // SAFETY: between fork and exec it only writes and reads pipes, which takes no lock and allocates nothing.
        unsafe { child.pre_exec(linger) };
        std::thread::spawn(move || child.status());
        (&forked.0).read_exact(&mut [0]).unwrap();
    };
    let counts = [resume_while(&path, fork), twelve().ledger(&path).run(&Options::new())];
    (&release.1).write_all(b"!").unwrap();
    assert_eq!(counts.map(|counted| counted.unwrap().total), [Some(14_200); 2]);
}
