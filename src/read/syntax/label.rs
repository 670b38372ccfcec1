//! The words before a value: labels, as in `Solution 2: ...`, and statements, as in `letting blocks = ...`.

use super::token::{has_word, is_closing, is_digits, is_letter, is_opening, is_quote, outermost, split_where};
use super::{name::Role, title};

/// Each way to cut a line into a title and a value, the likeliest first.
pub fn cuts(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let after_signs = outermost(line).filter(|(_, sign)| matches!(sign, ':' | '=' | '\t')).map(|(at, _)| at + 1);
    let before_list = line.find(is_opening).filter(|&at| names_board(&line[..at]));
    let cuts = after_signs.take(4).chain(before_list).map(|at| (line[..at].trim(), line[at..].trim()));
    cuts.filter(|&(label, value)| !value.is_empty() && has_word(label) && title::parse(label, false).is_some())
}

/// The line without a leading `3.`, `3)` or `[3]`, or a number that a wider gap parts from the rest.
pub fn after_number(line: &str) -> Option<&str> {
    let (first, rest) = line.trim().split_at(line.trim().find(char::is_whitespace)?);
    let is_wide = |text: &str| text.contains('\t') || text.contains("   ");
    let is_ordinal = first.trim_start_matches(['(', '[']).strip_suffix(['.', ')', ']', ':']).is_some_and(is_digits);
    // NumPy writes whole numbers as `1. 3. 0. 2.`
    let is_like_next = rest.split_whitespace().all(|next| next.ends_with(['.', ']']) && next.len() < 5);
    (is_ordinal && !is_like_next || is_digits(first) && is_wide(rest) && !is_wide(rest.trim())).then(|| rest.trim())
}

/// Such as `Solution 3:`, but not `Solutions:`.
pub fn names_board(label: &str) -> bool {
    let is_short = label.split_whitespace().count() <= 3;
    is_short && matches!(Role::of(label), Role::Answer | Role::Board) && !stem(label).ends_with("ons")
}

/// A label without its numbers.
pub fn stem(label: &str) -> String {
    label.replace(|sign| !is_letter(sign), "")
}

/// The names and values of a line such as `n = 4; q = [2, _, _, _];`.
pub fn statements(line: &str) -> Option<Vec<(&str, &str)>> {
    let texts = || split_where(line.trim(), outermost(line.trim()).filter(|&(_, sign)| sign == ';'));
    (line.contains('=') || line.contains(" be ")).then(|| texts().map(statement).collect()).flatten()
}

fn statement(text: &str) -> Option<(&str, &str)> {
    let text = text.trim().trim_start_matches("letting ").trim_start_matches("int:").trim_start();
    let (name, rest) = text.split_at(text.find(|sign: char| !sign.is_alphanumeric() && sign != '_')?);
    let value = rest.trim_start().strip_prefix('=').or(rest.trim_start().strip_prefix("be "))?.trim();
    let opens = value.split(' ').next().is_some_and(|first| first.contains(|sign| is_opening(sign) || is_quote(sign)));
    let is_list = opens && value.trim_end_matches('.').ends_with(|last| is_closing(last) || is_quote(last));
    let is_plain = !value.is_empty() && !value.contains('=') && (!has_word(value) || !value.contains(' '));
    (name.starts_with(char::is_alphabetic) && (is_list || is_plain)).then_some((name, value))
}
