//! Stopping work early.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use crate::base::Error;

/// Stops work from another thread, or after a time. Clones share one flag.
///
/// ```
/// use std::time::Duration;
/// use nqueens::{Board, Cancel, Count, Error, Options};
///
/// let options = Options::new().cancel(Cancel::new().after(Duration::from_millis(50)));
/// let result = Count::new(Board::new(24)?).run(&options);
/// assert!(matches!(result, Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    deadline: Option<Instant>,
    parent: Option<Arc<Cancel>>,
}

impl Cancel {
    /// A handle that has not fired.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Also fires by itself, `limit` from now. A deadline that it already has still holds, if that is earlier.
    #[must_use]
    pub fn after(self, limit: Duration) -> Cancel {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        Cancel { deadline, ..self }
    }

    /// Asks all work that holds this handle to stop.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Cancel::cancel) was called or the time is up.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    /// Fires with this handle, but can also be cancelled without it.
    pub(crate) fn child(&self) -> Cancel {
        Cancel { parent: Some(Arc::new(self.clone())), ..Cancel::new() }
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled() { Err(Stopped) } else { Ok(()) }
    }
}

/// A kernel gave up because it was told to. It has no partial result, so none can be mistaken for a whole one.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Error {
        Error::Cancelled
    }
}
