//! Why something cannot be read.

use crate::base::{Error, Setting};

/// A cause that has yet to be given its line.
#[derive(Clone)]
pub struct Refusal {
    pub cause: String,
    pub setting: Option<Setting>,
}

impl Refusal {
    /// An ambiguity that `setting` would settle.
    pub fn open(cause: impl Into<String>, setting: Setting) -> Refusal {
        Refusal { cause: cause.into(), setting: Some(setting) }
    }

    pub fn at(self, line: u64) -> Error {
        Error::Syntax { line, cause: self.cause, setting: self.setting }
    }
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(cause: T) -> Refusal {
        Refusal { cause: cause.into(), setting: None }
    }
}

/// For a message, and never long.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
