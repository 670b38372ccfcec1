//! Text around a board that is not part of it. A damaged row must not pass for such text, or it would be skipped.

use super::row::Cell;

fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|character: char| character.is_whitespace() || ",;|".contains(character))
        .filter(|token| !token.is_empty())
}

/// A border such as `+---+` or `|---|---|`, a code fence, or the letters of the files.
pub fn is_decoration(text: &str) -> bool {
    let text = text.trim();
    let is_rule = text.chars().all(|character| "+-=|: ".contains(character))
        && (text.contains(['+', '='])
            || text.contains('|') && tokens(text).all(|dashes| dashes.len() > 1) && text.contains("--"));
    let letters = tokens(text).map(|token| token.parse().map_or('?', |letter: char| letter.to_ascii_lowercase()));
    let files = letters.clone().take(27).count();
    is_rule || text.starts_with("```") || files > 1 && letters.eq(('a'..='z').take(files))
}

/// It has words, and is not mostly what a board is made of.
pub fn is_title(text: &str) -> bool {
    let is_letter = |character: char| character.is_alphabetic() && !Cell::is_mark(character);
    let is_word = |token: &&str| {
        let letters = token.chars().filter(|&character| is_letter(character)).count();
        letters >= 2 && 3 * letters >= token.chars().count() && !token.starts_with('.')
    };
    let is_data = |token: &&str| token.chars().all(|character| Cell::is_mark(character) || character.is_ascii_digit());
    let (words, data) = (tokens(text).filter(is_word).count(), tokens(text).filter(is_data).count());
    let is_label = text.trim_start().starts_with(is_letter) && text.contains(['=', ':']);
    let is_dimensions =
        text.split_once(['x', '×']).is_some_and(|(a, b)| a.trim() == b.trim() && a.trim().parse::<u32>().is_ok());
    let has_queen = tokens(text).any(|token| matches!(token, "Q" | "q" | "♛" | "♕"));
    (words > usize::from(has_queen) || is_label) && data <= words.max(2) || is_dimensions
}

/// The 8 of `N = 8` or `n: 8`.
pub fn stated_size(text: &str) -> Option<usize> {
    text.trim().strip_prefix(['N', 'n'])?.trim_start().strip_prefix(['=', ':'])?.trim().parse().ok()
}
