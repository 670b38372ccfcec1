//! Lists and objects, as JSON, Python, NumPy, MiniZinc, Essence and Prolog spell them.
//!
//! One grammar takes them all, since they differ only in their quotes, separators and wrappers.

use std::borrow::Cow;

use super::token::{DEEPEST, is_closing, is_double_quote, is_opening, is_quote};
use crate::{
    board::MAX_BOARD,
    read::fault::{Fault, quoted},
};

/// Room for the most pairs that a board may have.
const MOST_VALUES: usize = 3 * MAX_BOARD + 100;
/// The calls that only wrap a value, without their digits: `array(...)`, `np.int64(2)`, `q(1,2)`.
const WRAPPERS: [&str; 13] =
    ["array", "arrayd", "matrix", "tensor", "int", "uint", "float", "bool", "str", "list", "c", "q", "queen"];

#[derive(Clone, PartialEq)]
pub enum Value<'a> {
    Word(&'a str),
    Quoted(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Object(Vec<Field<'a>>),
}

pub type Field<'a> = (Cow<'a, str>, Value<'a>);

impl<'a> Value<'a> {
    /// Several values side by side are a list.
    pub fn parse(text: &'a str) -> Result<Value<'a>, Fault> {
        let mut values = if text.contains(|character| is_opening(character) || is_quote(character)) {
            let text = text.trim_end().trim_end_matches([',', ';', '.']);
            Parser { rest: text, values: 0 }.items(None, 0)?.into_iter().map(unnamed).collect::<Result<_, _>>()?
        } else {
            cells(text).take(MAX_BOARD + 1).map(Value::Word).collect::<Vec<_>>()
        };
        Ok(if values.len() == 1 { values.remove(0) } else { Value::List(values) })
    }

    pub fn token(&self) -> Option<&str> {
        match self {
            Value::Word(word) => Some(word),
            Value::Quoted(text) => Some(text.trim()),
            _ => None,
        }
    }

    /// Those of a list, or else the value itself.
    pub fn items(&self) -> &[Value<'a>] {
        if let Value::List(items) = self { items } else { std::slice::from_ref(self) }
    }
}

/// Cuts a line without brackets at the one separator that it uses. A cell between two separators may be blank.
fn cells(line: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let inside = line.trim().strip_prefix('|').and_then(|inside| inside.strip_suffix('|'));
    let text = inside.unwrap_or(line);
    let parts_cells = |sign: &char| {
        let is_one = |cell: &str| !cell.trim().contains(char::is_whitespace);
        // Tabs may be indentation, and a bar at one end a border.
        text.contains(*sign)
            && text.split(*sign).all(is_one)
            && (*sign != '\t' || text.trim().chars().count() < 2 || text.trim().contains('\t'))
    };
    match ['|', ';', ',', '\t'].into_iter().find(parts_cells) {
        Some(sign) => Box::new(text.split(sign).map(str::trim)),
        None => Box::new(
            text.split(|sign: char| sign.is_whitespace() || "|,".contains(sign)).filter(|cell| !cell.is_empty()),
        ),
    }
}

/// A value, and the key or index before it.
type Item<'a> = (Option<Cow<'a, str>>, Value<'a>);

fn unnamed(item: Item<'_>) -> Result<Value<'_>, Fault> {
    item.0.map_or(Ok(item.1), |key| Err(format!("{} is out of place in a list", quoted(&key)).into()))
}

struct Parser<'a> {
    rest: &'a str,
    values: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, signs: &[char]) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(signs).map(|rest| self.rest = rest).is_some()
    }

    /// Up to the `end`, or else to the end of the text.
    fn items(&mut self, end: Option<char>, depth: usize) -> Result<Vec<Item<'a>>, Fault> {
        let mut items = Vec::with_capacity(16);
        while !end.map_or(self.rest.trim_start().is_empty(), |end| self.eat(&[end])) {
            let mut item = (None, self.value(depth)?);
            while self.eat(&[':', '=']) {
                let key = match item.1 {
                    Value::Word(word) => word.into(),
                    Value::Quoted(text) => text,
                    _ => return Err("a list stands where a name should".into()),
                };
                // MiniZinc's line of column indexes ends without a value.
                let is_bare = end == Some('|') && self.rest.trim_start().starts_with('|');
                if item.0.is_some() && end != Some('|') {
                    return Err(format!("a value is missing before {}", quoted(&key)).into());
                }
                item = (Some(key), if is_bare { Value::List(Vec::new()) } else { self.value(depth)? });
            }
            items.push(item);
            self.values += 1;
            if self.values > MOST_VALUES {
                return Err(format!("a list is longer than the limit of {MAX_BOARD}").into());
            }
            self.eat(&[',', ';']);
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        self.rest = self.rest.trim_start();
        let first = self.rest.chars().next().ok_or("a bracket is never closed, or a value is missing")?;
        let is_end = |sign: char| {
            !sign.is_ascii_alphanumeric()
                && (sign.is_whitespace()
                    || is_opening(sign)
                    || is_closing(sign)
                    || is_quote(sign)
                    || ",;|:=".contains(sign))
        };
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        match (word, first) {
            _ if depth > DEEPEST => Err(format!("lists are nested deeper than the limit of {DEEPEST}").into()),
            ("", '[' | '(' | '{') => self.brackets(depth + 1),
            ("", ',') => Ok(Value::Word("")),
            ("", quote) if is_quote(quote) => self.string(quote),
            ("", sign) => Err(format!("{sign:?} is out of place here").into()),
            _ if self.rest.starts_with('(') => self.call(word, depth + 1),
            _ => Ok(Value::Word(word.strip_prefix("np.").map_or(word, |word| word.trim_end_matches('_')))),
        }
    }

    fn brackets(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let opening;
        (opening, self.rest) = self.rest.split_at(1);
        if opening == "[" && self.eat(&['|']) {
            let mut rows = Vec::new();
            while !self.eat(&[']']) {
                let row = self.items(Some('|'), depth)?;
                if row.iter().any(|item| item.1 != Value::List(Vec::new())) {
                    rows.push(indexed(row)?);
                }
            }
            return Ok(Value::List(rows));
        }
        let items = self.items(
            Some(if opening == "[" {
                ']'
            } else if opening == "(" {
                ')'
            } else {
                '}'
            }),
            depth,
        )?;
        if opening == "[" || items.iter().any(|item| item.0.is_none()) {
            return indexed(items);
        }
        Ok(Value::Object(items.into_iter().filter_map(|(key, value)| Some((key?, value))).collect()))
    }

    fn call(&mut self, name: &'a str, depth: usize) -> Result<Value<'a>, Fault> {
        let bare = name.trim_start_matches("np.").replace(|sign: char| sign.is_ascii_digit() || sign == '_', "");
        if !WRAPPERS.contains(&bare.to_lowercase().as_str()) {
            return Err(format!("what {} means is unknown", quoted(name)).into());
        }
        self.rest = &self.rest[1..];
        let mut arguments = self.items(Some(')'), depth)?;
        arguments.retain(|(key, _)| !matches!(key.as_deref(), Some("dtype" | "device")));
        let arguments = arguments.into_iter().map(unnamed).collect::<Result<Vec<_>, _>>()?;
        let (ranges, mut values): (Vec<_>, Vec<_>) =
            arguments.into_iter().partition(|value| matches!(value, Value::Word(word) if word.contains("..")));
        Ok(match (&ranges[..], &values[..]) {
            ([_, columns], [Value::List(flat)]) => {
                let width = columns.token().and_then(length_of_range).unwrap_or(flat.len().isqrt());
                Value::List(flat.chunks(width.max(1)).map(|row| Value::List(row.to_vec())).collect())
            }
            ([_], []) => INDEX_DOMAIN,
            (_, [_]) => values.remove(0),
            _ => Value::List(values),
        })
    }

    fn string(&mut self, quote: char) -> Result<Value<'a>, Fault> {
        let text = &self.rest[quote.len_utf8()..];
        let mut is_escaped = false;
        let is_end = |&(_, sign): &(usize, char)| {
            let is_partner = is_quote(sign)
                && is_double_quote(sign) == is_double_quote(quote)
                && sign.is_ascii() == quote.is_ascii();
            let was_escaped = is_escaped;
            is_escaped = sign == '\\' && !was_escaped;
            is_partner && !was_escaped
        };
        let (length, end) = text.char_indices().find(is_end).ok_or("a string has no closing quote")?;
        self.rest = &text[length + end.len_utf8()..];
        let text = &text[..length];
        let unescaped = text.contains('\\').then(|| serde_json::from_str::<String>(&format!("\"{text}\"")).ok());
        Ok(Value::Quoted(unescaped.flatten().map_or(text.into(), Cow::Owned)))
    }
}

/// Stands for the `int(1..4)` with which Essence ends a list.
const INDEX_DOMAIN: Value<'static> = Value::Word("int()");

/// A list whose values may have MiniZinc's indexes, which must count up.
fn indexed(mut items: Vec<Item<'_>>) -> Result<Value<'_>, Fault> {
    items.pop_if(|item| item.1 == INDEX_DOMAIN);
    let index = |item: &Item| item.0.as_ref()?.parse::<usize>().ok();
    let first = items.first().and_then(index);
    let values = items.into_iter().enumerate().map(|(at, item)| match (index(&item), first) {
        (Some(index), Some(first)) if index.checked_sub(first) == Some(at) => Ok(item.1),
        _ => unnamed(item),
    });
    values.collect::<Result<_, _>>().map(Value::List)
}

fn length_of_range(range: &str) -> Option<usize> {
    let (first, last) = range.split_once("..")?;
    last.parse::<usize>().ok()?.checked_add(1)?.checked_sub(first.parse().ok()?)
}
