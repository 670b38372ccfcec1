//! Answer set programming: facts such as `num(1..8). block(1,2).`, and clingo's answers, `queen(1,3) queen(2,6)`.

use super::pairs;
use crate::Board;
use crate::read::syntax::{Role, is_among, outermost, split_where};
use crate::read::{Context, Refusal, quoted};

/// Predicates whose values are the rows or columns, or their number.
const LINES: &str = "num number row col column dim n size";

/// Each name with its arguments, or else the text that is no atom.
fn atoms(text: &str) -> impl Iterator<Item = Result<(&str, &str), &str>> {
    let ends = outermost(text).filter(|&(_, sign)| sign.is_whitespace() || matches!(sign, '.' | ','));
    split_where(text, ends).map(|atom| {
        let (name, arguments) = atom.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((atom, ""));
        let is_name = name.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_'".contains(sign));
        if is_name && !name.starts_with(char::is_numeric) { Ok((name, arguments)) } else { Err(atom) }
    })
}

fn is_queen(name: &str) -> bool {
    matches!(name, "queen" | "queens" | "q")
}

pub fn starts(text: &str) -> bool {
    // An answer may start with helper atoms.
    let is_fact = |(name, arguments): (&str, &str)| !arguments.is_empty() && (is_queen(name) || text.ends_with(")."));
    let may_be = text.contains('(') && atoms(text).all(|atom| atom.is_ok());
    text.starts_with("#const") || may_be && atoms(text).flatten().any(is_fact)
}

/// Facts that list the rows show the base. Otherwise it is 1, unless another is given or there is a 0.
pub fn parse(text: &str, context: Context) -> Result<Board, Refusal> {
    let (mut queens, mut blocks, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    let as_fact = |value: &str| format!("n({}", value.replacen('.', ").", 1));
    let constant = |line: &str| Some(as_fact(line.strip_prefix("#const")?.split_once('=')?.1));
    let text = text.lines().map(|line| constant(line).unwrap_or(line.into())).collect::<Vec<_>>().join("\n");
    for atom in atoms(&text) {
        let no_fact = |atom| format!("{} is no fact such as queen(1,2), block(1,2) or num(1..8)", quoted(atom));
        let (name, arguments) = atom.map_err(no_fact)?;
        let numbers: Vec<Option<u32>> = arguments.split([',', '.']).map(|number| number.trim().parse().ok()).collect();
        match numbers[..] {
            [Some(row), Some(column)] if is_queen(name) => queens.push([row, column]),
            [Some(row), Some(column)] if Role::of(name) == Role::Blocks => blocks.push([row, column]),
            // `row(1..n)` leaves the last to `#const`.
            [Some(_)] | [Some(_), None, _] if is_among(name, LINES) => lines.extend(numbers.iter().flatten()),
            // An answer, which has no full stops, shows the program's helper atoms too.
            _ if !text.ends_with('.') && !is_queen(name) => {}
            _ => return Err(no_fact(name).into()),
        }
    }
    let first_line = lines.iter().copied().min().filter(|&first: &u32| first <= 1);
    let stated = lines.iter().max().map(|&last| last as usize + usize::from(first_line == Some(0)));
    let n = stated.filter(|&n| n > 1 || context.size.is_none()).map_or_else(|| pairs::size(&queens, context), Ok)?;
    let has_zero = queens.iter().chain(&blocks).any(|square| square.contains(&0));
    let base = first_line.or(context.settings.base).unwrap_or(u32::from(!has_zero));
    Ok(Board::from_squares(n, pairs::squares(&queens, n, base)?, pairs::squares(&blocks, n, base)?))
}
