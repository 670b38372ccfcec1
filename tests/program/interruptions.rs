//! Kills, signals, time limits and a blocked terminal lose no finished work.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use crate::shell::{Shell, run};

/// More work than any test waits for, in tasks of a moment each.
const ENDLESS: &str = "count 21 --plan 1 --threads 1 --ledger l";

fn records(shell: &Shell) -> usize {
    shell.read("l").matches("\ntask ").count()
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn kills_at_random_moments_never_change_the_total() {
    let shell = Shell::new();
    let mut rng = fastrand::Rng::with_seed(9);
    let mut part_done = 0;
    for round in 0..6 {
        // The first kills fall around the ledger's creation, and the others after a save.
        let wanted = if round < 2 { 0 } else { records(&shell) + 1 };
        let delay = Duration::from_millis(rng.u64(0..if round < 2 { 30 } else { 200 }));
        let since = std::cell::OnceCell::new();
        let is_time = || records(&shell) >= wanted && since.get_or_init(Instant::now).elapsed() > delay;
        let kernel = if round < 5 { "scalar" } else { "auto" };
        let line = format!("count 19 --ledger l --threads {} --kernel {kernel}", 1 + round % 2);
        let killed = shell.signal(&line, "KILL", is_time);
        assert!(["", "4968057848\n"].contains(&killed.out.as_str()) && killed.err.is_empty(), "{}", killed.err);
        part_done += usize::from(records(&shell) > 0 && shell.run("nqueens merge l").status == 3);
    }
    assert!(part_done > 0, "no kill landed on a part-done ledger");
    shell.run("nqueens count 19 --ledger l; nqueens merge l; ls -A").prints("4968057848\n4968057848\nl\n");
}

#[test]
fn signals_and_the_time_limit_save_and_say_how_to_resume() {
    let shell = Shell::new();
    for (runs, (signal, status)) in (1..).zip([("INT", 130), ("TERM", 143), ("HUP", 129)]) {
        let before = records(&shell);
        let held = || shell.run(&format!("nqueens {ENDLESS}")).fails(2, "another process holds");
        let stopped = shell.signal(ENDLESS, signal, || records(&shell) > before && held().status == 2);
        stopped.fails(status, "to resume, run the same command");
        assert_eq!(shell.read("l").matches("\nend ").count(), runs);
    }
    shell.run(&format!("nqueens {ENDLESS} --time-limit 200ms")).fails(3, "saved in l");
    shell.run("nqueens merge l").fails(3, "run its count command again");
    assert_eq!(shell.run("nqueens audit l --sample 99999 --time-limit 0.2").status, 3);
}

#[test]
fn signals_that_the_parent_ignores_stay_ignored() {
    let shell = Shell::new();
    let child = shell.spawn(&format!("trap '' HUP INT QUIT; exec nqueens {ENDLESS}"));
    wait_until("the ledger", || shell.path("l").exists());
    shell.run(&format!("kill -HUP {0}; kill -INT {0}; kill -QUIT {0}; sleep 0.1; kill -TERM {0}", child.id()));
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(143));
}

#[test]
fn ctrl_c_at_a_terminal_saves_and_ends_a_shell_loop() {
    if !run("script --version").out.contains("util-linux") {
        assert!(std::env::var_os("CI").is_none(), "CI must have script");
        return writeln!(std::io::stderr(), "skipped: Ctrl-C is typed through util-linux's script").unwrap();
    }
    let shell = Shell::new();
    std::fs::write(shell.path("loop"), format!("for i in 1; do nqueens {ENDLESS}; touch carried-on; done")).unwrap();
    let typist = "until grep -qs ^task l; do sleep 0.05; done; printf '\\003'";
    // Tests that a script starts in the background inherit an ignored SIGINT.
    let terminal = "env --default-signal=INT SHELL=/bin/sh script --quiet --command 'exec bash loop' /dev/null";
    shell.run(&format!("{{ {typist}; }} | {terminal}"));
    assert!(shell.read("l").contains("\nend ") && !shell.path("carried-on").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU dd and timeout")]
fn a_blocked_standard_error_stops_neither_saving_nor_the_time_limit() {
    let shell = Shell::new();
    // The shell holds the pipe open and never reads it. `dd` fills it, however much it takes.
    let fill = "mkfifo pipe; exec 3<>pipe; dd if=/dev/zero of=pipe bs=4096 oflag=nonblock; rm pipe";
    let blocked = format!("{fill}; exec timeout --foreground --signal KILL 60");
    shell.run(&format!("{blocked} nqueens count 15 --ledger l --progress 2>&3")).prints("2279184\n");
    shell.run(&format!("rm l; {blocked} nqueens {ENDLESS} --progress --time-limit 0.5 2>&3")).exits(3);
    let before = records(&shell);
    let child = shell.spawn(&format!("{blocked} nqueens {ENDLESS} --progress 2>&3"));
    wait_until("a save", || records(&shell) > before);
    shell.run(&format!("kill -TERM {}", child.id()));
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(143));
}

#[test]
fn a_time_limit_shorter_than_a_task_is_named() {
    let short = "nqueens count 25 --ledger l --kernel scalar --threads 1 --time-limit";
    run(&format!("{short} 1ms")).fails(3, "give a longer --time-limit");
    assert!(!run(&format!("{short} 0")).exits(3).err.contains("longer"));
}
