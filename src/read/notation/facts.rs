//! Answer set programming: facts such as `num(1..8). block(1,2).`, and clingo's answers, `queen(1,3) queen(2,6)`.

use std::{collections::BTreeSet, io::Read};

use winnow::{
    Parser, Result as Parsed,
    ascii::{dec_uint, space0},
    combinator::{alt, delimited, opt, preceded, repeat, separated_pair, terminated},
    token::take_while,
};

use super::pairs::{self, Pair};
use crate::{
    base::Error,
    board::{Board, MAX_BOARD},
    read::{
        input::Input,
        item::{Entry, Fault, Item, quoted, syntax},
        label::{self, Role},
    },
};

/// Predicates whose values are the rows or columns, or their number.
const LINES: [&str; 12] = ["num", "number", "row", "col", "column", "d", "dim", "n", "size", "index", "x", "y"];

#[derive(Default)]
pub struct Facts {
    queens: Vec<Pair>,
    blocks: Vec<Pair>,
    /// The predicate, and the first and last of a range.
    lines: BTreeSet<(&'static str, Pair)>,
    /// They end in full stops, and so may go on over many lines. An answer is one line.
    are_stated: bool,
}

#[derive(Clone, Copy)]
enum Arguments {
    Square(Pair),
    Range(Pair),
    /// As in `row(1..n)`, which leaves the size to `#const`.
    OpenRange,
}

fn name<'a>(text: &mut &'a str) -> Parsed<&'a str> {
    take_while(1.., |character: char| character.is_ascii_alphanumeric() || character == '_').parse_next(text)
}

fn atom<'a>(text: &mut &'a str) -> Parsed<(&'a str, Arguments)> {
    let number = || delimited(space0, dec_uint::<_, u32, _>, space0);
    let arguments = alt((
        separated_pair(number(), ',', number()).map(|pair| Arguments::Square(pair.into())),
        separated_pair(number(), "..", number()).map(|pair| Arguments::Range(pair.into())),
        (number(), "..", name).value(Arguments::OpenRange),
        number().map(|only| Arguments::Range([only, only])),
    ));
    terminated((preceded(space0, name), delimited('(', arguments, ')')), (opt(alt(('.', ','))), space0))
        .parse_next(text)
}

fn role(name: &str) -> Role {
    if name == "at" { Role::Queens } else { label::role(name) }
}

pub fn are_facts(text: &str) -> bool {
    let mut rest = text;
    let Ok(name) = terminated(name, '(').parse_next(&mut rest) else { return false };
    let is_square = rest.split(')').next().is_some_and(|arguments| arguments.contains(','));
    let is_known = LINES.contains(&name) || is_square && role(name) != Role::Unknown;
    name.starts_with(char::is_lowercase) && (is_known || text.ends_with(").") || text.matches('(').count() > 3)
}

pub fn parse(text: &str) -> Result<Item, Fault> {
    let atoms: Vec<_> = repeat(1.., atom).parse(text).map_err(|error| {
        format!("{} is no fact such as queen(1,2), block(1,2) or num(1..8)", quoted(&text[error.offset()..]))
    })?;
    let mut facts = Facts { are_stated: text.ends_with('.'), ..Facts::default() };
    let shows_queens = !facts.are_stated && atoms.iter().any(|&(name, _)| role(name) == Role::Queens);
    for (name, arguments) in atoms {
        match (arguments, role(name), LINES.iter().find(|&&line| line == name)) {
            (Arguments::Square(square), Role::Queens, _) => facts.queens.push(square),
            (Arguments::Square(square), Role::Blocks, _) => facts.blocks.push(square),
            (Arguments::Range(range), _, Some(&name)) => facts.lines.extend([(name, range)]),
            (Arguments::OpenRange, _, Some(_)) => {}
            // An answer shows the program's helper atoms too.
            _ if shows_queens => {}
            _ => return Err(format!("what {} means is unknown; use queen, block and num", quoted(name)).into()),
        }
    }
    Ok(Item::Facts(facts))
}

pub fn read<R: Read>(input: &mut Input<R>, mut facts: Facts, line: u64, size: Option<usize>) -> Result<Board, Error> {
    let starts_with_lines = !facts.lines.is_empty();
    let mut fault = None;
    while facts.are_stated {
        let is_more = |next: &Entry| match &next.item {
            // The next puzzle lists its rows again.
            Item::Facts(more) => more.are_stated && (more.lines.is_disjoint(&facts.lines) || !starts_with_lines),
            Item::Damaged(_) => !next.after_gap || next.text.contains('('),
            _ => false,
        };
        let Some(entry) = input.next_if(is_more)? else { break };
        match entry.item {
            Item::Facts(more) if !more.lines.is_disjoint(&facts.lines) => {
                fault = fault.or(Some(syntax(entry.line, "a second puzzle's rows are here, but not where it starts")));
            }
            Item::Facts(_) if facts.queens.len() + facts.blocks.len() + facts.lines.len() > MAX_BOARD => {
                fault =
                    fault.or(Some(syntax(entry.line, format!("there are more than the limit of {MAX_BOARD} facts"))));
            }
            Item::Facts(more) => {
                facts.queens.extend(more.queens);
                facts.blocks.extend(more.blocks);
                facts.lines.extend(more.lines);
            }
            _ => fault = fault.or(Some(entry.fault_or(""))),
        }
    }
    fault.map_or_else(|| facts.board(size, input.settings.base).map_err(|cause| syntax(line, cause)), Err)
}

impl Facts {
    /// Facts that list the rows show the base. Otherwise it is 1, unless another is given or there is a 0.
    fn board(&self, size: Option<usize>, given_base: Option<u32>) -> Result<Board, String> {
        let first_line = self.lines.iter().map(|&(_, [first, _])| first).min().filter(|&first| first <= 1);
        let has_line_zero = first_line == Some(0);
        let has_zero = self.queens.iter().chain(&self.blocks).any(|square| square.contains(&0));
        let last_line = self.lines.iter().map(|&(_, [_, last])| last as usize + usize::from(has_line_zero)).max();
        let n = match last_line.or(size) {
            Some(n) => n,
            None if self.queens.is_empty() => return Err("these facts have no size; give N, or add num(1..N).".into()),
            None => pairs::size_of_whole(&self.queens)?,
        };
        let base = first_line.or(given_base).unwrap_or(u32::from(!has_zero));
        Ok(Board::from_squares(n, pairs::squares(&self.queens, n, base)?, pairs::squares(&self.blocks, n, base)?))
    }
}
