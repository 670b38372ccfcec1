//! Numbers, ranges and lists of them, as arguments or on standard input.

use std::{io::Read, ops::RangeInclusive};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::number::number;

const LONGEST_INPUT: u64 = 1 << 20;

/// Kept as ranges, since a short input can name millions.
type Numbers = Vec<RangeInclusive<usize>>;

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
        let fault = match number::<u128>(text.trim_start_matches('-')) {
            Err(_) => "is not a whole number",
            Ok(_) if text.starts_with('-') => "is negative",
            Ok(number) if number < least as u128 => "is too small",
            Ok(number) if number > most as u128 => "is too large",
            Ok(number) => return Ok(number as usize),
        };
        bail!("{:?} {fault}; a {name} runs from {least} to {most}", text.chars().take(40).collect::<String>())
    }

    /// Numbers and inclusive ranges, between commas or spaces.
    pub fn list(self, text: &str) -> Result<Numbers> {
        let items = text.split(is_separator).filter(|item| !item.is_empty());
        items.map(|item| self.range(item)).collect()
    }

    /// A number alone is a range too.
    fn range(self, text: &str) -> Result<RangeInclusive<usize>> {
        let ends = ["..=", "..", "-", "–"].into_iter().find_map(|between| text.split_once(between));
        let (first, last) = ends.filter(|(first, last)| !first.is_empty() && !last.is_empty()).unwrap_or((text, text));
        let (first, last) = (self.one(first)?, self.one(last)?);
        ensure!(first <= last, "the range {text} is reversed; write {last}..{first}");
        Ok(first..=last)
    }
}

/// With the brackets among these, a JSON array is a list like any other.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '[' | ']')
}

/// All the sizes that the arguments name; `-` names those on standard input.
pub fn sizes(arguments: &[String], size: Quantity) -> Result<Numbers> {
    let mut sizes = Numbers::default();
    for argument in arguments {
        let named =
            if argument == "-" { from_standard_input(size).context("standard input")? } else { size.list(argument)? };
        ensure!(!named.is_empty(), "{} names no size", if argument == "-" { "standard input" } else { "an argument" });
        sizes.extend(named);
    }
    Ok(sizes)
}

fn from_standard_input(size: Quantity) -> Result<Numbers> {
    let mut bytes = Vec::new();
    DecodeReaderBytesBuilder::new().build(std::io::stdin()).take(LONGEST_INPUT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LONGEST_INPUT, "the list of sizes is longer than the limit of 1 MiB");
    from_lines(&String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\u{feff}', ""), size)
}

/// Lists of sizes, or a table with a header that names their column.
fn from_lines(text: &str, size: Quantity) -> Result<Numbers> {
    let lines = (1..).zip(text.split(['\n', '\r']).map(without_comment));
    let has_content = |line: &str| line.contains(|character| !is_separator(character)) && !line.starts_with("```");
    let lines: Vec<(u64, &str)> = lines.filter(|(_, line)| has_content(line)).collect();
    // Titles, and Excel's `sep=;`, may stand above the header.
    let top = lines.iter().take_while(|(_, line)| !line.trim_start_matches(is_separator).starts_with(char::is_numeric));
    let header = top.enumerate().find_map(|(at, (_, line))| Some((at, column_of_sizes(line)?)));
    let mut sizes = Numbers::default();
    for &(number, line) in &lines[header.map_or(0, |(at, _)| at + 1)..] {
        let at_line = || format!("line {number}");
        match header {
            None => sizes.extend(size.list(line).with_context(at_line)?),
            Some((_, (delimiter, column))) => {
                sizes.push(size.range(record(line, delimiter).get(column).unwrap_or("")).with_context(at_line)?);
            }
        }
    }
    Ok(sizes)
}

/// The delimiter and the number of the column, if this line is a header. A table of one column is not cut at commas, so
/// that a decimal comma is an error and no second size.
fn column_of_sizes(line: &str) -> Option<(u8, usize)> {
    let names_sizes = |name: &str| {
        let name: String = name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
        ["n", "size", "sizes", "queens", "boardsize", "boardsizen"].contains(&name.as_str())
    };
    let delimiter = [b';', b','].into_iter().find(|delimiter| line.as_bytes().contains(delimiter)).unwrap_or(b'\t');
    Some((delimiter, record(line, delimiter).iter().position(names_sizes)?))
}

fn record(line: &str, delimiter: u8) -> csv::StringRecord {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter).trim(csv::Trim::All);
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
