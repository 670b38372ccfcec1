//! How work is run. None of it changes a result.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use derive_setters::Setters;

use crate::{
    base::{Cancel, Error, Timeline},
    board::Board,
    simd::Kernel,
};

const MOST_THREADS: usize = 4096;

type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// Threads, kernel, cancellation and reporting, for any operation.
///
/// ```
/// use nqueens::{Board, Count, Kernel, Options};
///
/// let options = Options::new()
///     .threads(2)
///     .kernel(Kernel::Scalar)
///     .on_progress(|progress| eprintln!("{:.0}%", 100.0 * progress.done));
/// assert_eq!(Count::new(Board::new(10)?).total(&options)?, 724);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Default, Setters, derive_more::Debug)]
#[debug("Options {{ threads: {threads:?}, kernel: {kernel}, .. }}")]
#[setters(strip_option)]
pub struct Options {
    /// Uses exactly this many workers, from 1 to 4096. The default is `RAYON_NUM_THREADS`, else the processors that
    /// affinity and container quota allow; it shrinks, with a note, where memory is short.
    ///
    /// Inside a rayon pool, the default is that pool, and no thread is started. The calling thread then works too, and
    /// reports progress between its tasks. A stream that is moved out of the pool is left to its reader alone.
    pub(crate) threads: Option<usize>,
    /// Forces an instruction set.
    pub(crate) kernel: Kernel,
    /// Stops the work when `cancel` fires.
    pub(crate) cancel: Cancel,
    /// Keeps each worker on one of the processors that this process may use, physical cores before their siblings.
    /// The threads of a caller's rayon pool, and those of a [`Batch`](crate::Batch), are left as they are.
    pub(crate) pin: bool,
    #[setters(skip)]
    pub(crate) timeline: Option<Arc<Timeline>>,
    #[setters(skip)]
    on_progress: Callback<Progress>,
    #[setters(skip)]
    on_note: Callback<str>,
}

/// How far an operation has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. Tasks are weighted by their cost.
    pub done: f64,
    /// Time spent, with that of earlier runs on the same ledger.
    pub elapsed: Duration,
    /// Time left at the pace of this run, once there is a pace. A colour split starts from the pace that its plan expects.
    pub left: Option<Duration>,
    /// How many tasks are done, and how many there are, where the work is a count or an audit.
    pub tasks: Option<(usize, usize)>,
    /// Whether any of the work has been done in this run.
    pub has_advanced: bool,
}

impl Progress {
    /// `done` now, in a run that began at `done_before` and has lasted `running`.
    pub(crate) fn new(done: f64, done_before: f64, running: Duration) -> Progress {
        let left = Duration::try_from_secs_f64(running.as_secs_f64() * (1.0 - done) / (done - done_before)).ok();
        Progress { done, elapsed: running, left, tasks: None, has_advanced: done > done_before }
    }
}

impl Options {
    /// All processors, the fastest kernel, and no reporting.
    pub fn new() -> Options {
        Options::default()
    }

    /// Calls `report` often while work goes on, on the thread that asked for the work. That thread also saves the
    /// ledger, so `report` should not wait.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Options {
        Options { on_progress: Some(Arc::new(report)), ..self }
    }

    /// Calls `report` with what a person should know but is no error, such as a damaged record that will be redone.
    #[must_use]
    pub fn on_note(self, report: impl Fn(&str) + Send + Sync + 'static) -> Options {
        Options { on_note: Some(Arc::new(report)), ..self }
    }

    pub(crate) fn report(&self, progress: &Progress) {
        self.on_progress.iter().for_each(|report| report(progress));
    }

    /// For a step of some work, whose progress runs from 0 to 1 while that of the work runs `from` one share `to` another.
    /// The time is that since the outermost part was made.
    pub(crate) fn part(&self, from: f64, to: f64) -> Options {
        let (whole, began) = (self.clone(), Instant::now());
        self.clone().on_progress(move |step| {
            whole.report(&Progress::new(from + (to - from) * step.done.clamp(0.0, 1.0), 0.0, began.elapsed()));
        })
    }

    /// Reports the progress of a [`part`](Options::part).
    pub(crate) fn reach(&self, done: f64) {
        self.report(&Progress::new(done, 0.0, Duration::ZERO));
    }

    pub(crate) fn note(&self, note: &str) {
        self.on_note.iter().for_each(|report| report(note));
    }

    pub(crate) fn note_contradiction(&self, board: &Board) {
        board.contradiction().iter().for_each(|flaw| self.note(&format!("there is no solution: {flaw}")));
    }

    pub(crate) fn without_progress(&self) -> Options {
        Options { on_progress: None, ..self.clone() }
    }

    /// Whether the work runs in the rayon pool that the calling thread belongs to.
    pub(crate) fn is_guest(&self) -> bool {
        self.threads.is_none() && rayon::current_thread_index().is_some()
    }

    pub(crate) fn wanted_threads(&self) -> Result<usize, Error> {
        if self.is_guest() {
            return Ok(rayon::current_num_threads());
        }
        Ok(self.chosen_threads()?.unwrap_or_else(|| processors().min(MOST_THREADS)))
    }

    /// What the caller or the environment asks for, if anything.
    pub(crate) fn chosen_threads(&self) -> Result<Option<usize>, Error> {
        let variable = std::env::var("RAYON_NUM_THREADS").unwrap_or_default();
        let threads = match (self.threads, variable.trim()) {
            (Some(threads), _) => threads,
            (None, "" | "0") => return Ok(None),
            (None, text) => text
                .parse()
                .map_err(|_| Error::Invalid(format!("RAYON_NUM_THREADS is {text:?}, which is no number of threads")))?,
        };
        match threads {
            1..=MOST_THREADS => Ok(Some(threads)),
            _ => Err(Error::Invalid(format!("cannot use {threads} threads; give 1 to {MOST_THREADS}"))),
        }
    }
}

pub(crate) fn processors() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
