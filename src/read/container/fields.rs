//! The boards of a value that may hold several, and of a record with fields. An answer is held to the puzzle beside it.

use super::{
    parts,
    selection::{Selected, Selection, two_fields},
};
use crate::{
    board::Board,
    read::{
        fault::{Fault, quoted},
        notation::{asp, draft::Draft},
        settings::Context,
        syntax::{
            name::Role,
            token::{has_word, is_null, is_opening, whole_number},
            value::{Field, Value},
        },
    },
};

pub type Results<T> = Vec<Result<T, Fault>>;

/// The kinds of message in MiniZinc's stream that hold no board.
const REMARKS: [&str; 9] =
    ["status", "statistics", "time", "comment", "trace", "profiling", "paths", "warning", "checker"];

/// There are none only for a solver's remark.
pub fn drafts(value: &Value, context: Context) -> Results<Draft> {
    let is_atom = |item: &Value| item.token().is_some_and(asp::starts);
    match (value, Draft::of(value, context).transpose()) {
        // Clingo's JSON has a string for each atom.
        (Value::List(atoms), _) if matches!(atoms.first(), Some(Value::Quoted(_))) && atoms.iter().any(is_atom) => {
            of_line(&atoms.iter().filter_map(Value::token).collect::<Vec<_>>().join(" "), context)
        }
        (_, Some(draft)) => vec![draft],
        (Value::Object(fields), None) => of_object(fields, context),
        (Value::Quoted(text), None) => of_string(text, context),
        _ => value.items().iter().flat_map(|item| drafts(item, context)).collect(),
    }
}

/// A record, or what follows its label.
pub fn of_line(line: &str, context: Context) -> Results<Draft> {
    match Draft::of_line(line, context) {
        Some(draft) => vec![draft],
        None => Value::parse(line).map_or_else(|fault| vec![Err(fault)], |value| drafts(&value, context)),
    }
}

fn of_string(text: &str, context: Context) -> Results<Draft> {
    let is_list = text.trim_start().starts_with(is_opening);
    let drafts = if is_list || !text.trim().contains('\n') { of_line(text, context) } else { Vec::new() };
    match (drafts.first(), context.read_text) {
        _ if text.trim().is_empty() || is_null(text) => vec![Err("a field that should hold a board is empty".into())],
        (Some(Ok(_)), _) => drafts,
        (_, Some(read)) if text.contains(['\n', ':', '=', '`']) => vec![read(text, context).map(Draft::Drawn)],
        (Some(Err(_)), _) if is_list || !has_word(text) => drafts,
        _ => vec![Err(format!("{} is no board", quoted(text)).into())],
    }
}

fn of_object(fields: &[Field], context: Context) -> Results<Draft> {
    let get = |fields: &'_ [Field], name: &str| fields.iter().position(|field| field.0 == name);
    let value = |name| get(fields, name).map(|at| &fields[at].1);
    match (value("type").and_then(Value::token).filter(|_| context.fields == [None; 2]), value("output")) {
        (Some(kind), _)
            if REMARKS.contains(&kind)
                && Selection::of(fields, context)
                    .is_ok_and(|read| read.boards.iter().all(|field| field.role == Role::Other)) =>
        {
            return Vec::new();
        }
        // Every section of MiniZinc's output shows the same solution.
        (Some("solution"), Some(Value::Object(sections))) => {
            if let Some(at) = ["json", "dzn", "default", "raw"].iter().find_map(|name| get(sections, name)) {
                return drafts(&sections[at].1, Context { likely_base: Some(1), ..context });
            }
        }
        _ => {}
    }
    record(fields, context).into_iter().map(|board| board.map(Draft::Drawn)).collect()
}

/// An object, or a row of a table. It must hold a board, and `{"n": 8}` is the empty one.
pub fn record(fields: &[Field], context: Context) -> Results<Board> {
    match boards(fields, context) {
        Ok((Some(n), boards)) if boards.is_empty() && fields.len() == 1 => vec![empty(n)],
        Ok((_, boards)) if boards.is_empty() => vec![Err("no field of this record holds a board".into())],
        Ok((_, boards)) => boards,
        Err(fault) => vec![Err(fault)],
    }
}

pub fn empty(n: usize) -> Result<Board, Fault> {
    Board::new(n).map_err(|error| error.to_string().into())
}

/// The size that the fields state, and their boards.
pub fn boards(fields: &[Field], context: Context) -> Result<(Option<usize>, Results<Board>), Fault> {
    let selection = Selection::of(fields, context)?;
    let inner = Context { size: selection.size.or(context.size), fields: [None; 2], ..context };
    let (parts, wholes): (Vec<_>, Vec<_>) = selection.boards.iter().partition(|field| field.role.is_of_puzzle());
    let has_figure_for_answer = selection.figures.iter().any(|field| field.role == Role::Answer);
    let boards = if context.is_puzzle || wholes.is_empty() && !has_figure_for_answer {
        puzzles(&parts, &wholes, &selection, inner)?
    } else {
        answers(&parts, &wholes, &selection, inner)?
    };
    Ok((selection.size, boards))
}

fn puzzles<'a>(
    parts: &[&Selected<'a>],
    wholes: &[&Selected<'a>],
    all: &Selection,
    context: Context,
) -> Result<Results<Board>, Fault> {
    let has_queens = parts.iter().any(|part| part.role == Role::Puzzle);
    let is_alone = parts.is_empty() && wholes.iter().all(|field| field.role != Role::Board);
    let wholes: Vec<&Selected> =
        wholes.iter().copied().filter(|field| field.role != Role::Answer || is_alone).collect();
    let fields = [&wholes[..], parts].concat();
    let Some((first, rest)) = fields.split_first() else { return Ok(Vec::new()) };
    if wholes.len() + usize::from(has_queens) > 1 {
        let second = rest.iter().find(|field| !matches!(field.role, Role::Blocks | Role::Diagonals)).unwrap_or(first);
        return Err(two_fields(first, second, context));
    }
    let puzzle = |draft: Result<Draft, Fault>| assemble(Some((first.role, draft?)), rest, all, context);
    Ok(part(first, context).into_iter().map(puzzle).collect())
}

fn answers(
    parts: &[&Selected],
    wholes: &[&Selected],
    all: &Selection,
    context: Context,
) -> Result<Results<Board>, Fault> {
    let Some((first, others)) = wholes.split_first() else { return Ok(Vec::new()) };
    let boards_of = |field: &Selected| -> Vec<_> {
        drafts(&field.value, context)
            .into_iter()
            .map(|draft| draft.and_then(|draft| draft.board(context)).ok())
            .collect()
    };
    // The same board in two notations leaves nothing to choose.
    if let Some(other) = others.iter().find(|other| boards_of(other) != boards_of(first)) {
        return Err(two_fields(first, other, context));
    }
    let answer = |draft: Result<Draft, Fault>| {
        let draft = draft?;
        let likely_base = context.likely_base.or_else(|| draft.base(context));
        let board = draft.board(context)?;
        let context = Context { is_puzzle: true, likely_size: Some(board.size()), likely_base, ..context };
        Ok(match (parts, all.size) {
            ([], None) => board,
            ([], Some(n)) => board.answering(empty(n)?),
            _ => board.answering(assemble(None, parts, all, context)?),
        })
    };
    Ok(drafts(&first.value, context).into_iter().map(answer).collect())
}

/// A part that is blank has no squares.
fn part(field: &Selected, context: Context) -> Results<Draft> {
    let is_blank = field.value.token().is_some_and(|token| token.is_empty() || is_null(token));
    if is_blank && field.role.is_of_puzzle() {
        vec![Ok(Draft::Pairs(Vec::new()))]
    } else {
        drafts(&field.value, context)
    }
}

fn assemble(
    first: Option<(Role, Draft)>,
    rest: &[&Selected],
    all: &Selection,
    context: Context,
) -> Result<Board, Fault> {
    let mut drafts: Vec<_> = first.into_iter().collect();
    for field in rest {
        match <[_; 1]>::try_from(part(field, context)) {
            Ok([draft]) => drafts.push((field.role, draft?)),
            Err(_) => return Err(parts::malformed(field.role)),
        }
    }
    let figure =
        |role| all.figures.iter().find(|field| field.role == role).and_then(|field| whole_number(field.value.token()?));
    let puzzle = parts::puzzle(drafts, figure(Role::DiagonalCount), context)?;
    // `"blocked": 3` may count the blocked squares, but then there are some.
    let lacks_blocks = figure(Role::Blocks) > Some(0) && puzzle.blocked().is_empty();
    if lacks_blocks { Err(parts::malformed(Role::Blocks)) } else { Ok(puzzle) }
}
