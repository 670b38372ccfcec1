//! `nqueens rank`.

use crate::shell::{Shell, run};

#[test]
fn the_boards_of_a_list_are_ranked_in_turn() {
    for (puzzle, boards) in [("", 352), ("--unique", 46), ("--queen a1", 28)] {
        for format in ["grid", "columns", "jsonl", "csv", "bytes", "npy"] {
            let positions: String = (0..boards).map(|position| format!("{position}\n")).collect();
            run(&format!("nqueens list 9 {puzzle} --format {format} | nqueens rank {puzzle}")).prints(&positions);
        }
    }
}

#[test]
fn the_notation_of_the_solutions_is_not_that_of_the_puzzle() {
    let list = "printf '....\\nQ...\\n....\\n....\\n' > puzzle; nqueens list --board puzzle --format bytes";
    run(&format!("{list} | nqueens rank --board puzzle --input-format bytes")).prints("0\n");
}

#[test]
fn rank_is_the_inverse_of_skip() {
    let boards = "for k in 73711 0 40000 0; do nqueens list 13 --skip $k --limit 1 --format columns; done";
    run(&format!("{boards} > boards; nqueens rank boards --output ranks; cat ranks")).prints("73711\n0\n40000\n0\n");
}

#[test]
fn a_board_without_a_position_is_named_after_those_before_it() {
    for (boards, flags, cause) in [
        ("1 3 0 2\\n0 1 2 3", "", "line 2"),
        ("1 3 0 2\\n0 2 4 1 3", "", "line 2: the board is not in the list: it has size 5"),
        ("1 3 0 2\\n2 0 3 1", "--unique", "line 2: the board is not in the list: --unique"),
        ("1 3 0 2\\n2 0 3 1", "--block 0,2", "a square that the puzzle blocks"),
    ] {
        assert_eq!(run(&format!("printf '{boards}\\n' | nqueens rank {flags}")).exits(2).says(cause).out, "0\n");
    }
    run("nqueens rank").fails(2, "no board");
    run("nqueens rank missing").fails(2, "missing");
}

#[test]
fn rank_shows_progress_and_obeys_the_time_limit() {
    let shell = Shell::new();
    shell.run("nqueens list 24 --shard 2/3 --limit 1 --format columns > late").exits(0);
    shell.signal("rank late --progress 2>log", "TERM", || shell.read("log").contains("% done")).exits(143);
    shell.run("nqueens rank late --time-limit 0.2 --output ranks").fails(3, "not every solution has been ranked");
    assert!(!shell.path("ranks").exists());
    // The shell holds the pipe open and never writes to it.
    shell.run("mkfifo pipe; nqueens rank --time-limit 0.2 0<>pipe").fails(3, "time limit");
}
