//! A count that needs no disk: a ledger comes in, and the lines that it lacks go out.

use std::{
    io::{Read, Write},
    path::Path,
    time::{Duration, Instant},
};

use crate::{
    base::Error,
    ledger::{Chronicle, Job, LedgerText, Scope, Start, elapsed},
    run::{Finished, Options, Schedule},
};

/// So that the reader knows that we are alive, and we soon learn that it has gone.
const BLANK_LINE_EVERY: Duration = Duration::from_millis(500);

/// Reads a ledger to its end, and counts the tasks that it lacks. It writes the header, and then each new line as it is
/// made, with blank lines between. This is the other end of [`Count::run_via`](crate::Count::run_via).
pub fn count_piped(input: impl Read, mut output: impl Write, options: &Options) -> Result<(), Error> {
    let (start, path, isa) = (Start::now(), Path::new("standard input"), options.kernel.isa()?);
    let text = LedgerText::new(path, input)?;
    let header = text.header()?.ok_or_else(|| text.refused())?;
    let (contents, is_independent) = (text.read(&header)?, header.scope.is_independent);
    let scopes = contents.scopes().into_iter().filter(|scope| scope.is_independent == is_independent).collect();
    let job = Job::resume(path, &header, scopes, &contents)?;
    let engine = job.engine(isa);
    let schedule = Schedule::new(&*engine, &job.todo(), options)?;
    let (earlier, scope) = (elapsed(&contents.entries), Scope { shard: None, ..header.scope });
    let mut chronicle = Chronicle::new(start, earlier, isa.kernel(), schedule.threads, scope);

    output.write_all(job.header().line().as_bytes())?;
    let (seed, mut sent_at) = (header.seed(), Instant::now());
    let mut send = |finished: &[Finished], is_last: bool| {
        // The newline parts the first of them from whatever else has written to the same stream.
        let mut lines = String::from("\n");
        lines.extend(finished.iter().map(|&task| chronicle.record(task, job.plan.costs()).line(seed)));
        lines.extend(chronicle.entries(is_last).iter().map(|entry| entry.line(seed)));
        if lines != "\n" || sent_at.elapsed() >= BLANK_LINE_EVERY {
            output.write_all(lines.as_bytes()).and_then(|()| output.flush())?;
            sent_at = Instant::now();
        }
        Ok(())
    };
    let outcome = schedule.run(options, |finished| send(finished, false));
    outcome.and(send(&[], true))
}
