//! Gathers the lines of one board, in the notations other than grids that may have several.

use std::{collections::HashSet, mem::replace};

use super::records::{Kind, Record, Text};
use crate::read::notation::{Draft, asp, dimacs, pairs};
use crate::read::syntax::{Value, label};
use crate::read::{Context, InputFormat, Refusal};
use crate::{Setting, board::MAX_BOARD};

/// How many records are statements that belong together. A name that comes again starts the next board.
pub fn statements(records: &mut Text) -> usize {
    let mut names = HashSet::new();
    records.run(0, u64::MAX, MAX_BOARD, |record| {
        let statements = label::statements(&record.text).filter(|_| matches!(record.kind, Kind::Line));
        let new = Vec::from_iter(statements.iter().flatten().map(|statement| label::stem(statement.0)));
        let is_new = !new.is_empty() && new.iter().all(|name| !names.contains(name));
        names.extend(new);
        is_new
    })
}

/// The facts of answer set programming, or a SAT solver's model.
pub fn solver_lines(records: &mut Text, context: Context) -> Option<Result<Draft, Refusal>> {
    let (Record { line, text, .. }, mut has_ended) = (&records.ready[0], false);
    let (first, line) = (text.trim(), *line);
    let count = if dimacs::starts(first) {
        records.run(0, 1, MAX_BOARD, |next| !replace(&mut has_ended, next.text.trim_end().ends_with(" 0")))
    } else if asp::starts(first) && first.ends_with('.') {
        // The facts of the next puzzle start as the first did.
        let start = first.split_inclusive(['.', '=']).next().unwrap_or(first).to_string();
        let is_again = |next: &Record| next.line > line && next.text.starts_with(&start);
        let step = if context.is_puzzle { u64::MAX } else { 1 };
        records.run(0, step, MAX_BOARD, |next| asp::starts(next.text.trim()) && !is_again(next))
    } else {
        return None;
    };
    let lines: Vec<String> = records.take(count).into_iter().map(|record| record.text.trim().into()).collect();
    let text = lines.join(if lines[0].ends_with('.') { "\n" } else { " " });
    Draft::of_text(&text, context).or(Some(Err("these lines are no facts of one board".into())))
}

/// A pair, or a square name, on each line.
pub fn places(records: &mut Text, context: Context) -> Option<Result<Draft, Refusal>> {
    let (mut pairs, mut names, allows_pairs) = (Vec::new(), Vec::new(), context.settings.allows(InputFormat::Pairs));
    let count = records.run(0, if records.place.table.is_some() { u64::MAX } else { 1 }, MAX_BOARD, |record| {
        let text = label::after_number(&record.text).unwrap_or(&record.text);
        let is_short = matches!(record.kind, Kind::Line | Kind::Row(_)) && text.len() < 24;
        // `1-0` and `x1` are rows.
        let is_place = |value: &Value| matches!(record.kind, Kind::Line) || value.token().is_none();
        let Some(value) = is_short.then(|| Value::parse(text).ok().filter(is_place)).flatten() else { return false };
        match (pairs::pair(&value), pairs::names(value.items()).as_deref()) {
            (Some(pair), _) if names.is_empty() && allows_pairs => pairs.push(pair),
            (_, Ok(&[name])) if pairs.is_empty() => names.push(name),
            _ => return false,
        }
        true
    });
    let is_open = context.settings.format != InputFormat::Pairs && names.is_empty();
    let is_two_by_two = count == 1 || count == 2 && pairs.as_flattened().iter().all(|&number| number <= 1);
    if count == 0 || is_open && is_two_by_two && context.may_be_size(2) {
        return None;
    }
    records.take(count);
    // Judges' inputs start with the size and the number of pairs, and may end with `0 0`.
    let [n, below] = pairs.first().map_or([0; 2], |first| first.map(|number| number as usize));
    if is_open && count < n && context.may_be_size(n) && (below + 1..=below + 2).contains(&count) {
        return Some(Err(Refusal::open(
            "the first line may be a pair, or a size and a count",
            Setting::Format("pairs"),
        )));
    }
    Some(Ok(if names.is_empty() { Draft::Pairs(pairs) } else { Draft::Squares(names) }))
}
