//! The results as CSV, with a row for each run.

use anyhow::Result;
use serde_json::json;

use super::report::Series;
use crate::commands::table::as_csv;

pub fn csv(report: &[Series]) -> Result<String> {
    let mut text = String::new();
    for Series { n, workload, method, machine, depth, results, .. } in report {
        for timing in results {
            for (run, (seconds, cpu_seconds)) in (1..).zip(timing.seconds.iter().zip(&timing.cpu_seconds)) {
                let row = json!({
                    "n": n, "workload": workload, "method": method, "kernel": machine.kernel,
                    "threads": timing.threads, "run": run,
                    "seconds": format!("{seconds:.6}"), "cpu_seconds": format!("{cpu_seconds:.6}"),
                    "depth": depth, "tasks": timing.tasks, "share": timing.share, "processor": machine.processor,
                });
                text += &as_csv(&row, text.is_empty())?;
            }
        }
    }
    Ok(text)
}
