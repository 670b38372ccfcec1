//! Answer set programming: facts such as `num(1..8). block(1,2).`, and clingo's answers, `queen(1,3) queen(2,6)`.

use std::collections::BTreeSet;

use super::pairs::{self, Pair};
use crate::{
    board::{Board, MAX_BOARD},
    read::{
        fault::{Fault, quoted},
        settings::Context,
        syntax::{name::Role, token::outermost},
    },
};

/// Predicates whose values are the rows or columns, or their number. In an answer, `d` is a helper for diagonals.
const LINES: [&str; 12] = ["num", "number", "row", "col", "column", "d", "dim", "n", "size", "index", "x", "y"];

#[derive(Default)]
pub struct Facts {
    queens: Vec<Pair>,
    blocks: Vec<Pair>,
    /// The predicate, and the first and last of a range.
    lines: BTreeSet<(&'static str, Pair)>,
    /// They end in full stops, and so may go on over many lines. An answer is one line.
    are_stated: bool,
    /// The first line has several atoms.
    is_whole_line: bool,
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
    match Role::of(name) {
        Role::Puzzle | Role::Answer => Role::Board,
        _ if name == "at" => Role::Board,
        role => role,
    }
}

fn square(arguments: &str) -> Option<Pair> {
    let (row, column) = arguments.split_once(',')?;
    Some([row.trim().parse().ok()?, column.trim().parse().ok()?])
}

pub fn starts(text: &str) -> bool {
    let Some((head, rest)) = text.split_once('(') else { return text.starts_with("#const") };
    let is_square = rest.split(')').next().is_some_and(|arguments| arguments.contains(','));
    let is_known = LINES.contains(&head) || is_square && matches!(role(head), Role::Board | Role::Blocks);
    // An answer may start with helper atoms.
    let is_answer = || text.matches('(').nth(3).is_some() && atoms(text).all(|atom| atom.is_ok());
    let is_atom = atoms(head).next() == Some(Ok((head, "")));
    text.starts_with("#const") || is_atom && (is_known || text.ends_with(").")) || !head.ends_with(' ') && is_answer()
}

impl Facts {
    pub fn parse(text: &str) -> Result<Facts, Fault> {
        let constant =
            text.strip_prefix("#const").and_then(|rest| rest.split_once('.')?.1.trim().is_empty().then_some(rest));
        let as_fact =
            constant.map(|constant| constant.to_lowercase().replace(' ', "").replace('=', "(").replace('.', ")."));
        let text = as_fact.as_deref().unwrap_or(text);
        let no_fact = |atom: &str| format!("{} is no fact such as queen(1,2), block(1,2) or num(1..8)", quoted(atom));
        let atoms: Vec<(&str, &str)> = atoms(text).collect::<Result<_, _>>().map_err(no_fact)?;
        let mut facts = Facts { are_stated: text.ends_with('.'), is_whole_line: atoms.len() > 1, ..Facts::default() };
        // An answer shows the program's helper atoms too, and `no_queen` is one if there is a plain `queen`.
        let candidates = atoms.iter().filter(|atom| role(atom.0) == Role::Board && square(atom.1).is_some());
        let queen = candidates.map(|atom| atom.0).min_by_key(|name| name.len()).filter(|_| !facts.are_stated);
        for (name, arguments) in atoms {
            let (first, last) = arguments.split_once("..").unwrap_or((arguments, arguments));
            let line = LINES.into_iter().find(|&line| line == name && (line != "d" || queen.is_none()));
            match (square(arguments), role(name), line, first.trim().parse(), last.trim().parse()) {
                (Some(square), Role::Board, ..) if queen.is_none_or(|queen| queen == name) => facts.queens.push(square),
                (Some(square), Role::Blocks, ..) => facts.blocks.push(square),
                (_, _, Some(line), Ok(first), Ok(last)) => facts.lines.extend([(line, [first, last])]),
                // `row(1..n)` leaves the size to `#const`.
                (_, _, Some(_), Ok(_), Err(_)) if last.starts_with(char::is_alphabetic) => {}
                _ if queen.is_some_and(|queen| queen != name) => {}
                (_, Role::Other, None, ..) => {
                    return Err(format!("what {} means is unknown; use queen, block and num", quoted(name)).into());
                }
                _ => return Err(no_fact(&format!("{name}({arguments})")).into()),
            }
        }
        Ok(facts)
    }

    /// An answer is one line, unless it has a line for each queen.
    pub fn may_go_on(&self) -> bool {
        self.are_stated || !self.is_whole_line
    }

    /// Adds the facts of the next line, unless they start another board: by stating its size again, or after a gap.
    pub fn join(&mut self, next: Facts, after_gap: bool) -> bool {
        let is_repeat = |&(name, [first, _]): &(&'static str, Pair)| {
            self.lines.range((name, [first, 0])..=(name, [first, u32::MAX])).next().is_some()
        };
        let is_whole = self.lines.is_empty() && after_gap && pairs::filled(&self.queens).is_some();
        let goes_on = (self.are_stated && next.are_stated || !self.are_stated && next.queens.len() == 1) && !is_whole;
        let goes_on =
            goes_on && !next.lines.iter().any(is_repeat) && self.queens.len().max(self.blocks.len()) < MAX_BOARD;
        if goes_on {
            self.queens.extend(next.queens);
            self.blocks.extend(next.blocks);
            self.lines.extend(next.lines);
        }
        goes_on
    }

    /// Facts that list the rows show the base. Otherwise it is 1, unless another is given or there is a 0.
    pub fn board(&self, context: Context) -> Result<Board, Fault> {
        let first_line = self.lines.iter().map(|&(_, [first, _])| first).min().filter(|&first| first <= 1);
        let last_line =
            self.lines.iter().map(|&(_, [_, last])| last as usize + usize::from(first_line == Some(0))).max();
        let n = last_line.or(context.size_of_squares(pairs::filled(&self.queens))).ok_or_else(pairs::no_size)?;
        let has_zero = self.queens.iter().chain(&self.blocks).any(|square| square.contains(&0));
        let base = first_line.or(context.settings.base).unwrap_or(u32::from(!has_zero));
        Ok(Board::from_squares(n, pairs::squares(&self.queens, n, base)?, pairs::squares(&self.blocks, n, base)?))
    }
}
