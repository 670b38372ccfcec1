//! The results as CSV or JSON.

use anyhow::Result;
use serde::Serialize;

use super::report::Series;

/// Those of [`Row`]. The csv crate would write them only before a first row, and an interrupted sweep may have none.
const COLUMNS: [&str; 11] =
    ["n", "workload", "method", "kernel", "threads", "run", "seconds", "cpu_seconds", "depth", "tasks", "share"];

#[derive(Serialize)]
struct Row<'a> {
    n: usize,
    workload: &'a str,
    method: &'a str,
    kernel: &'a str,
    threads: usize,
    run: usize,
    seconds: String,
    cpu_seconds: String,
    depth: Option<usize>,
    tasks: usize,
    share: Option<f64>,
}

pub fn csv(report: &[Series]) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for series in report {
        for timing in &series.results {
            for (run, (seconds, cpu_seconds)) in (1..).zip(timing.seconds.iter().zip(&timing.cpu_seconds)) {
                writer.serialize(Row {
                    n: series.n,
                    workload: &series.workload,
                    method: &series.method,
                    kernel: &series.machine.kernel,
                    threads: timing.threads,
                    run,
                    seconds: format!("{seconds:.6}"),
                    cpu_seconds: format!("{cpu_seconds:.6}"),
                    depth: series.depth,
                    tasks: timing.tasks,
                    share: timing.share,
                })?;
            }
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

pub fn json(report: &[Series]) -> Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}
