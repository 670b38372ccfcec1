//! Finds where a record ends, and takes its comments out. It only looks ahead, and consumes nothing.

use crate::read::{Bytes, Refusal, syntax::DEEPEST};

/// Room for the largest column list, and for the largest grid as row strings.
const LONGEST_RECORD: usize = 128 << 20;
const UNCLOSED: &str = "a bracket is never closed, or lists are nested too deep";
const NOT_TEXT: &str = "this is not text; UTF-16 needs a byte-order mark, and bytes are read as boards only if the \
                        first is a solution, or their size is given";

/// The offset of the first byte from `at` on that `is_wanted` holds for, or of the end of the input.
pub fn find(input: &mut Bytes, mut at: usize, is_wanted: impl Fn(u8) -> bool) -> Result<usize, Refusal> {
    while at <= LONGEST_RECORD {
        let rest = input.peek(at + 1).get(at..).unwrap_or_default();
        let length = rest.iter().position(|&byte| is_wanted(byte));
        at += length.unwrap_or(rest.len());
        if (length.is_some() || rest.is_empty()) && at <= LONGEST_RECORD {
            return Ok(at);
        }
    }
    Err(format!("a line, list or object is longer than the limit of {} MiB", LONGEST_RECORD >> 20).into())
}

/// The line from `start` on, and where the next starts.
pub fn line(input: &mut Bytes, start: usize) -> Result<(String, usize), Refusal> {
    let end = find(input, start, |byte| byte < b' ' && !matches!(byte, b'\t' | 0x0c | 0x1a | 0x1b))?;
    let is_text = input.byte(end).is_none_or(|byte| byte == b'\n');
    if is_text { Ok((cleaned(input.peek(0)[start..end].to_vec()), end + 1)) } else { Err(NOT_TEXT.into()) }
}

/// The text up to the first line end outside brackets, or else one element of a list, and where it ends.
pub fn record(input: &mut Bytes, mut at: usize, is_element: bool) -> Result<(String, usize), Refusal> {
    let (mut text, mut depth) = (Vec::new(), 0);
    loop {
        let is_special = |byte| matches!(byte, b'\n' | 0x1b | b'"'..=b')' | b'/' | b'[' | b']' | b'{' | b'}');
        let start = at;
        at = find(input, start, |byte| is_special(byte) || byte == b',' && depth == 0)?;
        text.extend_from_slice(&input.peek(0)[start..at]);
        if let Some(end) = comment_end(input, at, &text)? {
            at = end;
            continue;
        }
        let (byte, is_inside, mut end) = (input.byte(at), depth > 0 || is_element, at + 1);
        let awaits_value = || text.trim_ascii_end().ends_with(b"=") && !text.starts_with(b"=");
        match byte {
            Some(b'\n') if !is_inside && awaits_value() && opens_list(input, at)? => {
                end = find(input, at, |it| it > b' ')?
            }
            None | Some(b'\n') if !is_inside => return Ok((cleaned(text), end)),
            Some(b',' | b']') if is_inside && depth == 0 => return Ok((cleaned(text), at)),
            Some(0x1b) => return Err("this line has a terminal's colour codes; turn them off".into()),
            Some(b'[' | b'(' | b'{') if depth < DEEPEST => depth += 1,
            None | Some(b'[' | b'(' | b'{') => return Err(UNCLOSED.into()),
            Some(b']' | b')' | b'}') => depth = depth.saturating_sub(1),
            Some(quote @ (b'"' | b'\'')) if is_inside && !text.last().is_some_and(u8::is_ascii_alphanumeric) => {
                end = string_end(input, at, quote)?
            }
            _ => {}
        }
        text.extend_from_slice(&input.peek(0)[at..end]);
        at = end;
    }
}

/// Whether only white space stands between `at` and a bracket that opens.
pub fn opens_list(input: &mut Bytes, at: usize) -> Result<bool, Refusal> {
    find(input, at, |byte| !byte.is_ascii_whitespace()).map(|next| matches!(input.byte(next), Some(b'[' | b'{')))
}

fn string_end(input: &mut Bytes, mut at: usize, quote: u8) -> Result<usize, Refusal> {
    loop {
        at = find(input, at + 1, |byte| byte == quote || matches!(byte, b'\\' | b'\n'))?;
        match input.byte(at) {
            Some(b'\\') => at += 1,
            Some(byte) if byte == quote => return Ok(at + 1),
            _ => return Err("a string has no closing quote".into()),
        }
    }
}

/// Where the comment ends that starts at `at`, if one does. `%`, `#` and `$` are also marks and signs in sentences, so
/// they start one only after a value.
fn comment_end(input: &mut Bytes, mut at: usize, before: &[u8]) -> Result<Option<usize>, Refusal> {
    let Some(sign @ (b'/' | b'%' | b'#' | b'$')) = input.byte(at) else { return Ok(None) };
    let is_apart = before.last().is_none_or(|last| b" \t\n;,.[]".contains(last));
    let is_closed = [&b";"[..], b"]", b").", b",", b"["].iter().any(|end| before.trim_ascii_end().ends_with(end));
    let mut ahead = |length| input.byte(at + length).unwrap_or(0);
    let (next, has_words) = (ahead(1), ahead(1) == b' ' && ahead(2).is_ascii_alphabetic() && ahead(3) >= b'a');
    if next == b'*' && is_apart && matches!(sign, b'/' | b'%') {
        at += 1;
        while input.byte(at) != Some(sign) {
            at = find(input, at + 1, |byte| byte == b'*')? + 1;
            input.byte(at).ok_or_else(|| format!("this comment has no closing *{}", char::from(sign)))?;
            at -= usize::from(input.byte(at) == Some(b'*'));
        }
        return Ok(Some(at + 1));
    }
    let follows_value = is_closed && (sign == b'%' || has_words) || has_words && before.contains(&b'=');
    let is_comment = if sign == b'/' { next == b'/' && before.last() != Some(&b':') } else { follows_value };
    is_comment.then(|| find(input, at, |byte| byte == b'\n')).transpose()
}

/// Without invisible characters, and with plain bars for those of box drawing.
fn cleaned(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    let invisible = ['\u{feff}', '\u{200b}', '\u{fe0e}', '\u{fe0f}', '\u{1a}'];
    let is_plain = text.is_ascii() && !text.ends_with('\u{1a}');
    if is_plain { text } else { text.replace(invisible, "").replace(['│', '┃', '║'], "|") }
}
