//! JSON objects: a program's own, MiniZinc's (`--output-mode json`, `--json-stream`) and clingo's (`--outf=2`).
//!
//! An object only wraps boards, so it is unwrapped into lines of the other notations.

use serde_json::{Map, Value, json};

use super::{pairs, table};
use crate::read::{
    item::{Fault, Item},
    label::{self, Role},
    lookalike::could_be_board,
    settings::Settings,
};

/// The kinds of message in MiniZinc's stream that hold no board.
const OTHER_MESSAGES: [&str; 9] =
    ["status", "statistics", "time", "comment", "trace", "profiling", "paths", "warning", "checker"];

pub fn is_object(text: &str) -> bool {
    let key = text.trim_start().strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix(['"', '\'']));
    key.and_then(|key| key.split_once(['"', '\''])).is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

pub fn parse(text: &str, settings: &Settings) -> Result<Item, Fault> {
    let text = text.trim().trim_end_matches([',', ';']);
    // Python prints the same with other quotes.
    let python = (!text.contains('"')).then(|| text.replace('\'', "\"").replace("None", "null"));
    let object: Map<String, Value> = serde_json::from_str(python.as_deref().unwrap_or(text)).map_err(|error| {
        let message = error.to_string();
        let cause = format!("this is no JSON: {}", message.split(" at line ").next().unwrap_or(&message));
        Fault { cause, lines_down: (error.line() as u64).saturating_sub(1) }
    })?;
    let field = |names: &[&str]| names.iter().find_map(|&name| object.get(name));
    let mut lines = Vec::new();
    match field(&["type"]).and_then(Value::as_str) {
        Some("error") => {
            return Err(format!("the solver failed: {}", field(&["message"]).unwrap_or(&Value::Null)).into());
        }
        Some(kind) if OTHER_MESSAGES.contains(&kind) => return Ok(Item::Text),
        Some("solution") if object.contains_key("output") => {
            // Every section shows the same solution.
            let section = ["json", "dzn", "default", "raw"].iter().find_map(|name| object["output"].get(name));
            match section.unwrap_or(&object["output"]) {
                Value::String(text) => lines.push(text.clone()),
                other => lines.push(other.to_string()),
            }
        }
        _ => match (field(&["row", "r"]), field(&["col", "column", "c"])) {
            (Some(row @ Value::Number(_)), Some(column)) => {
                return pairs::flat(&[&row.to_string(), &column.to_string()]);
            }
            _ => unwrap(&object, &mut lines),
        },
    }
    match (&lines[..], settings.puzzles) {
        ([], true) => Err("this object holds no puzzle".into()),
        ([], false) => Ok(Item::Text),
        // An empty list keeps the parts of one puzzle from those of the next.
        _ => Ok(Item::Inner(lines.join("\n") + "\n[]")),
    }
}

fn unwrap(object: &Map<String, Value>, lines: &mut Vec<String>) {
    if !object.is_empty()
        && object.keys().all(|key| key.parse::<u32>().is_ok())
        && object.values().all(Value::is_number)
    {
        let pairs: Vec<String> = object.iter().map(|(row, column)| format!("{row}: {column}")).collect();
        return lines.push(format!("{{{}}}", pairs.join(", ")));
    }
    let start = lines.len();
    let keys: Vec<String> = object.keys().map(|key| key.to_lowercase()).collect();
    if let Some(series) = table::series(&keys) {
        let all: Vec<&Value> = object.values().collect();
        let values: Vec<&Value> = series.iter().map(|&at| all[at]).collect();
        if values.iter().all(|value| value.is_number() || value.is_null()) {
            lines.push(json!(values).to_string());
        }
    }
    for (key, value) in object {
        let role = label::role(key);
        let name: String = key.chars().filter(|&letter| letter.is_alphabetic() || letter == '_').collect();
        match value {
            Value::Object(inner) => unwrap(inner, lines),
            Value::Array(calls) if matches!(key.as_str(), "Call" | "Witnesses") => {
                calls.iter().filter_map(Value::as_object).for_each(|call| unwrap(call, lines));
            }
            Value::Array(atoms) if key == "Value" => {
                lines.push(atoms.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "));
            }
            Value::Array(words) if role == Role::Unknown && words.iter().all(is_word) => {}
            Value::Array(_) => lines.push(format!("{name} = {value}")),
            Value::String(text) if label::names_board(key) || key == "puzzle" || could_be_board(text) => {
                lines.push(text.clone())
            }
            Value::Number(count) if role == Role::DiagonalCount => lines.push(format!("numdiags = {count}")),
            _ => {}
        }
    }
    let size = ["n", "N", "size"].iter().find_map(|&key| object.get(key)?.as_u64());
    match size {
        Some(size) if lines.len() > start => lines.insert(start, format!("n = {size}")),
        Some(size) if object.len() == 1 => lines.push(format!("n = {size};")),
        _ => {}
    }
}

/// Such as the name of a file.
fn is_word(value: &Value) -> bool {
    value.as_str().is_some_and(|word| {
        word.len() > 3 && word.contains(char::is_alphabetic) && !could_be_board(word) && !word.contains('(')
    })
}
