//! `status`, and what `merge` and `audit` give to publish.

use serde_json::{Value, json};

use crate::shell::{Shell, run};

fn states(status: &Value) -> Vec<&str> {
    status["shards"].as_array().unwrap().iter().map(|shard| shard["state"].as_str().unwrap()).collect()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "elsewhere a killed run shows only after two minutes")]
fn status_follows_a_shard_through_its_life() {
    let shell = Shell::new();
    let status = || shell.run("nqueens status q --format json").exits(0).json();
    shell.run("mkdir q; nqueens count 21 --plan 1 --shard 2/2 --ledger q/2 --time-limit 0").exits(3);
    assert_eq!(states(&status()), ["not begun", "not begun"]);
    shell.signal("count 21 --plan 1 --shard 1/2 --ledger q/1 --threads 1", "KILL", || {
        std::thread::sleep(std::time::Duration::from_millis(100));
        let json = status();
        let is_under_way = json["seconds_left"].is_number();
        assert!(!is_under_way || states(&json) == ["running", "not begun"], "{json}");
        is_under_way
    });
    let json = status();
    let shard = &json["shards"][0];
    assert_eq!(states(&json), ["stalled", "not begun"]);
    assert!(shard["host"].is_string() && shard["last_progress"].is_string() && json["seconds_left"].is_null());
    let [whole, part, cpu] = [&json["done"], &shard["done"], &json["cpu_seconds"]].map(|it| it.as_f64().unwrap());
    assert!(0.0 < whole && whole < part && part < 1.0 && cpu > 0.0, "{json}");
}

#[test]
fn a_run_on_another_host_is_stalled_once_it_falls_silent() {
    let shell = Shell::new();
    shell.run("nqueens count 12 --ledger l --time-limit 0").exits(3);
    let header = shell.read("l");
    let work = header.split(' ').collect::<Vec<_>>()[2..7].join(" ");
    let seal = |body: String| format!("{body} {:08x}\n", crc32fast::hash(format!("{work}{body}").as_bytes()));
    let date = humantime::format_rfc3339(std::time::SystemTime::now() - std::time::Duration::from_secs(1000));
    let origin = seal(format!("run 1 version=9 host=far process=1 kernel=new threads=1 shard=all date={date}"));
    for (pulse, state) in [("pulse 1 990000", "running"), ("pulse 1 500000", "stalled"), ("end 1 990000", "stalled")] {
        std::fs::write(shell.path("l"), format!("{header}{origin}{}", seal(format!("{pulse} 2500 1 7")))).unwrap();
        let json = shell.run("nqueens status l --format json").exits(0).json();
        assert!(states(&json) == [state] && json["cpu_seconds"] == 2.5 && json["shards"][0]["host"] == "far", "{json}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux tells whether a process is dead")]
fn a_process_is_looked_for_only_in_its_own_namespace() {
    let shell = Shell::new();
    shell.run("nqueens count 12 --ledger l").exits(0);
    let text = shell.read("l");
    let (header, origin) = (text.lines().next().unwrap(), text.lines().find(|line| line.starts_with("run ")).unwrap());
    let work = header.split(' ').collect::<Vec<_>>()[2..7].join(" ");
    let origin = origin.rsplit_once(' ').unwrap().0;
    assert!(origin.contains(" processor="), "{origin}");
    // The run has not said that it ended, and its process is gone from here.
    for (pids, state) in [("pids=", "stalled"), ("pids=other", "running"), ("unknown=", "running")] {
        let body = origin.replace("pids=", pids);
        let checksum = crc32fast::hash(format!("{work}{body}").as_bytes());
        std::fs::write(shell.path("l"), format!("{header}\n{body} {checksum:08x}\n")).unwrap();
        assert_eq!(states(&shell.run("nqueens status l --format json").exits(0).json()), [state], "{pids}");
    }
}

#[test]
fn thousands_of_shards_are_summarised() {
    let shell = Shell::new();
    let text = shell.run("nqueens count 13 --shard 1/5000 --ledger l; nqueens status l").exits(0).out;
    assert!(text.lines().count() < 5 && text.contains("0 running, 0 stalled"), "{text}");
    assert_eq!(states(&shell.run("nqueens status l --format json").json()).len(), 5000);
}

#[test]
fn merge_says_what_stands_behind_a_total() {
    let shell = Shell::new();
    shell
        .run("nqueens count 12 --method split --ledger l; nqueens count 8 --queen b4 --method split --ledger p")
        .exits(0);
    shell.run("nqueens merge l --unique --progress").prints("1787\n").says("100.0% done").says("verified: the total");
    let json = shell.run("nqueens merge l --unique --format json").exits(0).json();
    let fields: Vec<&String> = json.as_object().unwrap().keys().take(9).collect();
    assert_eq!(fields, ["n", "complete", "count", "done", "shards", "missing", "array", "method", "plan"]);
    assert_eq!(json["by_black_queens"], json!({"4": "602", "6": "12996", "8": "602"}));
    assert!(json["verified"] == true && json["all"] == "14200" && json["cpu"][0]["runs"] == 1, "{json}");
    for json in [&json, &run("nqueens count 12 --unique --format json").json()[0]] {
        assert!(json["half_turn"] == "80" && json["quarter_turn"] == "8", "{json}");
    }
    let json = shell.run("nqueens merge p --format json --quiet").exits(0).says("unverified").json();
    assert!(json["verified"] == false && json["by_black_queens"].is_null(), "{json}");
}

#[test]
fn audits_are_fast_or_of_one_task_and_never_of_nothing() {
    let shell = Shell::new();
    shell.run("nqueens count 15 --method split --ledger l --time-limit 0").exits(3);
    assert_eq!(shell.run("nqueens audit l --format json").exits(3).says("no records").json()["passed"], false);
    shell.run("nqueens audit l --task 2").fails(2, "no ledger has a record of task 2");
    shell.run("nqueens count 15 --ledger l").exits(0);
    let json = shell.run("nqueens audit l --fast --all --format json --progress").exits(0).says("100.0% done").json();
    assert!(json["passed"] == true && json["checked"] == json["records"] && json["share"] == 1.0, "{json}");
    assert!(json["swapped_joins"] == true || json["kernel"] != nqueens::Kernel::available()[0].to_string(), "{json}");
    assert!(shell.run("nqueens audit l --task 2 --task 0").exits(0).out.starts_with("checked 2 of"));
}

#[test]
fn status_goes_by_the_date_of_a_ledger_of_format_1_and_names_no_cpu_time() {
    let (shell, ledger) = (Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1-split.ledger"));
    let text = shell.run(&format!("cp '{ledger}' l; nqueens status l")).exits(0).out;
    assert!(text.contains("% done; ") && text.contains("1 running"), "{text}");
    assert_eq!(states(&shell.run("touch -t 200001010000 l; nqueens status l -f json").json()), ["stalled"]);
}
