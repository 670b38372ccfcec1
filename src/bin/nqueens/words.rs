//! Puts the words of a command line in the order that clap wants, and says what to type where they are wrong.

use std::ffi::OsString;

use clap::{
    Command,
    builder::StyledStr,
    error::{ContextKind, ContextValue, ErrorKind},
};

/// `words` are those after the program's name. A command that follows its arguments moves to the front, and a size
/// without any command means `count`.
pub fn command_first(program: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let texts = texts(&words);
    let starts_with_argument = texts.first().is_some_and(|word| is_size(word) || word.starts_with('-'));
    let asks_for_help = |word: &String| ["help", "-h", "--help", "-V", "--version"].contains(&word.as_str());
    match command_position(program, &texts) {
        _ if !starts_with_argument => {}
        Some(at) if !texts[..=at].iter().any(asks_for_help) => words[..=at].rotate_right(1),
        None if texts.iter().any(|word| is_size(word)) => words.insert(0, "count".into()),
        _ => {}
    }
    words
}

fn texts(words: &[OsString]) -> Vec<String> {
    words.iter().map(|word| word.to_string_lossy().into()).collect()
}

fn is_size(word: &str) -> bool {
    word == "-" || word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
}

/// The first word that names a command, and is not the value of a flag, such as a file called `list`.
fn command_position(program: &Command, words: &[String]) -> Option<usize> {
    let takes_value = |word: &String| {
        let flags = program.get_subcommands().flat_map(Command::get_arguments);
        flags.filter(|flag| flag.get_action().takes_values() && !flag.is_require_equals_set()).any(|flag| {
            flag.get_long().is_some_and(|long| *word == format!("--{long}"))
                || flag.get_short().is_some_and(|short| *word == format!("-{short}"))
        })
    };
    let is_command = |word: &String| word == "help" || program.find_subcommand(word).is_some();
    (0..words.len()).find(|&at| is_command(&words[at]) && !words[..at].last().is_some_and(takes_value))
}

/// Adds what to type to an error about a command that does not exist, or one that was written as a flag.
pub fn with_tip(mut error: clap::Error, program: &Command, words: &[OsString]) -> clap::Error {
    let texts = texts(words);
    let n = texts.iter().find(|word| word.parse::<u32>().is_ok()).map_or("8", String::as_str);
    let flag = error.get(ContextKind::InvalidArg).map(ContextValue::to_string).unwrap_or_default();
    let tips = match (error.kind(), program.find_subcommand(flag.trim_start_matches('-'))) {
        (ErrorKind::InvalidSubcommand, _) => vec![
            format!("for the number of solutions, type: nqueens count {n}"),
            format!("for all of them: nqueens list {n}"),
            format!("for one: nqueens find {n}"),
        ],
        (ErrorKind::UnknownArgument, Some(command)) => {
            // Both would point to a flag that is spelled alike.
            error.remove(ContextKind::SuggestedArg);
            error.remove(ContextKind::Usage);
            let name = command.get_name();
            let takes_size = command.get_positionals().any(|first| ["n", "sizes"].contains(&first.get_id().as_str()));
            vec![format!("{name} is a command; type: nqueens {name} {}", if takes_size { n } else { "--help" })]
        }
        _ => return error,
    };
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips.into_iter().map(StyledStr::from).collect()));
    error
}
