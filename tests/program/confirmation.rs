//! `--independent`, and what an audit gives to publish.

use crate::shell::{Shell, run};

#[test]
fn a_second_count_is_followed_apart_and_confirms_the_first() {
    let shell = Shell::new();
    shell.run("mkdir q; nqueens count 15 --plan 2 --ledger q/first").prints("2279184\n");
    assert!(shell.run("nqueens status q --format json").json()["independent"].is_null());
    shell.run("nqueens count 15 --independent --shard 1/2 --ledger q/1").prints("");
    let status = shell.run("nqueens status q --format json").exits(0).json();
    let (second, merged) = (&status["independent"], shell.run("nqueens merge q --format json").exits(0).json());
    assert!(status["done"] == 1.0 && status["shards"].as_array().unwrap().len() == 1, "{status}");
    assert!(second["shards"][0]["state"] == "done" && second["shards"][1]["state"] == "not begun", "{status}");
    assert!(second["done"] == merged["confirmed_independently"] && second["done"] != 1.0, "{status} {merged}");
    assert!(shell.run("nqueens status q/1").out.starts_with("n=15, independent count: "));
    shell.run("nqueens merge q --independent").fails(3, "--array=2\n");
    shell
        .run("nqueens count 15 --independent --shard 2/2 --ledger q/2; nqueens merge q")
        .prints("2279184\n")
        .says("confirmed: two runs agree on 100.0% of the work, and on 100.0% one was independent");
}

#[test]
fn an_independent_count_serves_every_size_method_and_puzzle() {
    let expected = run("nqueens count 0..13 --unique; nqueens count 8 --queen b4 --queen d5").exits(0).out;
    for flags in ["--method backtrack", "--method split", "--method split --plan 2"] {
        let count = format!("nqueens count --independent {flags}");
        run(&format!("{count} 0..13 --unique; {count} 8 --queen b4 --queen d5")).prints(&expected);
    }
    let batch = "nqueens count 8..9 --ledger q -q; nqueens count 8..9 --ledger q --independent; nqueens merge q/n9*";
    run(batch).exits(0).says("on 100.0% one was independent");
}

#[test]
fn an_audit_stands_alone_and_its_sample_follows_from_the_records() {
    let shell = Shell::new();
    shell.run("nqueens count 16 --plan 2 --ledger l").exits(0);
    shell.run("for i in 1 2; do nqueens count 16 --plan 2 --shard $i/2 --ledger $i; done").exits(0);
    let [whole, sharded] =
        ["l", "2 1"].map(|files| shell.run(&format!("nqueens audit {files} --independent --sample 3 -f json")).json());
    assert_eq!(whole, sharded);
    assert!(
        whole["passed"] == true && whole["independent"] == true && whole["n"] == 16 && whole["plan"] == 2,
        "{whole}"
    );
    assert_eq!(whole["tasks"].as_array().unwrap().len(), 3);
    assert_eq!(whole["program"], concat!("nqueens ", env!("CARGO_PKG_VERSION")));
    for field in ["fingerprint", "host"] {
        assert!(shell.read("l").contains(&format!(" {field}={} ", whole[field].as_str().unwrap())), "{whole}");
    }
    assert_ne!(shell.run("nqueens audit 1 --fast --sample 1 -f json").json()["seed"], whole["seed"]);
}
