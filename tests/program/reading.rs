//! The flags and messages around reading boards and sizes.

use std::fs;

use crate::shell::run;

#[test]
fn marks() {
    let starred = r"printf '****\n****\n.***\n****' | nqueens count --board -";
    assert_eq!(run(&format!("{starred} --mark '*=free' --mark .=blocked")).prints("1\n").err, "");
    run(&format!("{starred} --star free")).prints("2\n").says("line 3: both * and . are read as free");
    assert_eq!(run("nqueens find 4 | nqueens count --board - --star free").prints("1\n").err, "");
    run(&format!("{starred} --mark oo=free")).fails(2, "one character");

    let crosses = "nqueens find 4 | tr Q X | nqueens";
    run(&format!("{crosses} check")).fails(2, "--mark X=queen");
    run(&format!("{crosses} check --mark X=queen")).prints("ok: the board is a solution\n");
    run(&format!("{crosses} check --mark X=blocked")).exits(1).says("row 0 is empty");
    run(&format!("{crosses} count --board -")).prints("1\n").says("warning");
}

#[test]
fn spaces_after_a_lone_queen_are_squares_only_if_more_follows() {
    run("echo 'Q   ' | nqueens check").prints("ok: the board is a solution\n");
    run(r"printf 'Q   \n  Q Q\n' | nqueens check").fails(2, "seem to be spaces");
}

#[test]
fn check_counts_the_text_that_it_passes_over() {
    run(r"printf 'Found:\n1 3 0 2\nTime: 0.1' | nqueens check").exits(0).says("2 lines were passed over as text");
    assert_eq!(run("nqueens list 6 | nqueens check").exits(0).err, "");
    run("echo 1 3 0 2 | nqueens check --input-format grid").fails(2, "--input-format is grid");
}

#[test]
fn check_holds_boards_to_a_puzzle() {
    let check =
        |puzzle: &str, board: &str| run(&format!("echo '{puzzle}' > p; echo {board} | nqueens check --board p"));
    check("1 -1 -1 -1", "1 3 0 2").prints("ok: the board is a solution\n");
    check("1 -1 -1 -1", "2 0 3 1").exits(1).says("queen at row 0, column 1 is missing");
    check("num(1..4). block(1,3).", "2 0 3 1").exits(1).says("row 0, column 2 is on a square that the puzzle blocks");
    check("n = 5;", "1 3 0 2").exits(1).says("size 4, and the puzzle 5");
    run("nqueens check --board -").fails(2, "both be standard input");
}

#[test]
fn check_gives_a_verdict_for_every_board() {
    let ran = run("(echo 1 3 0 2; for i in $(seq 30); do echo 0 1 2 3; done) | nqueens check -f jsonl").exits(1);
    let verdicts: Vec<serde_json::Value> = ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(verdicts.len(), 31);
    assert_eq!(verdicts[0], serde_json::json!({"index": 1, "line": 1, "n": 4, "status": "ok"}));
    assert_eq!(verdicts[30]["status"], "wrong");
    assert!(verdicts[30]["reason"].as_str().unwrap().contains("diagonal"));
}

#[test]
fn sizes_as_other_programs_save_them() {
    let count = |text: &str| run(&format!("printf '{text}' | nqueens count -"));
    for text in [
        r"4.0\n5.000000e+00",
        r"Board size (N)\n4\n5",
        r"sep=;\nid;n\n1;4,0\n2;5,0",
        r"Runs of 2026\n\nn,count\n4,2\n5,10",
        "[4, 5]",
        r#"{"n": 4}\n{"n": 5}"#,
    ] {
        count(text).prints("4\t2\n5\t10\n");
    }
    count("4,#N/A,6,8").fails(2, "line 1: \"#N/A\"");
    count(r"4\n#DIV/0!").fails(2, "line 2");
    count(r"n,count\n,2").fails(2, "line 2: the size is missing");
    count("4.000").fails(2, "not a whole number");
    count("[4, null]").fails(2, "\"null\"");
    run("printf '0-32\n%.0s' $(seq 40000) | nqueens count - | head -n 2").prints("0\t0\n1\t1\n");
}

/// Files in the shapes that other programs write, kept outside the project.
#[test]
#[ignore = "needs NQUEENS_DATA"]
fn shared_data_inputs_are_never_misread() {
    let data = fs::canonicalize(std::env::var("NQUEENS_DATA").expect("NQUEENS_DATA names the folder")).unwrap();
    let table = fs::read_to_string(data.join("inputs.tsv")).unwrap();
    assert!(table.lines().count() > 50);
    let mut misread = Vec::new();
    for row in table.lines().skip(1) {
        let [file, arguments, status, output, may_refuse] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row:?} does not have five fields");
        };
        let path = format!("'{}'", data.join("inputs").join(file).display());
        let ran = run(&format!("set -f; nqueens {} < {path}", arguments.replace("FILE", &path)));
        let printed = ran.out.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_right = ran.status.to_string() == status && (output.is_empty() || printed == output);
        let is_refused = may_refuse == "yes" && ran.status == 2 && ran.err.contains(": line ");
        if !is_right && !is_refused {
            misread.push(format!("{file}: exit {}: {printed} {}", ran.status, ran.err));
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}
