//! Lists and objects, as JSON, Python, NumPy, MiniZinc, Essence and Prolog spell them. One grammar takes them all,
//! since they differ only in their quotes, separators and wrappers.

use std::borrow::Cow;

use super::token::{DEEPEST, is_closing, is_opening, is_quote, whole_number};
use crate::board::MAX_BOARD;
use crate::read::{Refusal, quoted};

/// The calls that only wrap a value, without their digits: `array(...)`, `np.int64(2)`, `q(1,2)`.
const WRAPPERS: [&str; 10] = ["array", "arrayd", "matrix", "tensor", "int", "uint", "float", "list", "c", "q"];

#[derive(Clone, PartialEq)]
pub enum Value<'a> {
    Word(&'a str),
    Quoted(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Object(Vec<Field<'a>>),
}

/// In a list, the name is empty or an index.
pub type Field<'a> = (Cow<'a, str>, Value<'a>);

impl<'a> Value<'a> {
    /// Several values side by side are a list.
    pub fn parse(text: &'a str) -> Result<Value<'a>, Refusal> {
        let mut values = if text.contains(|sign| is_opening(sign) || is_quote(sign)) {
            let rest = text.trim_end().trim_end_matches([',', ';', '.']);
            indexed(Parser { rest, values: 0 }.items(None, 0)?)?
        } else {
            cells(text)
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

    pub fn number(&self) -> Option<u32> {
        whole_number(self.token()?)?.try_into().ok()
    }

    /// Those of a list, or else the value itself.
    pub fn items(&self) -> &[Value<'a>] {
        if let Value::List(items) = self { items } else { std::slice::from_ref(self) }
    }
}

/// Cuts a line without brackets at the one separator that it uses. A cell between two separators may be blank.
fn cells(line: &str) -> Vec<Value<'_>> {
    let text = line.trim().strip_prefix('|').and_then(|inside| inside.strip_suffix('|')).unwrap_or(line);
    let is_one = |cell: &str| !cell.trim().contains(char::is_whitespace);
    let is_indented = || text.trim().len() > 3 && !text.trim().contains('\t');
    let parts_cells = |&sign: &char| text.contains(sign) && text.split(sign).all(is_one);
    let words = text.split([' ', '\t', '\u{a0}', '|', ',']).filter(|cell| !cell.is_empty());
    match ['|', ';', ',', '\t'].into_iter().find(parts_cells).filter(|&sign| sign != '\t' || !is_indented()) {
        Some(sign) => text.split(sign).map(str::trim).take(MAX_BOARD + 1).map(Value::Word).collect(),
        None => words.take(MAX_BOARD + 1).map(Value::Word).collect(),
    }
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
    fn items(&mut self, end: Option<char>, depth: usize) -> Result<Vec<Field<'a>>, Refusal> {
        let mut items = Vec::with_capacity(16);
        while !end.map_or(self.rest.trim_start().is_empty(), |end| self.eat(&[end])) {
            let mut item = (Cow::from(""), self.value(depth)?);
            // MiniZinc's matrices may start with a line of indexes alone.
            while (item.0.is_empty() || end == Some('|')) && self.eat(&[':', '=']) {
                let name = item.1.token().ok_or("a list stands where a name should")?.to_string();
                if end == Some('|') && self.eat(&['|']) {
                    return self.items(end, depth + 1);
                }
                item = (name.into(), self.value(depth)?);
            }
            items.push(item);
            self.eat(&[',', ';']);
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value<'a>, Refusal> {
        self.rest = self.rest.trim_start();
        self.values += 1;
        let first = self.rest.chars().next().ok_or("a bracket is never closed, or a value is missing")?;
        let is_sign = |sign: char| sign.is_whitespace() || is_quote(sign) || "[](){},;|:=".contains(sign);
        let length = self.rest.find(|sign: char| !sign.is_ascii_alphanumeric() && is_sign(sign));
        let word;
        (word, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        match (word, first) {
            _ if depth > DEEPEST => Err(format!("lists are nested deeper than the limit of {DEEPEST}").into()),
            // A pair is three values.
            _ if self.values > 3 * MAX_BOARD + 1 => Err(format!("a list is over the limit of {MAX_BOARD}").into()),
            ("", '[' | '(' | '{') => self.brackets(first, depth + 1),
            ("", ',') => Ok(Value::Word("")),
            ("", quote) if is_quote(quote) => self.string(quote),
            ("", sign) if is_closing(sign) => Err("a bracket closes here that was never opened".into()),
            ("", sign) => Err(format!("{sign:?} is out of place here").into()),
            _ if self.rest.starts_with('(') => self.call(word, depth + 1),
            _ => Ok(Value::Word(word.strip_prefix("np.").map_or(word, |word| word.trim_end_matches('_')))),
        }
    }

    fn brackets(&mut self, opening: char, depth: usize) -> Result<Value<'a>, Refusal> {
        self.eat(&[opening]);
        if opening == '[' && self.eat(&['|']) {
            let mut rows = Vec::new();
            while !self.eat(&[']']) {
                rows.push(Value::List(indexed(self.items(Some('|'), depth)?)?));
            }
            rows.retain(|row| !row.items().is_empty());
            return Ok(Value::List(rows));
        }
        let items = self.items("[](){}".chars().skip_while(|&sign| sign != opening).nth(1), depth)?;
        let is_object = opening != '[' && items.iter().all(|item| !item.0.is_empty());
        Ok(if is_object { Value::Object(items) } else { Value::List(indexed(items)?) })
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Value<'a>, Refusal> {
        if !WRAPPERS.contains(&&*name.trim_start_matches("np.").replace(char::is_numeric, "").to_lowercase()) {
            return Err(format!("what {} means is unknown", quoted(name)).into());
        }
        self.eat(&['(']);
        let mut arguments = self.items(Some(')'), depth)?;
        arguments.retain(|(name, _)| name != "dtype" && name != "device");
        let mut arguments = indexed(arguments)?;
        let range = |value: &Value| value.token()?.split_once("..").map(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        let ranges: Vec<Option<(usize, usize)>> = arguments.iter().map_while(range).collect();
        Ok(match (&ranges[..], &mut arguments[ranges.len()..]) {
            ([_, columns], [Value::List(flat)]) => {
                let width = columns.map_or(flat.len().isqrt(), |(first, last)| last.abs_diff(first).saturating_add(1));
                Value::List(flat.chunks(width.max(1)).map(|row| Value::List(row.to_vec())).collect())
            }

            (_, [only]) => std::mem::replace(only, Value::Word("")),
            _ => Value::List(arguments),
        })
    }

    fn string(&mut self, quote: char) -> Result<Value<'a>, Refusal> {
        let (text, mut is_escaped) = (&self.rest[quote.len_utf8()..], false);
        let is_partner = |sign: char| sign == quote || !quote.is_ascii() && !sign.is_ascii() && is_quote(sign);
        let is_end = |&(_, sign): &(usize, char)| {
            let was_escaped = is_escaped;
            is_escaped = sign == '\\' && !was_escaped;
            is_partner(sign) && !was_escaped
        };
        let (length, end) = text.char_indices().find(is_end).ok_or("a string has no closing quote")?;
        self.rest = &text[length + end.len_utf8()..];
        let text = &text[..length];
        let unescaped = text.contains('\\').then(|| serde_json::from_str::<String>(&format!("\"{text}\"")).ok());
        Ok(Value::Quoted(unescaped.flatten().map_or(text.into(), Cow::Owned)))
    }
}

/// The values of a list, which may have MiniZinc's indexes if those count up.
fn indexed(items: Vec<Field<'_>>) -> Result<Vec<Value<'_>>, Refusal> {
    let first = items.first().and_then(|item| item.0.parse::<u16>().ok());
    let is_index = |at: usize, name: &str| first.is_some_and(|first| name.parse() == Ok(usize::from(first) + at));
    match items.iter().enumerate().find(|(at, item)| !item.0.is_empty() && !is_index(*at, &item.0)) {
        Some((_, (name, _))) => Err(format!("the name {} is out of place in a list", quoted(name)).into()),
        None => Ok(items.into_iter().map(|item| item.1).collect()),
    }
}
