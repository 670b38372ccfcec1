//! Writes to standard error on a thread of its own.
//!
//! A write blocks for as long as a terminal is paused with Ctrl-S, or a pipe is full. The thread that reports progress
//! is also the one that saves, so it must not be the one that waits.

use std::{
    sync::{
        LazyLock, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use crossbeam::{
    atomic::AtomicCell,
    channel::{RecvTimeoutError, Sender, bounded, unbounded},
};
use nqueens::Cancel;

/// A write that has lasted this long is blocked.
const PATIENCE: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(20);

type Write = Box<dyn FnOnce() + Send>;

static OUTBOX: LazyLock<Sender<Write>> = LazyLock::new(start_writing);
static WRITING_SINCE: AtomicCell<Option<Instant>> = AtomicCell::new(None);
static UNWRITTEN_MESSAGES: AtomicUsize = AtomicUsize::new(0);
/// Once this is cancelled, not even a message is worth waiting for.
pub static HURRY: OnceLock<Cancel> = OnceLock::new();

/// Where no thread is to be had, the channel is closed.
fn start_writing() -> Sender<Write> {
    let (outbox, writes) = unbounded::<Write>();
    let _ = thread::Builder::new().stack_size(256 << 10).spawn(move || {
        for write in writes {
            WRITING_SINCE.store(Some(Instant::now()));
            write();
            WRITING_SINCE.store(None);
        }
    });
    outbox
}

/// Has `write` done in its turn, and returns at once.
pub fn post(write: impl FnOnce() + Send + 'static) {
    OUTBOX.send(Box::new(write)).unwrap_or_else(|unsent| unsent.0());
}

/// Likewise, for what must be written before the program ends.
pub fn post_message(write: impl FnOnce() + Send + 'static) {
    UNWRITTEN_MESSAGES.fetch_add(1, Ordering::Relaxed);
    post(write);
    post(|| _ = UNWRITTEN_MESSAGES.fetch_sub(1, Ordering::Relaxed));
}

pub fn is_blocked() -> bool {
    WRITING_SINCE.load().is_some_and(|since| since.elapsed() > PATIENCE)
}

/// Waits until all is written, so that it comes before what goes to standard output next; but not for a blocked write.
pub fn settle() {
    wait_unless(is_blocked);
}

/// Waits until every message is written.
pub fn deliver() {
    let may_leave = || UNWRITTEN_MESSAGES.load(Ordering::Relaxed) == 0 || HURRY.get().is_some_and(Cancel::is_cancelled);
    wait_unless(|| is_blocked() && may_leave());
}

fn wait_unless(gives_up: impl Fn() -> bool) {
    if LazyLock::get(&OUTBOX).is_some() {
        let (last, is_reached) = bounded::<()>(0);
        post(move || drop(last));
        while !gives_up() && is_reached.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {}
    }
}
