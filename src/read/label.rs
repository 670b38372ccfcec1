//! The words before a value, as in `Solution 2: ...` and `letting blocks = ...`.

use super::brackets::{is_opening, is_quote, outermost};

/// What a name says about its value.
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
    /// It ends in `=` or `be`, so it is no mere title.
    pub is_assigned: bool,
    pub line: u64,
}

const QUEENS: [&str; 8] = ["init", "initial", "fixed", "given", "placed", "preplaced", "start", "puzzle"];
const BLOCKS: [&str; 6] = ["block", "forbid", "hole", "obstacle", "exclu", "banned"];
const BOARDS: [&str; 12] =
    ["solution", "sol", "board", "grid", "queen", "queens", "q", "qs", "columns", "positions", "placement", "fen"];

/// A label without its keywords, in lower case.
fn bare(label: &str) -> String {
    let label = label.trim().trim_end_matches([':', '=']).trim_end().trim_end_matches(" be");
    let label = ["letting ", "#const ", "int: "].iter().find_map(|word| label.strip_prefix(word)).unwrap_or(label);
    label.trim().trim_matches(is_quote).to_lowercase()
}

pub fn role(label: &str) -> Role {
    let name = bare(label);
    match name.as_str() {
        "numdiags" => Role::DiagonalCount,
        _ if name.ends_with("diags") || name.ends_with("diagonals") => Role::Diagonals,
        _ if BLOCKS.iter().any(|stem| name.contains(stem) && !name.contains(&format!("un{stem}"))) => Role::Blocks,
        name if QUEENS.contains(&name) || name.contains("queen") || names_board(name) => Role::Queens,
        _ => Role::Unknown,
    }
}

impl Name {
    pub fn names_blocks(self) -> bool {
        matches!(self.role, Role::Blocks | Role::Diagonals)
    }

    /// The name in a label of a word or two. A longer label, or a numbered one, is a title.
    pub fn of(label: &str, statement: &str) -> Option<Name> {
        let name = bare(label);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.split_whitespace().count() <= 2
            && name.chars().all(|character| character.is_alphabetic() || "_ ".contains(character));
        let label = label.trim();
        let language = match label.starts_with("letting ") {
            true => Language::Essence,
            false if label.ends_with('=') && statement.trim_end().ends_with(';') => Language::MiniZinc,
            false => Language::Other,
        };
        let is_assigned = label.ends_with('=') || label.ends_with(" be");
        is_name.then(|| Name { role: role(label), language, is_assigned, line: 0 })
    }
}

pub fn names_size(label: &str) -> bool {
    bare(label) == "n"
}

/// Such as `Solution 3:`, but not `Solutions:`.
pub fn names_board(label: &str) -> bool {
    let name = bare(label);
    BOARDS.contains(&name.trim_end_matches(|last: char| last.is_ascii_digit() || "# ".contains(last)))
}

/// The value after a leading `3.`, `3)`, `(3)` or `[3]`.
pub fn after_ordinal(text: &str) -> Option<&str> {
    let (first, rest) = text.trim().split_once(char::is_whitespace)?;
    let number = first.trim_start_matches(['(', '[']).strip_suffix(['.', ')', ']'])?;
    let rest = rest.trim_start();
    // NumPy writes whole numbers as `1. 3. 0. 2.`
    let next = rest.split_whitespace().next()?;
    let is_more_of_the_same = next.ends_with(['.', ']', ')']) && next.contains(|c: char| c.is_ascii_digit());
    (number.parse::<u64>().is_ok() && (!is_more_of_the_same || next.contains(','))).then_some(rest)
}

/// The ways to cut a line into a label and a value, the likeliest first.
pub fn cuts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let after_signs = outermost(text).filter(|(_, sign)| matches!(sign, ':' | '=')).take(4).map(|(at, _)| at + 1);
    let after_be = text.find(" be ").map(|at| at + " be".len());
    let at_bracket = text.find(is_opening);
    let at_tab = text.find('\t');
    let cuts = after_signs.chain(after_be).chain(at_bracket).chain(at_tab);
    cuts.map(|at| (text[..at].trim(), text[at..].trim()))
        .filter(|(label, value)| !label.is_empty() && !value.is_empty())
}

/// The statements of a line such as `n = 8; q = [...];`, each on a line of its own.
pub fn statements(text: &str) -> Option<String> {
    let ends: Vec<usize> = outermost(text).filter(|&(_, sign)| sign == ';').map(|(at, _)| at + 1).collect();
    let starts = [0].into_iter().chain(ends.iter().copied());
    let all = starts.zip(ends.iter().copied().chain([text.len()])).map(|(start, end)| text[start..end].trim());
    let all: Vec<&str> = all.filter(|statement| !statement.is_empty()).collect();
    (all.len() > 1 && all.iter().all(|statement| statement.contains('='))).then(|| all.join("\n"))
}
