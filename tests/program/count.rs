use nqueens::Kernel;

use crate::shell::{Ran, Shell, run};

#[test]
fn one_size_prints_the_bare_number_and_nothing_else() {
    for (line, count) in
        [("8", "92"), ("count 0", "0"), ("count 3", "0"), ("count 16", "14772512"), ("12 --threads 1 --unique", "1787")]
    {
        assert_eq!(run(&format!("nqueens {line}")).prints(&format!("{count}\n")).err, "");
    }
    run("nqueens count 12 --progress").prints("14200\n").says("100.0% done");
    assert!(run("nqueens --version").out.contains(&Kernel::available()[0].to_string()));
}

#[test]
fn bad_usage_names_its_cause() {
    let absent = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (line, cause) in [
        ("count -1", "negative"),
        ("count eight", "\"eight\" is not a whole number"),
        ("count 33", "too large"),
        ("count 99999999999999999999999", "too large"),
        ("count", "size is missing"),
        ("count 8 --threads 0", "1 to 4096"),
        ("count 8 --threads 1000000", "too large"),
        (&format!("count 8 --kernel {absent}"), "cannot run"),
        ("count 4 12..9", "reversed"),
        ("count 4 30..33", "\"33\""),
        ("count 8 --shard 1/2", "--ledger"),
        ("count 8 --shard 0/2 --ledger l", "I runs from 1"),
        ("count 8 --time-limit soon", "90s"),
        ("count 8 --plan 99", "there is no plan 99"),
        ("estimate 8 --plan 0", "there is no plan 0"),
        ("list 33", "too large"),
        ("estimate -4", "negative"),
    ] {
        run(&format!("nqueens {line}")).fails(2, cause);
    }
    run("RAYON_NUM_THREADS=many nqueens count 8").fails(2, "RAYON_NUM_THREADS");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "limits are read from /proc")]
fn too_little_memory_or_room_for_threads_is_refused_at_the_start() {
    run("ulimit -v 300000; nqueens count 28").fails(2, "MiB of memory");
    run("ulimit -v 900000; nqueens count 8 --threads 600").fails(2, "cannot start 600").says("ulimit -v");
    for line in ["count 28", "find 10000000"] {
        run(&format!("ulimit -v 60000; nqueens {line}")).fails(2, "memory").says("ulimit -v");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "limits are read from /proc")]
fn the_default_threads_leave_address_space_for_their_stacks_and_arenas() {
    run("ulimit -v 2097152; RAYON_NUM_THREADS=128 nqueens count 18").prints("666090624\n").says("under ulimit -v");
}

#[test]
fn threads_beyond_the_tasks_add_little_to_the_bound_on_memory() {
    let [some, many] = [72, 1024].map(|threads| {
        let json = run(&format!("nqueens estimate 17 --sample 2 --format json --threads {threads}")).exits(0).json();
        assert_eq!(json["tasks"], 72);
        json["memory_bytes"].as_u64().unwrap()
    });
    assert!(some < many && many < some + (128 << 20), "{some} and {many}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "affinity is read from /proc")]
fn pinned_workers_each_keep_to_one_processor() {
    if std::thread::available_parallelism().unwrap().get() == 1 {
        return eprintln!("skipped: there is only one processor");
    }
    let script = "nqueens count 24 --threads 2 --pin --time-limit 60 & \
        until [ $(cat /proc/$!/task/*/status | grep -cE '^Cpus_allowed_list:.[0-9]+$') = 2 ]; do kill -0 $! || exit 9; sleep 0.05; done; \
        kill $!";
    run(script).exits(0);
}

#[test]
fn batches() {
    run("nqueens count 4..6 8 1-2").prints("4\t2\n5\t10\n6\t4\n8\t92\n1\t1\n2\t0\n");
    run("nqueens count 8..8").prints("8\t92\n");
    run(r"printf '\xef\xbb\xbf# sizes\r\n\r\n4, 5 # two\r\n7..8' | nqueens count -")
        .prints("4\t2\n5\t10\n7\t40\n8\t92\n");
    run(r"printf '\xff\xfe8\0\r\0\n\0' | nqueens count -").prints("8\t92\n");
    run(r"printf '4\n\nfive\n' | nqueens count -").fails(2, "line 3: \"five\"");
    run("nqueens count 4..5 --ledger batch >/dev/null && ls batch").prints("n4.ledger\nn5.ledger\n");
}

#[test]
fn formats_for_scripts() {
    let json = run("RAYON_NUM_THREADS=3 nqueens count 8 --format json --kernel scalar").json();
    let expected =
        r#"[{"n":8,"count":"92","seconds":0,"threads":3,"method":"backtrack","kernel":"scalar","unique":false}]"#;
    assert_eq!(json.to_string().replace(&json[0]["seconds"].to_string(), "0"), expected);
    run("nqueens count 4 5 --format jsonl | cut -d, -f1,2")
        .prints("{\"n\":4,\"count\":\"2\"\n{\"n\":5,\"count\":\"10\"\n");
    let csv = run("nqueens count 4 5 --format csv --threads 1 --method split | cut -d, -f1,2,4,5");
    csv.prints("n,count,threads,method\n4,2,1,split\n5,10,1,split\n");
    let cut_short = run("nqueens count 4 26 --format json --time-limit 1").exits(3).says("time limit");
    assert_eq!(cut_short.json().as_array().unwrap().len(), 1);
}

#[test]
fn an_estimate_has_its_fields() {
    let json = run("nqueens estimate 15 --format json --threads 64").exits(0).json();
    let fields = "n cpu_seconds cpu_seconds_low cpu_seconds_high wall_seconds threads memory_bytes tasks samples";
    assert!(fields.split(' ').all(|field| json[field].is_number()) && json["method"] == "split", "{json}");
    run("for n in 0 1 2 3; do nqueens estimate $n --method split | grep -c 'CPU time'; done").prints("1\n1\n1\n1\n");
}

#[test]
fn a_long_count_shows_its_tasks_and_time_at_once_and_asks_for_a_ledger_once() {
    let long = "nqueens count 26 --threads 1 --progress --time-limit 4";
    let said = run(long).exits(3).err;
    let first = said.lines().next().unwrap();
    assert!(first.contains(", 0 of 50409 tasks, ") && first.ends_with(" left"), "{said}");
    assert_eq!(said.matches("start it again with --ledger").count(), 1, "{said}");
    for line in [&format!("{long} --ledger l"), "nqueens count 20 --threads 1 --time-limit 3"] {
        assert!(!run(line).err.contains("start it again"), "{line}");
    }
    run("nqueens count 17 --plan 1 --progress").says("72 of 72 tasks");
}

/// A host that runs `script`, in which `"$@"` is the count that it was asked for.
fn via(shell: &Shell, count: &str, script: &str) -> Ran {
    std::fs::write(shell.path("host"), script).unwrap();
    shell.run(&format!("nqueens count {count} --ledger l --via 'bash host nqueens'"))
}

fn recorded_tasks(shell: &Shell) -> Vec<usize> {
    shell.read("l").lines().filter_map(|line| line.strip_prefix("task ")?.split(' ').next()?.parse().ok()).collect()
}

#[test]
fn a_piped_count_writes_the_lines_that_its_input_lacks() {
    let shell = Shell::new();
    shell.run("nqueens count 13 --block b1 --method backtrack --ledger whole >total; head -n 4 whole >l").exits(0);
    let sent = shell.run("nqueens count --pipe <l | tee new").exits(0).out;
    assert_eq!(sent.matches("\ntask ").count() + 3, shell.read("whole").matches("\ntask ").count());
    shell.run("nqueens merge l new").prints(&shell.read("total"));
    shell.run("echo 8 | nqueens count --pipe").fails(2, "no ledger");
    for flags in ["8", "--independent", "--queen a1", "--ledger m"] {
        shell.run(&format!("nqueens count --pipe {flags} <l")).fails(2, "cannot be used with");
    }
}

#[test]
fn a_host_that_is_cut_off_in_mid_line_loses_only_what_had_not_arrived() {
    let shell = Shell::new();
    let cut = r#""$@" >sent; grep -v '^task' sent | grep -v '^end'; grep '^task' sent | head -c 200"#;
    via(&shell, "12", cut).fails(2, "ended early");
    let arrived = recorded_tasks(&shell).len();
    assert!(arrived > 3 && shell.read("l").ends_with('\n') && shell.read("l").contains("\nend "));

    let noisy = r#"printf 'Welcome\n\xff task 1 2 3\nno newline'; "$@" | tee sent | sed 's/$/\r/;p'; echo bye"#;
    assert_eq!(via(&shell, "12 --threads 3 --kernel scalar", noisy).prints("14200\n").err, "");
    let mut tasks = recorded_tasks(&shell);
    assert_eq!(shell.read("sent").matches("\ntask ").count() + arrived, tasks.len());
    tasks.sort_unstable();
    assert!(tasks.iter().copied().eq(0..tasks.len()) && shell.read("l").contains(" kernel=scalar threads=3 "));
    assert!(!shell.run("nqueens merge l").prints("14200\n").err.contains("damaged"));
    via(&shell, "12", "touch called").prints("14200\n");
    assert!(!shell.path("called").exists());
}

#[test]
fn a_host_with_other_work_or_none_to_show_leaves_the_ledger_as_it_was() {
    let shell = Shell::new();
    shell.run("nqueens count 12 --independent --ledger l --time-limit 0; nqueens count 12 --ledger first").exits(0);
    let before = shell.read("l");
    for (host, cause) in [
        ("exit 255", "ended early"),
        (r#""$@" | sed 1s/fingerprint=./fingerprint=x/"#, "ended early"),
        ("head -n 1; grep '^task' first", "ended early"),
        ("echo $$ >hung; exec sleep 100 2>&-", "silent for 1s"),
        ("exec yes", "silent for 1s"),
    ] {
        let patience = if cause == "ended early" { "1m" } else { "1s" };
        via(&shell, &format!("12 --patience {patience}"), host).fails(2, cause);
        assert_eq!(shell.read("l"), before, "{host}");
    }
    shell.run("kill -0 $(cat hung)").exits(1);
    via(&shell, "12", r#"exec "$@""#).prints("14200\n");
    assert_eq!(shell.run("nqueens merge l first -f json").json()["confirmed_independently"], 1.0);
}

#[test]
fn a_host_that_is_slow_is_not_silent_and_ends_with_its_reader() {
    let shell = Shell::new();
    // The count is no child of ours, as on another host, so only its closed output can end it.
    let host = r#"{ "$@"; touch ended; } <&0 | tee sent"#;
    via(&shell, "26 --threads 1 --patience 5s --time-limit 7", host).fails(3, "is saved in l");
    assert!(shell.read("sent").contains("\n\n\n"), "no blank line came between two pulses");
    shell.run("timeout 60 sh -c 'until [ -e ended ]; do sleep 0.1; done'").exits(0);
}
