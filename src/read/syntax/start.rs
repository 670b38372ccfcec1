//! What a piece of text is the start of. Each rule looks no further than the next line end or closing bracket.

use super::token::{is_closing, is_opening, is_quote, is_stop};

/// Such as `q =` and `int: n =`.
pub fn starts_statement(text: &str) -> bool {
    let is_of_name = |character: char| character.is_alphanumeric() || " \t_:".contains(character);
    text.trim_start_matches(is_of_name).starts_with('=')
}

/// Whether the bracket that `rest` starts with opens a list, and is not part of a sentence.
pub fn opens_list(before: &str, rest: &str) -> bool {
    let label = before.trim_end_matches(|character: char| character.is_whitespace() || is_quote(character));
    label.is_empty()
        || label.ends_with([':', '='])
        || ["array", "array1d", "array2d", "matrix", "tensor"].iter().any(|call| before.ends_with(call))
        || rest.strip_prefix('[').is_some_and(|inside| !inside.starts_with(char::is_alphabetic))
}

/// Whether a line cannot be more of the open `list`. One lost bracket must not swallow all the boards below it.
pub fn starts_anew(list: &str, line: &str, closing: char) -> bool {
    let Some(first) = line.chars().next().filter(|first| !first.is_whitespace()) else { return false };
    let (after_gap, list) = (list.ends_with("\n\n"), list.trim_end());
    let follows_bracket = list.trim_end_matches(',').ends_with(|last| is_opening(last) || is_closing(last));
    let is_value = first.is_alphanumeric() || matches!(first, '.' | '-' | '_');
    let is_statement =
        line.starts_with("letting") || line.split(is_stop).next().is_some_and(|head| head.contains(['=', ':']));
    match first {
        '{' => !list.ends_with([':', '[']) && !list.ends_with("},"),
        '[' | '(' => !(list.ends_with(':') || follows_bracket || closing == ')' && list.ends_with(',')),
        _ if is_value && list.ends_with(']') => true,
        _ if is_value && after_gap && list.contains(',') && !list.ends_with([',', ';', ':', '|', '[', '(']) => true,
        _ => first.is_alphabetic() && closing == ']' && is_statement,
    }
}
