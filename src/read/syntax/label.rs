//! The words before a value, as in `Solution 2: ...` and `letting blocks = ...`.

use super::token::{is_digits, is_opening, is_quote, outermost};

const QUEENS: [&str; 8] = ["init", "initial", "fixed", "given", "placed", "preplaced", "start", "puzzle"];
const BLOCKS: [&str; 6] = ["block", "forbid", "hole", "obstacle", "exclu", "banned"];
const BOARDS: [&str; 12] =
    ["solution", "sol", "board", "grid", "queen", "queens", "q", "qs", "columns", "positions", "placement", "fen"];

/// The part of a puzzle that a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Queens,
    Blocks,
    Diagonals,
    DiagonalCount,
    Unknown,
}

/// The language of an assignment, which may settle what its numbers count from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Essence,
    MiniZinc,
    Other,
}

#[derive(Clone, Copy)]
pub struct Name {
    pub role: Role,
    pub language: Language,
    /// It is a key, or ends in `=` or `be`, so it is no mere title.
    pub is_assigned: bool,
    pub line: u64,
}

impl Name {
    /// The name in a label of a word or two. A longer label, or a numbered one, is a title.
    pub fn of(label: &str, statement: &str) -> Option<Name> {
        let (name, label) = (bare(label), label.trim());
        let is_name = name.starts_with(char::is_alphabetic)
            && name.split_whitespace().count() <= 2
            && name.chars().all(|character| character.is_alphabetic() || "_ ".contains(character));
        let language = match label.starts_with("letting ") {
            true => Language::Essence,
            false if label.ends_with('=') && statement.trim_end().ends_with(';') => Language::MiniZinc,
            false => Language::Other,
        };
        let is_assigned = label.ends_with('=') || label.ends_with(" be");
        is_name.then(|| Name { language, is_assigned, ..Name::of_key(label) })
    }

    /// Of a field in an object or a table.
    pub fn of_key(key: &str) -> Name {
        Name { role: role(key), language: Language::Other, is_assigned: true, line: 0 }
    }

    pub fn names_blocks(self) -> bool {
        matches!(self.role, Role::Blocks | Role::Diagonals)
    }
}

/// A label without its keywords, in lower case.
pub fn bare(label: &str) -> String {
    let label = label.trim().trim_end_matches([':', '=']).trim_end().trim_end_matches(" be");
    let label = ["letting ", "#const ", "int: "].iter().find_map(|word| label.strip_prefix(word)).unwrap_or(label);
    label.trim().trim_matches(is_quote).to_lowercase()
}

pub fn role(label: &str) -> Role {
    let name = bare(label);
    let is_negated = |stem: &str| name.split(stem).next().is_some_and(|before| before.ends_with("un"));
    match name.as_str() {
        "numdiags" => Role::DiagonalCount,
        _ if name.ends_with("diags") || name.ends_with("diagonals") => Role::Diagonals,
        _ if BLOCKS.iter().any(|stem| name.contains(stem) && !is_negated(stem)) => Role::Blocks,
        name if QUEENS.contains(&name) || name.contains("queen") || names_board(name) => Role::Queens,
        _ => Role::Unknown,
    }
}

/// Such as `Solution 3:`, but not `Solutions:`.
pub fn names_board(label: &str) -> bool {
    BOARDS.contains(&bare(label).trim_end_matches(|last: char| last.is_ascii_digit() || "# ".contains(last)))
}

/// A label with a number, or with the name of a board. One such as `INFO:` starts other lines too.
pub fn is_only_of_boards(label: &str) -> bool {
    let label = label.trim_end_matches(is_opening);
    role(label) != Role::Unknown || label.contains(char::is_numeric) && label.split_whitespace().count() <= 2
}

/// The value after a leading `3.`, `3)`, `(3)` or `[3]`.
pub fn after_ordinal(text: &str) -> Option<&str> {
    let (first, rest) = text.trim_start().split_once(char::is_whitespace)?;
    first.trim_start_matches(['(', '[']).strip_suffix(['.', ')', ']']).filter(|number| is_digits(number))?;
    // NumPy writes whole numbers as `1. 3. 0. 2.`
    let next = rest.split_whitespace().next()?;
    let is_more_of_the_same = next.ends_with(['.', ']', ')']) && next.contains(|c: char| c.is_ascii_digit());
    (!is_more_of_the_same || next.contains(',')).then(|| rest.trim_start())
}

/// Where a label may end and its value start, the likeliest place first.
pub fn cuts(text: &str) -> impl Iterator<Item = usize> {
    let after_signs = outermost(text).filter(|(_, sign)| matches!(sign, ':' | '=')).take(4).map(|(at, _)| at + 1);
    let others = [text.find(" be ").map(|at| at + " be".len()), text.find(is_opening), text.find('\t')];
    let has_both_sides = |&at: &usize| !text[..at].trim().is_empty() && !text[at..].trim().is_empty();
    after_signs.chain(others.into_iter().flatten()).filter(has_both_sides)
}
