//! Finds where a record ends, and takes its comments out. It only looks ahead, and consumes nothing.

use std::io::Read;

use crate::read::{
    fault::Fault,
    input::Input,
    syntax::token::{DEEPEST, has_word},
};

/// Room for the largest column list, and for the largest grid as row strings.
pub const LONGEST_RECORD: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// To the first line end outside brackets.
    Line,
    /// One element of a list, or nothing where the list ends.
    Element,
}

pub struct Cut {
    pub text: Vec<u8>,
    /// In the input.
    pub end: usize,
}

pub fn too_long() -> Fault {
    format!("a line, list or object is longer than the limit of {} MiB", LONGEST_RECORD >> 20).into()
}

pub fn cut(input: &mut Input<dyn Read + '_>, start: usize, extent: Extent) -> Result<Cut, Fault> {
    let (mut text, mut at, mut open) = (Vec::new(), start, Vec::new());
    loop {
        let ordinary = input.peek(at + 1).get(at..).unwrap_or_default();
        let is_special = |byte: &u8| {
            matches!(byte, b'\n' | b'"'..=b')' | b'/' | b'[' | b']' | b'{' | b'}') || *byte == b',' && open.is_empty()
        };
        let length = ordinary.iter().position(is_special).unwrap_or(ordinary.len());
        text.extend_from_slice(&ordinary[..length]);
        at += length;
        let is_inside = !open.is_empty() || extent == Extent::Element;
        let Some(byte) = input.byte(at) else {
            return if is_inside {
                Err("a bracket opens here that is never closed".into())
            } else {
                Ok(Cut { text, end: at })
            };
        };
        if at > LONGEST_RECORD {
            return Err(too_long());
        } else if let Some(end) = comment_end(input, at, &text, open.last().copied())? {
            text.push(b' ');
            at = end;
            continue;
        }
        let is_quote = byte == b'"' || byte == b'\'' && !text.last().is_some_and(u8::is_ascii_alphanumeric);
        let end = if is_quote && is_inside { string_end(input, at, byte)? } else { at + 1 };
        match byte {
            b'\n' if !is_inside => return Ok(Cut { text, end: at }),
            b',' | b']' if open.is_empty() && is_inside => return Ok(Cut { text, end: at }),
            b'[' | b'(' | b'{' if open.len() == DEEPEST => {
                return Err(format!(
                    "a bracket is never closed, or lists are nested deeper than the limit of {DEEPEST}"
                )
                .into());
            }
            b'[' | b'(' | b'{' => open.push(byte),
            b']' | b')' | b'}' => drop(open.pop()),
            _ => {}
        }
        text.extend_from_slice(&input.peek(0)[at..end]);
        at = end;
        if extent == Extent::Element && open.is_empty() && matches!(byte, b']' | b')' | b'}') {
            return Ok(Cut { text, end });
        }
    }
}

/// The offset of the first byte from `at` on that `is_wanted` holds for, or of the end of the input.
pub fn find(input: &mut Input<dyn Read + '_>, mut at: usize, is_wanted: impl Fn(u8) -> bool) -> usize {
    loop {
        let rest = input.peek(at + 1).get(at..).unwrap_or_default();
        match rest.iter().position(|&byte| is_wanted(byte)) {
            Some(length) => return at + length,
            None if rest.is_empty() || at > LONGEST_RECORD => return at,
            None => at += rest.len(),
        }
    }
}

fn string_end(input: &mut Input<dyn Read + '_>, mut at: usize, quote: u8) -> Result<usize, Fault> {
    loop {
        at = find(input, at + 1, |byte| byte == quote || matches!(byte, b'\\' | b'\n'));
        match input.byte(at) {
            _ if at > LONGEST_RECORD => return Err(too_long()),
            Some(b'\\') => at += 1,
            Some(byte) if byte == quote => return Ok(at + 1),
            _ => return Err("a string has no closing quote".into()),
        }
    }
}

/// Where the comment ends that starts at `at`, after `before` and inside the bracket `open`, if one does.
fn comment_end(
    input: &mut Input<dyn Read + '_>,
    at: usize,
    before: &[u8],
    open: Option<u8>,
) -> Result<Option<usize>, Fault> {
    let Some(sign @ (b'/' | b'%' | b'#' | b'$')) = input.byte(at) else { return Ok(None) };
    let is_apart = before.last().is_none_or(|last| last.is_ascii_whitespace() || b";,.[]".contains(last));
    let line_end = |input: &mut Input<dyn Read + '_>| find(input, at, |byte| byte == b'\n');
    match (sign, input.byte(at + 1)) {
        (b'/', Some(b'/')) if before.last() != Some(&b':') => Ok(Some(line_end(input))),
        (b'/' | b'%', Some(b'*')) if is_apart => block_end(input, at, sign).map(Some),
        (b'%' | b'#' | b'$', _) if is_apart && open != Some(b'(') => {
            // These are also marks and signs in sentences, so they need words after them and a value before.
            let word = find(input, at + 1, |byte| byte != b' ');
            let starts_with_word =
                (word..word + 2).all(|at| input.byte(at).is_some_and(|byte| byte.is_ascii_alphabetic()));
            let before = before.trim_ascii_end();
            let follows_value =
                open.is_some() || before.ends_with(b";") || before.ends_with(b"]") || before.ends_with(b").");
            let is_comment = follows_value && sign == b'%'
                || starts_with_word
                    && (follows_value
                        || before.contains(&b'=')
                        || sign == b'#' && !before.is_empty() && !has_word(&String::from_utf8_lossy(before)));
            Ok(is_comment.then(|| line_end(input)))
        }
        _ => Ok(None),
    }
}

/// ASP's `%* *%` may nest, and `/* */` may not.
fn block_end(input: &mut Input<dyn Read + '_>, start: usize, sign: u8) -> Result<usize, Fault> {
    let (mut depth, mut at) = (1, start + 2);
    while depth > 0 {
        let two = input.byte(at).zip(input.byte(at + 1)).filter(|_| at < LONGEST_RECORD);
        (depth, at) = match two.ok_or_else(|| format!("this comment has no closing *{}", char::from(sign)))? {
            (b'*', next) if next == sign => (depth - 1, at + 2),
            (b'%', b'*') if sign == b'%' => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Ok(at)
}
