//! `--boards`, and the tables of `count`.

use std::{fs, io::Read};

use serde_json::json;

use crate::shell::{Shell, run};

const SOLVABLE: &str = ".Q..\n....\n....\n....\n\n";
const UNSOLVABLE: &str = "Q...\n....\n....\n....\n\n";
const RAGGED: &str = "Q...\n..\n....\n....\n\n";

fn with_puzzles(puzzles: &[&str]) -> Shell {
    let shell = Shell::new();
    fs::write(shell.path("puzzles"), puzzles.concat()).unwrap();
    shell
}

/// With one queen in the top row.
fn grid(n: usize, queen: usize) -> String {
    let row = |row| (0..n).map(move |column| if (row, column) == (0, queen) { 'Q' } else { '.' }).chain(['\n']);
    (0..n).flat_map(row).chain(['\n']).collect()
}

#[test]
fn rows_come_in_order_on_any_threads() {
    let puzzles: String = (0..400).map(|index| grid(8, index % 8)).collect();
    let shell = with_puzzles(&[&puzzles]);
    let counts = [4, 8, 16, 18, 18, 16, 8, 4];
    let expected: String = (0..400).map(|index| format!("{}\t{}\n", index + 1, counts[index % 8])).collect();
    let found = shell.run("nqueens find --boards puzzles").exits(0).out;
    for threads in [1, 3, 20] {
        shell.run(&format!("nqueens count --boards - --threads {threads} < puzzles")).prints(&expected);
        shell.run(&format!("nqueens find --boards puzzles --threads {threads}")).prints(&found);
    }
    assert!((0..).zip(found.lines()).all(|(index, row)| row.starts_with(&format!("{}\t{} ", index + 1, index % 8))));
    shell.run("nqueens find --boards puzzles | cut -f2 | nqueens check").prints("ok: all 400 boards are solutions\n");
}

#[test]
fn a_malformed_puzzle_gets_a_row_and_the_rest_go_on() {
    let shell = with_puzzles(&[SOLVABLE, RAGGED, UNSOLVABLE, &grid(33, 0)]);
    let text = shell.run("nqueens count --boards puzzles | cut -d: -f1").exits(2).says("puzzle 2: line");
    assert_eq!(text.out, "1\t1\n2\terror\n3\t0\n4\terror\n");
    let csv = shell.run("nqueens find --boards puzzles --format csv --base 1 | head -4 | cut -d, -f1-4");
    assert_eq!(csv.out, "index,n,status,solution\n1,4,found,2 4 1 3\n2,,error,\n3,4,none,\n");
    let rows = shell.run("nqueens count --boards puzzles --format json").exits(2).json();
    let first =
        json!({"index": 1, "n": 4, "count": "1", "status": "counted", "unique": false, "file": null, "error": null});
    assert_eq!(rows[0], first);
    assert!(rows[3]["n"] == 33 && rows[3]["error"].as_str().unwrap().contains("too large"));
    shell.run("nqueens find 33 --boards puzzles --output rows").fails(2, "3 puzzle(s) have an error");
    assert!(shell.read("rows").contains("\n4\t0 "));
}

#[test]
fn a_slip_in_the_first_row_costs_one_row_of_the_table() {
    for first_row in [".Q.", "z...", ".Q...", "..z."] {
        let puzzles = format!(r"{first_row}\n....\n....\n....\n\n..Q.\n....\n....\n....\n");
        let rows = run(&format!("printf '{puzzles}' | nqueens count --boards -")).exits(2).out;
        assert!(rows.starts_with("1\terror") && rows.ends_with("\n2\t1\n"), "{rows}");
    }
}

#[test]
fn the_time_limit_is_for_each_puzzle_and_gives_unknown() {
    let shell = with_puzzles(&[&grid(24, 0), SOLVABLE]);
    let counted = shell.run("nqueens count --boards puzzles --threads 1 --method backtrack --time-limit 0.5");
    assert_eq!(counted.exits(3).says("1 puzzle(s) met the time limit").out, "1\tunknown\n2\t1\n");
    let found = with_puzzles(&[&grid(300, 0)]).run("nqueens find --boards puzzles --time-limit 0");
    assert_eq!(found.exits(3).out, "1\tunknown\n");
}

#[test]
fn a_folder_is_its_files_by_name() {
    let shell = Shell::new();
    fs::create_dir(shell.path("folder")).unwrap();
    for (name, text) in [("b", &SOLVABLE.repeat(2)[..]), ("=1+1,a", UNSOLVABLE), ("c\nd", ""), (".hidden", SOLVABLE)] {
        fs::write(shell.path("folder").join(name), text).unwrap();
    }
    let text = shell.run("nqueens count --boards folder").exits(2).out;
    assert_eq!(text, "1\t0\n2\t1\n3\t1\n4\terror: c d: there is no board in it\n");
    assert!(shell.run("nqueens find --boards folder --format csv").out.contains("\n1,4,none,,\"'=1+1,a\",\n"));
    assert_eq!(shell.run("nqueens find --boards folder --format json").json()[0]["file"], "=1+1,a");
}

#[test]
fn a_row_does_not_wait_for_the_end_of_the_input() {
    let shell = with_puzzles(&[SOLVABLE, &UNSOLVABLE.repeat(3)]);
    let mut child = shell.spawn("mkfifo gate; timeout 60 cat puzzles gate | nqueens find --boards -");
    let mut row = [0; 10];
    let mut rows = child.stdout.take().unwrap();
    rows.read_exact(&mut row).unwrap();
    assert_eq!(&row, b"1\t1 3 0 2\n");
    shell.run("timeout 60 tee gate").exits(0);
    assert!(child.wait().unwrap().success());
    assert_eq!(run("nqueens find --boards <(yes 1 3 0 2) | head -1").prints("1\t1 3 0 2\n").err, "");
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    let shell = with_puzzles(&[SOLVABLE]);
    for (line, cause) in [
        ("count --boards absent --format json", "absent"),
        ("find --boards -", "standard input: there is no board"),
        ("count 4..5 --boards puzzles", "one size"),
        ("count --boards puzzles --ledger l", "no ledger"),
        ("count --boards puzzles --queen a1", "cannot be used with"),
        ("find --boards puzzles --format svg", "a row a puzzle"),
    ] {
        shell.run(&format!("nqueens {line}")).fails(2, cause);
    }
}

#[test]
fn a_table_of_sizes_says_what_it_counts_and_is_never_left_open() {
    run("nqueens count 8 --unique --format csv | cut -d, -f2,7").prints("count,unique\n12,true\n");
    run("nqueens count 8 --format csv | grep -c '^8,92,[0-9]*\\.[0-9]\\{6\\},.*,false$'").prints("1\n");
    assert_eq!(run("nqueens count 8 --unique --format json").json()[0]["unique"], true);
    assert_eq!(run("nqueens count 22 23 --format json --time-limit 0.01").exits(3).out, "[]\n");
    run("nqueens count 8 --block a1 --unique --format json").fails(2, "empty board");
}
