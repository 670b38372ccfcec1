//! The results as CSV or JSON.

use anyhow::Result;
use serde::Serialize;

use super::report::Series;
use crate::commands::table::as_csv_text;

/// Those of [`Row`]. The csv crate would write them only before a first row, and an interrupted sweep may have none.
const COLUMNS: [&str; 12] = [
    "n",
    "workload",
    "method",
    "kernel",
    "threads",
    "run",
    "seconds",
    "cpu_seconds",
    "depth",
    "tasks",
    "share",
    "processor",
];

#[derive(Serialize)]
struct Row {
    n: usize,
    workload: String,
    method: String,
    kernel: String,
    threads: usize,
    run: usize,
    seconds: String,
    cpu_seconds: String,
    depth: Option<usize>,
    tasks: usize,
    share: Option<f64>,
    processor: String,
}

pub fn csv(report: &[Series]) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for series in report {
        for timing in &series.results {
            for (run, (seconds, cpu_seconds)) in (1..).zip(timing.seconds.iter().zip(&timing.cpu_seconds)) {
                writer.serialize(Row {
                    n: series.n,
                    workload: as_csv_text(&series.workload),
                    method: as_csv_text(&series.method),
                    kernel: as_csv_text(&series.machine.kernel),
                    threads: timing.threads,
                    run,
                    seconds: format!("{seconds:.6}"),
                    cpu_seconds: format!("{cpu_seconds:.6}"),
                    depth: series.depth,
                    tasks: timing.tasks,
                    share: timing.share,
                    processor: as_csv_text(&series.machine.processor),
                })?;
            }
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

pub fn json(report: &[Series]) -> Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}
