//! Any part of a list: `--shard`, `--after` and `--skip`.

use std::{fs, io::Write};

use super::numpy_array;
use crate::shell::{Shell, run};

const LISTS: [&str; 3] = ["9", "9 --unique", "9 --queen c4 --block e5"];

/// The recipe is taken from the manual. It runs on this machine, on a small board, and then with a job that fails.
#[test]
fn the_recipe_for_gnu_parallel_leaves_no_hole() {
    if !run("parallel --version").out.contains("GNU parallel") {
        assert!(std::env::var_os("CI").is_none(), "CI must have GNU parallel");
        return writeln!(std::io::stderr(), "skipped, for want of GNU parallel").unwrap();
    }
    let manual = fs::read_to_string("docs/listing.md").unwrap();
    let recipe = manual.split("```sh\n").find(|block| block.starts_with("parallel ")).unwrap().split("```").next();
    let recipe = recipe.unwrap().replace("node1,node2", ":").replace("list 17", "list 10").replace("32", "6");
    let (shell, recipe) = (Shell::new(), format!("export PARALLEL_HOME=$PWD; {recipe}"));
    shell.run(&format!("{recipe} nqueens list 10 --format bytes | tee whole | cmp - q17.bin && rm q17.bin")).exits(0);
    assert_ne!(shell.run(&recipe.replace("nqueens", "test {} != 3 '&&' nqueens")).status, 0);
    shell.run("! test -e q17.bin && cat q17.* > part && head -c $(wc -c < part) whole | cmp - part").exits(0);
}

#[test]
fn a_shard_in_a_format_with_a_wrapper_is_a_valid_file() {
    let shell = Shell::new();
    let list = |format: &str, part: &str| shell.run(&format!("nqueens list 6 --format {format} {part}")).exits(0);
    let (mut boards, mut lines, mut bytes) = (Vec::new(), String::new(), Vec::new());
    for shard in (1..=6).map(|index| format!("--shard {index}/6")) {
        boards.extend(list("json", &shard).json().as_array().unwrap().clone());
        lines += list("csv", &shard).out.strip_prefix("row0,row1,row2,row3,row4,row5\n").unwrap();
        list("npy", &format!("{shard} | cat > shard"));
        bytes.extend(numpy_array(&shell, "shard").1);
    }
    assert_eq!(&boards, list("json", "").json().as_array().unwrap());
    assert_eq!(lines, list("columns", "").out.replace(' ', ","));
    assert_eq!(bytes, list("bytes", "").out.as_bytes());
}

#[test]
fn after_and_skip_give_the_rest_of_the_list() {
    for list in LISTS.into_iter().chain(["9 --shard 2/3"]) {
        let list = format!("nqueens list {list} --format columns");
        let whole = run(&list).exits(0).out;
        let lines: Vec<&str> = whole.split_inclusive('\n').collect();
        for at in [0, lines.len() / 2, lines.len() - 1] {
            run(&format!("{list} --after '{}'", lines[at].trim())).prints(&lines[at + 1..].concat());
            run(&format!("{list} --skip {at}")).prints(&lines[at..].concat());
        }
    }
    run("nqueens list 4 --skip 1 --format json").prints("[[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n");
    run("nqueens list 9 --skip 101 | cmp - <(nqueens list 9 | tail -n +1011)").exits(0);
    run("nqueens list 6 --after 2,4,6,1,3,5 --limit 1 --format columns --base 1").prints("3 6 2 5 1 4\n");
}

/// A search through the boards before these would take years.
#[test]
fn a_late_part_of_a_large_list_comes_at_once() {
    let shell = Shell::new();
    let two = shell.run("nqueens list 26 --shard 7/8 --limit 2 --format columns").exits(0).out;
    let (first, second) = two.split_once('\n').unwrap();
    shell.run(&format!("nqueens list 26 --after '{first}' --limit 1 --format columns")).prints(second);
}

#[test]
fn a_part_that_cannot_be_is_refused_and_leaves_no_file() {
    let shell = Shell::new();
    for (part, cause) in [
        ("--shard 0/3", "--shard"),
        ("--shard 4/3", "--shard"),
        ("--after 0,1,2,3", "--after"),
        ("--after 0,2,4,1,3", "it has size 5, and the puzzle 4"),
        ("--after 1,3,0,2 --block 0,1", "the queen at row 0, column 1"),
        ("--skip 340282366920938463463374607431768211456", "--skip"),
    ] {
        shell.run(&format!("nqueens list 4 {part} --format csv")).fails(2, cause);
        shell.run(&format!("nqueens list 4 {part} --output file")).fails(2, cause);
    }
    shell.run("ls -A").prints("");
}

#[test]
fn positions_have_128_bits() {
    run("nqueens list 8 --skip 340282366920938463463374607431768211455").prints("");
    for skip in ["18446744073709551615", "18446744073709551617"] {
        let stopped = run(&format!("nqueens list 32 --skip {skip} --limit 1 --time-limit 0.5"));
        stopped.fails(3, "0 boards were written").says(&format!("--skip {skip} --limit 1"));
    }
}

#[test]
fn a_long_skip_shows_progress() {
    let shell = Shell::new();
    let skip = "list 24 --skip 100000000000000 --progress 2>log";
    shell.signal(skip, "TERM", || shell.read("log").contains("% done")).exits(143);
}
