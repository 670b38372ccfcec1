//! What to type after an error about a ledger or a total. The library names the cause, and knows no commands.

use std::path::PathBuf;

use nqueens::Error;

/// Words of the library's message, and the line that the program adds to it.
const ADVICE: [(&str, &str); 4] = [
    ("resuming it can mend that", "run the count command that made it again"),
    ("name the shard that it was started with", "give the --shard I/K of the command that made it"),
    ("a shard has no total to make unique", "give --unique when you merge"),
    ("holds no independent count", "give --independent a --ledger of its own, in the same folder"),
];

/// `ledgers` are the files and folders that the command was given.
pub fn with_advice(mut error: Error, ledgers: &[PathBuf]) -> Error {
    if let Error::Mismatch(text) | Error::Invalid(text) | Error::Ledger { cause: text, .. } = &mut error {
        let advice = match ADVICE.iter().find(|(words, _)| text.contains(words)) {
            Some((_, advice)) => advice.to_string(),
            None if text.starts_with("WRONG COUNT") => how_to_find_the_fault(ledgers),
            None => return error,
        };
        *text = format!("{text}\n{advice}");
    }
    error
}

fn how_to_find_the_fault(ledgers: &[PathBuf]) -> String {
    let names: Option<Vec<&str>> = ledgers.iter().map(|path| path.to_str()).collect();
    let quoted = names.filter(|names| names.len() <= 8).and_then(|names| shlex::try_join(names).ok());
    let (first_step, ledgers) = match ledgers {
        [] => ("to find the fault, count again with --ledger FILE, and then run", "FILE"),
        _ => ("to find the wrong record, run", quoted.as_deref().unwrap_or("LEDGERS...")),
    };
    format!(
        "{first_step}: nqueens audit --fast --all {ledgers}\n\
         if that finds nothing, give --independent in place of --fast"
    )
}
