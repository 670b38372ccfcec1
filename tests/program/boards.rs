use crate::shell::run;

#[test]
fn puzzles() {
    for method in ["auto", "backtrack", "split"] {
        run(&format!("nqueens count 8 --queen b4 --queen 3,3 --method {method}")).prints("2\n");
        run(&format!("nqueens count 8 --queen a1 --queen c1 --method {method}"))
            .prints("0\n")
            .says("(a1) and row 7, column 2 (c1)");
        run(&format!("nqueens find 32 | sed '1,6s/Q/./' | nqueens count --board - --method {method}")).prints("1\n");
    }
    run("printf '..x.\\n....\\n....\\n....' | nqueens list --board - --format columns").prints("1 3 0 2\n");
    run("nqueens list 4 --queen 0,2 --base 1 --format columns").prints("3 1 4 2\n");
    run("nqueens count 8 --queen i1").fails(2, "off the 8 x 8 board");
    run("nqueens count 8 --block -1,0").fails(2, "off the 8 x 8 board");
    run("nqueens count 8 --block middle").fails(2, "no square");
    run("nqueens count 8 --block a1 --unique").fails(2, "only for the empty board");
    run("nqueens list 8 --queen a1 --unique").fails(2, "only for the empty board");
    run("nqueens find 4 | nqueens count 5 --board -").fails(2, "5 was given");
    run("nqueens list 4 | nqueens count --board -").fails(2, "line 6: a second board");
    run("nqueens count --board absent").fails(2, "absent");
}

#[test]
fn find() {
    run("nqueens find 3").fails(1, "no solution");
    run("nqueens find 4 --queen a1").fails(1, "no solution");
    run("nqueens find 4 --format json").prints("[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]]\n");
    run("nqueens find 64 | grep -c Q; nqueens find 65 | grep -c ' '").prints("64\n1\n");
    run("nqueens find 200003 | nqueens check").prints("ok: the board is a solution\n");
    run("nqueens find 64 --queen 31,31 --block 0,0 | nqueens check").prints("ok: the board is a solution\n");
    run("nqueens find 10001 --format grid").fails(2, "use the columns format");
    run("nqueens find 10000001").fails(2, "too large");
    run("nqueens find 1001 --queen a1").fails(2, "the limit is 1000");
    run("nqueens find 300 --queen a1 --time-limit 0").fails(3, "still unknown");
    // All squares of one colour: too few diagonals, which a search alone cannot see soon.
    let one_colour = "for i in $(seq 20); do printf '.x%.0s' $(seq 20); echo; printf 'x.%.0s' $(seq 20); echo; done";
    run(&format!("{one_colour} | nqueens find --board -")).fails(1, "no solution");
}

#[test]
fn check() {
    run("nqueens list 8 | nqueens check").prints("ok: all 92 boards are solutions\n");
    let wrong = run("printf '1 3 0 2\\n0 1 2 3\\n' | nqueens check").exits(1);
    wrong.says("board 2 (line 2) is wrong: the queens at row 0, column 0 (a4) and row 1, column 1 (b3)");
    run("printf 'Q.\\n..' | nqueens check").exits(1).says("row 1 is empty");
    run("nqueens list 3 --format json | nqueens check").fails(1, "no boards");
    run("printf '.Q.\\nQ.' | nqueens check").exits(2).says("standard input: line 2");
    run("echo '*' | nqueens check --star queen").prints("ok: the board is a solution\n");
    run("nqueens check .").fails(2, "there is no file in it");
}

#[test]
fn pictures() {
    run("nqueens list 8 --format svg | grep -c '\"#queen\"'").prints("736\n");
    run("nqueens find 8 --queen b4 --block a1 --format svg | grep -c 'class=\"fixed\"\\|\"#blocked\"'").prints("2\n");
    assert!(run("echo 0 1 2 3 | nqueens check --format svg").exits(1).out.contains("class=\"attack\""));
    run("nqueens list 20 --format svg").fails(2, "too large to look at");
    run("nqueens find 1000 --format svg").fails(2, "too large to look at");
}
