//! Numbers, ranges and lists of them, as arguments or on standard input.

use std::{
    io::Read,
    num::{IntErrorKind, ParseIntError},
    ops::RangeInclusive,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;

const LONGEST_INPUT: u64 = 1 << 20;
const DELIMITERS: [char; 3] = [';', ',', '\t'];

/// Kept as ranges, since a short input can name millions.
#[derive(Default)]
pub struct Numbers(Vec<RangeInclusive<usize>>);

impl Numbers {
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn push(&mut self, number: usize) {
        self.0.push(number..=number);
    }

    fn append(&mut self, later: Numbers) {
        self.0.extend(later.0);
    }
}

/// What a number stands for, and what it may be.
#[derive(Clone, Copy)]
pub struct Quantity {
    name: &'static str,
    least: usize,
    pub most: usize,
}

pub const SIZE: Quantity = Quantity { name: "size", least: 0, most: 32 };
pub const SEARCH_SIZE: Quantity = Quantity { most: 1000, ..SIZE };
pub const SAMPLE_SIZE: Quantity = Quantity { most: 10_000, ..SIZE };
pub const FIND_SIZE: Quantity = Quantity { most: 10_000_000, ..SIZE };
pub const THREADS: Quantity = Quantity { name: "number of threads", least: 1, most: 4096 };

impl Quantity {
    pub fn one(self, text: &str) -> Result<usize> {
        let Quantity { name, least, most } = self;
        let fault = match parse_whole(text) {
            Ok(number) if (least as i64..=most as i64).contains(&number) => return Ok(number as usize),
            Ok(..0) => "is negative",
            Ok(0) => "is too small",
            Err(error) if *error.kind() != IntErrorKind::PosOverflow => "is not a whole number",
            _ => "is too large",
        };
        bail!("{:?} {fault}; a {name} runs from {least} to {most}", text.chars().take(40).collect::<String>())
    }

    /// Numbers and inclusive ranges, between commas or spaces.
    pub fn list(self, text: &str) -> Result<Numbers> {
        let mut numbers = Numbers::default();
        for item in text.split(is_separator).filter(|item| !item.is_empty()) {
            let range = ["..=", "..", "-", "–"].into_iter().find_map(|between| item.split_once(between));
            let Some((first, last)) = range.filter(|(first, _)| !first.is_empty()) else {
                numbers.push(self.one(item)?);
                continue;
            };
            let end = |text: &str| self.one(text).with_context(|| format!("in the range {item}"));
            let (first, last) = (end(first)?, end(last)?);
            ensure!(first <= last, "the range {item} is reversed; write {last}..{first}");
            numbers.0.push(first..=last);
        }
        Ok(numbers)
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// Spreadsheets write 4 as `4.0`, and NumPy as `4.000000000000000000e+00`. `4.000` may be four thousand.
fn parse_whole(text: &str) -> Result<i64, ParseIntError> {
    let has_decimals = text.split_once('.').is_some_and(|(_, decimals)| !matches!(decimals.len(), 0 | 3));
    match text.parse::<f64>() {
        Ok(number) if (has_decimals || text.contains("E+")) && number.fract() == 0.0 => Ok(number as i64),
        _ => text.parse(),
    }
}

/// All the sizes that the arguments name; `-` names those on standard input.
pub fn sizes(arguments: &[String], size: Quantity) -> Result<Numbers> {
    let mut sizes = Numbers::default();
    for argument in arguments {
        let named =
            if argument == "-" { from_standard_input(size).context("standard input")? } else { size.list(argument)? };
        ensure!(!named.is_empty(), "{} names no size", if argument == "-" { "standard input" } else { "an argument" });
        sizes.append(named);
    }
    Ok(sizes)
}

fn from_standard_input(size: Quantity) -> Result<Numbers> {
    let mut bytes = Vec::new();
    DecodeReaderBytesBuilder::new().build(std::io::stdin()).take(LONGEST_INPUT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LONGEST_INPUT, "the list of sizes is longer than the limit of 1 MiB");
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\u{feff}', "");
    if text.trim_start().starts_with(['[', '{']) { from_json(&text, size) } else { from_lines(&text, size) }
}

/// What a header or a key may call the sizes.
fn names_sizes(name: &str) -> bool {
    let name: String = name.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
    ["n", "ns", "size", "sizes", "queens", "nqueens"].contains(&name.as_str()) || name.starts_with("boardsize")
}

/// Lists of sizes, or a table with a header that names their column.
fn from_lines(text: &str, size: Quantity) -> Result<Numbers> {
    let lines = (1..).zip(text.split(['\n', '\r']).map(without_comment));
    let has_content = |line: &str| line.contains(|character| !is_separator(character)) && !line.starts_with("```");
    let lines: Vec<(u64, &str)> = lines.filter(|(_, line)| has_content(line)).collect();
    // Titles, and Excel's `sep=;`, may stand above the header.
    let has_no_size = |line: &str| line.trim_start_matches(is_separator).starts_with(char::is_alphabetic);
    let is_header = |line: &str| line.split(DELIMITERS).any(names_sizes) && !line.contains(char::is_numeric);
    let mut top = lines.iter().map(|&(_, line)| line).take_while(|line| has_no_size(line) || is_header(line));
    let (above, records) = lines.split_at(top.position(is_header).map_or(0, |at| at + 1));
    let header = above.last();
    let column = header.and_then(|&(_, header)| {
        let delimiter = DELIMITERS.into_iter().find(|&delimiter| header.contains(delimiter))?;
        Some((delimiter, record(header, delimiter).iter().position(names_sizes)?))
    });
    let mut sizes = Numbers::default();
    for &(number, line) in records {
        let named = match column {
            Some((delimiter, at)) => match record(line, delimiter).get(at).map(str::trim) {
                None | Some("") => Err(anyhow!("the size is missing")),
                Some(field) => size.list(without_decimal_comma(field)),
            },
            None if header.is_some() => size.list(without_decimal_comma(line)),
            None => size.list(line),
        };
        sizes.append(named.map_err(|error| anyhow!("line {number}: {error:#}"))?);
    }
    Ok(sizes)
}

/// Under a header a field is one value, so `4,0` is no list.
fn without_decimal_comma(field: &str) -> &str {
    match field.trim().trim_matches('"').split_once(',') {
        Some((whole, "0" | "00")) => whole,
        _ => field,
    }
}

fn record(line: &str, delimiter: char) -> csv::StringRecord {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter as u8);
    builder.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default()
}

/// A `#` starts a comment, unless it starts a spreadsheet's error, such as `#N/A`, `#DIV/0!` or German `#NV`.
fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let word = after.split(is_separator).next().unwrap_or("");
    let is_error =
        word.starts_with(char::is_uppercase) && word == word.to_uppercase() && word.contains(['/', '!', '?']);
    let is_field = before.ends_with([',', ';', '"']) && !word.is_empty();
    if is_error || word == "NV" || is_field { line } else { before }
}

/// Arrays of sizes, or objects that name them; one value, or one a line.
fn from_json(text: &str, size: Quantity) -> Result<Numbers> {
    let mut sizes = Numbers::default();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        add_json(&value.context("this is no JSON")?, size, &mut sizes)?;
    }
    Ok(sizes)
}

fn add_json(value: &Value, size: Quantity, sizes: &mut Numbers) -> Result<()> {
    match value {
        Value::Array(values) => values.iter().try_for_each(|value| add_json(value, size, sizes))?,
        Value::Object(object) => {
            let named = object.iter().find(|(key, _)| names_sizes(key));
            add_json(named.context("an object has no \"n\" or \"sizes\"")?.1, size, sizes)?;
        }
        Value::String(text) if !text.trim().is_empty() => sizes.append(size.list(text)?),
        other => sizes.push(size.one(&other.to_string())?),
    }
    Ok(())
}
