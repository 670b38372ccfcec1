use std::time::{Duration, Instant};

use crate::shell::Shell;

#[test]
fn kills_at_random_moments_never_change_the_total() {
    let (shell, mut rng) = (Shell::new(), fastrand::Rng::with_seed(9));
    for round in 0..6 {
        let (start, wait) = (Instant::now(), Duration::from_millis(rng.u64(0..if round < 2 { 30 } else { 1100 })));
        let kernel = ["scalar", "auto"][round % 2];
        let line = format!("count 19 --ledger l --threads {} --kernel {kernel}", 1 + round % 3);
        let killed = shell.signal(&line, "KILL", || start.elapsed() > wait);
        assert!(["", "4968057848\n"].contains(&killed.out.as_str()) && killed.err.is_empty(), "{}", killed.err);
    }
    shell.run("nqueens count 19 --ledger l").prints("4968057848\n");
    shell.run("nqueens merge l").prints("4968057848\n");
}

#[test]
fn signals_and_the_time_limit_save_and_say_how_to_resume() {
    let shell = Shell::new();
    let lines = || shell.read("l").lines().count();
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let before = lines().max(1);
        let held = || shell.run("nqueens count 23 --ledger l").fails(2, "another process holds");
        let stopped = shell.signal("count 23 --ledger l", signal, || lines() > before && held().status == 2);
        stopped.fails(status, "to resume, run the same command");
    }
    shell.run("nqueens count 23 --ledger l --time-limit 200ms").fails(3, "saved in l");
    shell.run("nqueens merge l").fails(3, "run its count command again");
    assert_eq!(shell.run("nqueens audit l --sample 99999 --time-limit 0.2").status, 3);
}

#[test]
fn the_wrong_file_is_refused_and_left_untouched() {
    let shell = Shell::new();
    shell.run("nqueens count 9 --ledger l --shard 1/2; echo notes >notes; touch blank").prints("");
    let before = shell.read("l");
    for (flags, cause) in [
        ("10 --ledger l", "for n=9, not n=10"),
        ("9 --ledger l --block a1", "another puzzle"),
        ("9 --ledger l --method split", "backtrack method"),
        ("9 --ledger l --shard 2/2", "holds shard 1/2"),
        ("9 --ledger l --unique", "when you merge"),
        ("9 --ledger notes", "no ledger"),
        ("9 --ledger blank", "no ledger"),
        ("9 --ledger .", "no ledger"),
        ("9 --ledger nowhere/l", "nowhere/l"),
    ] {
        shell.run(&format!("nqueens count {flags}")).fails(2, cause);
    }
    shell.run("nqueens count 9 --ledger l --format json").prints("").says("shard 1/2");
    shell.run("nqueens merge notes").fails(2, "no ledger");
    assert_eq!([shell.read("l"), shell.read("notes"), shell.read("blank")], [before, "notes\n".into(), "".into()]);
}

#[test]
fn a_full_disk_keeps_the_earlier_records() {
    let shell = Shell::new();
    shell.run("ulimit -f 2; nqueens count 13 --ledger l").fails(2, "l: File too large");
    let kept = shell.read("l");
    assert_eq!(shell.run("nqueens count 13 --ledger l").prints("73712\n").err, "");
    assert!(kept.lines().count() > 20 && shell.read("l").starts_with(&kept[..kept.rfind('\n').unwrap()]));
}

#[test]
fn merge_names_the_shards_to_rerun_and_audit_checks_them() {
    let shell = Shell::new();
    let shards = |list: &str| {
        shell.run(&format!("for i in {list}; do nqueens count 15 --method backtrack --shard $i/8 --ledger q/$i; done"))
    };
    shell.run("mkdir q; echo log >q/slurm.out").prints("");
    shards("1 5 7").prints("");
    shell.run("nqueens merge q").fails(3, "--array=2-4,6,8\n");
    let json = shell.run("nqueens merge q --format json").exits(3).json();
    assert!(json["count"].is_null() && json["complete"] == false && json["array"] == "2-4,6,8" && json["shards"] == 8);
    assert!(json["missing"][4] == 8 && json["n"] == 15 && json["done"].as_f64().unwrap() < 0.5);
    shards("2 3 4 6 8").prints("");
    shell.run("nqueens merge q q/1; nqueens merge q --unique").prints("2279184\n285053\n");
    assert!(shell.run("nqueens audit q --sample 7 --seed 1").exits(0).out.starts_with("checked 7 of"));
    shell.run("sed '2s/task/tusk/' q/1 >harmed; mv harmed q/1; nqueens audit q").exits(1).says("line 2 is damaged");
    shards("1").prints("");
    shell.run("nqueens audit q").exits(0).says("has been redone");
    shell.run("nqueens count 4 --shard 100000/100000 --ledger q/other").prints("");
    shell.run("nqueens merge q").fails(2, "other work");
}
