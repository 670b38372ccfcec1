//! Chooses the notation of a value, unless the user has, and hands the value to that notation's grammar.

use super::{
    fault::Fault,
    item::Item,
    marks::Marks,
    notation::{
        asp,
        columns::{self, Columns},
        dimacs::{self, Model},
        fen, grid, pairs,
        row::{self, QUEEN, Row},
        squares,
    },
    settings::{InputFormat, Settings},
    syntax::{
        list::{self, List},
        prose::is_text,
        run::Run,
        token::{has_stray_closing, is_closing, is_digits, permuted_digits, whole_number},
    },
};
use crate::board::{MAX_BOARD, MAX_GRID};

/// The notation that the user demands. The formats of whole files hold values in any of them.
pub fn demanded(settings: &Settings) -> Option<InputFormat> {
    use InputFormat::{Auto, Csv, Dzn, Json, Param};
    Some(settings.format).filter(|format| !matches!(format, Auto | Csv | Json | Dzn | Param))
}

/// A record, or what follows its label.
pub fn value(text: &str, settings: &Settings) -> Result<Item, Fault> {
    let (trimmed, marks) = (text.trim(), &settings.marks);
    let may_be = |format| demanded(settings).is_none_or(|demanded| demanded == format);
    let is = |format, starts: fn(&str) -> bool| {
        may_be(format) && (starts(trimmed) || settings.format == format && !is_digits(trimmed))
    };
    if list::starts(trimmed) {
        in_brackets(trimmed, settings)
    } else if trimmed.starts_with(is_closing) && !marks.any_given_in(trimmed) {
        Err(stray_bracket())
    } else if is(InputFormat::Asp, asp::starts) {
        asp::parse(trimmed).map(Item::Facts)
    } else if !may_be(InputFormat::Asp) && asp::starts(trimmed) {
        Err(format!("these facts are not in the notation {}", settings.format).into())
    } else if is(InputFormat::Fen, fen::starts) {
        fen::parse(trimmed, marks).map(Item::Board)
    } else if let Some(pairs) = pairs::between_spaces(trimmed).filter(|_| may_be(InputFormat::Pairs)) {
        Ok(Item::Pairs(pairs))
    } else {
        run(&row::unpadded(Run::split(text), marks), settings)
    }
}

fn stray_bracket() -> Fault {
    Fault::of_brackets("a bracket closes here that was never opened")
}

fn in_brackets(text: &str, settings: &Settings) -> Result<Item, Fault> {
    match list::parse(text)? {
        List::Flat(values) => run(&row::unpadded(values, &settings.marks), settings),
        List::Matrix(rows) => Ok(Item::list(rows.iter().map(|row| run(row, settings).unwrap_or_else(Item::Damaged)))),
        List::Nested(text) => Ok(Item::Embedded(text.into())),
        List::Several(lists, rest) => side_by_side(text, &lists, rest, settings),
    }
}

/// Several lists on a line are pairs, or else boards. The `rest` of the line may be text, or a further board.
fn side_by_side(text: &str, lists: &[&str], rest: &str, settings: &Settings) -> Result<Item, Fault> {
    let pairs: Option<Vec<_>> = lists.iter().map(|list| in_brackets(list, settings).ok()?.pair()).collect();
    let touches = text[..text.len() - rest.len()].ends_with(is_closing);
    let is_no_board = || in_brackets(lists[0], settings).map(|first| first.size() < Some(2));
    match pairs {
        Some(pairs) if rest.is_empty() && pairs.as_flattened().iter().any(|&number| number > 1) => {
            Ok(Item::Pairs(pairs))
        }
        _ if matches!(rest, "" | "|") => Ok(Item::Embedded(lists.join("\n"))),
        _ if has_stray_closing(rest) && !is_text(rest) => Err(stray_bracket()),
        _ if touches && !is_text(rest) || pairs.is_some() && asp::starts(rest) || is_no_board()? => {
            Err("a list is followed by something that is no list".into())
        }
        _ => Ok(Item::Embedded(format!("{}\n{rest}", lists.join("\n")))),
    }
}

/// The notations that are a run of values, with or without brackets.
pub fn run(run: &Run, settings: &Settings) -> Result<Item, Fault> {
    let (values, marks) = (&run.values[..], &settings.marks);
    if values.is_empty() {
        return Ok(if run.is_closed { Item::Pairs(Vec::new()) } else { Item::Decoration });
    } else if values.len() > MAX_BOARD {
        return Err(format!("a board is larger than the limit of {MAX_BOARD}").into());
    } else if let [only] = values
        && let Some(item) = digits(only, run.is_closed, settings)
    {
        return Ok(item);
    }
    match demanded(settings).unwrap_or_else(|| notation_of(run, marks)) {
        InputFormat::Columns => Columns::parse(run).map(Item::Columns),
        InputFormat::Pairs => pairs::parse(values).map(Item::Pairs),
        InputFormat::Squares => squares::parse(values).map(Item::Squares),
        InputFormat::Dimacs => {
            let mut model = Model::default();
            model.extend(values)?;
            model.has_ended |= run.is_closed;
            Ok(Item::Model(model))
        }
        InputFormat::Grid | InputFormat::Line => marks_of(run, marks),
        InputFormat::Fen => grid::from_strings(run, marks).map(Item::Board),
        other => Err(format!("the notation {other} has no lists").into()),
    }
}

/// The first notation that fits. If none does, it is the nearest, whose grammar will name the fault.
fn notation_of(run: &Run, marks: &Marks) -> InputFormat {
    let values = &run.values[..];
    let has_column = || values.iter().any(|value| whole_number(value).is_some_and(|number| !matches!(number, 0 | 1)));
    let are_strings = || values.iter().all(|value| row::is_string(value, marks));
    if squares::starts(values, marks) {
        InputFormat::Squares
    } else if pairs::starts(values, marks) {
        InputFormat::Pairs
    } else if dimacs::starts(values) {
        InputFormat::Dimacs
    } else if values.len() == 1 || is_row(values, marks) || are_binary_strings(run) {
        InputFormat::Grid
    } else if values.iter().all(|value| columns::is_column(value))
        || has_column() && !are_strings() && !row::is_labelled(values, marks)
    {
        InputFormat::Columns
    } else {
        InputFormat::Grid
    }
}

fn is_row(values: &[&str], marks: &Marks) -> bool {
    let is_long_list = values.len() > MAX_GRID && values.iter().all(|value| matches!(*value, "0" | "1"));
    values.iter().all(|value| row::cell(value, marks).is_some()) && !is_long_list
}

/// Such as `0100 0001 1000 0010`. Without quotes or a leading zero, `[10, 11]` is a pair.
fn are_binary_strings(run: &Run) -> bool {
    let is_like_first =
        |value: &&str| value.len() == run.values[0].len() && value.bytes().all(|b| matches!(b, b'0' | b'1'));
    let is_pair = run.values.len() == 2 && !run.is_quoted && !run.values.iter().any(|value| value.starts_with('0'));
    run.values.iter().all(is_like_first) && !is_pair
}

/// A row, with or without separators, or a list of rows.
fn marks_of(run: &Run, marks: &Marks) -> Result<Item, Fault> {
    let values = &run.values[..];
    let is_one_mark = |value: &&str| value.trim().chars().count() == 1 && *value != "…";
    let is_word_for_square =
        |word| row::cell(word, marks).is_some() && !is_one_mark(&word) && whole_number(word).is_none();
    let is_whole_row = || is_row(values, marks) || row::is_labelled(values, marks);
    match *values {
        [only] if !only.contains(char::is_whitespace) && !is_word_for_square(only) => {
            Ok(Item::Row(Row::of_characters(only.chars(), marks)))
        }
        [first, ..] if first.trim().is_empty() || values.iter().any(is_one_mark) || is_whole_row() => {
            Ok(Item::Row(Row::separated(run, marks)))
        }
        _ => grid::from_strings(run, marks).map(Item::Board),
    }
}

/// Digits alone are a number, a row such as `10`, or a column list without separators.
fn digits(text: &str, is_closed: bool, settings: &Settings) -> Option<Item> {
    let is_number = is_digits(text) && (text == "0" || !text.starts_with('0')) || text.contains(".0");
    let Some(number) = whole_number(text).and_then(|number| usize::try_from(number).ok()).filter(|_| is_number) else {
        return permuted_digits(text).map(|digits| Item::Columns(Columns::new(digits)));
    };
    let mut row = Row::of_characters(text.chars(), &settings.marks);
    match demanded(settings) {
        Some(InputFormat::Columns) if number <= 1 => None,
        None | Some(InputFormat::Grid | InputFormat::Line) if row.fault.is_none() => {
            // The one solution of size 1, as a column list.
            if text == "0" && demanded(settings).is_none() {
                row.cells = vec![QUEEN];
            }
            Some(Item::Row(Row {
                number: (number <= MAX_BOARD && is_digits(text) && !is_closed).then_some(number),
                ..row
            }))
        }
        _ => Some(Item::Number(number)),
    }
}
