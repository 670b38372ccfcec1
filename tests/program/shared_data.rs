//! Checks against expected results that are kept outside the project. `NQUEENS_DATA` names their folder.

use std::{fs, path::PathBuf};

use crate::{
    list::digest,
    shell::{Shell, run},
};

fn data() -> PathBuf {
    fs::canonicalize(std::env::var("NQUEENS_DATA").expect("NQUEENS_DATA names the folder")).unwrap()
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(data().join(name)).unwrap();
    let rows: Vec<Vec<String>> =
        text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect();
    assert!(rows.len() > 10);
    rows
}

#[test]
#[ignore = "needs NQUEENS_DATA"]
fn counts_and_listings() {
    for row in &table("counts.tsv")[..19] {
        run(&format!("nqueens count {0}; nqueens count {0} --unique", row[0]))
            .prints(&format!("{}\n{}\n", row[1], row[2]));
    }
    for row in table("list-digests.tsv") {
        assert_eq!(digest(&run(&format!("nqueens list {} --format columns", row[0])).exits(0).out), row[1]);
    }
}

#[test]
#[ignore = "needs NQUEENS_DATA"]
fn subtotals_by_black_queens() {
    let rows = table("colour-counts.tsv");
    for (n, plan) in (8..=17).flat_map(|n| [(n, 1), (n, 2)]) {
        let subtotals = rows.iter().filter(|row| row[0] == n.to_string()).map(|row| (row[1].clone(), row[2].clone()));
        let merged =
            run(&format!("nqueens count {n} --method split --plan {plan} --ledger l >&2; nqueens merge l -f json"));
        assert_eq!(
            merged.exits(0).json()["by_black_queens"],
            subtotals.collect::<serde_json::Value>(),
            "n={n}, plan {plan}"
        );
    }
}

/// These reach n = 28, where no whole count can be run.
#[test]
#[ignore = "needs NQUEENS_DATA"]
fn row_sets() {
    let shell = Shell::new();
    for row in table("row-sets.tsv") {
        let (n, black_rows): (usize, _) = (row[0].parse().unwrap(), u32::from_str_radix(&row[1], 16).unwrap());
        let square =
            |row: usize, column: usize| if (row + column) % 2 != (black_rows as usize >> row & 1) { '.' } else { 'x' };
        let board: Vec<String> = (0..n).map(|row| (0..n).map(|column| square(row, column)).collect()).collect();
        fs::write(shell.path("board"), board.join("\n")).unwrap();
        // Only the fastest kernel is quick on the largest.
        for kernel in nqueens::Kernel::available().into_iter().take(if n <= 22 { 4 } else { 1 }) {
            shell.run(&format!("nqueens count --board board --kernel {kernel}")).prints(&format!("{}\n", row[2]));
        }
    }
}

#[test]
#[ignore = "needs NQUEENS_DATA"]
fn hard_puzzles() {
    let shell = Shell::new();
    for row in table("excluded-diagonals.tsv").into_iter().chain(table("blocked.tsv")) {
        let board = row[2].replace('/', "\n") + "\n";
        fs::write(shell.path("board"), &board).unwrap();
        let found = shell.run("nqueens find --board board").exits(i32::from(row[1] == "0")).out;
        assert!(found.chars().zip(board.chars()).all(|pair| pair != ('Q', 'x')), "{}", row[0]);
        if row[1] == "1" {
            shell.run(&format!("echo '{found}' | nqueens check")).exits(0);
        }
    }
}

#[test]
#[ignore = "needs NQUEENS_DATA"]
fn completions() {
    for row in table("completions.tsv") {
        let fixed = row[2].split([' ', ',']).enumerate().filter(|&(_, column)| column != "-1");
        let fixed: Vec<(usize, &str)> = fixed.collect();
        let queens: String = fixed.iter().map(|(row, column)| format!(" --queen {row},{column}")).collect();
        let found = run(&format!("nqueens find {}{queens}", row[0])).exits(i32::from(row[1] == "no")).out;
        if row[1] == "yes" {
            let columns: Vec<&str> = found.split_whitespace().collect();
            assert_eq!(columns.len().to_string(), row[0]);
            assert!(fixed.iter().all(|&(row, column)| columns[row] == column), "n={}", row[0]);
            run(&format!("echo '{found}' | nqueens check")).exits(0);
        }
    }
}

#[test]
#[ignore = "needs NQUEENS_DATA"]
fn boards_that_only_counting_refutes() {
    let each = format!("for f in '{}'/inputs/unsolvable-*", data().display());
    run(&format!("{each}; do nqueens find --board \"$f\" 2>&1; echo $?; done")).prints(&"no solution\n1\n".repeat(2));
}

#[test]
#[ignore = "needs NQUEENS_DATA"]
fn boards_as_people_write_them() {
    let folder = data().join("boards");
    for (kind, status) in [("valid", 0), ("invalid", 1), ("refused", 2)] {
        let statuses = run(&format!(
            "for f in '{}'/{kind}-*; do nqueens check \"$f\" >&2; echo $?; done | sort -u",
            folder.display()
        ));
        statuses.prints(&format!("{status}\n"));
    }
    let count = |rest: &str| run(&format!("nqueens count --board '{}'/{rest}", folder.display()));
    count("puzzle-nauck.txt").prints("2\n");
    count("puzzle-star.txt").fails(2, "--star");
    count("puzzle-star.txt --star blocked").prints("6\n");
}

/// Files in the shapes that other programs write.
#[test]
#[ignore = "needs NQUEENS_DATA"]
fn inputs_are_never_misread() {
    let mut misread = Vec::new();
    for row in ["inputs.tsv", "more-inputs.tsv", "answers.tsv"].into_iter().flat_map(table) {
        let [file, arguments, status, output, may_refuse] = &row[..] else {
            panic!("{row:?} does not have five fields")
        };
        let path = format!("'{}'", data().join("inputs").join(file).display());
        let ran = run(&format!("set -f; nqueens {} < {path}", arguments.replace("FILE", &path)));
        let printed = ran.out.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_right = ran.status.to_string() == *status && (output.is_empty() || printed == *output);
        let is_refused = may_refuse == "yes" && ran.status == 2 && ran.err.contains(": line ");
        if !is_right && !is_refused {
            misread.push(format!("{file}: exit {}: {printed} {}", ran.status, ran.err));
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}
