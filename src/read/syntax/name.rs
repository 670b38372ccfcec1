//! What the name of a field, a column or a statement says about its value.

use super::token::is_among;

const BLOCKS: [&str; 6] = ["block", "forbid", "hole", "obstacle", "exclu", "banned"];
const PUZZLES: &str = "puzzle init initial fixed given placed partial start clue quizze question problem input";
const ANSWERS: &str = "solution sol answer prediction response reply output completion";
const BOARDS: &str = "board grid queen q position placement fen";
/// Last words that leave the role to those before them, as in `blocked_squares`.
const NOUNS: &str = "square cell column col list";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Size,
    /// Fixed queens, or a whole puzzle.
    Puzzle,
    Blocks,
    Diagonals,
    Answer,
    /// A puzzle to one who reads puzzles, and else an answer.
    Board,
    Other,
}

impl Role {
    pub fn of(name: &str) -> Role {
        let name = name.trim().to_lowercase();
        let words: Vec<&str> = words(&name).map(|word| word.strip_suffix('s').unwrap_or(word)).collect();
        let has = |names: &str| words.iter().any(|word| is_among(word, names));
        let last = words.last().copied().unwrap_or("");
        let is_noun = [PUZZLES, ANSWERS, BOARDS, NOUNS].iter().any(|names| is_among(last, names));
        match &name[..] {
            "n" | "size" | "board_size" => Role::Size,
            "columns" | "cols" => Role::Board,
            // Such as `num_queens`.
            _ if ["n_", "num", "is_", "has_"].iter().any(|start| name.starts_with(start)) => Role::Other,
            _ if name.ends_with("diags") || name.ends_with("diagonals") => Role::Diagonals,
            _ if speaks_of_blocks(if is_noun { &name } else { last }) => Role::Blocks,
            _ if is_noun && has(ANSWERS) => Role::Answer,
            _ if is_noun && has(PUZZLES) => Role::Puzzle,
            _ if is_noun && has(BOARDS) => Role::Board,
            _ => Role::Other,
        }
    }

    pub fn is_of_puzzle(self) -> bool {
        matches!(self, Role::Puzzle | Role::Blocks | Role::Diagonals)
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

pub fn speaks_of_blocks(text: &str) -> bool {
    words(&text.to_lowercase()).any(|word| BLOCKS.iter().any(|stem| word.starts_with(stem)))
}

/// The places of a queen's row and column.
pub fn row_and_column(names: &[&str]) -> Option<[usize; 2]> {
    let place = |known| names.iter().position(|name| is_among(name, known));
    Some([place("row r")?, place("col column c")?])
}

/// The places of names that count up, as `q1,q2,q3,q4` and `a,b,c,d` do, in the order of their numbers.
pub fn series(names: &[&str]) -> Option<Vec<usize>> {
    fn numbered(name: &str) -> Option<(&str, usize)> {
        let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
        match *name.as_bytes() {
            [letter @ (b'a'..=b'z' | b'A'..=b'Z')] => Some(("a letter", usize::from(letter % 32))),
            _ => Some((stem, name[stem.len()..].parse().ok()?)),
        }
    }
    let mut places: Vec<_> = names.iter().zip(0..).filter_map(|(name, at)| Some((numbered(name)?, at))).collect();
    places.sort_unstable();
    let run = places.chunk_by(|(a, _), (b, _)| a.0 == b.0 && b.1 - a.1 == 1).max_by_key(|run| run.len())?;
    let (stem, first) = run[0].0;
    // Fewer than four are a series only under the names that a list is written with.
    (first <= 1 && (run.len() > 3 || stem == "row")).then(|| run.iter().map(|&(_, at)| at).collect())
}
