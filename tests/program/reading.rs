//! The flags and messages around reading boards and sizes.

use crate::shell::run;

#[test]
fn marks() {
    let starred = r"printf '****\n****\n.***\n****' | nqueens count --board -";
    assert_eq!(run(&format!("{starred} --mark '*=free' --mark .=blocked")).prints("1\n").err, "");
    run(&format!("{starred} --star free")).fails(2, "--mark .=blocked");
    assert_eq!(run("nqueens find 4 | nqueens count --board - --star free").prints("1\n").err, "");
    run(&format!("{starred} --mark oo=free")).fails(2, "one character");

    let crosses = "nqueens find 4 | tr Q X | nqueens";
    run(&format!("{crosses} check")).fails(2, "--mark X=queen");
    run(&format!("{crosses} check --mark X=queen")).prints("ok: the board is a solution\n");
    run(&format!("{crosses} check --mark X=blocked")).exits(1).says("row 0 is empty");
    run(&format!("{crosses} count --board -")).fails(2, "--mark X=queen");
}

#[test]
fn spaces_after_a_lone_queen_are_squares_only_if_more_follows() {
    run("echo 'Q   ' | nqueens check").prints("ok: the board is a solution\n");
    run(r"printf 'Q   \n  Q \n' | nqueens check").fails(2, "seem to be spaces");
}

#[test]
fn check_counts_the_text_that_it_passes_over() {
    run(r"printf 'Found:\n1 3 0 2\nTime: 0.1' | nqueens check")
        .exits(0)
        .says("2 lines were passed over as text, from line 1, \"Found:\"");
    assert_eq!(run("nqueens list 6 | nqueens check").exits(0).err, "");
    run("echo 1 3 0 2 | nqueens check --input-format grid").fails(2, "'3' is no square");
}

#[test]
fn strict_passes_over_only_blank_lines_and_comments() {
    let check = |text: &str| run(&format!("printf '{text}' | nqueens check --strict"));
    check(r"// mine\n1 3 0 2\n\n# the other one\n2 0 3 1").prints("ok: all 2 boards are solutions\n");
    check(r"q = [2, 4, 1, 3];\n----------\n==========").prints("ok: the board is a solution\n");
    check(r"Found:\n1 3 0 2").exits(2).says("line 1: \"Found:\" is neither a board nor a comment");
    for footer in ["Time: 0.1", "seed = 3", "2", r#"{"type": "status"}"#] {
        check(&format!(r"1 3 0 2\n2 0 3 1\n{footer}")).exits(2).says("line 3");
    }
    run(r"printf 'Puzzle one\n1 -1 -1 -1' | nqueens count --boards - --strict | cut -d: -f1").exits(2).says("neither");
}

#[test]
fn an_ambiguity_names_the_flag_that_settles_it() {
    for (text, flag) in [
        ("_ 2 _ _", "--base 0 or --base 1"),
        (r"oQoo\noooo", "--mark o=free"),
        (r" Q\nQ ", "--mark ' =free'"),
        (r"*.\n..", "--star"),
        ("b4 d5", "give N"),
    ] {
        run(&format!("printf '{text}' | nqueens count --board -")).fails(2, flag);
        let row = run(&format!("printf '{text}' | nqueens count --boards -")).exits(2).out;
        assert!(row.starts_with("1\terror") && row.contains(flag), "{row}");
    }
}

#[test]
fn binary_input_is_boards_or_refused_at_once() {
    run("timeout 60 nqueens check /dev/zero").fails(2, "not text");
    run("timeout 60 nqueens count --boards /dev/zero").exits(2).says("not text");
    let bytes = |text: &str, flags: &str| run(&format!("printf '{text}' | nqueens check {flags}"));
    bytes(r"\1\3\0\2\2\0\3\1", "").prints("ok: all 2 boards are solutions\n");
    bytes(r"\1\3\0\2\2\0", "").exits(2).says("the last board is cut short");
    bytes(r"\1\1\0\2\2\0\3\1", "").fails(2, "their size is given");
    bytes(r"\1\1\0\2\2\0\3\1", "--input-format bytes").fails(2, "--size N");
    assert_eq!(bytes(r"\1\1\0\2\2\0\3\1", "--size 4").exits(1).out, "wrong: 1 of 2\n");
}

#[test]
fn check_says_whether_a_list_is_whole() {
    let whole = |boards: u32| format!("ok: all {boards} boards are solutions, and the list is whole\n");
    run("nqueens list 8 | nqueens check --complete").prints(&whole(92));
    run("nqueens list 8 --unique | nqueens check --complete --unique").prints(&whole(12));
    run("nqueens list 8 --queen b4 | nqueens check --complete --queen b4").prints(&whole(8));
    run("echo 1 -1 -1 -1 > p; nqueens list --board p | nqueens check --complete --board p")
        .prints("ok: the board is a solution, and the list is whole\n");
    run("nqueens check --complete --size 3").prints("ok: there are no solutions, and the list is whole\n");

    let edited =
        |edit: &str| run(&format!("nqueens list 8 -f columns | sed '{edit}' | nqueens check --complete")).exits(1);
    assert_eq!(edited("3,5d").out, "incomplete: 3 solutions are missing\n");
    let doubled = edited("3d; 9p").says("board 9 (line 9) is wrong: it repeats");
    assert_eq!(doubled.out, "wrong: 1 of 92\nincomplete: 1 solution is missing\n");
    run("nqueens list 8 -f columns | sort -r | nqueens check --complete").prints(&whole(92));
    run("nqueens list 3 -f npy | nqueens check --complete")
        .prints("ok: there are no solutions, and the list is whole\n");
    run("for k in 1 2; do nqueens list 8 --shard $k/2 -f npy; done | nqueens check --complete")
        .fails(2, "second array");
    run("echo 1 3 0 9 | nqueens check --complete --size 4").fails(2, "column 9");
    run("nqueens list 6 | nqueens check --complete --unique").exits(1).says("not the first of its symmetry class");
    run("nqueens list 6 --limit 1 | nqueens check --complete -f jsonl").exits(1).says("3 solutions are missing");
    assert_eq!(run("nqueens check --complete --size 4").exits(1).out, "incomplete: 2 solutions are missing\n");

    run("nqueens list 6 | nqueens check --complete --progress").exits(0).says("count: 100.0% done");
    run("nqueens check --complete").fails(1, "no boards");
    run("nqueens check --unique").fails(2, "--complete");
    run("nqueens check --complete --unique --size 8 --queen a1").fails(2, "only for the empty board");
    run("nqueens find 33 | nqueens check --complete").fails(2, "the limit is 32");
    run("nqueens find 26 | nqueens check --complete --time-limit 0.1").fails(3, "no verdict");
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
fn check_grades_every_reply() {
    let replies = r#"printf '%s\n' '{"reply": "1 3 0 2", "task": [1,-1,-1,-1], "solution": [0,1,2,3]}' \
        '{"reply": "I think [1, 3, 0, 2]", "task": [1,-1,-1,-1]}' '{"reply": null}' \
        '{"reply": [2,0,3,1], "task": [1,-1,-1,-1]}' | nqueens check --field reply --puzzle-field task"#;
    assert_eq!(run(replies).exits(2).says("line 2").out, "right: 1, wrong: 1, unreadable: 2\n");
    let statuses = run(&format!("{replies} -f jsonl | cut -d, -f1,2,4 | tr -d '{{}}\"'")).exits(2).out;
    assert_eq!(
        statuses,
        "index:1,line:1,status:ok\nindex:2,line:2,status:error\nindex:3,line:3,status:error\nindex:4,line:4,status:wrong\n"
    );
}

#[test]
fn check_names_the_file_among_several() {
    let files = "mkdir d; echo 1 3 0 2 > d/a; echo 0 1 2 3 > d/b; echo 2 0 3 1 > c; touch e; nqueens check";
    assert_eq!(run(&format!("{files} d c")).exits(1).says("board 2 (d/b: line 1) is wrong").out, "wrong: 1 of 3\n");
    assert_eq!(run(&format!("{files} c e absent")).exits(2).out, "right: 1, wrong: 0, unreadable: 2\n");
    assert!(run(&format!("{files} d -f jsonl")).exits(1).out.ends_with(",\"file\":\"d/b\"}\n"));
    run(&format!("{files} --complete c e d/a")).prints("ok: all 2 boards are solutions, and the list is whole\n");
}
