//! Reads on a thread of its own, so that input that never comes holds up neither earlier work nor a stop.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    thread,
};

use anyhow::{Context, Result, anyhow};
use crossbeam::channel::{Receiver, bounded};

/// Hands an item over. It fails when nobody wants any more.
pub type Pass<'a, T> = &'a dyn Fn(T) -> Result<()>;

/// At `most` so many items wait. If `read` fails, its error comes last.
pub fn read_ahead<T: Send + 'static>(
    most: usize,
    read: impl FnOnce(Pass<'_, T>) -> Result<()> + Send + 'static,
) -> Result<Receiver<Result<T>>> {
    let (sender, items) = bounded(most);
    let run = move || {
        let pass = |item| sender.send(Ok(item)).ok().context("the work has ended");
        // A panic closes the channel too, and must not pass for the end of the input.
        let result = catch_unwind(AssertUnwindSafe(|| read(&pass))).unwrap_or(Err(anyhow!("the reader broke down")));
        let _ = result.map_err(|error| sender.send(Err(error)));
    };
    thread::Builder::new().spawn(run).context("cannot start a thread to read with")?;
    Ok(items)
}
