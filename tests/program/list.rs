mod files;
mod parts;
mod rank;
mod resume;
mod stops;

use sha2::{Digest, Sha256};

use crate::shell::{Shell, run};

pub fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn formats() {
    run("nqueens list 4").prints(".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n");
    run("nqueens list 4 --format json")
        .prints("[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n");
    run("nqueens list 4 --format columns --base 1").prints("2 4 1 3\n3 1 4 2\n");
    run("nqueens list 1 --format jsonl").prints("[\"Q\"]\n");
    run("nqueens list 0; nqueens list 3 --format json; nqueens list 8 --limit 0").prints("[]\n");
    assert_eq!(run("nqueens list 13 --limit 5000 --format json").json().as_array().unwrap().len(), 5000);
}

/// The digest is of two independent textbook solvers.
#[test]
fn the_bytes_are_the_same_for_all_threads_and_kernels() {
    for kernel in nqueens::Kernel::available() {
        for threads in [1, 2, 37] {
            let listed = run(&format!("nqueens list 12 --format columns --threads {threads} --kernel {kernel}"));
            assert_eq!(digest(&listed.out), "b95c95db961ac29d401fe850a3fb4de6b73263f3f98d404cf68c46b2fa4de576");
        }
    }
}

#[test]
fn a_large_list_streams_and_ends_with_its_reader() {
    let first = "0 2 4 1 3 12 14 11 17 19 16 8 15 18 7 9 6 13 5 10\n";
    assert_eq!(run("nqueens list 20 --format columns | head -n 1").prints(first).err, "");
    assert_eq!(run("nqueens count 26 | true").prints("").err, "");
    run("nqueens list 31 --limit 1 | nqueens check").prints("ok: the board is a solution\n");
}

#[test]
fn boards_as_data() {
    let shell = Shell::new();
    shell.run("nqueens list 4 --format csv").prints("row0,row1,row2,row3\n1,3,0,2\n2,0,3,1\n");
    shell.run("nqueens list 4 --format csv --base 1 --unique").prints("row0,row1,row2,row3\n2,4,1,3\n");
    shell.run("nqueens list 4 --format bytes").prints("\x01\x03\x00\x02\x02\x00\x03\x01");
    for (list, n, boards) in [("8", 8, 92), ("8 --unordered", 8, 92), ("8 --unique --skip 2", 8, 10), ("3", 3, 0)] {
        // A file's header is amended. Where that cannot be done, the boards are counted first.
        let npy = format!("nqueens list {list} --format npy");
        shell
            .run(&format!("{npy} -o file; {npy} | cmp - file && rm -f added && {npy} >> added && cmp added file"))
            .exits(0);
        let bytes = shell.run(&format!("nqueens list {list} --format bytes")).exits(0).out;
        assert_eq!(numpy_array(&shell, "file"), (vec![boards, n], bytes.into()), "{list}");
    }
}

/// The shape and the elements.
fn numpy_array(shell: &Shell, name: &str) -> (Vec<u64>, Vec<u8>) {
    let bytes = std::fs::read(shell.path(name)).unwrap();
    let file = npyz::NpyFile::new(&bytes[..]).unwrap();
    let (shape, elements) = (file.shape().to_vec(), file.into_vec().unwrap());
    assert_eq!(128 + elements.len(), bytes.len());
    (shape, elements)
}

#[test]
fn an_unordered_list_has_each_board_once() {
    for list in ["11", "12", "12 --unique", "12 --queen c5", "12 --shard 2/3"] {
        let list = format!("nqueens list {list} --format columns");
        run(&format!("cmp <({list} --unordered | sort) <({list} | sort)")).exits(0);
    }
    run("nqueens list 8 --unordered --skip 1").fails(2, "cannot be used with");
}
