//! A list that a signal or the time limit stops ends on a whole board, and can be continued.

use std::{fs, io::Read};

use super::numpy_array;
use crate::shell::{Ran, Shell};

/// The number of boards that a stopped list says it wrote, and the command that it says to go on with.
fn account(stopped: &Ran) -> (u64, &str) {
    let boards = stopped.err.split_once("not complete: ").expect(&stopped.err).1.split(' ').next().unwrap();
    (boards.parse().unwrap(), stopped.err.split_once("to go on, run: ").unwrap().1.trim_end())
}

/// Stops a list that could never end, once the file has some boards.
fn stop(shell: &Shell, list: &str, signal: &str, file: &str) -> Ran {
    let has_boards = || fs::metadata(shell.path(file)).is_ok_and(|file| file.len() > 1000);
    shell.signal(&format!("list 24 --threads 1 {list}"), signal, has_boards)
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
        let stopped = stop(&shell, &format!("{list} > part"), signal, "part").exits(status);
        let (boards, command) = account(&stopped);
        shell.run(&format!("{command} --limit 20 >> part")).exits(0);
        shell.run(&format!("nqueens list 24 {list} --limit {} | cmp - part", boards + 20)).exits(0);
    }
}

#[test]
fn a_stopped_file_is_kept_as_partial_and_never_written_over() {
    let shell = Shell::new();
    let name = "it's $a list";
    let list = r#"--format columns --limit 1000000000000 --output "it's \$a list""#;
    let stopped = stop(&shell, list, "INT", &format!("{name}.partial")).exits(130).says(&format!("to {name}.partial"));
    let ((boards, command), first) = (account(&stopped), shell.read(&format!("{name}.partial")));
    assert!(!shell.path(name).exists() && first.lines().count() as u64 == boards);

    let limit = format!("--limit {}", 1_000_000_000_000 - boards);
    assert!(command.contains(&limit), "{command}");
    shell.run(&command.replace(&limit, "--limit 5")).exits(0);
    shell
        .run(&format!("nqueens list 24 --format columns --limit {} | cmp - <(cat *.partial *.rest)", boards + 5))
        .exits(0);

    stop(&shell, list, "TERM", &format!("{name}.partial2")).exits(143).says(".partial2");
    assert!(shell.read(&format!("{name}.partial")) == first);
}

#[test]
fn a_stopped_file_with_a_wrapper_is_valid() {
    let shell = Shell::new();
    let stopped = stop(&shell, "--format json --output json", "TERM", "json.partial");
    assert_eq!(shell.run("cat json.partial").json().as_array().unwrap().len() as u64, account(&stopped).0);
    let stopped = stop(&shell, "--format npy --output npy", "TERM", "npy.partial");
    assert_eq!(numpy_array(&shell, "npy.partial").0, [account(&stopped).0, 24]);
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
    shell.run("rm part; nqueens list 28 --time-limit 0 --output file").fails(3, "0 boards were written");
    shell.run("nqueens list 8 --time-limit 0 --format svg --output file").fails(3, "not complete");
    shell.run("ls -A").prints("");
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
