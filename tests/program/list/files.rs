//! Which file `--output` writes, and in which format.

use crate::shell::{Shell, run};

#[test]
fn the_extension_chooses_the_format_unless_the_flag_does() {
    let shell = Shell::new();
    for command in ["list 6", "sample 6 --seed 1", "find 6"] {
        for (name, format) in [("z.npy", "npy"), ("z.CSV", "csv"), ("z.svg", "svg"), ("z.txt", "grid"), ("z", "grid")] {
            let both = format!("nqueens {command} -o {name} && nqueens {command} -f {format} | cmp - {name}");
            assert_eq!(shell.run(&both).exits(0).err, "");
        }
        shell.run(&format!("nqueens {command} -o z.npy.gz")).fails(2, "would not be compressed");
    }
    shell.run("nqueens find --boards z -o rows.csv && head -c 8 rows.csv").prints("index,n,");
    shell.run("nqueens list 4 -f columns -o z.npy -q && nqueens list 4 -f columns -o z.gz && cmp z.npy z.gz").exits(0);
    shell.run("nqueens list 4 -o z.png").exits(0).says("its name says .png");
}

#[test]
fn no_output_replaces_an_input_or_a_ledger() {
    let shell = Shell::new();
    let files = "mkdir d; nqueens find 6 > d/p; ln -s d/p soft; ln d/p hard; nqueens count 8 --ledger l";
    let state = "cksum d/p l locked; ls -AlR";
    let before = shell.run(&format!("{files} > locked; chmod a-w locked; {state}")).exits(0).out;
    for line in [
        "check d/p -o d/p",
        "check -o d/p < d/p",
        "check hard -o soft",
        "rank soft -o d/p",
        "list --board d/p -o d/../d/p",
        "sample --board - -o soft < d/p",
        "find --board d/p -o hard",
        "find --boards d -o d/p",
    ] {
        shell.run(&format!("nqueens {line}")).fails(2, "input");
    }
    for line in ["list 4 -o l", "check d/p -o l", "bench 8 --threads 1 --plot l"] {
        shell.run(&format!("nqueens {line}")).fails(2, "it is a ledger");
    }
    shell.run("nqueens list 4 -o locked").fails(2, "read-only");
    shell.run(state).prints(&before);
}

#[test]
fn links_are_followed_and_modes_are_kept() {
    for command in ["list 1", "find 1", "check --format jsonl <(echo Q)"] {
        let shell = Shell::new();
        let mode = "test -L d/link && test -s new && ls -l new | cut -c 1-10";
        shell
            .run(&format!("umask 022; mkdir d; ln -s ../new d/link; nqueens {command} -o d/link; {mode}"))
            .prints("-rw-r--r--\n");
        shell.run(&format!("chmod 600 new; nqueens {command} -o d/link; {mode}")).prints("-rw-------\n");
        shell.run(&format!("ln -s loop loop; nqueens {command} -o loop")).fails(2, "cannot write loop");
    }
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let shell = Shell::new();
    shell.run("nqueens list 4 --format columns --output kept && ln -s kept link").prints("");
    shell.run("ulimit -f 8; nqueens list 12 --output link").fails(2, "cannot write link").says("in kept.partial;");
    shell.run("rm kept.partial*; cat kept").prints("1 3 0 2\n2 0 3 1\n");
    shell.run("nqueens list 28 --time-limit 0 --output file").fails(3, "0 boards were written");
    shell.run("nqueens list 8 --time-limit 0 --output file.svg").fails(3, "not complete");
    shell.run("ls -A").prints("kept\nlink\n");
    shell.run("mkfifo pipe; cat pipe & nqueens list 1 --output pipe; wait; test -p pipe").prints("Q\n");
    shell.run("nqueens list 4 --output nowhere/file").fails(2, "cannot write nowhere/file");
    shell.run("nqueens list 24 --time-limit 0 --output folder/").fails(2, "is a directory");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "there is no /dev/full")]
fn a_full_disk_is_an_error() {
    for line in ["list 8 >", "list 8 --output", "count 8 >", "find 8 >"] {
        run(&format!("nqueens {line} /dev/full")).fails(2, "No space left");
    }
}
