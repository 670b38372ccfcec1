//! Which entries make up one list: of columns, pairs, square names, facts or literals.

use std::io::Read;

use super::context::Context;
use crate::{
    base::{Error, Setting},
    board::{Board, ChessName, MAX_BOARD},
    read::{
        entries::{Entries, Entry},
        fault::{Fault, syntax},
        item::Item,
        notation::{
            asp::Facts,
            columns::Columns,
            dimacs::Model,
            pairs::{self, Pair},
            row::{Cell, Row},
            squares,
        },
        settings::{InputFormat, Settings},
        syntax::{
            label::Language,
            prose::{self, LEAST_BOARD},
            token::{counts_up, is_digits, is_opening, is_permutation},
        },
    },
};

/// Whether `0 1 2 3` numbers the columns of the grid below or above it.
pub fn labels_a_grid(entries: &mut Entries<impl Read>, entry: &Entry, context: &Context) -> bool {
    let (Item::Columns(columns), false) = (&entry.item, entries.settings.format == InputFormat::Columns) else {
        return false;
    };
    let n = columns.len();
    let is_below = context.last.has_row_labels && context.last.below_grid.is_some_and(|line| entry.line <= line + 1);
    // A row's own label may pass for a square. Spaced numbers cannot stand above a row without spaces.
    let is_row = |next: &Entry| {
        next.item.row().is_some_and(|row| {
            let is_spaced = next.text.chars().count() > row.cells.len() || row.cells.contains(&Cell::Blank);
            is_spaced && row.cells.len() >= n && row.squares() <= n + 2
        })
    };
    // Two rows, because one row of 0 and 1 may be a column list too.
    let mut is_above =
        || !entry.text.contains(is_opening) && (0..2).all(|at| entries.peek_within(at, false).is_some_and(is_row));
    n > 2 && counts_up(&columns.values) && (is_below && context.last_size == Some(n) || is_above())
}

pub fn columns(
    mut columns: Columns,
    entry: &Entry,
    settings: &Settings,
    context: &mut Context,
) -> Result<Board, Fault> {
    context.this.is_digits = is_digits(entry.text.trim());
    if let [Some(number), ref rest @ ..] = columns.values[..]
        && rest.len() >= LEAST_BOARD
        && settings.format != InputFormat::Columns
    {
        let is_next = context.last.ordinal.is_some_and(|previous| previous.checked_add(1) == Some(number));
        let is_solution = |rest: &[Option<u32>]| Columns::new(rest.into()).is_solution(settings.base);
        let is_whole = || is_permutation(&columns.values);
        let is_its_number = (context.boards..=context.boards + 1).contains(&number.into());
        if columns.is_first_apart && (is_next || !is_whole() && (number <= 1 || is_permutation(rest))) {
            context.this.ordinal = columns.values.remove(0);
        } else if is_its_number && context.last_size != Some(columns.len()) && !is_whole() && is_solution(rest) {
            let cause = format!("{number} may number this list, as \"{number}:\" would, or it may be its first column");
            return Err(Fault::open(cause, Setting::Format("columns")));
        }
    }
    let is_minizinc =
        settings.format == InputFormat::Dzn || entry.name.is_some_and(|name| name.language == Language::MiniZinc);
    columns.board(settings.base, is_minizinc, settings.puzzles)
}

/// Blank cells at the ends of a list are padding, unless they could be the empty rows of a puzzle.
pub fn refuse_blank_rows(entry: &Entry, settings: &Settings, context: &Context) -> Result<(), Error> {
    let Some(columns) = entry.item.columns().filter(|columns| columns.padding > 0) else { return Ok(()) };
    let is_partial = || columns.len() > 2 && matches!(entry.item, Item::Columns(_)) && !is_permutation(&columns.values);
    let is_open = match context.size {
        Some(size) => columns.len() + columns.padding == size && settings.format != InputFormat::Pairs,
        None => settings.puzzles && columns.padding > 1 && is_partial(),
    };
    let cause = "these blank cells may be empty rows or only padding; write -1 for an empty row, or remove them";
    if is_open && entry.item.size() != context.size { Err(syntax(entry.line, cause)) } else { Ok(()) }
}

/// Two numbers start a list of pairs, unless they could be a part of a board of size 2.
pub fn starts_pairs(entries: &mut Entries<impl Read>, first: &Entry, context: &Context) -> bool {
    let is_nested = first.is_nested();
    if let Item::Pairs(pairs) = &first.item {
        return !pairs.is_empty();
    } else if matches!(entries.settings.format, InputFormat::Grid | InputFormat::Columns) {
        return false;
    } else if let (Some(size), Some(_)) = (context.size, first.item.pair()) {
        return size != 2;
    } else if first.item.pair().is_none()
        && !(first.text.starts_with(is_opening) && matches!(first.item.size(), Some(1 | 2)))
    {
        return false;
    }
    // Four queens of a solution cannot all stand where the numbers of a board of size 2 reach.
    let reach = if is_nested { 1 } else { 2 };
    let is_far = |entry: &Entry| entry.item.pair().is_some_and(|pair| pair[0].max(pair[1]) > reach);
    if is_far(first) {
        return true;
    }
    for at in 0..7 {
        match entries.peek_within(at, !entries.settings.keep_going) {
            Some(next) if is_far(next) => return true,
            Some(Entry { item: Item::Close, .. }) => return is_nested && at == 0 && first.item.pair().is_some(),
            Some(Entry { item: Item::Number(_), .. }) if is_nested || at == 0 => {}
            Some(next) if is_like_a_pair(next) => {}
            _ => break,
        }
    }
    false
}

/// Whether a line below a pair is one too, however damaged.
fn is_like_a_pair(entry: &Entry) -> bool {
    match &entry.item {
        Item::Row(row) => {
            let is_heading = entry.text.starts_with('#') || entry.text.ends_with('.');
            entry.text.contains(char::is_numeric) && (row.cells.len() <= 3 || row.fault.is_some()) && !is_heading
        }
        Item::Number(_) => entry.text.starts_with(is_opening),
        Item::Columns(columns) => columns.len() <= 3,
        item => matches!(item, Item::Damaged(_)) || item.pair().is_some(),
    }
}

/// All the pairs of the list that starts with `first`, or of its run of lines, up to `most` lines.
pub fn gather_pairs(entries: &mut Entries<impl Read>, first: Entry, most: Option<usize>) -> Result<Vec<Pair>, Error> {
    let (nested, role) = (first.is_nested(), first.name.map(|name| name.role));
    let (mut pairs, mut fault, mut reach, mut has_zero) = (Vec::new(), None, 0, false);
    let mut next = Some(first);
    while let Some(entry) = next {
        match (entry.item.pair(), &entry.item) {
            (Some(pair), _) if pairs.len() < MAX_BOARD => {
                (reach, has_zero) = (reach.max(pair[0]).max(pair[1]), has_zero || pair.contains(&0));
                pairs.push(pair);
            }
            (Some(_), _) => {
                fault = fault.or_else(|| {
                    Some(syntax(entry.line, format!("a list has more than the limit of {MAX_BOARD} pairs")))
                })
            }
            (None, Item::Pairs(whole)) if pairs.is_empty() && fault.is_none() => return Ok(whole.clone()),
            (None, _) => fault = fault.or_else(|| Some(entry.fault_or("this is no pair of a row and a column"))),
        }
        // In bulk a gap parts two puzzles. Elsewhere it may be a stray empty line.
        let least_size = most.unwrap_or(LEAST_BOARD.max(reach as usize + usize::from(has_zero)));
        let spans_gap = nested || !entries.settings.keep_going && pairs.len() < least_size;
        // A lone number may be a total, or the size of the next board, but only below a whole one.
        let is_unfinished = most.is_none() && role.is_none() && pairs.len() < least_size;
        let is_more = |next: &Entry| match &next.item {
            _ if nested => !matches!(next.item, Item::Open | Item::Close),
            Item::Number(_) | Item::Row(Row { number: Some(_), .. }) if !next.text.starts_with(is_opening) => {
                is_unfinished && !next.after_gap
            }
            _ => next.name.is_none_or(|name| Some(name.role) == role) && is_like_a_pair(next),
        };
        next = (nested || Some(pairs.len()) != most).then(|| entries.next_if(spans_gap, is_more)).flatten();
    }
    fault.map_or(Ok(pairs), Err)
}

pub fn pairs(entries: &mut Entries<impl Read>, first: Entry, context: &Context) -> Result<Board, Error> {
    let (line, base) = (first.line, entries.settings.base);
    let is_named = first.name.is_some_and(|name| name.is_assigned || name.line == line);
    let may_have_header =
        !first.is_nested() && !first.text.contains(is_opening) && entries.settings.format != InputFormat::Pairs;
    let pairs = gather_pairs(entries, first, context.size)?;
    let board = || {
        if may_have_header && pairs::start_with_header(&pairs, context.size) {
            return Err(Fault::open(
                "this line may be a size and a number of squares, or it may be a queen",
                Setting::Format("pairs"),
            ));
        }
        let n = pairs::size(&pairs, context.size)?;
        if is_named && pairs.len() < n {
            return Err("these pairs may be queens or blocked squares; call them init or blocks".into());
        }
        let base = base.map_or_else(|| pairs::shown_base(&pairs, n, pairs.len() >= n), Ok)?;
        Ok(Board::from_squares(n, pairs::squares(&pairs, n, base)?, Vec::new()))
    };
    board().map_err(|fault| fault.at(line))
}

/// Names may run over several lines, until there is one for each row.
pub fn squares(
    entries: &mut Entries<impl Read>,
    mut names: Vec<ChessName>,
    size: Option<usize>,
) -> Result<Board, Fault> {
    let reach_of = |names: &[ChessName]| names.iter().map(|name| name.reach()).max().unwrap_or(0);
    let (may_grow, mut reach) = (size.is_none() && names.len() == 1, reach_of(&names));
    while names.len() < MAX_BOARD && (may_grow || names.len() < size.unwrap_or(reach)) {
        let is_more = |next: &Entry| match &next.item {
            Item::Squares(_) if next.name.is_some_and(|name| name.names_blocks()) => false,
            // A whole board is no part of the one above it, unless it is just what that one lacks.
            Item::Squares(more) if more.len() >= reach_of(more).max(LEAST_BOARD) => {
                names.len() + more.len() == size.unwrap_or(reach)
            }
            Item::Squares(more) => names.len() < size.unwrap_or(reach) || more.len() == 1 && reach_of(more) > reach,
            _ => false,
        };
        // In bulk, a gap parts one puzzle from the next.
        let Some(Entry { item: Item::Squares(more), .. }) = entries.next_if(!entries.settings.keep_going, is_more)
        else {
            break;
        };
        reach = reach.max(reach_of(&more));
        names.extend(more);
    }
    squares::board(&names, size)
}

/// Stated facts go on until the next puzzle lists its rows again.
pub fn facts(
    entries: &mut Entries<impl Read>,
    mut facts: Facts,
    line: u64,
    size: Option<usize>,
) -> Result<Board, Error> {
    let (starts_with_lines, mut fault) = (!facts.lines.is_empty(), None);
    while facts.are_stated {
        let is_more = |next: &Entry| match &next.item {
            Item::Facts(more) => more.are_stated && (more.lines.is_disjoint(&facts.lines) || !starts_with_lines),
            // With a range in it, a damaged fact after a gap starts the next puzzle.
            Item::Damaged(_) | Item::Row(_) if next.text.contains(['(', ')']) => {
                !next.after_gap || !next.text.contains("..")
            }
            Item::Damaged(_) => !next.after_gap,
            _ => false,
        };
        let Some(entry) = entries.next_if(true, is_more) else { break };
        let cause = match entry.item {
            Item::Facts(more) if !more.lines.is_disjoint(&facts.lines) => {
                "a second puzzle's rows are here, but not where it starts".into()
            }
            Item::Facts(_) if facts.queens.len() + facts.blocks.len() + facts.lines.len() > MAX_BOARD => {
                format!("there are more than the limit of {MAX_BOARD} facts")
            }
            Item::Facts(more) => {
                facts.queens.extend(more.queens);
                facts.blocks.extend(more.blocks);
                facts.lines.extend(more.lines);
                continue;
            }
            _ => {
                fault.get_or_insert_with(|| entry.fault_or("this is no fact such as queen(1,2)."));
                continue;
            }
        };
        fault.get_or_insert(syntax(entry.line, cause));
    }
    fault.map_or_else(|| facts.board(size, entries.settings.base).map_err(|fault| fault.at(line)), Err)
}

/// A model goes on over lines of literals, until one is 0.
pub fn model(
    entries: &mut Entries<impl Read>,
    mut model: Model,
    line: u64,
    size: Option<usize>,
) -> Result<Board, Error> {
    let is_more = |next: &Entry| {
        let has_literals = next.text.trim_start_matches(['v', ' ', '-']).starts_with(char::is_numeric);
        has_literals && !matches!(&next.item, Item::Model(other) if other.variables > 0)
            || matches!(next.item, Item::Damaged(_)) && !next.after_gap
    };
    while !model.has_ended
        && let Some(entry) = entries.next_if(true, is_more)
    {
        model.extend(&prose::words(&entry.text).collect::<Vec<_>>()).map_err(|fault| fault.at(entry.line))?;
    }
    // One of its literals may have turned into 0.
    let is_rest = |next: &Entry| matches!(next.item, Item::Damaged(_)) && next.text.starts_with("v ");
    if let Some(rest) = entries.settings.keep_going.then(|| entries.next_if(false, is_rest)).flatten() {
        return Err(syntax(rest.line, "the model goes on after its closing 0"));
    }
    model.board(size).map_err(|fault| fault.at(line))
}
