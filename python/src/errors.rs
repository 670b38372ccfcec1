//! The library's errors as Python's exceptions.

use nqueens::{Error, Setting};
use pyo3::{
    PyErr,
    exceptions::{PyMemoryError, PyRuntimeError, PyValueError},
};

pub fn exception(error: Error) -> PyErr {
    let cause = error.to_string();
    match error {
        Error::Syntax { setting: Some(setting), .. } => PyValueError::new_err(cause + &advice(setting)),
        Error::Invalid(_) | Error::Syntax { .. } | Error::Ledger { .. } => PyValueError::new_err(cause),
        Error::Unfair(_) => PyValueError::new_err(cause + "; to accept that risk, give method=\"walk\""),
        Error::OutOfMemory(_) => PyMemoryError::new_err(cause),
        Error::Io(error) => error.into(),
        _ => PyRuntimeError::new_err(cause),
    }
}

/// Names the argument of `Board` that would settle what is ambiguous.
fn advice(setting: Setting) -> String {
    let argument = match setting {
        Setting::Base => "base=0 or base=1".into(),
        Setting::Mark(mark) => format!("marks={{{mark:?}: 'queen'}}, or 'free' or 'blocked'"),
        Setting::Format(name) => format!("notation='{name}'"),
        Setting::Size => "size=".into(),
        _ => return String::new(),
    };
    format!("; give Board {argument}")
}
