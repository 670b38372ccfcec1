//! `sample`, and `count --limit`.

use std::fs;

use sha2::{Digest, Sha256};

use crate::shell::{Shell, run};

/// Data sets are cited by their seeds, so no line of the vectors may ever change.
#[test]
fn seeds_give_the_boards_that_they_always_gave() {
    let vectors = fs::read_to_string("tests/vectors/sample.tsv").unwrap();
    let shell = Shell::new();
    let solution = "nqueens sample 200 --seed 1 --format grid";
    shell.run(&format!("for open in 20 28 60; do {solution} | sed 1,${{open}}s/Q/./ > open-$open.txt; done")).exits(0);
    fs::write(shell.path("blocked.txt"), blocked_grid()).unwrap();
    for line in vectors.lines().skip(1) {
        let [arguments, method, digest] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let mut sample = format!("nqueens sample {arguments} --format columns");
        // These have too little room for `auto` to walk.
        if ["open-28.txt", "blocked.txt"].iter().any(|puzzle| arguments.contains(puzzle)) {
            shell.run(&sample).fails(2, "--method walk");
            sample += " --method walk";
        }
        let ran = shell.run(&sample).exits(0);
        let found: String = Sha256::digest(&ran.out).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(found, digest, "{arguments}");
        assert_eq!(ran.err.contains("uniform only in the limit"), method == "walk", "{arguments}");
    }
    assert!(vectors.lines().count() > 10);
}

/// A board of size 34 on which two squares in three are blocked, by a fixed rule that has no pattern.
fn blocked_grid() -> String {
    let square = |row: u8, column: u8| if Sha256::digest([row, column])[0] < 85 { '.' } else { 'x' };
    (0..34).flat_map(|row| (0..34).map(move |column| square(row, column)).chain(['\n'])).collect()
}

#[test]
fn a_seed_is_shown_only_if_it_was_picked() {
    let picked = run("nqueens sample 12 --count 5 --quiet").exits(0);
    let seed = picked.err.trim().strip_prefix("note: the seed is ").unwrap();
    assert_eq!(run(&format!("nqueens sample 12 --count 5 --seed {seed}")).prints(&picked.out).err, "");
}

#[test]
fn every_format_is_written_as_list_writes_it() {
    for format in ["grid", "json", "jsonl", "columns", "columns --base 1", "csv", "bytes", "npy", "svg"] {
        let puzzle = format!("4 --queen b4 --format {format}");
        run(&format!("cmp <(nqueens sample {puzzle} --seed 1) <(nqueens list {puzzle})")).exits(0);
    }
    for format in ["grid", "json", "jsonl", "columns", "csv"] {
        run(&format!("nqueens sample 1030 --count 3 --format {format} | nqueens check"))
            .prints("ok: all 3 boards are solutions\n");
    }
}

#[test]
fn past_256_a_queen_needs_16_bits() {
    let shell = Shell::new();
    let columns = shell.run("nqueens sample 257 --count 2 --seed 1").exits(0).out;
    shell.run("nqueens sample 257 --count 2 --seed 1 --format npy --output a.npy").exits(0);
    let file = fs::read(shell.path("a.npy")).unwrap();
    let (header, data) = file.split_at(128);
    assert!(["'<u2'", "(2, 257)"].iter().all(|part| String::from_utf8_lossy(header).contains(part)));
    let expected = columns.split_whitespace().flat_map(|column| column.parse::<u16>().unwrap().to_le_bytes());
    assert_eq!(data, expected.collect::<Vec<u8>>());
    shell.run("nqueens sample 256 --count 2 --format bytes | wc -c | tr -d ' '").prints("512\n");
    shell.run("nqueens sample 257 --format bytes").fails(2, "npy");
}

#[test]
fn what_cannot_be_drawn_leaves_no_output() {
    let shell = Shell::new();
    shell.run("nqueens sample 3 --format json").fails(1, "no solution");
    shell.run("nqueens sample 100 --queen a1 --queen b2 --output none.txt").fails(1, "no solution");
    shell.run("nqueens sample 10001").fails(2, "10000");
    shell.run("nqueens sample 1001 --queen a1").fails(2, "1000");
    shell.run("nqueens sample 33 --method exact").fails(2, "use the walk");
    shell.run("ls").prints("");
}

/// Only the squares of two solutions are free. They cross so often that no solution lies between them.
#[test]
fn a_stuck_walk_gives_no_boards() {
    let shell = Shell::new();
    let two = shell.run("nqueens sample 60 --count 2 --seed 1 --format columns").exits(0).out;
    let mut grid = vec![vec!["x"; 60]; 60];
    for line in two.lines() {
        line.split(' ').enumerate().for_each(|(row, column)| grid[row][column.parse::<usize>().unwrap()] = ".");
    }
    fs::write(shell.path("two.txt"), grid.iter().map(|row| row.concat() + "\n").collect::<String>()).unwrap();
    shell.run("nqueens sample --board two.txt --method walk").fails(2, "too tight for the walk");
    let drawn = shell.run("nqueens sample --board two.txt --count 99 --seed 1 --format columns").exits(0).out;
    assert!(two.lines().all(|solution| drawn.contains(solution)));
}

/// The first 50 rows are stuck between two solutions, and the rest move freely.
#[test]
fn a_stuck_part_does_not_hide_in_a_loose_puzzle() {
    let shell = Shell::new();
    let puzzle = "nqueens sample 120 --seed 1 --format grid | sed 1,50s/Q/./";
    let two = shell.run(&format!("{puzzle} | nqueens sample --board - --count 2 --seed 1")).exits(0).out;
    let two: Vec<usize> = two.split_whitespace().map(|column| column.parse().unwrap()).collect();
    let (one, other) = two.split_at(120);
    let is_free = |row: usize, column: usize| match row {
        ..50 => column == one[row] || column == other[row],
        _ => one[50..].contains(&column),
    };
    let line = |row| (0..120).map(move |column| if is_free(row, column) { '.' } else { 'x' }).chain(['\n']);
    fs::write(shell.path("part.txt"), (0..120).flat_map(line).collect::<String>()).unwrap();
    shell.run("nqueens sample --board part.txt").fails(2, "too tight for the walk").says("too many for the exact");
}

#[test]
fn a_time_limit_ends_on_a_whole_board() {
    let shell = Shell::new();
    let ran = shell.run("nqueens sample 40 --count 1e12 --seed 1 --format json --time-limit 0.5 --progress -o a.json");
    let ran = ran.exits(3).says("a.json.partial").says("% done");
    let boards = serde_json::from_str::<Vec<Vec<String>>>(&shell.read("a.json.partial")).unwrap().len();
    ran.says(&format!(" {boards} of 1000000000000 boards"));
    shell.run(&format!("nqueens sample 40 --count {boards} --seed 1 --format json | cmp - a.json.partial")).exits(0);
    shell.run("nqueens sample 22 --method exact --time-limit 0.2").fails(3, "0 of 1 boards");
}

#[test]
fn a_limit_tells_none_one_and_several_apart() {
    run("nqueens count 1..5 200 --limit 2").prints("1\t1\n2\t0\n3\t0\n4\t2\n5\t2\n200\t2\n");
    run("echo 200 | nqueens count - --limit 2").prints("200\t2\n");
    let rows = run("nqueens count 12 13 --limit 2e4 --format csv | cut -d, -f1,2,4");
    rows.prints("n,count,status\n12,14200,counted\n13,20000,limit\n");
    let puzzles = "{ nqueens find 40; echo; nqueens find 40 | sed 1,30s/Q/./; }";
    let rows = run(&format!("{puzzles} | nqueens count 40 --boards - --limit 2 --format csv | cut -d, -f1-4"));
    rows.prints("index,n,count,status\n1,40,1,counted\n2,40,2,limit\n");
    run("nqueens count 100 --limit 1e30 --time-limit 0.1").fails(3, "unknown");
    run("nqueens count 1001 --limit 2").fails(2, "1000");
    run("nqueens count 8 --limit 2 --unique").fails(2, "--unique");
}
