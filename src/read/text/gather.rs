//! Gathers the lines of one board, in the notations other than grids that may have several.

use super::records::{Kind, Record, Text};
use crate::read::notation::{Draft, asp, dimacs, pairs};
use crate::read::syntax::{Value, label};
use crate::read::{Context, Fault, InputFormat};
use crate::{Setting, board::MAX_BOARD};

/// How many records are statements that belong together. A name that comes again starts the next board.
pub fn statements(records: &mut Text) -> usize {
    let mut names = std::collections::HashSet::new();
    records.run(u64::MAX, MAX_BOARD, |record| {
        let statements = label::statements(&record.text).filter(|_| matches!(record.kind, Kind::Line));
        let Some(new) = statements.map(|all| Vec::from_iter(all.iter().map(|named| label::stem(named.0)))) else {
            return false;
        };
        let is_new = new.iter().all(|name| !names.contains(name));
        names.extend(new);
        is_new
    })
}

/// The facts of answer set programming, or a SAT solver's model.
pub fn solver_lines(records: &mut Text, context: Context) -> Option<Result<Draft, Fault>> {
    let (first, mut above, mut has_ended) = (records.ready[0].text.trim(), None::<u64>, false);
    let count = if dimacs::starts(first) {
        records.run(1, MAX_BOARD, |record| {
            let goes_on =
                !has_ended && record.text.starts_with(|first: char| first.is_numeric() || " v-".contains(first));
            has_ended = record.text.trim_end().ends_with(" 0");
            goes_on
        })
    } else if asp::starts(first) && first.ends_with('.') {
        // The facts of the next puzzle start as the first did, with its size.
        let start = first.split_inclusive(['.', '=']).next().unwrap_or(first).to_string();
        let is_sized = asp::states_size(first);
        records.run(if is_sized || context.is_puzzle { u64::MAX } else { 1 }, MAX_BOARD, |record| {
            let is_again = above.replace(record.line).is_some() && is_sized && record.text.trim().starts_with(&start);
            asp::starts(record.text.trim()) && !is_again
        })
    } else {
        return None;
    };
    let lines: Vec<String> = records.take(count.max(1)).into_iter().map(|record| record.text.trim().into()).collect();
    Draft::of_text(&lines.join(if lines[0].ends_with('.') { "\n" } else { " " }), context)
        .or(Some(Err("these are no facts".into())))
}

/// A pair, or a square name, on each line.
pub fn places(records: &mut Text, context: Context) -> Option<Result<Draft, Fault>> {
    let (mut pairs, mut names, mut are_rows) = (Vec::new(), Vec::new(), true);
    let count = records.run(1, MAX_BOARD, |record| {
        let text = label::after_number(&record.text).unwrap_or(&record.text);
        let is_short = matches!(record.kind, Kind::Line | Kind::Row(_)) && text.len() < 32;
        let value = (is_short && text.split_whitespace().count() < 5).then(|| Value::parse(text).ok()).flatten();
        let is_row = matches!(record.kind, Kind::Row(_));
        are_rows &= is_row || value.is_none();
        let value = value.filter(|value| !is_row || value.token().is_none());
        match value.map(|value| (pairs::pair(&value), pairs::names(value.items()).unwrap_or_default())) {
            Some((Some(pair), _)) if names.is_empty() && context.settings.allows(InputFormat::Pairs) => {
                pairs.push(pair)
            }
            Some((_, name)) if name.len() == 1 && pairs.is_empty() => names.extend(name),
            _ => return false,
        }
        true
    });
    let is_demanded = context.settings.format == InputFormat::Pairs;
    if count == 0
        || !is_demanded && names.is_empty() && context.may_be_size(2) && (count == 1 || count == 2 && are_rows)
    {
        return None;
    }
    records.take(count);
    // Judges' inputs start with the size and the number of pairs, and may end with `0 0`.
    let is_header = |&[n, rest]: &[u32; 2]| count < n as usize && (1..=2).contains(&count.wrapping_sub(rest as usize));
    if !is_demanded && pairs.first().is_some_and(|first| is_header(first) && context.may_be_size(first[0] as usize)) {
        return Some(Err(Fault::open("the first line may be a pair, or a size and a count", Setting::Format("pairs"))));
    }
    Some(Ok(if names.is_empty() { Draft::Pairs(pairs) } else { Draft::Squares(names) }))
}

/// Skips the rest of a grid whose first row is damaged, so that it is no further board.
pub fn skip_rest_of_grid(records: &mut Text, first: &Record) {
    let length = first.text.chars().count();
    let is_like = |next: &Record| match &next.kind {
        Kind::Row(row) => next.text.chars().count().abs_diff(length) <= 1 && row.width > 1 && row.queens.len() < 3,
        _ => false,
    };
    let count = if records.peek_up_to(0, first.line + 1).is_some() { records.run(1, length, is_like) } else { 0 };
    records.take(count);
}
