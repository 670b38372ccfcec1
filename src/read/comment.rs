//! Comments: `//` anywhere, `#` as in Python, `%` as in MiniZinc and ASP, and `$` as in Essence.

use super::{
    fields::is_spreadsheet_error,
    lookalike::could_be_board,
    title::{is_mostly_words, is_word_letter},
};

/// A whole line that starts with `#`, `%` or `$`, and is no row with that for a mark.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim();
    if let Some(remark) = line.strip_prefix('#') {
        !is_spreadsheet_error(line) && (is_mostly_words(line) || is_number(remark))
    } else if let Some(remark) = line.strip_prefix(['%', '$']) {
        remark.bytes().all(|byte| byte == b'%')
            || is_mostly_words(line)
            || remark.contains(|character: char| character.is_ascii_digit() || character == '=')
            || remark.contains(is_word_letter) && !could_be_board(remark)
    } else {
        false
    }
}

/// A comment such as `#2` heads a board, so no grid goes on past it.
pub fn is_heading(comment: &str) -> bool {
    is_number(comment.trim().trim_start_matches(['#', '%', '$']))
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<u64>().is_ok()
}

/// `%` and `$` may be marks, so they start a comment only after a statement.
pub fn without_trailing(line: &str) -> &str {
    let line = line.split_once("//").map_or(line, |(before, _)| before);
    let Some((before, _)) = line.split_once(['%', '$']) else { return line };
    let is_closed = before.trim_end().ends_with([';', ']']) || before.trim_end().ends_with(").");
    let is_assignment = before.contains('=') && before.ends_with(' ');
    if is_closed || is_assignment { before } else { line }
}
