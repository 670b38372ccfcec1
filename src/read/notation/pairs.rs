//! A row and a column for each queen: `[(0, 1), (1, 3)]`, `{0: 1, 1: 3}`, Prolog's `[1/2, 2/4]`, or a pair a line.

use super::row;
use crate::{
    base::Setting,
    board::{Board, Square},
    read::{
        fault::{Fault, quoted},
        marks::Marks,
        syntax::token::{is_quote, whole_number},
    },
};

/// As written, before the base is known.
pub type Pair = [u32; 2];

pub fn number(text: &str) -> Option<u32> {
    whole_number(text.trim().trim_matches(is_quote))?.try_into().ok()
}

/// `1/3`, `1-3`, `1: 3`, `1,3` or `q(1,3)`.
fn pair(text: &str) -> Option<Pair> {
    let call = text.strip_suffix(')').and_then(|call| call.split_once('(')).filter(|_| !text.contains(':'));
    let (row, column) = call.map_or(text, |(_, inside)| inside).split_once(['/', '-', ':', ','])?;
    Some([number(row)?, number(column)?])
}

/// `1-0` may be a row, and `1,3` alone a column list.
pub fn starts(values: &[&str], marks: &Marks) -> bool {
    let is_row = || marks.any_given_in(values[0]) || values.iter().all(|value| row::is_string(value, marks));
    pair(values[0]).is_some() && (values.len() > 1 || values[0].contains(':')) && !is_row()
}

/// Each value is a pair, or else they are rows and columns by turns.
pub fn parse(values: &[&str]) -> Result<Vec<Pair>, Fault> {
    let by_turns = values.chunks(2).map(|two| Some([number(two[0])?, number(two.get(1)?)?])).collect::<Option<_>>();
    let pair = |value: &&str| pair(value).ok_or_else(|| format!("{} is no pair of a row and a column", quoted(value)));
    Ok(by_turns.map_or_else(|| values.iter().map(pair).collect(), Ok)?)
}

/// `0,1 1,3 2,0 3,2`.
pub fn between_spaces(text: &str) -> Option<Vec<Pair>> {
    let pairs: Vec<Pair> = text.split(' ').map(pair).collect::<Option<_>>()?;
    (pairs.len() > 1 && text.contains(',')).then_some(pairs)
}

/// Judges' inputs start with the size and the number of pairs, and may end with `0 0`.
pub fn start_with_header(pairs: &[Pair], given_size: Option<usize>) -> bool {
    let [[size, count], rest @ ..] = pairs else { return false };
    let rest = rest.strip_suffix(&[[0, 0]]).filter(|rest| rest.len() == *count as usize).unwrap_or(rest);
    let is_size = given_size.is_none_or(|given| given == *size as usize) && pairs.len() < *size as usize;
    is_size && rest.len() == *count as usize
}

/// Without a size, the pairs must be a queen for each row.
pub fn size(queens: &[Pair], given: Option<usize>) -> Result<usize, Fault> {
    let (n, largest) = (queens.len(), queens.as_flattened().iter().max().map_or(0, |&largest| largest as usize));
    let cause = match given {
        Some(given) => return Ok(given),
        None if n > 1 && (n - 1..=n).contains(&largest) => return Ok(n),
        None if n == 0 => "the puzzle has no size".into(),
        None => format!("{n} pair(s) that reach {largest} fill no board"),
    };
    Err(Fault::open(cause + ", and no n = N stands above", Setting::Size))
}

/// The base that pairs show by holding 0 or `n`. If a whole board holds neither, it is wrong in either base.
pub fn shown_base(pairs: &[Pair], n: usize, is_whole: bool) -> Result<u32, Fault> {
    let holds = |number: usize| pairs.as_flattened().iter().any(|&held| held as usize == number);
    match (holds(0), holds(n)) {
        (true, true) => Err(format!("these pairs hold both 0 and {n}, so they fit neither base").into()),
        (false, false) if !is_whole && !pairs.is_empty() => {
            Err(Fault::open(format!("these pairs hold neither 0 nor {n} to show what they count from"), Setting::Base))
        }
        (_, holds_n) => Ok(holds_n.into()),
    }
}

pub fn squares(pairs: &[Pair], n: usize, base: u32) -> Result<Vec<Square>, Fault> {
    Board::new(n).map_err(|error| error.to_string())?;
    let on_board = |number: u32| number.checked_sub(base).filter(|&line| (line as usize) < n);
    let square = |&[row, column]: &Pair| match (on_board(row), on_board(column)) {
        (Some(row), Some(column)) => Ok(Square { row, column }),
        _ => Err(format!("({row}, {column}) is off a board of size {n}, counted from {base}").into()),
    };
    pairs.iter().map(square).collect()
}
