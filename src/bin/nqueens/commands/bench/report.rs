//! A sweep as a table, CSV or JSON.

use comfy_table::{CellAlignment, Table, presets};
use nqueens::{Scaling, Timing};
use serde_json::{Value, json};

use crate::terminal::human;

/// The machine that was measured.
pub struct Host {
    pub processor: String,
    pub cores: usize,
}

impl Host {
    pub fn detect() -> Host {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Host { processor: model.unwrap_or(std::env::consts::ARCH).to_owned(), cores }
    }

    pub fn describe(&self, Scaling { workload, method, kernel, .. }: &Scaling) -> String {
        format!("{workload}, {method} method, {kernel} kernel; {}, {} processor(s)", self.processor, self.cores)
    }
}

pub fn table(results: &[Scaling], host: &Host) -> String {
    let one = |scaling: &Scaling| {
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(["threads", "runs", "median", "spread", "speed-up", "efficiency", "serial", "balance"]);
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        table.add_rows(scaling.timings.iter().map(|timing| {
            [
                timing.threads.to_string(),
                timing.seconds.len().to_string(),
                human(timing.median),
                percent(timing.spread),
                format!("{:.2}", timing.speedup),
                percent(timing.efficiency),
                timing.serial_fraction.map_or("-".into(), percent),
                percent(timing.balance),
            ]
        }));
        table.column_iter_mut().for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        format!("n={} ({} solutions): {}\n{}\n", scaling.n, scaling.count, host.describe(scaling), table.trim_fmt())
    };
    results.iter().map(one).collect::<Vec<String>>().join("\n")
}

/// Every field is a number or one of our own words, so none needs quoting.
pub fn csv(results: &[Scaling]) -> String {
    let mut text = String::from("n,workload,method,kernel,threads,run,seconds\n");
    for Scaling { n, workload, method, kernel, timings, .. } in results {
        for Timing { threads, seconds, .. } in timings {
            for (run, seconds) in (1..).zip(seconds) {
                text += &format!("{n},{workload},{method},{kernel},{threads},{run},{seconds:.6}\n");
            }
        }
    }
    text
}

pub fn json(results: &[Scaling], host: &Host) -> String {
    let timing = |timing: &Timing| {
        json!({
            "threads": timing.threads, "seconds": timing.seconds, "median": timing.median, "spread": timing.spread,
            "speedup": timing.speedup, "efficiency": timing.efficiency, "serial_fraction": timing.serial_fraction,
            "balance": timing.balance,
        })
    };
    let size = |scaling: &Scaling| {
        json!({
            "n": scaling.n,
            "count": scaling.count.to_string(),
            "workload": scaling.workload.to_string(),
            "method": scaling.method.to_string(),
            "machine": {
                "processor": host.processor, "cores": host.cores, "kernel": scaling.kernel.to_string(),
                "version": env!("CARGO_PKG_VERSION"),
            },
            "results": scaling.timings.iter().map(timing).collect::<Value>(),
        })
    };
    format!("{:#}\n", results.iter().map(size).collect::<Value>())
}
