//! Work on a thread of its own. Python's thread polls it, and so stays free for signals and callbacks.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

use nqueens::{Cancel, Error, Options};
use numpy::IntoPyArray;
use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyRuntimeError, PyStopIteration},
    prelude::*,
};

use crate::{board::Board, errors::exception};

/// Enough for the kernels of an unoptimised build, which have very large frames.
const STACK: usize = 16 << 20;

/// One of the results of a job.
pub enum Output {
    Number(u128),
    Board(nqueens::Board),
    /// The columns of some boards, end to end.
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
    /// For each puzzle its columns, those of its solution, and its number of solutions.
    Puzzles(Vec<i32>),
    Positions(Vec<i64>),
}

enum Message {
    Output(Output),
    /// A job whose thread is gone without this has panicked.
    End(Result<(), Error>),
}

/// Where the work puts its results. It waits there until Python has taken the earlier ones.
pub struct Outlet(SyncSender<Message>);

impl Outlet {
    pub fn send(&self, output: Output) -> Result<(), Error> {
        self.0.send(Message::Output(output)).map_err(|_| Error::Cancelled)
    }
}

#[derive(Default)]
struct Reports {
    done: f64,
    notes: Vec<String>,
}

#[pyclass(frozen, module = "nqueens._native")]
pub struct Job {
    messages: Mutex<Receiver<Message>>,
    reports: Arc<Mutex<Reports>>,
    cancel: Cancel,
}

impl Job {
    pub fn start(
        threads: Option<usize>,
        work: impl FnOnce(&Options, &Outlet) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Job> {
        let (job, run) = Job::prepare(threads, work);
        thread::Builder::new().stack_size(STACK).spawn(run)?;
        Ok(job)
    }

    /// For work that takes less time than starting a thread, and has one result.
    pub fn finished(work: impl FnOnce(&Options, &Outlet) -> Result<(), Error>) -> Job {
        let (job, run) = Job::prepare(None, work);
        run();
        job
    }

    fn prepare(
        threads: Option<usize>,
        work: impl FnOnce(&Options, &Outlet) -> Result<(), Error>,
    ) -> (Job, impl FnOnce()) {
        let (sender, messages) = sync_channel(2);
        let job = Job { messages: Mutex::new(messages), reports: Arc::default(), cancel: Cancel::new() };
        let (for_progress, for_notes) = (Arc::clone(&job.reports), Arc::clone(&job.reports));
        let options = threads
            .into_iter()
            .fold(Options::new(), Options::threads)
            .cancel(job.cancel.clone())
            .on_progress(move |progress| lock(&for_progress).done = progress.done)
            .on_note(move |note| lock(&for_notes).notes.push(note.into()));
        let outlet = Outlet(sender);
        (job, move || drop(outlet.0.send(Message::End(work(&options, &outlet)))))
    }
}

#[pymethods]
impl Job {
    /// The next result, or `None` if there is none within so many `seconds`. At the end it raises `StopIteration`.
    fn poll(&self, py: Python<'_>, seconds: f64) -> PyResult<Py<PyAny>> {
        match py.detach(|| lock(&self.messages).recv_timeout(Duration::from_secs_f64(seconds))) {
            Ok(Message::Output(Output::Number(number))) => number.into_py_any(py),
            Ok(Message::Output(Output::Board(board))) => Board(board).into_py_any(py),
            Ok(Message::Output(Output::Narrow(columns))) => columns.into_pyarray(py).into_py_any(py),
            Ok(Message::Output(Output::Wide(columns))) => columns.into_pyarray(py).into_py_any(py),
            Ok(Message::Output(Output::Puzzles(records))) => records.into_pyarray(py).into_py_any(py),
            Ok(Message::Output(Output::Positions(positions))) => positions.into_pyarray(py).into_py_any(py),
            Ok(Message::End(end)) => Err(end.map_or_else(exception, |()| PyStopIteration::new_err(()))),
            Err(RecvTimeoutError::Timeout) => Ok(py.None()),
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("the work failed by a fault in nqueens"))
            }
        }
    }

    /// The share of the work that is done, and the notes since the last call.
    fn reports(&self) -> (f64, Vec<String>) {
        let mut reports = lock(&self.reports);
        (reports.done, std::mem::take(&mut reports.notes))
    }

    /// Cancels the work, and gives it so many `seconds` to end, in which a ledger is saved and released.
    fn stop(&self, py: Python<'_>, seconds: f64) {
        self.cancel.cancel();
        let deadline = Instant::now() + Duration::from_secs_f64(seconds);
        py.detach(|| {
            let messages = lock(&self.messages);
            while messages.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
        });
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// What these locks guard is whole after any panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
