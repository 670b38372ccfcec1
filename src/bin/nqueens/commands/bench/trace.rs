//! One run in Chrome's Trace Event Format: a track for each worker, and a slice for each task or build.

use std::{
    io::{BufWriter, Write},
    slice,
    time::Duration,
};

use anyhow::Result;
use nqueens::Slice;
use serde::Serializer;
use serde_json::{Value, json};

use super::report::{Series, describe};

const NANOSECONDS_A_UNIT: f64 = 1000.0;
const PROCESS: u32 = 1;
/// Holds the whole run, so that the set-up around the workers' slices shows.
const CALLER: usize = 1;
const FIRST_WORKER: usize = 2;

/// `slices` are of the last run of `series`. The events are streamed, for there may be a million.
pub fn write(slices: &[Slice], series: &Series, output: impl Write) -> Result<()> {
    let timing = series.results.last().expect("a series has its baseline");
    let wall = Duration::from_secs_f64(*timing.seconds.last().expect("a timing has a run"));
    let title =
        format!("nqueens n={} on {} thread(s): {}", series.n, timing.threads, describe(slice::from_ref(series)));
    let opening = [
        naming("process_name", CALLER, &title),
        naming("thread_name", CALLER, "caller"),
        lasting("run", CALLER, Duration::ZERO, wall),
    ];
    let workers =
        (0..timing.threads).map(|worker| naming("thread_name", FIRST_WORKER + worker, &format!("worker {worker}")));
    let steps = slices.iter().map(|slice| {
        let name = if slice.is_build { "build" } else { "task" };
        let mut event = lasting(name, FIRST_WORKER + slice.worker, slice.start, slice.end);
        event["args"] = json!({ "task": slice.task });
        event
    });
    let mut output = BufWriter::new(output);
    let events = opening.into_iter().chain(workers).chain(steps);
    // As an I/O error again, so that a closed pipe is known for one.
    serde_json::Serializer::new(&mut output).collect_seq(events).map_err(std::io::Error::from)?;
    writeln!(output)?;
    Ok(output.flush()?)
}

fn naming(what: &str, thread: usize, name: &str) -> Value {
    json!({ "name": what, "pid": PROCESS, "tid": thread, "ph": "M", "args": { "name": name } })
}

fn lasting(name: &str, thread: usize, start: Duration, end: Duration) -> Value {
    let [start, length] = [start, end - start].map(|time| time.as_nanos() as f64 / NANOSECONDS_A_UNIT);
    json!({ "name": name, "pid": PROCESS, "tid": thread, "ph": "X", "ts": start, "dur": length })
}
