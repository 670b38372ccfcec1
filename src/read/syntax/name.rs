//! What the name of a field, a column or a statement says about its value.

const SIZES: [&str; 6] = ["n", "size", "board_size", "boardsize", "dim", "dimension"];
/// After these, a name is that of a figure or a truth, as in `num_queens`.
const COUNTERS: [&str; 5] = ["n", "num", "number", "is", "has"];
const BLOCKS: [&str; 6] = ["block", "forbid", "hole", "obstacle", "exclu", "banned"];
const PUZZLES: [&str; 16] = [
    "puzzle",
    "init",
    "initial",
    "fixed",
    "given",
    "placed",
    "preplaced",
    "prefilled",
    "partial",
    "start",
    "clue",
    "hint",
    "quizze",
    "question",
    "problem",
    "input",
];
const ANSWERS: [&str; 8] = ["solution", "sol", "answer", "prediction", "response", "reply", "output", "completion"];
const BOARDS: [&str; 7] = ["board", "grid", "queen", "q", "position", "placement", "fen"];
/// Last words that leave the role to those before them, as in `blocked_squares`.
const NOUNS: [&str; 8] = ["square", "cell", "column", "col", "list", "str", "text", "state"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Size,
    /// Fixed queens, or a whole puzzle.
    Puzzle,
    Blocks,
    Diagonals,
    DiagonalCount,
    Answer,
    /// A puzzle to one who reads puzzles, and else an answer.
    Board,
    Other,
}

impl Role {
    pub fn of(name: &str) -> Role {
        let name = name.trim().to_lowercase();
        let words = || words(&name).map(|word| word.strip_suffix('s').unwrap_or(word));
        let has = |names: &[&str]| words().any(|word| names.contains(&word));
        let last = words().last().unwrap_or("");
        let is_noun = |word: &str| [&PUZZLES[..], &ANSWERS, &BOARDS, &NOUNS].iter().any(|names| names.contains(&word));
        match name.as_str() {
            name if SIZES.contains(&name) => Role::Size,
            "numdiags" => Role::DiagonalCount,
            "columns" | "cols" => Role::Board,
            _ if words().next().is_some_and(|first| COUNTERS.contains(&first)) && words().count() > 1 => Role::Other,
            _ if name.ends_with("diags") || name.ends_with("diagonals") => Role::Diagonals,
            _ if speaks_of_blocks(last) || is_noun(last) && speaks_of_blocks(&name) => Role::Blocks,
            _ if !is_noun(last) => Role::Other,
            _ if has(&ANSWERS) => Role::Answer,
            _ if has(&PUZZLES) => Role::Puzzle,
            _ if has(&BOARDS) => Role::Board,
            _ => Role::Other,
        }
    }

    pub fn is_of_puzzle(self) -> bool {
        matches!(self, Role::Puzzle | Role::Blocks | Role::Diagonals | Role::DiagonalCount)
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

pub fn speaks_of_blocks(text: &str) -> bool {
    words(&text.to_lowercase()).any(|word| BLOCKS.iter().any(|stem| word.starts_with(stem)))
}

/// The names that the manual gives to the parts of a puzzle.
pub fn is_known_part(name: &str) -> bool {
    ["puzzle", "init", "fixed", "blocks", "blocked", "forbidden", "diags"].contains(&name.to_lowercase().as_str())
}

/// Whether a field so named must hold a board, unless it is a number. One such as `input` may hold anything.
pub fn promises_board(name: &str, role: Role) -> bool {
    match role {
        Role::Answer | Role::Board => !name.ends_with('s'),
        role => is_known_part(name) || matches!(role, Role::Blocks | Role::Diagonals),
    }
}

pub fn is_row(name: &str) -> bool {
    ["row", "r"].iter().any(|row| name.eq_ignore_ascii_case(row))
}

pub fn is_column(name: &str) -> bool {
    ["col", "column", "c"].iter().any(|column| name.eq_ignore_ascii_case(column))
}

/// The places of names that count up, as `q1,q2,q3,q4` and `a,b,c,d` do, in the order of their numbers.
pub fn series(names: &[&str]) -> Option<Vec<usize>> {
    fn numbered(name: &str) -> Option<(&str, usize)> {
        let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
        match name.to_ascii_lowercase().as_bytes() {
            &[letter @ b'a'..=b'z'] => Some(("a letter", usize::from(letter - b'a'))),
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
