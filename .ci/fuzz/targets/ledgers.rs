//! No text makes the ledger reader panic, and no harm to a ledger yields a wrong total.
#![no_main]

use std::{fs, path::Path, sync::LazyLock};

use nqueens::{Board, Count, Ledgers, Method, Options};

/// The wrong total of an empty board would be stopped by the published one, and hide the fault. Puzzles have none.
struct Specimen {
    count: Count,
    total: Option<u128>,
    /// The header and the records, without the lines that differ from run to run.
    lines: Vec<String>,
}

static SPECIMENS: LazyLock<Vec<Specimen>> = LazyLock::new(|| {
    let puzzles = [("a1", Method::Backtrack, false), ("b1", Method::Backtrack, true), ("c2", Method::Split, false)];
    let specimen = |(square, method, independent): (&str, Method, bool)| {
        let count = Count::new(Board::new(9).and_then(|board| board.with_block(square)).expect("a puzzle"));
        let folder = tempfile::tempdir().expect("a scratch folder");
        let path = folder.path().join("ledger");
        count.clone().method(method).independent(independent).ledger(&path).run(&options()).expect("a count");
        let text = fs::read_to_string(&path).expect("a ledger");
        let kept = text.split_inclusive('\n').filter(|line| line.starts_with("task ") || line.starts_with("nqueens"));
        Specimen {
            total: count.run(&options()).expect("a count").total,
            count,
            lines: kept.map(String::from).collect(),
        }
    };
    puzzles.map(specimen).into()
});

fn options() -> Options {
    Options::new().threads(1)
}

/// Gives most lines a right checksum, so that the fuzzer gets past them. A line that ends in `!` stays damaged.
fn sealed(text: &str) -> String {
    let work: Vec<&str> = text.lines().next().unwrap_or("").split(' ').skip(2).take(5).collect();
    let seal = |(index, line): (usize, &str)| {
        let seed = if index == 0 { String::new() } else { work.join(" ") };
        format!("{line} {:08x}\n", crc32fast::hash((seed + line.trim_end_matches('!')).as_bytes()))
    };
    text.lines().enumerate().map(seal).collect()
}

/// Each four bytes are one harm: its kind, its place, and a value.
fn harmed(specimen: &Specimen, harms: &[u8]) -> Vec<u8> {
    let mut text = specimen.lines.concat().into_bytes();
    for &[kind, high, low, value] in harms.as_chunks().0 {
        let at = usize::from(u16::from_be_bytes([high, low])) % (text.len() + 1);
        let donor = &SPECIMENS[usize::from(kind / 4) % SPECIMENS.len()].lines;
        let end = text.len().min(at + usize::from(value));
        match kind % 4 {
            0 => text.iter_mut().skip(at).take(1).for_each(|byte| *byte = value),
            1 => drop(text.drain(at..end)),
            2 => text.truncate(at),
            // A record of this puzzle or of another.
            _ => drop(text.splice(at..at, donor[1 + usize::from(value) % (donor.len() - 1)].bytes())),
        }
    }
    text
}

fn merged_total(path: &Path) -> Option<u128> {
    let ledgers = Ledgers::read([path], &options()).ok()?;
    std::hint::black_box(ledgers.status());
    ledgers.merge(false, &options()).ok()?.total
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = folder.path().join("ledger");
    let Some((&choice, harms)) = bytes.split_first() else { return };
    let specimen = &SPECIMENS[usize::from(choice) % SPECIMENS.len()];
    fs::write(&path, harmed(specimen, harms)).expect("a scratch file");
    assert!([None, specimen.total].contains(&merged_total(&path)));
    if let Ok(resumed) = specimen.count.clone().ledger(&path).run(&options()) {
        assert_eq!(resumed.total, specimen.total);
        assert_eq!(merged_total(&path), specimen.total);
    }

    // With right checksums any total can be forged, so this only looks for panics. Large boards take too long to plan.
    let text = String::from_utf8_lossy(bytes);
    let size = text.split(' ').find_map(|word| word.strip_prefix("n=")?.parse::<usize>().ok());
    if size.is_none_or(|n| !(11..=32).contains(&n)) {
        fs::write(&path, sealed(&text)).expect("a scratch file");
        merged_total(&path);
    }
});
