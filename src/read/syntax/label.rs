//! The words before a value: labels, as in `Solution 2: ...`, and statements, as in `letting blocks = ...`.

use super::{
    name::Role,
    title,
    token::{has_word, is_closing, is_digits, is_letter, is_opening, is_quote, outermost},
};

/// Each way to cut a line into a label and a value, the likeliest first. A label is a title, or a number.
pub fn cuts(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let line = line.trim();
    let after_signs = outermost(line).filter(|(_, sign)| matches!(sign, ':' | '=')).take(4).map(|(at, _)| at + 1);
    let before_list = line.find(is_opening).filter(|&at| names_board(&line[..at]) || line[..at].contains("ueen "));
    let after_tag = line.starts_with('[').then(|| line.find("] ")).flatten().map(|at| at + 1);
    let cuts = after_number(line)
        .into_iter()
        .chain(after_signs)
        .chain([before_list, line.find('\t'), after_tag].into_iter().flatten());
    let is_label = |label: &str| is_digits(label.trim_matches(['[', ']'])) || title::parse(label, false).is_some();
    let cuts = cuts.map(|at| (line[..at].trim(), line[at..].trim()));
    cuts.filter(move |&(label, value)| {
        !value.is_empty() && is_label(label) && (!is_digits(label) || after_number(line).is_some())
    })
}

/// Where a leading `3.`, `3)` or `(3)` ends, or a number that a wider gap parts from the rest.
fn after_number(line: &str) -> Option<usize> {
    let (first, rest) = line.split_at(line.find(char::is_whitespace)?);
    let is_wide = |text: &str| text.contains('\t') || text.contains("   ");
    let is_apart = is_digits(first) && is_wide(rest) && !is_wide(rest.trim_start())
        || is_digits(first) && rest.trim_start().starts_with(is_opening);
    let is_ordinal = first.trim_start_matches('(').strip_suffix(['.', ')']).is_some_and(is_digits);
    // NumPy writes whole numbers as `1. 3. 0. 2.`
    let is_float =
        first.ends_with('.') && rest.split_whitespace().all(|next| next.strip_suffix('.').is_some_and(is_digits));
    (is_apart || is_ordinal && !is_float).then_some(first.len())
}

/// Such as `Solution 3:`, but not `Solutions:`.
pub fn names_board(label: &str) -> bool {
    matches!(Role::of(label), Role::Answer | Role::Board)
        && !stem(label).ends_with("ns")
        && label.split_whitespace().count() <= 3
}

/// A label without its numbers.
pub fn stem(label: &str) -> String {
    label.chars().filter(|&sign| is_letter(sign)).collect()
}

/// The names and values of a line such as `n = 4; q = [2, _, _, _];`. The size and the parts of a puzzle may also be
/// named with a colon.
pub fn statements(line: &str, is_puzzle: bool) -> Option<Vec<(&str, &str)>> {
    if !line.contains(['=', ':']) && !line.contains(" be ") {
        return None;
    }
    let mut start = 0;
    let ends = outermost(line).filter(|&(_, sign)| sign == ';').map(|(at, _)| at).chain([line.len()]);
    let texts = ends.map(|end| line[std::mem::replace(&mut start, end + 1)..end].trim());
    texts.filter(|text| !text.is_empty()).map(|text| statement(text, is_puzzle)).collect()
}

fn statement(text: &str, is_puzzle: bool) -> Option<(&str, &str)> {
    let text = ["letting ", "int:"].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text).trim_start();
    let (name, rest) = text.split_at(text.find(|sign: char| !sign.is_alphanumeric() && sign != '_')?);
    let (sign, value) =
        ["=", "be ", ":"].iter().find_map(|&sign| Some((sign, rest.trim_start().strip_prefix(sign)?.trim())))?;
    let is_list = value.trim_end_matches('.').ends_with(|last| is_closing(last) || is_quote(last))
        && value
            .split_whitespace()
            .next()
            .is_some_and(|first| first.contains(|sign| is_opening(sign) || is_quote(sign)));
    let is_plain = !value.contains('=') && (!has_word(value) || sign != ":" && !value.contains(' '));
    let may_have_colon = || match Role::of(name) {
        Role::Size => is_digits(value),
        Role::Blocks | Role::Diagonals => !value.is_empty(),
        Role::Puzzle => name.chars().all(char::is_alphabetic) && !value.is_empty(),
        Role::Board => is_puzzle && name.chars().all(char::is_alphabetic) && !value.is_empty(),
        _ => false,
    };
    (name.starts_with(char::is_alphabetic) && (is_list || is_plain) && (sign != ":" || may_have_colon()))
        .then_some((name, value))
}
