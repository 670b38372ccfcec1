//! Brackets and quotes.

pub fn is_quote(character: char) -> bool {
    is_double_quote(character) || matches!(character, '\'' | '‘' | '’')
}

pub fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

pub fn is_opening(character: char) -> bool {
    closing(character).is_some()
}

pub fn is_closing(character: char) -> bool {
    matches!(character, ']' | ')' | '}')
}

pub fn closing(opening: char) -> Option<char> {
    match opening {
        '[' => Some(']'),
        '(' => Some(')'),
        '{' => Some('}'),
        _ => None,
    }
}

/// The characters that are inside no brackets, with their offsets. The outermost brackets are among them.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth: usize = 0;
    text.char_indices().filter(move |&(_, character)| {
        depth = depth.saturating_sub(is_closing(character).into());
        let is_outside = depth == 0;
        depth += usize::from(is_opening(character));
        is_outside
    })
}

/// What is inside the brackets that `text` starts with, and what follows them.
pub fn split_group(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix(is_opening)?;
    let (end, _) = outermost(text).nth(1)?;
    Some((&inside[..end - 1], &text[end + 1..]))
}

/// The text from the bracket on, if it starts with a call that makes an array, as NumPy and PyTorch print them.
pub fn without_array_call(text: &str) -> &str {
    let call = text.strip_prefix("np.").unwrap_or(text);
    let arguments = ["array", "matrix", "tensor"].into_iter().find_map(|name| call.strip_prefix(name));
    arguments.filter(|arguments| arguments.starts_with('(')).unwrap_or(text)
}
