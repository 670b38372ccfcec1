//! A list in a pipe that a signal or the time limit stops ends on a whole board, and can be continued.

use std::{
    fs,
    io::Read,
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::{Command, Stdio},
};

use crate::shell::{Ran, Shell};

/// The number of boards that a stopped list says it wrote, and the command that it says to go on with.
fn account(stopped: &Ran) -> (u64, &str) {
    let boards = stopped.err.split_once("not complete: ").expect(&stopped.err).1.split(' ').next().unwrap();
    (boards.parse().unwrap(), stopped.err.split_once("to go on, run: ").unwrap().1.trim_end())
}

#[test]
fn the_printed_command_continues_the_list() {
    for (list, signal, status) in [
        ("--format grid --shard 2/5", "INT", 130),
        ("--format columns --base 1 --skip 7", "TERM", 143),
        ("--format jsonl --unique", "HUP", 129),
        ("--format bytes --unordered", "TERM", 143),
        ("--format bytes --board puzzle --block b9", "TERM", 143),
    ] {
        let shell = Shell::new();
        let free_rows = format!("{}\n", ".".repeat(24)).repeat(22);
        fs::write(shell.path("puzzle"), format!("X{0}\n{free_rows}{0}Q\n", ".".repeat(23))).unwrap();
        let has_boards = || fs::metadata(shell.path("part")).is_ok_and(|file| file.len() > 1000);
        let stopped = shell.signal(&format!("list 24 --threads 1 {list} > part"), signal, has_boards).exits(status);
        let (boards, command) = account(&stopped);
        shell.run(&format!("{command} --limit 20 >> part")).exits(0);
        shell.run(&format!("nqueens list 24 {list} --limit {} | cmp - part", boards + 20)).exits(0);
    }
}

#[test]
fn the_time_limit_ends_a_list_on_a_whole_board() {
    let shell = Shell::new();
    let stopped =
        shell.run("nqueens list 22 --format columns --time-limit 0.3 | cat > part").exits(3).says("time limit");
    let (boards, command) = account(&stopped);
    assert!(command.contains("--time-limit 300ms"), "{command}");
    shell.run(&format!("nqueens list 22 --format columns --limit {boards} | cmp - part")).exits(0);

    assert!(shell.run("nqueens list 28 --format json --time-limit 0.05").exits(3).json().is_array());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux lets a pipe grow")]
fn a_reader_that_has_paused_gets_whole_boards() {
    let shell = Shell::new();
    let mut child = shell.spawn("exec env --default-signal nqueens list 18 --format jsonl");
    let (mut pipe, mut text) = (child.stdout.take().unwrap(), vec![0]);
    pipe.read_exact(&mut text).unwrap();
    shell.run(&format!("sleep 0.3; kill -TERM {}", child.id()));
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    pipe.read_to_end(&mut text).unwrap();
    let boards = text.iter().filter(|&&byte| byte == b'\n').count();
    assert!(text.ends_with(b"]\n") && said.contains(&format!(" {boards} boards were written")), "{said}");
}

/// Standard output is a socket under ssh.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux tells that a socket has room")]
fn a_socket_that_nobody_reads_holds_up_no_stop() {
    for (signal, seconds, status) in [("KILL", "20", 3), ("TERM", "1", 143)] {
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        let limit = if status == 3 { "1" } else { "99" };
        let mut command = Command::new("timeout");
        command.args(["--foreground", "--preserve-status", "--signal", signal, seconds, env!("CARGO_BIN_EXE_nqueens")]);
        command.args(["list", "18", "--format", "jsonl", "--time-limit", limit]);
        let ended = command.stdout(OwnedFd::from(theirs)).stderr(Stdio::piped()).output().unwrap();
        drop(command);
        let (said, mut text) = (String::from_utf8(ended.stderr).unwrap(), String::new());
        ours.read_to_string(&mut text).unwrap();
        assert_eq!(ended.status.code(), Some(status), "{said}");
        assert!(text.ends_with("]\n") && said.contains(&format!(" {} boards were", text.lines().count())), "{said}");
    }
}
