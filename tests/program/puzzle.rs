//! `puzzle`.

use sha2::{Digest, Sha256};

use crate::shell::{Shell, run};

/// Data sets are cited by their seeds, so no line of the vectors may ever change.
#[test]
fn seeds_give_the_puzzles_that_they_always_gave() {
    for line in include_str!("../vectors/puzzle.tsv").lines().skip(1) {
        let (arguments, digest) = line.split_once('\t').unwrap();
        let ran = run(&format!("nqueens puzzle {arguments} --format csv")).exits(0);
        let found: String = Sha256::digest(&ran.out).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(found, digest, "{arguments}");
    }
}

#[test]
fn every_format_is_read_back_with_no_flags() {
    for set in ["1", "4", "10", "40", "6 --clues 0", "6 --clues 6", "9 --clues 2"] {
        let make = format!("nqueens puzzle {set} --count 20 --seed 1 --format");
        let counts = run(&format!("{make} csv | tail -n +2 | cut -d, -f1,6 | tr , '\\t'")).exits(0).out;
        for format in ["grid", "columns", "jsonl", "csv"] {
            run(&format!("{make} {format} | nqueens count --boards - --limit 1000")).prints(&counts);
        }
        for format in ["jsonl", "csv"] {
            run(&format!("{make} {format} | nqueens check")).prints("ok: all 20 boards are solutions\n");
        }
    }
}

#[test]
fn a_stopped_data_set_goes_on_with_the_seed_that_it_picked() {
    for name in ["set.csv", "set.grid"] {
        let shell = Shell::new();
        let make = format!("nqueens puzzle 30 --count 1500 --threads 1 --output {name}");
        let stopped =
            shell.signal(&make["nqueens ".len()..], "TERM", || !shell.read(&format!("{name}.partial")).is_empty());
        let stopped = stopped.says(" of 1500 puzzles were written");
        let seed = stopped.err.lines().find_map(|line| line.strip_prefix("note: the seed is ")).unwrap();
        shell.run(&format!("{make} --clues 3")).exits(2);
        shell.run(&make).exits(0).says("going on");
        shell.run(&format!("nqueens puzzle 30 --count 1500 --seed {seed} -f {} | cmp - {name}", &name[4..])).exits(0);
    }
}

#[test]
fn what_cannot_be_made_leaves_no_file() {
    let shell = Shell::new();
    for n in [0, 2, 3] {
        shell.run(&format!("nqueens puzzle {n} --output none.csv")).fails(1, "no solution");
    }
    shell.run("nqueens puzzle 8 --clues 9 --output none.csv").fails(2, "0 to 8");
    shell.run("nqueens puzzle 8 --limit 2").fails(2, "--clues");
    shell.run("nqueens puzzle 1000 --time-limit 0 --output none.csv").fails(3, "0 of 1 puzzles");
    shell.run("ls -A").prints("");
}
