//! JSON objects: a program's own, MiniZinc's (`--output-mode json`, `--json-stream`) and clingo's (`--outf=2`).

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::field::{self, COLUMN, ROW};
use crate::read::{
    choice,
    fault::Fault,
    item::Item,
    notation::{data, pairs},
    settings::Settings,
    statement,
    syntax::{
        label::{self, Name, Role},
        prose::holds_board,
        run::Run,
        token::MIXED,
    },
};

type Object = Map<String, Value>;
type Fields = Vec<(Option<Name>, Item)>;

/// The kinds of message in MiniZinc's stream that hold no board.
const OTHER_MESSAGES: [&str; 9] =
    ["status", "statistics", "time", "comment", "trace", "profiling", "paths", "warning", "checker"];

pub fn is_object(text: &str) -> bool {
    let key = text.trim_start().strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix(['"', '\'']));
    key.and_then(|key| key.split_once(['"', '\''])).is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

pub fn parse(text: &str, settings: &Settings) -> Item {
    let text = text.trim().trim_end_matches([',', ';']);
    // Python prints the same with other quotes and words.
    let python = [("'", "\""), ("None", "null"), ("True", "true"), ("False", "false")].into_iter();
    let python =
        (!text.contains('"')).then(|| python.fold(text.to_string(), |text, (old, new)| text.replace(old, new)));
    match serde_json::from_str(python.as_deref().unwrap_or(text)) {
        Ok(object) => message(&object, settings),
        Err(error) => {
            let message = error.to_string();
            let cause = format!("this is no JSON: {}", message.split(" at line ").next().unwrap_or(&message));
            Item::Damaged(Fault { lines_down: (error.line() as u64).saturating_sub(1), ..cause.into() })
        }
    }
}

fn message(object: &Object, settings: &Settings) -> Item {
    let mut fields = Vec::new();
    match (object.get("type").and_then(Value::as_str), object.get("output")) {
        (Some("error"), _) => {
            return Item::damaged(format!("the solver failed: {}", object.get("message").unwrap_or(&Value::Null)));
        }
        (Some(kind), _) if OTHER_MESSAGES.contains(&kind) => return Item::Text,
        // Every section shows the same solution.
        (Some("solution"), Some(output)) => {
            match ["json", "dzn", "default", "raw"].iter().find_map(|name| output.get(name)).unwrap_or(output) {
                Value::String(text) => fields.push((None, Item::Embedded(text.clone()))),
                other => fields.push((None, element(other, settings))),
            }
        }
        _ => match as_pairs(object) {
            Some(pairs) => return pairs,
            None => add_fields(object, &mut fields, settings),
        },
    }
    match (fields.is_empty(), settings.puzzles) {
        (true, true) => Item::damaged("this object holds no puzzle"),
        (true, false) => Item::Text,
        _ => Item::apart(fields),
    }
}

/// `{"row": 0, "col": 1}`, or `{"0": 1, "1": 3}` with a key for each row.
fn as_pairs(object: &Object) -> Option<Item> {
    let get = |names: &[&str]| names.iter().find_map(|&name| object.get(name));
    let is_by_row =
        !object.is_empty() && object.iter().all(|(key, value)| key.parse::<u32>().is_ok() && value.is_number());
    let numbers: Vec<Cow<str>> = match (get(&ROW), get(&COLUMN)) {
        (Some(row @ Value::Number(_)), Some(column)) => vec![token(row), token(column)],
        _ if is_by_row => object.iter().flat_map(|(row, column)| [row.into(), token(column)]).collect(),
        _ => return None,
    };
    Some(
        pairs::parse(&numbers.iter().map(|number| &**number).collect::<Vec<_>>())
            .map_or_else(Item::Damaged, Item::Pairs),
    )
}

fn add_fields(object: &Object, fields: &mut Fields, settings: &Settings) {
    let start = fields.len();
    let keys: Vec<String> = object.keys().map(|key| key.to_lowercase()).collect();
    let all: Vec<&Value> = object.values().collect();
    let series: Vec<&Value> = field::series(&keys).into_iter().flatten().map(|at| all[at]).collect();
    if !series.is_empty() && series.iter().all(|value| value.is_number() || value.is_null()) {
        fields.push((Some(Name::of_key("")), scalars(series.into_iter(), settings)));
    }
    let is_board = |key: &str| label::names_board(key) || key == "puzzle";
    let has_grid = object.iter().any(|(key, value)| is_board(key) && (value.is_string() || value[0].is_string()));
    for (key, value) in object {
        let name = Name::of_key(key);
        let item = match value {
            Value::Object(inner) => as_pairs(inner).or_else(|| {
                add_fields(inner, fields, settings);
                (name.names_blocks() && settings.puzzles).then(|| Item::Damaged(data::malformed(name.role)))
            }),
            Value::Array(calls) if matches!(key.as_str(), "Call" | "Witnesses") => {
                calls.iter().filter_map(Value::as_object).for_each(|call| add_fields(call, fields, settings));
                None
            }
            Value::Array(atoms) if key == "Value" => {
                Some(Item::Embedded(atoms.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ")))
            }
            Value::Array(values) if name.role == Role::Unknown => unknown_array(value, values, settings),
            Value::Array(_) => Some(element(value, settings)),
            Value::String(text) if is_board(key) || holds_board(text) => Some(field::board(text, settings)),
            Value::Number(count) if name.role == Role::DiagonalCount => {
                count.as_u64().map(|count| Item::Number(count as usize))
            }
            _ => statement::part(key, &token(value), has_grid && value.is_number(), settings),
        };
        fields.extend(item.map(|item| (Some(name), item)));
    }
    let size = ["n", "N", "size"].iter().find_map(|&key| object.get(key)?.as_u64()?.try_into().ok());
    if let Some(size) = size.filter(|_| fields.len() > start || object.len() == 1) {
        fields.insert(start, (None, Item::Size { size, is_data: object.len() == 1 }));
    }
}

/// An array under a name that says nothing is a board if it reads as one. Names of files and times do not.
fn unknown_array(array: &Value, values: &[Value], settings: &Settings) -> Option<Item> {
    let is_word =
        |word: &str| word.len() > 3 && word.contains(char::is_alphabetic) && !holds_board(word) && !word.contains('(');
    match statement::sound(Ok(element(array, settings))).unwrap_or_else(Item::Damaged) {
        _ if values.iter().all(|value| value.as_str().is_some_and(is_word)) => None,
        Item::Damaged(_) if !holds_board(&array.to_string()) => None,
        Item::Number(_) => settings.puzzles.then(|| Item::Damaged(data::malformed(Role::Unknown))),
        item => Some(item),
    }
}

/// An array, or a value in an array of arrays.
fn element(value: &Value, settings: &Settings) -> Item {
    match value {
        Value::Object(object) => message(object, settings),
        Value::Array(values) if values.iter().any(|value| value.is_array() || value.is_object()) => {
            Item::list(values.iter().map(|value| element(value, settings)))
        }
        Value::Array(values) => scalars(values.iter(), settings),
        _ => Item::damaged(MIXED),
    }
}

fn scalars<'a>(values: impl Iterator<Item = &'a Value> + Clone, settings: &Settings) -> Item {
    let tokens: Vec<Cow<str>> = values.clone().map(token).collect();
    let run = Run::closed(tokens.iter().map(|token| &**token).collect(), "");
    let is_quoted = values.into_iter().any(Value::is_string);
    choice::run(&Run { is_quoted, ..run }, settings).unwrap_or_else(Item::Damaged)
}

fn token(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::from)
}
