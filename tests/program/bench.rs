use std::collections::HashSet;

use serde_json::{Value, json};

use crate::shell::{Ran, Shell, run};

#[test]
fn json_is_an_array_with_the_baseline_included() {
    let json = run("nqueens bench 9 10 --threads 2..3 --runs 2 --format json").exits(0).json();
    let (size, result) = (&json[1], &json[1]["results"][2]);
    assert!(size["n"] == 10 && size["count"] == "724" && size["workload"] == "count" && size["method"] == "backtrack");
    assert!(["processor", "cores", "kernel", "version"].iter().all(|field| !size["machine"][field].is_null()));
    assert!(size["results"][0]["threads"] == 1 && result["threads"] == 3 && result["seconds"][1].is_f64());
    assert!(
        ["median", "spread", "speedup", "efficiency", "serial_fraction", "balance"].iter().all(|f| result[f].is_f64())
    );
}

#[test]
fn csv_table_and_plot() {
    let csv = run("nqueens bench 8 --threads 2 --runs 2 --workload list --kernel scalar --format csv | cut -d, -f1-6");
    let rows = ["1,1", "1,2", "2,1", "2,2"].map(|row| format!("8,list,backtrack,scalar,{row}\n")).concat();
    csv.prints(&format!("n,workload,method,kernel,threads,run\n{rows}"));
    let shell = Shell::new();
    let table =
        shell.run("nqueens bench 8 --threads 1,1000 --runs 1 --warmup 0 --plot p.svg").exits(0).says("more than");
    assert!(table.out.contains("speed-up") && shell.read("p.svg").contains("efficiency"));
    for (flags, cause) in
        [("--runs 0", "at least 1"), ("--threads 0", "too small"), ("--workload list --method split", "cannot list")]
    {
        run(&format!("nqueens bench 8 {flags}")).fails(2, cause);
    }
}

#[test]
fn an_interrupted_sweep_prints_the_runs_that_finished() {
    let shell = Shell::new();
    let line = "bench 12 --runs 1000000 --warmup 0 --format json --progress 2>log";
    let stopped = shell.signal(line, "INT", || shell.read("log").matches("done").count() > 1).exits(130);
    assert!(stopped.json()[0]["results"][0]["seconds"][0].is_f64());
}

#[test]
fn a_time_limit_prints_the_runs_that_finished() {
    let ran = run("nqueens bench 8 --threads 1 --runs 100000000 --time-limit 2s --format json").exits(3);
    assert!(ran.says("stopped at the time limit").json()[0]["results"][0]["seconds"][0].is_f64());
}

#[test]
fn the_default_size_grows_with_the_threads_and_its_time_is_said_first() {
    let size = |threads: usize| {
        let shell = Shell::new();
        let has_forecast = || shell.read("log").contains(": the sweep should take about");
        shell.signal(&format!("bench --threads {threads} 2>log"), "INT", has_forecast).exits(130);
        shell.read("log").split_once("n=").unwrap().1[..2].parse::<usize>().unwrap()
    };
    assert!(size(64) > size(1));
}

#[test]
fn there_are_five_runs_by_default() {
    let json = run("nqueens bench --threads 1 --kernel scalar --warmup 0 --format json").exits(0).json();
    assert_eq!(json[0]["results"][0]["seconds"].as_array().unwrap().len(), 5);
}

#[test]
fn earlier_sweeps_are_shown_as_they_were_and_together() {
    let shell = Shell::new();
    let json = shell.run("nqueens bench 8 9 --threads 1..3 --runs 2 --format json | tee a.json").exits(0).out;
    shell.run("nqueens bench --from a.json --format json").prints(&json);
    shell.run("iconv -t UTF-16 a.json | nqueens bench --from - --format json").prints(&json);

    shell.run(r#"sed 's/"processor": .*/"processor": "=<b>|c",/' a.json > b.json"#).exits(0);
    let table = shell.run("nqueens bench --from a.json b.json --format markdown --plot p.svg").exits(0).out;
    assert_eq!([table.matches("several machines").count(), table.matches(r"| =<b>\|c, b.json |").count()], [2, 6]);
    assert!(shell.read("p.svg").contains("n=9 (=&lt;b&gt;|c, b.json)"));
    shell.run("nqueens bench --from b.json --format csv | cut -d, -f12 | uniq").prints("processor\n'=<b>|c\n");

    shell.run("nqueens bench 8 --from a.json").fails(2, "cannot be used with");
    shell.run("nqueens count 8 --format json | nqueens bench --from -").fails(2, "not what bench --format json writes");
    shell.run(r#"sed 's/"speedup": .*/"speedup": 0,/' a.json | nqueens bench --from -"#).fails(2, "no run can have");
}

#[test]
fn released_fields_and_columns_keep_their_places() {
    let json = run("nqueens bench 8 --threads 2 --runs 2 --format json").exits(0).json();
    let fields = |object: &Value| Vec::from_iter(object.as_object().unwrap().keys().cloned()).join(",");
    assert!(fields(&json[0]).starts_with("n,count,workload,method,machine,results,"));
    assert!(fields(&json[0]["machine"]).starts_with("processor,cores,kernel,version,"));
    let result = &json[0]["results"][1];
    assert!(fields(result).starts_with("threads,seconds,median,spread,speedup,efficiency,serial_fraction,balance,"));
    assert!(result["cpu_seconds"][1].as_f64().unwrap() > 0.0 && result["lost"]["setup"].is_f64());
    run("nqueens bench 8 -t 1 --runs 1 --kernel scalar --depth 2 -f csv | cut -d, -f1-11 | sed -E 's/[0-9]+[.][0-9]{6}/S/g'").prints(
        "n,workload,method,kernel,threads,run,seconds,cpu_seconds,depth,tasks,share\n\
         8,count,backtrack,scalar,1,1,S,S,2,21,\n",
    );
}

#[test]
fn series_share_one_table_and_have_an_object_each() {
    let line = "nqueens bench 9 --method backtrack,split --depth 1,3 --threads 2 --runs 1 --warmup 0";
    let ran = run(&format!("{line} --kernel scalar,auto --format json")).exits(0);
    let json = ran.says("too few tasks: n=9 (backtrack, depth 1").says("has 5 for 2 threads").json();
    let series = json.as_array().unwrap().iter().map(|series| format!("{} {}", series["method"], series["depth"]));
    let expected = [r#""backtrack" 1"#, r#""backtrack" 3"#, r#""split" null"#].map(|series| [series; 2]).concat();
    assert_eq!(Vec::from_iter(series), expected);
    assert!(json[0]["machine"]["kernel"] == "scalar" && json[5]["count"] == "352");
    run(&format!("{line} --format markdown | grep '^|' | cut -d'|' -f2,3")).prints(
        " series | threads \n :-- | --: \n backtrack, depth 1 | 1 \n backtrack, depth 1 | 2 \n \
         backtrack, depth 3 | 1 \n backtrack, depth 3 | 2 \n split | 1 \n split | 2 \n",
    );
    for (flags, cause) in [
        ("8 --depth 0", "invalid value"),
        ("8 --depth 2 --method split", "for backtracking"),
        ("8 --weak=0", "above 0"),
        ("--weak", "required"),
        ("8 --plot - --trace -", "a file each"),
    ] {
        run(&format!("nqueens bench {flags}")).fails(2, cause);
    }
}

#[test]
fn a_weak_sweep_gives_shares_and_no_count() {
    let json =
        run("nqueens bench 14 --method backtrack --weak=1e-9 --threads 2 --runs 1 --format json").exits(0).json();
    let [one, two] = [0, 1].map(|index| json[0]["results"][index]["share"].as_f64().unwrap());
    assert!(json[0]["count"].is_null() && json[0]["weak"] == true && two == 2.0 * one);
}

#[test]
fn a_trace_has_a_track_a_worker_and_a_slice_a_task() {
    let trace = run("nqueens bench 10 --depth 2 --threads 3 --runs 1 --trace -").exits(0).json();
    let named = |name: &'static str| trace.as_array().unwrap().iter().filter(move |event| event["name"] == name);
    let tracks: Vec<_> = named("thread_name").map(|event| event["args"]["name"].as_str().unwrap()).collect();
    assert_eq!(tracks, ["caller", "worker 0", "worker 1", "worker 2"]);
    assert_eq!(["run", "build", "task"].map(|name| named(name).count()), [1, 1, 36]);
    let is_on_a_track = |event: &Value| named("thread_name").skip(1).any(|track| track["tid"] == event["tid"]);
    assert!(
        named("task")
            .all(|task| task["ph"] == "X" && task["ts"].is_f64() && task["dur"].is_f64() && is_on_a_track(task))
    );
}

#[test]
fn a_file_named_for_another_format_draws_a_warning() {
    let line = "nqueens bench 8 --threads 1 --runs 1";
    run(&format!("{line} --plot x.PNG --trace t.csv")).exits(0).says("name says .png").says("name says .csv");
    assert!(!run(&format!("{line} --plot x.svg --trace t.1")).exits(0).err.contains("its name says"));
}

/// A made-up series for a machine of 16 processors, which obeys Amdahl's law with a serial share of 5%.
fn made_up(n: usize) -> Value {
    let timing = |threads: u32| {
        let speedup = 1.0 / (0.05 + 0.95 / f64::from(threads));
        let median = n as f64 / speedup;
        json!({
            "threads": threads, "seconds": [median], "cpu_seconds": [median], "median": median, "spread": 0.0,
            "speedup": speedup, "efficiency": speedup / f64::from(threads), "balance": 1.0, "tasks": 1000,
            "share": 0.000_012_34, "lost": { "idle": 0.0, "setup": 0.0, "slower": 0.0 }, "preempted": 0.0,
        })
    };
    let machine = json!({ "processor": "p", "cores": 16, "physical_cores": 8, "kernel": "avx2", "version": "0" });
    json!({
        "n": n, "workload": "count", "method": "split", "machine": machine, "results": ([1, 2, 4, 8, 16].map(timing)),
        "weak": false, "pin_failed": false,
    })
}

fn show(report: Value, flags: &str) -> Ran {
    let shell = Shell::new();
    std::fs::write(shell.path("a.json"), report.to_string()).unwrap();
    shell.run(&format!("nqueens bench --from a.json {flags}")).exits(0)
}

#[test]
fn a_fit_is_shown_with_its_error_and_its_prediction_as_a_projection() {
    let note = "n=20: 5.00% ± 0.00% serial. Projection, not measured: a speed-up of 12.5 to 12.5 on 32 processors.\n";
    let mut series = made_up(20);
    assert!(
        ["text", "markdown"].iter().all(|format| show(json!([series]), &format!("-f {format}")).out.ends_with(note))
    );
    series["machine"]["cores"] = 2.into();
    assert!(!show(json!([series]), "").out.contains("Amdahl"));
    series["weak"] = true.into();
    assert!(show(json!([series]), "").out.ends_with(" 0.00123%\n"));
}

#[test]
fn other_load_and_a_failed_pin_are_told_and_a_clean_run_is_silent() {
    let mut series = made_up(20);
    assert_eq!(show(json!([series]), "").err, "");
    series["results"][4]["preempted"] = 0.3.into();
    show(json!([series]), "").says("other load: workers of n=20 on 16 thread(s) had no processor for 30%");
    series["machine"]["cores"] = 8.into();
    assert_eq!(show(json!([series]), "").err, "");
    series["pin_failed"] = true.into();
    show(json!([series]), "").says("--pin failed");
}

#[test]
fn a_plot_has_even_doublings_a_colour_a_series_and_its_legend_below() {
    let svg = show((10..22).map(made_up).collect(), "--plot -").out;
    // The attributes of a text begin with x and y.
    let places = |label: &str, axis: usize| -> Vec<u32> {
        let texts = svg.split("<text").skip(1).filter(|text| text.contains(label));
        texts.map(|text| text.split('"').nth(1 + 2 * axis).unwrap().parse().unwrap()).collect()
    };
    // The first of each is a speed-up.
    let [one, two, eight, sixteen] = [1, 2, 8, 16].map(|threads| places(&format!("\n{threads}\n"), 0)[1]);
    assert!(two > one && (two - one).abs_diff(sixteen - eight) <= 1);
    let (legend, foot) = ([places("\nn=", 1), places("8 physical core", 1)].concat(), places("\nthreads\n", 1)[0]);
    assert!(legend.len() == 13 && legend.iter().all(|&y| y > foot), "{legend:?}");
    let markers = svg.split("<polygon").skip(1).map(|marker| &marker.split_once("fill=\"").unwrap().1[..7]);
    assert_eq!(markers.collect::<HashSet<&str>>().len(), 12);
}
