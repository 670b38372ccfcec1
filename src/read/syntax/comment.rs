//! Comments: `//` and `/* */`, `#` as in Python, `%` as in MiniZinc and ASP, `$` as in Essence, and `c` as in DIMACS.

use super::prose::{holds_board, is_word_letter, is_words};

/// Such as `#N/A` and `#REF!`.
fn is_spreadsheet_error(text: &str) -> bool {
    let Some(name) = text.strip_prefix('#') else { return false };
    let after = name.trim_start_matches(char::is_uppercase);
    after.len() < name.len() && after.starts_with(['/', '!', '?'])
}

/// `c = [...]` is a statement, and `c . Q .` a row.
fn is_dimacs(line: &str) -> bool {
    let Some(remark) = line.strip_prefix('c') else { return false };
    let is_value = |first: char| "=:[(.Q|".contains(first);
    remark.is_empty() || remark.starts_with([' ', '\n']) && !remark.trim_start_matches(' ').starts_with(is_value)
}

/// Whether the brackets of this line open no list. It may still be a row with `#` for a mark.
pub fn may_start_line(line: &str) -> bool {
    line.trim_start_matches([' ', '\t']).starts_with(['#', '%', '$']) || is_dimacs(line)
}

pub fn starts_in_list(rest: &str) -> bool {
    let is_value = is_spreadsheet_error(rest) || rest.chars().nth(1).is_some_and(|next| ",])".contains(next));
    rest.starts_with(['#', '%', '$']) && !is_value || rest.starts_with("//")
}

/// The two ends of the block comment that starts here. Inside a word, `/*` may be part of a path. And
/// `%*** Title ***` is a banner of MiniZinc's, which ends with its line.
pub fn block(before: &str, rest: &str) -> Option<(&'static str, &'static str)> {
    let ends = [("/*", "*/"), ("%*", "*%")].into_iter().find(|ends| rest.starts_with(ends.0))?;
    let is_banner =
        rest.starts_with("%**") && rest.trim_start_matches(['%', '*', ' ']).starts_with(char::is_alphabetic);
    let is_apart = before.is_empty() || before.ends_with([' ', '\t', ';']) || before.ends_with(").");
    (is_apart && !is_banner).then_some(ends)
}

/// A whole line that is a comment, and no row with `#`, `%` or `$` for a mark.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim();
    if let Some(remark) = line.strip_prefix('#') {
        !is_spreadsheet_error(line) && (is_words(line) || is_heading(remark))
    } else if let Some(remark) = line.strip_prefix(['%', '$']) {
        remark.bytes().all(|byte| byte == b'%')
            || is_words(line)
            || remark.contains(|character: char| character.is_ascii_digit() || character == '=')
            || remark.contains(is_word_letter) && !holds_board(remark)
    } else {
        is_dimacs(line)
    }
}

/// A comment such as `#2` heads a board, so no grid goes on past it.
pub fn is_heading(comment: &str) -> bool {
    comment.trim().trim_start_matches(['#', '%', '$']).trim().parse::<u64>().is_ok()
}

/// `%` and `$` may be marks, so they start a comment only after a statement.
pub fn without_trailing(line: &str) -> &str {
    let line = line.split_once("//").map_or(line, |(before, _)| before);
    let Some((before, _)) = line.split_once(['%', '$']) else { return line };
    let is_closed = before.trim_end().ends_with([';', ']']) || before.trim_end().ends_with(").");
    if is_closed || before.contains('=') && before.ends_with(' ') { before } else { line }
}
