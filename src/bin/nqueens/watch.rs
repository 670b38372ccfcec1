//! Turns signals, a time limit and a closed pipe into cancellation.

use std::{
    fs::File,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use nqueens::Cancel;

use crate::{
    outbox,
    output::{Pipe, is_output_closed},
    signals,
    status::{Status, is_cancellation},
    terminal::say,
};

const TICK: Duration = Duration::from_millis(20);

/// How the work ends when it is stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopPolicy {
    /// The work exists only for standard output, so it ends when nobody reads that.
    AtClosedPipe,
    /// The exit status is itself an answer, so a closed pipe changes nothing.
    DespiteClosedPipe,
    /// There is something to save or to report first.
    AfterSaving,
    /// A large file must reach the disk first.
    AfterSyncing,
}

#[derive(Clone)]
pub struct Watch {
    pub cancel: Cancel,
    is_pipe_closed: Arc<AtomicBool>,
    pipe: Arc<OnceLock<Option<Pipe>>>,
}

impl Watch {
    pub fn start(policy: StopPolicy, time_limit: Option<Duration>) -> Watch {
        let cancel = time_limit.map_or_else(Cancel::new, |limit| Cancel::new().after(limit));
        outbox::HURRY.get_or_init(|| cancel.clone());
        let watch = Watch { cancel, is_pipe_closed: Arc::default(), pipe: Arc::default() };
        let shared = watch.clone();
        // Where no thread is to be had, signals keep their usual effect, and a ledger survives that too.
        if thread::Builder::new().stack_size(64 << 10).spawn(move || shared.keep(policy)).is_ok() {
            signals::catch();
        }
        watch
    }

    /// Sees to it that boards on their way to a slow reader do not hold up a stop.
    pub fn look_after(&self, output: &File) {
        self.pipe.get_or_init(|| Pipe::widen(output));
    }

    /// Returns when more boards can be written without holding up a stop, or when the work is cancelled.
    pub fn wait_for_reader(&self) {
        let Some(Some(pipe)) = self.pipe.get() else { return };
        while pipe.is_full_socket() && !self.cancel.is_cancelled() {}
    }

    fn make_room_if_cancelled(&self) {
        if let (Some(Some(pipe)), true) = (self.pipe.get(), self.cancel.is_cancelled()) {
            pipe.make_room();
        }
    }

    fn keep(&self, policy: StopPolicy) {
        while self.status() == Status::Incomplete {
            thread::sleep(TICK);
            self.make_room_if_cancelled();
            self.is_pipe_closed.store(policy == StopPolicy::AtClosedPipe && is_output_closed(), Ordering::Relaxed);
        }
        self.cancel.cancel();
        self.make_room_if_cancelled();
        // The main thread may be stuck in a read or a write.
        thread::sleep(Duration::from_millis(match policy {
            StopPolicy::AtClosedPipe | StopPolicy::DespiteClosedPipe => 400,
            StopPolicy::AfterSaving => 1800,
            StopPolicy::AfterSyncing => 20_000,
        }));
        signals::die_if_interrupted_at_terminal();
        std::process::exit(self.status().code().into());
    }

    /// For work that stops now. With no signal and no closed pipe, it can only be the time limit.
    fn status(&self) -> Status {
        match signals::caught() {
            Some(signal) => Status::Signalled(signal),
            None if self.is_pipe_closed.load(Ordering::Relaxed) => Status::Done,
            None => Status::Incomplete,
        }
    }

    /// Says why the work stopped, with `detail` after it, and returns the status for that.
    pub fn stopped(&self, detail: &str) -> Status {
        let status = self.status();
        match status {
            Status::Incomplete => say(format_args!("stopped at the time limit{detail}")),
            Status::Signalled(_) => say(format_args!("interrupted{detail}")),
            _ => {}
        }
        status
    }

    /// Takes a cancellation for the end that it is, rather than for an error.
    pub fn finish(&self, result: anyhow::Result<Status>, detail: &str) -> anyhow::Result<Status> {
        match result {
            Err(error) if is_cancellation(&error) => Ok(self.stopped(detail)),
            result => result,
        }
    }
}
