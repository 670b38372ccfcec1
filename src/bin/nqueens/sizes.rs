//! Numbers, ranges and lists of them, as arguments or on standard input.

use std::{io::Read, num::IntErrorKind};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

const LONGEST_INPUT: u64 = 1 << 20;

/// What a number stands for, and what it may be.
#[derive(Clone, Copy)]
pub struct Quantity {
    name: &'static str,
    least: usize,
    pub most: usize,
}

pub const SIZE: Quantity = Quantity { name: "size", least: 0, most: 32 };
pub const FIND_SIZE: Quantity = Quantity { most: 10_000_000, ..SIZE };
pub const THREADS: Quantity = Quantity { name: "number of threads", least: 1, most: 4096 };

impl Quantity {
    pub fn one(self, text: &str) -> Result<usize> {
        let Quantity { name, least, most } = self;
        let fault = match text.parse::<i64>() {
            Ok(number) if (least as i64..=most as i64).contains(&number) => return Ok(number as usize),
            Ok(..0) => "is negative",
            Ok(0) => "is too small",
            Err(error) if *error.kind() != IntErrorKind::PosOverflow => "is not a whole number",
            _ => "is too large",
        };
        bail!("{:?} {fault}; a {name} runs from {least} to {most}", text.chars().take(40).collect::<String>())
    }

    /// Numbers and inclusive ranges, between commas or spaces.
    pub fn list(self, text: &str) -> Result<Vec<usize>> {
        let mut numbers = Vec::new();
        let is_separator = |character: char| character.is_whitespace() || matches!(character, ',' | ';' | '"');
        for item in text.split(is_separator).filter(|item| !item.is_empty()) {
            let range = ["..=", "..", "-", "–"].into_iter().find_map(|between| item.split_once(between));
            let Some((first, last)) = range.filter(|(first, _)| !first.is_empty()) else {
                numbers.push(self.one(item)?);
                continue;
            };
            let end = |text: &str| self.one(text).with_context(|| format!("in the range {item}"));
            let (first, last) = (end(first)?, end(last)?);
            ensure!(first <= last, "the range {item} is reversed; write {last}..{first}");
            numbers.extend(first..=last);
        }
        Ok(numbers)
    }
}

/// All the sizes that the arguments name; `-` names those on standard input.
pub fn sizes(arguments: &[String]) -> Result<Vec<usize>> {
    let mut sizes = Vec::new();
    for argument in arguments {
        let named =
            if argument == "-" { from_standard_input().context("standard input")? } else { SIZE.list(argument)? };
        ensure!(!named.is_empty(), "{} names no size", if argument == "-" { "standard input" } else { "an argument" });
        sizes.extend(named);
    }
    Ok(sizes)
}

fn from_standard_input() -> Result<Vec<usize>> {
    let mut bytes = Vec::new();
    DecodeReaderBytesBuilder::new().build(std::io::stdin()).take(LONGEST_INPUT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LONGEST_INPUT, "the list of sizes is longer than the limit of 1 MiB");
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\u{feff}', "");
    let mut sizes = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let line = line.split_once('#').map_or(line, |(before, _)| before);
        sizes.extend(SIZE.list(line).map_err(|error| anyhow!("line {number}: {error:#}"))?);
    }
    Ok(sizes)
}
