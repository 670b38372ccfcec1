use crate::shell::{Shell, run};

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
    let stopped = shell.signal(line, "INT", || !shell.read("log").is_empty()).exits(130);
    assert!(stopped.json()[0]["results"][0]["seconds"][0].is_f64());
}
