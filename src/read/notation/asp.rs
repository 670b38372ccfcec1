//! Answer set programming: facts such as `num(1..8). block(1,2).`, and clingo's answers, `queen(1,3) queen(2,6)`.

use std::collections::BTreeSet;

use super::pairs::{self, Pair};
use crate::{
    board::Board,
    read::{
        fault::{Fault, quoted},
        syntax::{
            label::{self, Role},
            token::outermost,
        },
    },
};

/// Predicates whose values are the rows or columns, or their number. In an answer, `d` is a helper for diagonals.
const LINES: [&str; 12] = ["num", "number", "row", "col", "column", "d", "dim", "n", "size", "index", "x", "y"];

#[derive(Default)]
pub struct Facts {
    pub queens: Vec<Pair>,
    pub blocks: Vec<Pair>,
    /// The predicate, and the first and last of a range.
    pub lines: BTreeSet<(&'static str, Pair)>,
    /// They end in full stops, and so may go on over many lines. An answer is one line.
    pub are_stated: bool,
}

/// Each name with its arguments, or else the text that is no atom.
fn atoms(text: &str) -> impl Iterator<Item = Result<(&str, &str), &str>> {
    let ends = outermost(text).filter(|&(_, sign)| sign.is_whitespace() || matches!(sign, '.' | ',' | ')'));
    let mut start = 0;
    let atoms = ends
        .map(|(at, sign)| at + sign.len_utf8())
        .chain([text.len()])
        .map(move |end| text[std::mem::replace(&mut start, end)..end].trim_end().trim_end_matches(['.', ',']));
    atoms.filter(|atom| !atom.is_empty()).map(|atom| {
        let (name, arguments) = atom.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((atom, ""));
        let is_name = name.trim_start_matches(['-', '_']).starts_with(char::is_lowercase)
            && name.chars().all(|character| character.is_ascii_alphanumeric() || "-_'".contains(character));
        if is_name { Ok((name, arguments)) } else { Err(atom) }
    })
}

fn role(name: &str) -> Role {
    if matches!(name, "queen" | "at") { Role::Queens } else { label::role(name) }
}

fn square(arguments: &str) -> Option<Pair> {
    let (row, column) = arguments.split_once(',')?;
    Some([row.trim().parse().ok()?, column.trim().parse().ok()?])
}

pub fn starts(text: &str) -> bool {
    let Some((head, rest)) = text.split_once('(') else { return false };
    let Some(Ok((name, _))) = atoms(head).next() else { return false };
    let is_square = rest.split(')').next().is_some_and(|arguments| arguments.contains(','));
    let is_known = LINES.contains(&name) || is_square && role(name) != Role::Unknown;
    // An answer may start with helpers that have no arguments.
    let is_answer = || atoms(text).all(|atom| atom.is_ok()) && !head.ends_with(' ');
    name == head && (is_known || text.ends_with(").")) || text.matches('(').count() > 3 && (name == head || is_answer())
}

pub fn parse(text: &str) -> Result<Facts, Fault> {
    let no_fact = |atom: &str| format!("{} is no fact such as queen(1,2), block(1,2) or num(1..8)", quoted(atom));
    let atoms: Vec<(&str, &str)> = atoms(text).collect::<Result<_, _>>().map_err(no_fact)?;
    let mut facts = Facts { are_stated: text.ends_with('.'), ..Facts::default() };
    // An answer shows the program's helper atoms too, and `no_queen` is one if there is a plain `queen`.
    let candidates = atoms.iter().filter(|atom| role(atom.0) == Role::Queens && square(atom.1).is_some());
    let queen = candidates.map(|atom| atom.0).min_by_key(|name| name.len()).filter(|_| !facts.are_stated);
    for (name, arguments) in atoms {
        let (first, last) = arguments.split_once("..").unwrap_or((arguments, arguments));
        let line = LINES.into_iter().find(|&line| line == name && (line != "d" || queen.is_none()));
        match (square(arguments), role(name), line, first.trim().parse(), last.trim().parse()) {
            (Some(square), Role::Queens, ..) if queen.is_none_or(|queen| queen == name) => facts.queens.push(square),
            (Some(square), Role::Blocks, ..) => facts.blocks.push(square),
            (_, _, Some(line), Ok(first), Ok(last)) => facts.lines.extend([(line, [first, last])]),
            // `row(1..n)` leaves the size to `#const`.
            (_, _, Some(_), Ok(_), Err(_)) if last.starts_with(char::is_alphabetic) => {}
            _ if queen.is_some_and(|queen| queen != name) => {}
            (_, Role::Unknown, None, ..) => {
                return Err(format!("what {} means is unknown; use queen, block and num", quoted(name)).into());
            }
            _ => return Err(no_fact(&format!("{name}({arguments})")).into()),
        }
    }
    Ok(facts)
}

impl Facts {
    /// Facts that list the rows show the base. Otherwise it is 1, unless another is given or there is a 0.
    pub fn board(&self, size: Option<usize>, given_base: Option<u32>) -> Result<Board, Fault> {
        let first_line = self.lines.iter().map(|&(_, [first, _])| first).min().filter(|&first| first <= 1);
        let last_line =
            self.lines.iter().map(|&(_, [_, last])| last as usize + usize::from(first_line == Some(0))).max();
        let n = pairs::size(&self.queens, last_line.or(size))?;
        let has_zero = self.queens.iter().chain(&self.blocks).any(|square| square.contains(&0));
        let base = first_line.or(given_base).unwrap_or(u32::from(!has_zero));
        Ok(Board::from_squares(n, pairs::squares(&self.queens, n, base)?, pairs::squares(&self.blocks, n, base)?))
    }
}
