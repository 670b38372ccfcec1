//! Text around a board that is not part of it. A damaged board must not pass for such text, or it would be skipped.

use super::{fields::whole_number, lookalike::could_be_board, marks::is_mark};

/// The smallest board with a solution to speak of. Fewer values than this in a line of words are no board.
pub const LEAST_BOARD: usize = 4;

pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|character: char| character.is_whitespace() || ",;|".contains(character))
        .filter(|token| !token.is_empty())
}

fn is_box_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&character)
}

/// A border such as `+---+` or `|---|---|`, a code fence, or the labels of the columns.
pub fn is_decoration(text: &str) -> bool {
    let text = text.trim();
    let is_rule = text.chars().all(|character| "+-=~|: ".contains(character) || is_box_drawing(character))
        && (text.contains(|character| matches!(character, '+' | '=' | '~') || is_box_drawing(character))
            || text.contains('|') && tokens(text).all(|dashes| dashes.len() > 1) && text.contains("--"));
    let letters = tokens(text).map(|token| token.parse().map_or('?', |letter: char| letter.to_ascii_lowercase()));
    let files = letters.clone().take(27).count();
    let is_numbering = text.strip_prefix("# ").is_some_and(|rest| {
        tokens(rest).count() > 2 && tokens(rest).zip(1..).all(|(token, number)| whole_number(token) == Some(number))
    });
    is_rule || is_numbering || text.starts_with("```") || files > 1 && letters.eq(('a'..='z').take(files))
}

pub fn is_title(text: &str) -> bool {
    let is_heading = text.trim().strip_suffix([':', ')', '.']).is_some_and(|number| number.parse::<u64>().is_ok());
    is_heading || is_mostly_words(text) && !could_be_board(text)
}

/// It starts with a word, and has another that differs.
pub fn is_sentence(text: &str) -> bool {
    let is_word = |token: &&str| token.chars().filter(|&character| is_word_letter(character)).count() > 1;
    let Some(first) = tokens(text).next().filter(is_word) else { return false };
    text.contains(' ') && tokens(text).filter(is_word).any(|word| word != first)
}

/// A letter that is no mark, as `Q` and `x` are.
pub fn is_word_letter(character: char) -> bool {
    character.is_alphabetic() && !is_mark(character)
}

pub fn is_mostly_words(text: &str) -> bool {
    let text = without_frame(text.trim());
    let is_word = |token: &&str| {
        let letters = token.chars().filter(|&character| is_word_letter(character)).count();
        letters >= 2 && 3 * letters >= token.chars().count() && !token.starts_with('.')
    };
    let is_data = |token: &&str| token.chars().all(|character| is_mark(character) || character.is_ascii_digit());
    let words = tokens(text).filter(is_word).count();
    let data = tokens(text).filter(is_data).count();
    let is_label = text.trim_start().starts_with(is_word_letter) && text.contains(['=', ':']);
    let has_queen = tokens(text).any(is_queen);
    (words > usize::from(has_queen) || is_label) && data <= words.max(2) || starts_with_dimensions(text)
}

/// The title inside `--- Solution 1 ---`.
fn without_frame(text: &str) -> &str {
    match (text.split_once(' '), text.rsplit_once(' ')) {
        (Some((left, _)), Some((_, right))) if left == right && left.len() > 1 && left.chars().all(is_mark) => {
            text.get(left.len()..text.len() - right.len()).unwrap_or(text)
        }
        _ => text,
    }
}

/// Such as `8x8` and `8 x 8 board`.
fn starts_with_dimensions(text: &str) -> bool {
    let Some((height, rest)) = text.split_once(['x', '×']) else { return false };
    let mut rest = tokens(rest);
    height.trim().parse::<u32>().is_ok()
        && rest.next() == Some(height.trim())
        && rest.all(|word| word.len() > 1 && word.contains(is_word_letter))
}

fn is_queen(token: &str) -> bool {
    matches!(token, "Q" | "q" | "♛" | "♕")
}
