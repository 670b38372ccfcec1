//! A stopped `--output` goes on when the same command is run again, and never at the cost of other work.

use std::fs;

use super::numpy_array;
use crate::shell::{Ran, Shell};

/// Only a test that fails comes to the time limit.
const ENDLESS: &str = "list 24 --threads 1 --format columns --output f --time-limit 60";

fn length(shell: &Shell, name: &str) -> u64 {
    fs::metadata(shell.path(name)).map_or(0, |file| file.len())
}

/// How many records are safely on disk.
fn saved(shell: &Shell) -> u64 {
    let record = shell.read("f.partial.resume");
    record.split_once("\"records\":").and_then(|(_, rest)| rest.split_once(',')?.0.parse().ok()).unwrap_or(0)
}

/// A limit on the size of files stands for a full disk, and stops the program at a known place.
fn fill_disk(shell: &Shell, kibibytes: u64, arguments: &str) -> Ran {
    let ran = shell.run(&format!("ulimit -f {kibibytes}; nqueens {arguments} --output f"));
    ran.fails(2, "cannot write f").says("f.partial; to go on, run the same command")
}

#[test]
fn a_file_that_was_stopped_twice_ends_with_the_bytes_of_one_run() {
    let formats = ["grid", "json", "jsonl", "columns --base 1", "csv", "bytes", "npy"];
    let parts = ["--unique", "--unordered", "--shard 2/3", "--skip 999 --limit 5000", "--queen c4"];
    let lists = formats.map(|format| format!("list 12 --format {format}"));
    let lists = lists.into_iter().chain(parts.map(|part| format!("list 12 {part}")));
    let others = [
        "list 12 --unordered --format npy --after 0,2,4,7,9,11,5,10,1,6,8,3 --limit 9000",
        "sample 12 --count 3000 --seed 1 --format json",
        "sample 10 --count 3000 --seed 1 --format csv",
        "sample 300 --count 20 --seed 1 --format npy",
    ];
    for arguments in lists.chain(others.map(String::from)) {
        let shell = Shell::new();
        shell.run(&format!("nqueens {arguments} > whole")).exits(0);
        // The second stop is in the mirrored half.
        let kibibytes = length(&shell, "whole") / 1024;
        fill_disk(&shell, kibibytes / 3, &arguments);
        let first = saved(&shell);
        fill_disk(&shell, kibibytes * 3 / 4, &format!("{arguments} --threads 3")).says(&format!("the first {first};"));
        assert!(0 < first && first < saved(&shell), "{arguments}");
        shell.run(&format!("nqueens {arguments} --kernel scalar -o f && cmp f whole && ls -A")).prints("f\nwhole\n");
    }
}

#[test]
fn signals_kills_and_time_limits_keep_what_was_saved() {
    let shell = Shell::new();
    for (signal, status) in [("TERM", 143), ("KILL", -1), ("INT", 130)] {
        let before = saved(&shell);
        let is_held = || shell.run(&format!("nqueens {ENDLESS}")).fails(2, "another process is writing").status == 2;
        shell.signal(ENDLESS, signal, || saved(&shell) > before && is_held()).exits(status);
        assert!(saved(&shell) > before);
    }
    let stopped =
        shell.run(&format!("nqueens {}", ENDLESS.replace("60", "0.3"))).fails(3, "to go on, run the same command");
    let boards = saved(&shell);
    stopped.says(&format!(" {boards} boards were written to f.partial"));
    shell.run(&format!("nqueens list 24 --format columns --limit {boards} | cmp - f.partial && ! test -e f")).exits(0);
}

#[test]
fn a_stopped_file_is_valid_in_its_format() {
    let shell = Shell::new();
    for _ in 0..2 {
        let before = saved(&shell);
        shell.signal("list 24 --threads 1 --format json -o f", "TERM", || saved(&shell) > before).exits(143);
        shell.run("nqueens list 24 --threads 1 --format json -o f --time-limit 0").fails(3, "give it more time");
        assert_eq!(shell.run("cat f.partial").json().as_array().unwrap().len() as u64, saved(&shell));
    }
    shell.run("rm f.partial").exits(0);
    fill_disk(&shell, 3000, "list 15 --format npy");
    assert_eq!(numpy_array(&shell, "f.partial").0, [(3000 * 1024 - 128) / 15, 15]);
    let redirected = shell.run("ulimit -f 3000; nqueens list 15 --format npy > g; cmp -n 3071993 g f.partial");
    redirected.exits(0).says("cannot write standard output");
}

#[test]
fn a_sample_goes_on_with_the_seed_that_it_picked() {
    let (shell, sample) = (Shell::new(), "sample 12 --count 500");
    let said = fill_disk(&shell, 20, sample).err;
    let seed = said.lines().next().unwrap().strip_prefix("note: the seed is ").unwrap();
    fill_disk(&shell, 30, &format!("{sample} --seed {seed}"));
    shell.run(&format!("nqueens {sample} -o f && nqueens {sample} --seed {seed} | cmp - f")).exits(0).says(seed);
}

#[test]
fn the_file_of_another_request_is_left_as_it_is() {
    let lists = [
        "list 12 --board q --format csv",
        "list 12 --format csv",
        "list 12 --board p --format columns",
        "list 12 --board p --format csv --base 1",
        "list 12 --board p --format csv --shard 1/2",
        "list 12 --board p --format csv --skip 1",
        "list 12 --board p --format csv --limit 9999",
        "list 12 --board p --format csv --after 0,2,4,7,9,11,5,10,1,6,8,3",
        "sample 12 --board p --format csv",
        "find 12 --board p --format csv",
    ];
    let samples = ["--count 500", "--count 500 --seed 2", "--count 501 --seed 1", "--count 500 --seed 1 --method walk"];
    for (first, others) in [
        ("list 12 --board p --format csv", lists.map(String::from).to_vec()),
        ("list 12", vec!["list 13".into(), "list 12 --unique".into(), "list 12 --unordered".into()]),
        ("sample 12 --count 500 --seed 1", samples.map(|flags| format!("sample 12 {flags}")).to_vec()),
    ] {
        let shell = Shell::new();
        shell.run("nqueens list 12 --limit 1 | sed '2,$s/Q/./' > p; sed s/Q/x/ p > q").exits(0);
        fill_disk(&shell, 8, first);
        let before = ["f.partial", "f.partial.resume"].map(|name| shell.read(name));
        for other in others {
            shell.run(&format!("nqueens {other} -o f")).fails(2, "f.partial belongs to another request");
        }
        assert_eq!(["f.partial", "f.partial.resume"].map(|name| shell.read(name)), before);
        // It is the puzzle that counts, and not how it is given.
        shell.run(&format!("nqueens {} -o f", first.replace("--board p", "--queen 0,0"))).exits(0).says("going on");
    }
}

#[test]
fn a_file_that_its_record_does_not_vouch_for_is_left_as_it_is() {
    for (mishap, cause) in [
        ("rm f.partial.resume", "has no record"),
        ("sed -i 's/\"records\":/&1/' f.partial.resume", "has a damaged record"),
        ("sed -i 's/resume 1/resume 2/' f.partial.resume", "needs a later release"),
        ("touch -r f.partial t; head -c 9999 f.partial > g; mv g f.partial; touch -r t f.partial", "has changed"),
        ("sleep 0.05; printf x | dd of=f.partial bs=1 seek=99 conv=notrunc", "has changed"),
    ] {
        let shell = Shell::new();
        fill_disk(&shell, 900, "list 12");
        let before = shell.run(&format!("{mishap}; cksum *")).exits(0).out;
        shell.run("nqueens list 12 -o f").fails(2, cause).says("move or delete it");
        shell.run("cksum *").prints(&before);
    }
    let shell = Shell::new();
    shell.run("echo mine > f.partial.resume; nqueens list 4 -o f").fails(2, "in the way");
    shell.run("cat *").prints("mine\n");
}

/// Each is what a crash leaves between two steps.
#[test]
fn no_moment_of_a_crash_stands_in_the_way() {
    for state in [
        "rm f.partial; : > f.partial.resume",
        "mv f.partial f",
        "printf 'half a bo' >> f.partial",
        "cp whole f.partial",
    ] {
        let shell = Shell::new();
        fill_disk(&shell, 900, "list 12 --format json");
        shell.run(&format!("nqueens list 12 --format json > whole; {state}")).exits(0);
        shell.run("nqueens list 12 --format json -o f && cmp f whole && ls -A").prints("f\nwhole\n");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs LD_PRELOAD")]
fn a_failed_sync_loses_no_list_and_vouches_for_none() {
    let shell = Shell::new();
    let failing = "#include <errno.h>\n#define FAIL(name) int name(int file) { errno = EIO; return -1; }\n";
    fs::write(shell.path("disk.c"), format!("{failing}FAIL(fsync) FAIL(fdatasync)")).unwrap();
    shell.run("cc -shared -fPIC disk.c -o disk.so && nqueens list 10 > whole").exits(0);
    shell.run("LD_PRELOAD=./disk.so nqueens list 10 -o f").fails(2, "what was written is in f.partial");
    shell.run("cmp f.partial whole && nqueens list 10 -o f && cmp f whole").exits(0);
    shell.run(&format!("LD_PRELOAD=./disk.so nqueens {ENDLESS}")).fails(2, "Input/output error");
    assert_eq!(saved(&shell), 0);
}

/// The record is a stored format, and so is the order of an unordered list. Never change these files.
#[test]
fn partial_files_of_version_1_go_on() {
    for (name, arguments) in [
        ("list.npy", "list 9 --unordered --limit 300"),
        ("sample.csv", "sample 9 --queen a1 --block 0,1 --count 200 --seed 5 --base 1"),
    ] {
        let shell = Shell::new();
        for file in [format!("{name}.partial"), format!("{name}.partial.resume")] {
            fs::copy(format!("tests/program/list/version-1/{file}"), shell.path(&file)).unwrap();
        }
        shell.run(&format!("nqueens {arguments} -o {name}")).exits(0).says("going on");
        shell.run(&format!("nqueens {arguments} -o whole-{name} && cmp {name} whole-{name}")).exits(0);
    }
}
