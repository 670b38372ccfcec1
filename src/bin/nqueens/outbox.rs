//! Writes to standard error on a thread of its own.
//!
//! A write blocks for as long as a terminal is paused with Ctrl-S, or a pipe is full. The thread that reports progress
//! is also the one that saves, so it must not be the one that waits.

use std::{
    collections::VecDeque,
    sync::{Condvar, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError},
    thread,
    time::{Duration, Instant},
};

use nqueens::Cancel;

/// A write that has lasted this long is blocked.
const PATIENCE: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(20);

static OUTBOX: Mutex<Outbox> = Mutex::new(Outbox { waiting: VecDeque::new(), messages: 0, writing_since: None });
static CHANGED: Condvar = Condvar::new();
static HAS_THREAD: LazyLock<bool> =
    LazyLock::new(|| thread::Builder::new().stack_size(256 << 10).spawn(write_for_ever).is_ok());
static HURRY: OnceLock<Cancel> = OnceLock::new();

struct Outbox {
    waiting: VecDeque<(Kind, Box<dyn FnOnce() + Send>)>,
    /// Those waiting, and any being written.
    messages: usize,
    writing_since: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The program waits for it before it ends.
    Message,
    /// It is of no use later.
    Progress,
}

impl Outbox {
    fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.writing_since.is_none()
    }

    fn is_blocked(&self) -> bool {
        self.writing_since.is_some_and(|since| since.elapsed() > PATIENCE)
    }
}

fn outbox() -> MutexGuard<'static, Outbox> {
    OUTBOX.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_until(is_over: impl Fn(&Outbox) -> bool) -> MutexGuard<'static, Outbox> {
    let mut outbox = outbox();
    while !is_over(&outbox) {
        outbox = CHANGED.wait_timeout(outbox, TICK).unwrap_or_else(PoisonError::into_inner).0;
    }
    outbox
}

fn write_for_ever() {
    loop {
        let idle = CHANGED.wait_while(outbox(), |outbox| outbox.waiting.is_empty());
        let mut next = idle.unwrap_or_else(PoisonError::into_inner);
        let Some((kind, write)) = next.waiting.pop_front() else { continue };
        next.writing_since = Some(Instant::now());
        drop(next);
        write();
        let mut written = outbox();
        written.writing_since = None;
        written.messages -= usize::from(kind == Kind::Message);
        CHANGED.notify_all();
    }
}

/// Has `write` done in its turn, and returns at once.
pub fn post(kind: Kind, write: impl FnOnce() + Send + 'static) {
    if !*HAS_THREAD {
        return write();
    }
    let mut outbox = outbox();
    outbox.messages += usize::from(kind == Kind::Message);
    outbox.waiting.push_back((kind, Box::new(write)));
    CHANGED.notify_all();
}

pub fn is_blocked() -> bool {
    outbox().is_blocked()
}

/// Waits until all is written, so that it comes before what goes to standard output next; but not for a blocked write.
pub fn settle() {
    drop(wait_until(|outbox| outbox.is_idle() || outbox.is_blocked()));
}

/// Waits until every message is written. Once the work is cancelled, it no longer waits for a blocked write.
pub fn deliver() {
    let is_in_a_hurry = || HURRY.get().is_some_and(Cancel::is_cancelled);
    drop(wait_until(|outbox| outbox.is_idle() || outbox.is_blocked() && (outbox.messages == 0 || is_in_a_hurry())));
}

pub fn hurry_on(cancel: Cancel) {
    HURRY.get_or_init(|| cancel);
}
