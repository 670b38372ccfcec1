//! What the fields of objects and tables have in common.

use crate::read::{choice, item::Item, notation::grid, settings::Settings};

pub const ROW: [&str; 2] = ["row", "r"];
pub const COLUMN: [&str; 3] = ["col", "column", "c"];

/// The text of a field that holds a board. It stands alone, so a row of n x n marks is all of that.
pub fn board(text: &str, settings: &Settings) -> Item {
    let could_be_line = grid::side_of(text.chars().filter(|&mark| !", ".contains(mark)).count()).is_some();
    match could_be_line.then(|| choice::value(text, settings)) {
        Some(Ok(Item::Row(row))) if row.fault.is_none() => {
            grid::from_line(&row).map_or_else(Item::Damaged, Item::Board)
        }
        _ => Item::Embedded(text.into()),
    }
}

/// The places of names that count up, in the order of their numbers or letters. They are in lower case.
pub fn series(names: &[String]) -> Option<Vec<usize>> {
    let lettered = || ('a'..='z').map_while(|letter| names.iter().position(|name| name.chars().eq([letter]))).collect();
    // Fewer than three are a series only under the names that a list is written with.
    Some(numbered(names).unwrap_or_else(lettered))
        .filter(|fields| fields.len() > 2)
        .or_else(|| (names == ["row0"] || names == ["row0", "row1"]).then(|| (0..names.len()).collect()))
}

/// `q1,q2,q3,q4` in any order, or the `,0,1,2,3` of pandas.
fn numbered(names: &[String]) -> Option<Vec<usize>> {
    let stem = |name: &'_ String| name.trim_end_matches(|last: char| last.is_ascii_digit()).len();
    let second = names.iter().find(|name| name[stem(name)..].parse() == Ok(2))?;
    let stem = &second[..stem(second)];
    let number = |name: &String| name.strip_prefix(stem)?.parse().ok();
    let mut fields: Vec<(usize, usize)> = (0..).zip(names).filter_map(|(at, name)| Some((number(name)?, at))).collect();
    // Bare numbers are a column list, unless they are in order after the blank above an index.
    if stem.is_empty() && !(names[0].is_empty() && fields.is_sorted()) {
        return None;
    }
    fields.sort_unstable();
    let counts_from = |first: usize| fields.iter().zip(first..).all(|(&(number, _), expected)| number == expected);
    (counts_from(0) || counts_from(1)).then(|| fields.iter().map(|&(_, at)| at).collect())
}
