//! What casts doubt on the results.

use nqueens::Timing;

use super::report::Series;

/// Runs that differ by more than this share of their median are noisy.
const NOISY: f64 = 0.1;
/// Workers that go without a processor for more than this share of their time were disturbed.
const DISTURBED: f64 = 0.05;
/// Workers end about half a task apart, so with fewer tasks each, over a tenth of their time is lost.
const FEWEST_TASKS_A_THREAD: usize = 4;

pub fn about(report: &[Series]) -> Vec<String> {
    let mut warnings = Vec::new();
    if report.iter().any(|series| series.pin_failed) {
        warnings.push("--pin failed: the system refused to pin some workers, and they ran unpinned".into());
    }
    for all in report.chunk_by(|a, b| a.table() == b.table()) {
        warnings.extend(all.iter().filter_map(|series| too_few_tasks(series, &series.name(all))));
        warnings.extend(other_load(all).into_iter().chain(noise(all)));
    }
    warnings
}

fn too_few_tasks(series: &Series, name: &str) -> Option<String> {
    let is_short = |timing: &&Timing| timing.threads > 1 && timing.tasks < FEWEST_TASKS_A_THREAD * timing.threads;
    let Timing { tasks, threads, .. } = series.results.iter().find(is_short)?;
    let fix = match series {
        Series { depth: Some(_), .. } => "a greater --depth",
        Series { weak: true, .. } => "a longer --weak=SECONDS or another N",
        _ => "a larger N",
    };
    Some(format!("too few tasks: {name} has {tasks} for {threads} threads, so workers will idle; use {fix}"))
}

fn other_load(all: &[Series]) -> Option<String> {
    // More threads than processors take them from each other.
    let preempted = |series: &Series, timing: &Timing| {
        if timing.threads <= series.machine.processors { timing.preempted } else { 0.0 }
    };
    let (runs, share) = worst(all, preempted)?;
    (share > DISTURBED).then(|| {
        let percent = 100.0 * share;
        format!("other load: workers of {runs} had no processor for {percent:.0}% of their time; use an idle machine")
    })
}

fn noise(all: &[Series]) -> Option<String> {
    let (runs, spread) = worst(all, |_, timing| timing.spread)?;
    (spread > NOISY)
        .then(|| format!("noisy: runs of {runs} differ by {:.0}%; use a larger N or an idle machine", 100.0 * spread))
}

/// Names the runs with the greatest value, and gives it.
fn worst(all: &[Series], value: impl Fn(&Series, &Timing) -> f64) -> Option<(String, f64)> {
    let timings = all.iter().flat_map(|series| series.results.iter().map(move |timing| (series, timing)));
    let (series, timing) = timings.max_by(|a, b| value(a.0, a.1).total_cmp(&value(b.0, b.1)))?;
    Some((format!("{} on {} thread(s)", series.name(all), timing.threads), value(series, timing)))
}
