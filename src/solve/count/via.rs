//! A count whose ledger is here, and whose tasks are computed by another process, such as one on another host.

use std::{
    io::{self, BufReader, ErrorKind, Write},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crossbeam::channel::bounded;

use super::{Count, Counted};
use crate::{
    base::Error,
    ledger::{Entry, Header, Job, Ledger, Pulse, elapsed, read_line},
    run::{Finished, Meter, Options, Progress},
    simd::Kernel,
};

const TICK: Duration = Duration::from_millis(25);
const MOST_LINES_A_TICK: usize = 1 << 14;

impl Count {
    /// Like [`run`](Count::run), but `command` computes the tasks. It must lead to [`count_piped`](crate::count_piped),
    /// and is killed when this returns. Each record goes into the ledger as it arrives, so if the command ends early or
    /// is silent for as long as `patience`, which are each an [`Error::Io`], the next run does only what is missing.
    pub fn run_via(&self, command: &mut Command, patience: Duration, options: &Options) -> Result<Counted, Error> {
        let path = self.ledger.as_ref().ok_or_else(|| Error::Invalid("the records need a ledger to go to".into()))?;
        let (ledger, mut job) = self.resume_or_plan(&self.validate(options)?, options)?;
        self.validate_shard(job.shard())?;
        let reused = job.reuse(&self.reuse, options)?;
        let mut ledger = ledger.map_or_else(|| Ledger::create(path, &job, options), Ok)?;
        reused.into_iter().for_each(|record| ledger.add(record));
        // From here on, these are the tasks that it still lacks.
        ledger.suspects = job.todo().into_iter().collect();
        let mut outcome = Ok(());
        if !ledger.suspects.is_empty() {
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
            outcome = receive(&mut child, &job, &mut ledger, patience, options);
            let _ = child.kill().and_then(|()| child.wait());
        }
        ledger.close(options).and(outcome)?;
        drop(ledger);
        // Nothing is left but to add up. The threads and the kernel were meant for the other end.
        let mut here = options.without_progress().kernel(Kernel::Auto);
        here.threads = None;
        Count { reuse: Vec::new(), ..self.clone() }.run(&here)
    }
}

fn receive(
    child: &mut Child,
    job: &Job,
    ledger: &mut Ledger,
    patience: Duration,
    options: &Options,
) -> Result<(), Error> {
    let (header, seed) = (job.header().line(), job.header().seed());
    let mut request: String = job.scopes.iter().map(|&scope| Header::new(&job.grid, &job.plan, scope).line()).collect();
    request.extend(ledger.entries().iter().filter(|entry| entry.record().is_some()).map(|entry| entry.line(seed)));
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let (sender, lines) = bounded(MOST_LINES_A_TICK);
    // Either pipe may block for ever. A last line without its end is left out.
    let reader = thread::Builder::new().spawn(move || {
        let _ = input.write_all(request.as_bytes());
        drop(input);
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        while read_line(&mut output, &mut line, |_| ()).unwrap_or(false) && sender.send(line.clone()).is_ok() {}
    })?;

    let (start, earlier) = (Instant::now(), elapsed(ledger.entries()));
    let mut meter = Meter::new(job.plan.costs(), &job.tasks, &job.todo());
    let (mut has_answered, mut heard_at, mut last_pulse) = (false, start, None);
    let outcome = loop {
        let status = child.try_wait()?.filter(|_| reader.is_finished());
        thread::sleep(TICK);
        let mut finished = Vec::new();
        for line in lines.try_iter().take(MOST_LINES_A_TICK) {
            // Only the header shows that it builds the plan as we do. A login may have left words in front of it.
            has_answered |= line.trim_ascii_end().ends_with(header.trim_end().as_bytes());
            if !has_answered {
                continue;
            }
            heard_at = Instant::now();
            let Some(entry) = Entry::parse(seed, line.trim_ascii()) else { continue };
            match &entry {
                Entry::Record(new)
                    if new.is_independent == job.is_independent() && ledger.suspects.contains(&new.task) =>
                {
                    finished.push(Finished { task: new.task, count: new.count });
                }
                Entry::Pulse(run, pulse) => last_pulse = Some((*run, **pulse)),
                Entry::Run(..) => {}
                _ => continue,
            }
            ledger.add(entry);
        }
        ledger.save_if_due(options)?;
        options.report(&Progress { elapsed: earlier + start.elapsed(), ..meter.advance(&finished) });
        let has_ended = last_pulse.is_some_and(|(_, pulse)| pulse.is_last);
        let (kind, cause) = match status {
            _ if ledger.suspects.is_empty() && has_ended => break Ok(()),
            _ if options.cancel.is_cancelled() => break Err(Error::Cancelled),
            Some(status) => (ErrorKind::UnexpectedEof, format!("ended early, with {status}")),
            None if heard_at.elapsed() > patience => (ErrorKind::TimedOut, format!("was silent for {patience:?}")),
            None => continue,
        };
        let lost = io::Error::new(kind, format!("the count at the other end {cause}"));
        break if ledger.suspects.is_empty() { Ok(()) } else { Err(lost.into()) };
    };
    // A run that is lost cannot say so, and would pass for running.
    if let Some((run, pulse)) = last_pulse.filter(|(_, pulse)| !pulse.is_last) {
        ledger.add(Entry::Pulse(run, Box::new(Pulse { is_last: true, ..pulse })));
    }
    outcome
}
