//! Sizes, on the command line and on standard input.

use crate::shell::run;

#[test]
fn a_size_in_place_of_a_command_means_count() {
    run("nqueens 8 --unique --ledger list").prints("12\n");
    run("echo 8 | nqueens -").prints("8\t92\n");
    run("nqueens cuont 8").fails(2, "'count'");
    run("nqueens list 9 --limit 1M").fails(2, "1e6");
}

#[test]
fn sizes_as_other_programs_save_them() {
    let count = |text: &str| run(&format!("printf '{text}' | nqueens count -"));
    for text in [
        r"4.0\n5.000000e+00",
        r"Board size (N)\n4\n5",
        r"sep=;\nid;n\n1;4\n2;5",
        r"Runs of 2026\n\nn,count\n4,2\n5,10",
        r#"[\n  4,\n  "5"\n]"#,
    ] {
        count(text).prints("4\t2\n5\t10\n");
    }
    for (text, cause) in [
        ("4,#N/A,6,8", "line 1: \"#N/A\""),
        (r"4\n#DIV/0!", "line 2"),
        (r"n,count\n,2", "line 2"),
        (r"n\n4,0", "line 2: \"4,0\""),
        (r"4\nn\n5", "line 2"),
        (r"Size 4\n5", "line 1"),
        ("4.000", "not a whole number"),
        ("[4, null]", "\"null\""),
        (r#"{"n": 4, "count": 2}"#, "line 1"),
    ] {
        count(text).fails(2, cause);
    }
    run("printf '0-32\n%.0s' $(seq 40000) | nqueens count - | head -n 2").prints("0\t0\n1\t1\n");
}
