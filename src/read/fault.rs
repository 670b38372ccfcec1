//! Why something cannot be read.

use crate::base::{Error, Setting};

/// A cause that has yet to be given its line.
#[derive(Clone)]
pub struct Fault {
    pub cause: String,
    pub setting: Option<Setting>,
    /// From the first line of the record.
    pub lines_down: u64,
    /// The brackets around some values do not match. The values themselves may have been read already.
    pub is_of_brackets: bool,
}

impl Fault {
    /// An ambiguity that `setting` would settle.
    pub fn open(cause: impl Into<String>, setting: Setting) -> Fault {
        Fault { setting: Some(setting), ..Fault::from(cause) }
    }

    pub fn of_brackets(cause: impl Into<String>) -> Fault {
        Fault { is_of_brackets: true, ..Fault::from(cause) }
    }

    pub fn at(self, line: u64) -> Error {
        Error::Syntax { line: line + self.lines_down, cause: self.cause, setting: self.setting }
    }
}

impl<T: Into<String>> From<T> for Fault {
    fn from(cause: T) -> Fault {
        Fault { cause: cause.into(), setting: None, lines_down: 0, is_of_brackets: false }
    }
}

pub fn syntax(line: u64, fault: impl Into<Fault>) -> Error {
    fault.into().at(line)
}

/// For a message, and never long.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
