//! What to type after an error about a total. The library names the cause, and knows no commands.

use std::path::PathBuf;

use nqueens::Error;

/// For an error in adding up `ledgers`, which are the files and folders that the command was given.
pub fn with_how_to_audit(error: Error, ledgers: &[PathBuf]) -> Error {
    let Error::Mismatch(cause) = error else { return error };
    let names: Option<Vec<&str>> = ledgers.iter().map(|path| path.to_str()).collect();
    let quoted = names.filter(|names| names.len() <= 8).and_then(|names| shlex::try_join(names).ok());
    let (first_step, ledgers) = match ledgers {
        [] => ("to find the fault, count again with --ledger FILE, and then run", "FILE"),
        _ => ("to find the wrong record, run", quoted.as_deref().unwrap_or("LEDGERS...")),
    };
    Error::Mismatch(format!(
        "{cause}\n{first_step}: nqueens audit --fast --all {ledgers}\n\
         if that finds nothing, give --independent in place of --fast"
    ))
}
