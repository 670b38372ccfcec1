//! The boards of a value that may hold several, and of a record with fields. An answer is held to the puzzle beside it.

use super::parts;
use super::selection::{Selected, select, with_spread_board};
use crate::read::notation::{Draft, asp};
use crate::read::syntax::{Field, Role, Value, has_word, is_among, is_opening};
use crate::read::{Context, Refusal, quoted};
use crate::{Board, Setting};

pub type Drafts = Vec<Result<Draft, Refusal>>;

/// A record, or what follows its label. There are none only for a solver's remark.
pub fn of_line(line: &str, context: Context) -> Drafts {
    match Draft::of_text(line, context) {
        Some(draft) => vec![draft],
        None => Value::parse(line).map_or_else(|refusal| vec![Err(refusal)], |value| drafts(&value, context)),
    }
}

fn drafts(value: &Value, context: Context) -> Drafts {
    let tokens = || value.items().iter().filter_map(Value::token);
    match (value, Draft::of(value, context).transpose()) {
        // Clingo's JSON has a string for each atom.
        (Value::List(_), _) if tokens().any(asp::starts) => of_line(&tokens().collect::<Vec<_>>().join(" "), context),
        (_, Some(draft)) => vec![draft],
        (Value::Object(fields), None) => of_object(fields, context),
        (Value::Quoted(text), None) => of_string(text, context),
        _ => value.items().iter().flat_map(|item| drafts(item, context)).collect(),
    }
}

fn of_string(text: &str, context: Context) -> Drafts {
    let is_list = text.trim_start().starts_with(is_opening);
    let drafts = if is_list || !text.trim().contains('\n') { of_line(text, context) } else { Vec::new() };
    match (drafts.first(), context.read_text) {
        (Some(Ok(_)), _) if !text.trim().is_empty() => drafts,
        (_, Some(read)) if text.contains(['\n', ':', '=']) => vec![read(text, context).map(Draft::Drawn)],
        (Some(Err(_)), _) if is_list || !has_word(text) => drafts,
        _ => vec![Err(format!("{} is no board", quoted(text)).into())],
    }
}

/// An object, or a record of a table. It must hold a board, and `{"n": 8}` is the empty one.
pub fn of_object(fields: &[Field], context: Context) -> Drafts {
    // In MiniZinc's stream, every section of a solution's output shows the same board.
    let kind = get(fields, "type").and_then(Value::token).filter(|_| context.fields == [None; 2]).unwrap_or("");
    if let ("solution", Some(Value::Object(sections))) = (kind, get(fields, "output"))
        && let Some(section) = get(sections, "json").or(get(sections, "dzn default raw"))
    {
        return drafts(section, Context { likely_base: Some(1), ..context });
    }
    match (of_record(fields, context).unwrap_or_else(|refusal| vec![Err(refusal)]), size(fields)) {
        (drafts, _) if !drafts.is_empty() || is_among(kind, "status statistics time comment warning") => drafts,
        (_, Some(n)) if fields.len() == 1 => vec![empty(n).map(Draft::Drawn)],
        _ => vec![Err("no field of this record holds a board".into())],
    }
}

fn get<'a>(fields: &'a [Field], names: &str) -> Option<&'a Value<'a>> {
    fields.iter().find(|field| is_among(&field.0, names)).map(|field| &field.1)
}

pub fn size(fields: &[Field]) -> Option<usize> {
    get(fields, "n").or(get(fields, "size board_size"))?.number().map(|n| n as usize)
}

pub fn empty(n: usize) -> Result<Board, Refusal> {
    Board::new(n).map_err(|error| error.to_string().into())
}

/// There are none if no field holds a board.
pub fn of_record(fields: &[Field], context: Context) -> Result<Drafts, Refusal> {
    let joined = context.fields[0].is_none().then(|| with_spread_board(fields)).flatten();
    let selected = select(joined.as_deref().unwrap_or(fields), size(fields), context)?;
    let context = Context { size: size(fields).or(context.size), fields: [None; 2], ..context };
    let (mut wholes, parts): (Vec<_>, Vec<_>) = selected.iter().partition(|field| !field.role.is_of_puzzle());
    if context.is_puzzle && selected.iter().any(|field| field.role.is_of_puzzle() || field.role == Role::Board) {
        wholes.retain(|field| field.role != Role::Answer);
    }
    let queens = parts.iter().find(|part| part.role == Role::Puzzle).filter(|_| context.is_puzzle);
    if let (Some(first), Some(second)) = (wholes.first(), wholes.get(1).or(queens)) {
        let cause = format!("both {} and {} could hold the board", quoted(first.name), quoted(second.name));
        return Err(Refusal::open(cause, if context.is_puzzle { Setting::PuzzleField } else { Setting::Field }));
    }
    let fields_read = [&wholes[..], &parts].concat();
    let lacks_answer = || wholes.is_empty() && !context.is_puzzle && get(fields, "answer solution").is_some();
    let Some((first, rest)) = fields_read.split_first().filter(|_| !lacks_answer()) else { return Ok(Vec::new()) };
    let numdiags = get(fields, "numdiags").and_then(Value::number).map(|count| count as usize);
    let board = |draft: Draft| {
        let answer = (!context.is_puzzle && !wholes.is_empty()).then(|| draft.board(context)).transpose()?;
        let likely_size = answer.as_ref().map(Board::size).or(context.likely_size);
        let context = Context { is_puzzle: true, likely_size, ..context };
        let mut parts = rest.iter().map(|field| only_part(field, context)).collect::<Result<Vec<_>, _>>()?;
        parts.extend(answer.is_none().then_some((first.role, draft)));
        let puzzle = parts::puzzle(&parts, numdiags, context)?;
        Ok(if let Some(answer) = answer { answer.answering(puzzle) } else { puzzle })
    };
    Ok(part(first, context).into_iter().map(|draft| draft.and_then(board).map(Draft::Drawn)).collect())
}

/// A part of a puzzle that is blank has no squares.
fn part(field: &Selected, context: Context) -> Drafts {
    let is_blank = field.value.token().is_some_and(|it| it.is_empty() || is_among(it, "null none nan"));
    let blank = || field.role.is_of_puzzle().then(|| Draft::Pairs(Vec::new())).ok_or("the answer is empty".into());
    if is_blank { vec![blank()] } else { drafts(field.value, context) }
}

fn only_part(field: &Selected, context: Context) -> Result<(Role, Draft), Refusal> {
    let [draft] = <[_; 1]>::try_from(part(field, context)).map_err(|_| parts::MALFORMED)?;
    Ok((field.role, draft?))
}
