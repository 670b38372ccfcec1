//! Reads the JSON of earlier sweeps.

use std::{
    io::BufReader,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use nqueens::Timing;

use super::report::Series;
use crate::{
    output::{input_name, open_input},
    sizes::THREADS,
};

/// The series of all the files, with those that share a table side by side.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Series>> {
    let mut report = Vec::new();
    for path in paths {
        report.extend(read(path).with_context(|| input_name(path))?);
    }
    report.sort_by_key(Series::table);
    Ok(report)
}

fn read(path: &Path) -> Result<Vec<Series>> {
    let text = BufReader::new(DecodeReaderBytes::new(open_input(path)?));
    let mut report: Vec<Series> =
        serde_json::from_reader(text).context("this is not what bench --format json writes")?;
    ensure!(!report.is_empty(), "it has no finished run");
    for series in &mut report {
        let is_sound = !series.results.is_empty() && series.results.iter().all(is_plausible);
        ensure!(is_sound, "n={} lacks runs, or has threads, times or speed-ups that no run can have", series.n);
        series.file = Some(input_name(path));
        series.fit_amdahl();
    }
    Ok(report)
}

/// Logarithmic axes have no place for 0, and a tick for every doubling.
fn is_plausible(timing: &Timing) -> bool {
    let mut figures = timing.seconds.iter().chain([&timing.median, &timing.speedup, &timing.efficiency]);
    (1..=THREADS.most).contains(&timing.threads)
        && !timing.seconds.is_empty()
        && figures.all(|figure| (1e-9..1e9).contains(figure))
}
