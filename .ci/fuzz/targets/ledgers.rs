//! No ledger makes its reader panic, or yields a wrong total for an empty board.
#![no_main]

use nqueens::{Ledgers, Options};

/// Gives most lines a right checksum, so that the fuzzer gets past them. A line that ends in `!` stays damaged.
fn sealed(text: &str) -> String {
    let work: Vec<&str> = text.lines().next().unwrap_or("").split(' ').skip(2).take(5).collect();
    let seal = |(index, line): (usize, &str)| {
        let seed = if index == 0 { String::new() } else { work.join(" ") };
        format!("{line} {:08x}\n", crc32fast::hash((seed + line.trim_end_matches('!')).as_bytes()))
    };
    text.lines().enumerate().map(seal).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // Planning a large board takes too long to fuzz.
    let size = text.split(' ').find_map(|word| word.strip_prefix("n=")?.parse::<usize>().ok());
    if size.is_some_and(|n| (11..=32).contains(&n)) {
        return;
    }
    let (file, options) = (tempfile::NamedTempFile::new().expect("a scratch file"), Options::new());
    for contents in [bytes, sealed(&text).as_bytes()] {
        std::fs::write(file.path(), contents).expect("a scratch file");
        let Ok(merged) = Ledgers::read([file.path()], &options).and_then(|ledgers| ledgers.merge(false, &options))
        else {
            continue;
        };
        if merged.total.is_some() && text.split(' ').nth(3) == Some("puzzle=empty") {
            assert_eq!(merged.total, nqueens::count(merged.n).ok());
        }
    }
});
