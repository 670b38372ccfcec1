use crate::shell::Shell;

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
        ("9 --ledger l --independent", "a --ledger of its own"),
        ("9 --ledger notes", "no ledger"),
        ("9 --ledger blank", "no ledger"),
        ("9 --ledger .", "no ledger"),
        ("9 --ledger notes/l", "notes/l"),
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

#[test]
fn joined_ledgers_resume_every_shard() {
    let shell = Shell::new();
    shell.run("for i in 1 2 3; do nqueens count 12 --shard $i/3 --ledger $i -q; truncate -s 300 $i; done").prints("");
    // Each ends in a torn record, so the later headers do not start a line.
    shell.run("cat 1 2 >j; cat 1 2 3 >all; nqueens count 12 --ledger j").prints("").says("shard 1/3 and shard 2/3");
    shell.run("nqueens merge j").fails(3, "--array=3\n");
    shell.run("nqueens count 12 --ledger j --shard 3/3").fails(2, "not shard 3/3");
    shell.run("nqueens count 12 --ledger all --shard 2/3; nqueens merge all").fails(3, "--array=1,3\n");
    shell.run("nqueens count 12 --ledger all; nqueens merge - <all").prints("14200\n14200\n");
    assert!(!shell.run("nqueens audit - <all").exits(0).err.contains("damaged"));
}

#[test]
fn the_advice_stays_with_the_campaigns_k() {
    let shell = Shell::new();
    shell
        .run("mkdir q; for s in 1/4 2/4 40/64 41/64 42/64; do nqueens count 12 --shard $s --ledger q/${s/\\//-}; done")
        .prints("");
    shell.run("nqueens merge q").fails(3, "of the 4 shards, rerun --array=3-4\nor else, of the 64").says("--reuse");
    let json = shell.run("nqueens merge q --shards 1 --format json").exits(3).json();
    assert!(json["shards"] == 1 && json["array"] == "1", "{json}");
}

#[test]
fn the_program_says_what_to_type_after_damage_or_a_wrong_total() {
    let shell = Shell::new();
    shell.run("nqueens count 12 --ledger whole; nqueens count 12 --shard 1/2 --ledger l").exits(0);
    shell.run("sed '1s,1/2,1/?,' l >harmed; nqueens count 12 --ledger harmed").fails(2, "give the --shard");
    for command in ["merge", "status", "audit"] {
        shell.run(&format!("nqueens {command} harmed")).fails(2, "run the count command");
    }
    let text = shell.read("whole");
    let (header, record) = (text.lines().next().unwrap(), text.lines().nth(1).unwrap());
    let work = header.split(' ').collect::<Vec<_>>()[2..7].join(" ");
    let body = format!("task {} 1 1", record.split(' ').nth(1).unwrap());
    let forged = format!("{body} {:08x}", crc32fast::hash(format!("{work}{body}").as_bytes()));
    std::fs::write(shell.path("wrong one"), text.replace(record, &forged)).unwrap();
    for command in ["merge", "count 12 --ledger"] {
        shell.run(&format!("nqueens {command} 'wrong one'")).fails(1, "nqueens audit --fast --all 'wrong one'");
    }
}

#[test]
fn a_ledger_creates_its_folder_but_a_refused_count_does_not() {
    let shell = Shell::new();
    shell.run("nqueens count 8 --ledger a/b/l; nqueens merge a/b").prints("92\n92\n");
    shell.run("nqueens count 8 --unique --shard 1/2 --ledger c/l").exits(2);
    assert!(!shell.path("c").exists());
}

#[test]
fn a_draft_that_a_kill_left_is_swept_and_a_ledger_is_as_readable_as_any_file() {
    let shell = Shell::new();
    let [ours, other] = ["l", "m"].map(|name| format!(".nqueens-{:08x}abcdef", crc32fast::hash(name.as_bytes())));
    let line =
        format!("umask 027; touch {ours} {other}; nqueens count 8 --ledger l; ls -l l | cut -c1-10; LC_ALL=C ls -A");
    shell.run(&line).prints(&format!("92\n-rw-r-----\n{other}\nl\n"));
}

#[test]
fn records_that_disagree_name_their_lines_and_no_audit() {
    let shell = Shell::new();
    shell.run("nqueens count 12 --ledger l").exits(0);
    let text = shell.read("l");
    let work = text.split(' ').collect::<Vec<_>>()[2..7].join(" ");
    let checksum = crc32fast::hash(format!("{work}task 0 99999 1").as_bytes());
    std::fs::write(shell.path("l"), format!("{text}task 0 99999 1 {checksum:08x}\n")).unwrap();
    for command in ["merge", "count 12 --ledger"] {
        assert!(!shell.run(&format!("nqueens {command} l")).fails(1, "delete both lines").err.contains("audit"));
    }
}

#[test]
fn a_new_ledger_follows_the_shards_of_its_own_k_and_an_independent_one_the_first_count() {
    let shell = Shell::new();
    shell.run("nqueens count 12 --method backtrack --shard 1/2 --ledger q/a").exits(0);
    shell.run("nqueens count 12 --method split --shard 1/3 --ledger q/b; nqueens count 12 --shard 2/3 --ledger q/c");
    shell.run("nqueens count 12 --method split --ledger r/a; nqueens count 12 --independent --ledger r/b");
    assert!(shell.read("q/c").contains("method=split") && shell.read("r/b").contains("method=split"));
}

#[test]
fn a_ledger_of_other_work_that_takes_a_running_ones_place_is_left_alone() {
    let shell = Shell::new();
    shell.run("nqueens count 8 --ledger other").exits(0);
    let other = shell.read("other");
    let replace = "until [ -e l ] || ! kill -0 $!; do sleep 0.05; done; sleep 0.5; mv other l";
    shell.run(&format!("nqueens count 24 -t1 --ledger l --time-limit 20 & {replace}; wait $!")).fails(2, "l.rescued-");
    assert_eq!(shell.read("l"), other);
}

#[test]
fn errors_that_cancel_in_the_total_can_still_break_a_symmetry() {
    let shell = Shell::new();
    shell.run("nqueens count 12 --method split --ledger l").exits(0);
    let text = shell.read("l");
    let work = text.split(' ').collect::<Vec<_>>()[2..7].join(" ");
    // The 1,204 solutions with 4 or 8 queens on black squares gain one, and the others lose it.
    let mut forged = text.clone();
    for (line, error) in
        [(" 1204 ", 1), (" 11936 ", -1)].map(|(count, error)| (text.lines().find(|line| line.contains(count)), error))
    {
        let words: Vec<&str> = line.unwrap().split(' ').collect();
        let body = format!("task {} {} 1", words[1], words[2].parse::<i64>().unwrap() + error);
        let checksum = crc32fast::hash(format!("{work}{body}").as_bytes());
        forged = forged.replace(line.unwrap(), &format!("{body} {checksum:08x}"));
    }
    std::fs::write(shell.path("l"), forged).unwrap();
    shell.run("nqueens merge l").fails(1, "cannot pair up");
}
