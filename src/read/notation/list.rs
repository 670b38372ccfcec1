//! Values in brackets, as JSON, Python, NumPy, Prolog, MiniZinc and Essence write them.

use winnow::{
    Parser, Result as Parsed,
    ascii::multispace0,
    combinator::{alt, delimited, opt, preceded, repeat, terminated},
    token::{one_of, take_till, take_while},
};

use super::{
    pairs::{self, Pair},
    row::{self, Row},
};
use crate::{
    board::MAX_BOARD,
    read::{
        brackets::{is_closing, is_opening, is_quote, split_group, without_array_call},
        fields::{Fields, whole_number},
        item::{Fault, Item, quoted},
        scan::MIXED,
        settings::Settings,
    },
};

/// Says what a run of values is. The text that they come from is for the line of a fault.
type Recognise = fn(&Fields, &str, &Settings) -> Result<Item, Fault>;

pub fn is_list(text: &str) -> bool {
    let text = without_array_call(text.trim_start_matches(is_quote));
    text.starts_with(is_opening) || text.starts_with("array1d(") || text.starts_with("array2d(")
}

pub fn parse(text: &str, settings: &Settings, recognise: Recognise) -> Result<Item, Fault> {
    let mut rest = without_array_call(text.trim_start_matches(is_quote));
    if let Some(call) = rest.strip_prefix("array1d").or(rest.strip_prefix("array2d")) {
        return minizinc_array(call);
    }
    let mut groups = Vec::new();
    while let Some((inside, after)) = split_group(rest) {
        groups.push((&rest[..rest.len() - after.len()], inside));
        rest =
            after.trim_start_matches(|next: char| next.is_whitespace() || is_quote(next) || matches!(next, ',' | ';'));
    }
    // Prolog ends an answer with a full stop.
    let rest = if rest.trim() == "." { "" } else { rest };
    let flat = |inside: &str| match flat_values(inside, settings)? {
        fields if fields.values.is_empty() => Ok(Item::Pairs(Vec::new())),
        fields => recognise(&fields, text, settings),
    };
    match groups[..] {
        [] => Err("a list has no closing bracket".into()),
        [(whole, inside)] if rest.is_empty() => match inside.trim() {
            lists if without_array_call(lists).starts_with(is_opening) => Ok(Item::Inner(whole.into())),
            _ if is_minizinc_matrix(inside) => Ok(Item::Inner(minizinc_matrix(inside))),
            _ => flat(inside),
        },
        [(_, inside), ..] if !rest.is_empty() && flat(inside)?.size().is_none_or(|size| size < 2) => {
            Err("a list is followed by something that is no list".into())
        }
        _ if groups.iter().all(|(_, inside)| inside.trim().chars().count() <= 1) => {
            Ok(Item::Row(Row::new(groups.iter().map(|(_, inside)| row::cell(inside, &settings.marks)))))
        }
        _ => {
            let pairs: Option<Vec<Pair>> =
                groups.iter().map(|(_, inside)| pairs::single(&flat(inside).ok()?)).collect();
            match pairs.filter(|pairs| rest.is_empty() && pairs.as_flattened().iter().any(|&number| number > 1)) {
                Some(pairs) => Ok(Item::Pairs(pairs)),
                None => {
                    Ok(Item::Inner(groups.iter().map(|&(whole, _)| whole).chain([rest]).collect::<Vec<_>>().join("\n")))
                }
            }
        }
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

fn word<'a>(text: &mut &'a str) -> Parsed<&'a str> {
    let ends_word =
        |next: char| is_separator(next) || is_quote(next) || is_opening(next) || is_closing(next) || next == ':';
    (take_till(1.., ends_word), opt(('(', take_till(0.., ['(', ')']), ')'))).take().parse_next(text)
}

/// A string, a word such as `3` or `np.int64(3)`, or a key with its value.
fn value<'a>(text: &mut &'a str) -> Parsed<&'a str> {
    let string = delimited(one_of(is_quote), take_till(0.., is_quote), one_of(is_quote));
    alt((string, (word, opt((':', multispace0, word))).take())).parse_next(text)
}

fn flat_values<'a>(inside: &'a str, settings: &Settings) -> Result<Fields<'a>, Fault> {
    // Essence ends a list with its indices.
    let inside =
        inside.rsplit_once(';').filter(|(_, last)| last.trim().starts_with("int(")).map_or(inside, |cut| cut.0);
    // MiniZinc may start one with its first index, as in `[0: 1, 3, 0, 2]`.
    let inside = match inside.split_once(':') {
        Some((index, values))
            if whole_number(index.trim()).is_some() && values.contains(',') && !values.contains(':') =>
        {
            values
        }
        _ => inside,
    };
    let has_blank = inside.split(',').rev().skip(1).any(|field| field.trim().is_empty());
    if (has_blank || inside.contains('|')) && !inside.contains(is_quote) {
        return Ok(Fields::split(inside, &settings.marks));
    }
    let gap = || take_while(0.., is_separator);
    let mut rest = inside;
    let values = preceded(gap(), repeat(0..=MAX_BOARD + 1, terminated(value, gap()))).parse_next(&mut rest);
    match values {
        Ok::<Vec<&str>, _>(values) if rest.is_empty() || values.len() > MAX_BOARD => {
            Ok(Fields { values, has_bars: false })
        }
        _ if rest.starts_with(is_opening) => Err(MIXED.to_string().into()),
        _ => Err(format!("{} is no value of a list", quoted(rest)).into()),
    }
}

/// `[|Q| | |]` is one row between bars.
fn is_minizinc_matrix(inside: &str) -> bool {
    let has_values = inside.contains(|character: char| character.is_alphanumeric() && character != 'Q');
    inside.starts_with('|') && inside.ends_with('|') && (has_values || inside.len() < 4)
}

/// `[| 0, 1 | 1, 0 |]`, as a list of lists.
fn minizinc_matrix(inside: &str) -> String {
    let rows = inside.split('|').filter(|row| !row.trim().is_empty());
    format!("[{}]", rows.map(|row| format!("[{row}]")).collect::<String>())
}

/// The arguments of `array1d(1..8, [...])` or `array2d(1..8, 1..8, [...])`, as a plain list or a list of lists.
fn minizinc_array(call: &str) -> Result<Item, Fault> {
    let length = |range: &str| {
        let (first, last) = range.split_once("..")?;
        usize::try_from(whole_number(last.trim())?.checked_sub(whole_number(first.trim())?)?.checked_add(1)?).ok()
    };
    let rewritten = || {
        let (arguments, _) = split_group(call).filter(|(_, after)| after.trim_matches(is_separator).is_empty())?;
        let (ranges, list) = arguments.split_at(arguments.find('[')?);
        let values = split_group(list)?.0.split(',').map(str::trim).filter(|value| !value.is_empty());
        let values: Vec<&str> = values.collect();
        let lengths: Vec<usize> = ranges.trim().trim_end_matches(',').split(',').map(length).collect::<Option<_>>()?;
        match lengths[..] {
            [length] if length == values.len() => Some(list.into()),
            [height, width] if width > 0 && height.checked_mul(width) == Some(values.len()) => Some(format!(
                "[{}]",
                values.chunks(width).map(|row| format!("[{}]", row.join(","))).collect::<String>()
            )),
            _ => None,
        }
    };
    rewritten().map(Item::Inner).ok_or_else(|| "this array does not have the values that its ranges call for".into())
}
