//! The characters that stand for squares.

use super::refusal::Refusal;
use crate::base::{Setting, parse_by_name};

/// What a character in a grid stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Mark {
    /// A blocked square.
    Blocked,
    /// A free square.
    Free,
    /// A queen.
    Queen,
}

parse_by_name!(Mark, "meaning of a mark");

/// The meanings that the user has given. They come before the usual ones, and the last given wins.
#[derive(Clone, Default)]
pub struct Marks(pub Vec<(char, Mark)>);

impl Marks {
    pub fn given(&self, character: char) -> Option<Mark> {
        self.0.iter().rfind(|given| given.0 == character).map(|given| given.1)
    }

    pub fn meaning(&self, character: char) -> Option<Mark> {
        self.given(character).or_else(|| usual(character))
    }
}

pub fn unknown(character: char) -> Refusal {
    let cause = match character {
        '\u{fffd}' => return "the marks here are not in UTF-8; save the file as UTF-8".into(),
        '*' => "* may mean a blocked square, a free one or a queen".into(),
        _ => format!("{character:?} is no square; Q is a queen, . is free and x is blocked"),
    };
    Refusal::open(cause, Setting::Mark(character))
}

fn usual(character: char) -> Option<Mark> {
    match character {
        'Q' | 'q' | '1' | '♛' | '♕' => Some(Mark::Queen),
        '.' | '_' | '-' | '–' | '—' | '0' | '·' | '∙' | '⋅' | '・' | '⭘' => Some(Mark::Free),
        'x' | 'X' | '#' => Some(Mark::Blocked),
        _ => None,
    }
}

/// Whether it stands for a square, though perhaps it is open for which.
pub fn is_mark(character: char) -> bool {
    character == '*' || usual(character).is_some()
}
