//! One run in Chrome's Trace Event Format: a track for each worker, and a slice for each task or build.

use std::{
    io::{BufWriter, Write},
    slice,
    time::Duration,
};

use anyhow::Result;
use nqueens::Slice;
use serde::{Serialize, Serializer};

use super::report::{Series, describe};

const PROCESS: u32 = 1;
/// Holds the whole run, so that the set-up around the workers' slices shows.
const CALLER: usize = 1;
const FIRST_WORKER: usize = 2;

#[derive(Serialize)]
struct Event {
    name: &'static str,
    pid: u32,
    tid: usize,
    #[serde(flatten)]
    phase: Phase,
}

/// Times are in microseconds.
#[derive(Serialize)]
#[serde(tag = "ph")]
enum Phase {
    #[serde(rename = "M")]
    Metadata { args: Name },
    #[serde(rename = "X")]
    Complete {
        ts: f64,
        dur: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        args: Option<Task>,
    },
}

#[derive(Serialize)]
struct Name {
    name: String,
}

#[derive(Serialize)]
struct Task {
    task: usize,
}

/// `slices` are of the last run of `series`. The events are streamed, for there may be a million.
pub fn write(slices: &[Slice], series: &Series, output: impl Write) -> Result<()> {
    let timing = series.results.last().expect("a series has its baseline");
    let wall = Duration::from_secs_f64(*timing.seconds.last().expect("a timing has a run"));
    let title =
        format!("nqueens n={} on {} thread(s): {}", series.n, timing.threads, describe(slice::from_ref(series)));
    let opening = [
        naming("process_name", CALLER, title),
        naming("thread_name", CALLER, "caller".into()),
        lasting("run", CALLER, Duration::ZERO, wall, None),
    ];
    let workers =
        (0..timing.threads).map(|worker| naming("thread_name", FIRST_WORKER + worker, format!("worker {worker}")));
    let steps = slices.iter().map(|slice| {
        let name = if slice.is_build { "build" } else { "task" };
        lasting(name, FIRST_WORKER + slice.worker, slice.start, slice.end, Some(Task { task: slice.task }))
    });
    let mut output = BufWriter::new(output);
    let events = opening.into_iter().chain(workers).chain(steps);
    // As an I/O error again, so that a closed pipe is known for one.
    serde_json::Serializer::new(&mut output).collect_seq(events).map_err(std::io::Error::from)?;
    writeln!(output)?;
    Ok(output.flush()?)
}

fn naming(what: &'static str, tid: usize, name: String) -> Event {
    Event { name: what, pid: PROCESS, tid, phase: Phase::Metadata { args: Name { name } } }
}

fn lasting(name: &'static str, tid: usize, start: Duration, end: Duration, args: Option<Task>) -> Event {
    let [ts, dur] = [start, end - start].map(|time| time.as_nanos() as f64 / 1000.0);
    Event { name, pid: PROCESS, tid, phase: Phase::Complete { ts, dur, args } }
}
