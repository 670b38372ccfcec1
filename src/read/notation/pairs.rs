//! A row and a column for each queen: `[(0, 1), (1, 3)]`, `{0: 1, 1: 3}`, Prolog's `[1/2, 2/4]`, or a pair a line.

use std::io::Read;

use super::{Context, row};
use crate::{
    base::Error,
    board::{Board, MAX_BOARD, Square},
    read::{
        brackets::{is_opening, is_quote},
        fields::whole_number,
        input::Input,
        item::{Entry, Fault, Item, quoted, syntax},
        marks::Marks,
        settings::InputFormat,
        title::LEAST_BOARD,
    },
};

/// As written, before the base is known.
pub type Pair = [u32; 2];

fn number(text: &str) -> Option<u32> {
    whole_number(text.trim().trim_matches(is_quote))?.try_into().ok()
}

/// `1/3`, `1-3`, `1: 3`, `1,3` or `q(1,3)`.
fn pair(text: &str) -> Option<Pair> {
    let call = text.strip_suffix(')').and_then(|call| call.split_once('(')).filter(|_| !text.contains(':'));
    let (row, column) = call.map_or(text, |(_, inside)| inside).split_once(['/', '-', ':', ','])?;
    Some([number(row)?, number(column)?])
}

/// `1-0` may be a row, and `1,3` alone a column list.
pub fn are_pairs(values: &[&str], marks: &Marks) -> bool {
    let Some(&first) = values.first() else { return false };
    let is_row = marks.any_given_in(first) || values.iter().all(|value| row::is_string(value, marks));
    pair(first).is_some() && (values.len() > 1 || first.contains(':')) && !is_row
}

/// Two numbers without quotes or leading zeros. `[10, 11]` is a pair, though it looks like two rows.
pub fn is_written_plainly(values: &[&str], text: &str) -> bool {
    values.len() == 2 && !text.contains(is_quote) && !values.iter().any(|value| value.starts_with('0'))
}

pub fn parse(values: &[&str]) -> Result<Item, Fault> {
    let pair = |value: &&str| pair(value).ok_or_else(|| format!("{} is no pair of a row and a column", quoted(value)));
    Ok(Item::Pairs(values.iter().map(pair).collect::<Result<_, _>>()?))
}

/// `0,1 1,3 2,0 3,2`.
pub fn between_spaces(text: &str) -> Option<Vec<Pair>> {
    let pairs: Vec<Pair> = text.split(' ').map(pair).collect::<Option<_>>()?;
    (pairs.len() > 1 && text.contains(',')).then_some(pairs)
}

/// Rows and columns by turns.
pub fn flat(values: &[&str]) -> Result<Item, Fault> {
    let pair = |two: &[&str]| Some([number(two.first()?)?, number(two.get(1)?)?]);
    let pairs = values.chunks(2).map(pair).collect::<Option<_>>();
    Ok(Item::Pairs(pairs.ok_or("these numbers are no pairs of a row and a column")?))
}

/// Two numbers alone. They may also be a row, or a column list, of a board of size 2.
pub fn single(item: &Item) -> Option<Pair> {
    let columns = match item {
        Item::Pairs(pairs) => return <[Pair; 1]>::try_from(&pairs[..]).ok().map(|[pair]| pair),
        Item::Columns(columns) => columns,
        Item::Row(row) => row.as_columns.as_ref()?,
        _ => return None,
    };
    if let [Some(row), Some(column)] = columns.values[..] { Some([row, column]) } else { None }
}

pub fn starts_with<R: Read>(input: &mut Input<R>, first: &Entry, context: &Context) -> Result<bool, Error> {
    if let Item::Pairs(pairs) = &first.item {
        return Ok(!pairs.is_empty());
    }
    let Some(pair) = single(&first.item) else { return Ok(false) };
    if matches!(input.settings.format, InputFormat::Grid | InputFormat::Columns) {
        return Ok(false);
    } else if let Some(size) = context.size {
        return Ok(size != 2);
    }
    // Four queens of a solution cannot all stand where the numbers of a board of size 2 reach.
    let mut largest = pair[0].max(pair[1]);
    let mut count = 1;
    let ends_at_gap = input.settings.keep_going;
    while count < 8
        && largest <= 2
        && let Some([row, column]) =
            input.peek(count - 1)?.filter(|next| !(ends_at_gap && next.after_gap)).and_then(|next| single(&next.item))
    {
        largest = largest.max(row).max(column);
        count += 1;
    }
    let is_whole_list =
        first.nested && count == 1 && input.peek(0)?.is_some_and(|next| matches!(next.item, Item::Bracket));
    Ok(largest > 2 || is_whole_list || first.nested && largest > 1)
}

/// All the pairs of the list that starts with `first`, or of its run of lines, up to `most` lines.
pub fn gather<R: Read>(input: &mut Input<R>, first: Entry, most: Option<usize>) -> Result<Vec<Pair>, Error> {
    let nested = first.nested;
    let role = first.name.map(|name| name.role);
    let mut pairs = Vec::new();
    let mut fault = None;
    let mut largest = 0;
    let mut has_zero = false;
    let mut entry = first;
    loop {
        match (single(&entry.item), entry.item) {
            (Some(pair), _) if pairs.len() < MAX_BOARD => pairs.push(pair),
            (Some(_), _) => {
                fault =
                    fault.or(Some(syntax(entry.line, format!("a list has more than the limit of {MAX_BOARD} pairs"))))
            }
            (None, Item::Pairs(whole)) if pairs.is_empty() && fault.is_none() => return Ok(whole),
            (None, item) => {
                entry.item = item;
                fault.get_or_insert_with(|| entry.fault_or("this is no pair of a row and a column"));
            }
        }
        largest = pairs.last().into_iter().flatten().fold(largest, |largest, &number| largest.max(number as usize));
        has_zero |= pairs.last().is_some_and(|pair| pair.contains(&0));
        let least_size = LEAST_BOARD.max(largest + usize::from(has_zero));
        // In bulk a gap parts two puzzles. Elsewhere it may be a stray empty line.
        let spans_gap = !input.settings.keep_going && pairs.len() < most.unwrap_or(least_size);
        let is_more = |next: &Entry| match &next.item {
            item if nested => !matches!(item, Item::Bracket),
            _ if next.after_gap && !spans_gap || next.name.is_some_and(|name| Some(name.role) != role) => false,
            item => single(item).is_some() || matches!(item, Item::Damaged(_)),
        };
        let is_full = !nested && Some(pairs.len()) == most;
        match input.next_if(|next| !is_full && is_more(next))? {
            Some(next) => entry = next,
            None => return fault.map_or(Ok(pairs), Err),
        }
    }
}

pub fn read<R: Read>(input: &mut Input<R>, first: Entry, context: &Context) -> Result<Board, Error> {
    let line = first.line;
    let is_named = first.name.is_some_and(|name| name.is_assigned || name.line == line);
    let may_have_header = !first.text.contains(is_opening) && input.settings.format != InputFormat::Pairs;
    let pairs = gather(input, first, context.size)?;
    let board = || {
        if may_have_header && starts_with_header(&pairs, context.size) {
            return Err(
                "this line may be a size and a number of squares; if it is a queen, give --input-format pairs".into()
            );
        }
        let n = context.size.map_or_else(|| size_of_whole(&pairs), Ok)?;
        if is_named && pairs.len() < n {
            return Err("these pairs may be queens or blocked squares; call them init or blocks".into());
        }
        let base = input.settings.base.map_or_else(|| shown_base(&pairs, n, pairs.len() >= n), Ok)?;
        Ok(Board::from_squares(n, squares(&pairs, n, base)?, Vec::new()))
    };
    board().map_err(|cause: String| syntax(line, cause))
}

/// Judges' inputs start with the size and the number of pairs, and may end with `0 0`.
fn starts_with_header(pairs: &[Pair], given_size: Option<usize>) -> bool {
    let [[size, count], rest @ ..] = pairs else { return false };
    let rest = rest.strip_suffix(&[[0, 0]]).filter(|rest| rest.len() == *count as usize).unwrap_or(rest);
    let is_size = given_size.is_none_or(|given| given == *size as usize) && pairs.len() < *size as usize;
    is_size && rest.len() == *count as usize
}

/// Without a size, the pairs must be a queen for each row.
pub fn size_of_whole(pairs: &[Pair]) -> Result<usize, String> {
    let n = pairs.len();
    let largest = pairs.as_flattened().iter().max().map_or(0, |&largest| largest as usize);
    if n > 1 && (n - 1..=n).contains(&largest) {
        Ok(n)
    } else {
        Err(format!("{n} pair(s) that reach {largest} fill no board; give N, or put it on a line above"))
    }
}

/// The base that pairs show by holding 0 or `n`. If a whole board holds neither, it is wrong in either base.
pub fn shown_base(pairs: &[Pair], n: usize, is_whole: bool) -> Result<u32, String> {
    let holds = |number: usize| pairs.as_flattened().iter().any(|&held| held as usize == number);
    match (holds(0), holds(n)) {
        (true, true) => Err(format!("these pairs hold both 0 and {n}, so they fit neither base")),
        (false, false) if !is_whole && !pairs.is_empty() => {
            Err(format!("these pairs hold neither 0 nor {n}; say what they count from with --base"))
        }
        (_, holds_n) => Ok(holds_n.into()),
    }
}

pub fn squares(pairs: &[Pair], n: usize, base: u32) -> Result<Vec<Square>, String> {
    Board::new(n).map_err(|error| error.to_string())?;
    let on_board = |number: u32| number.checked_sub(base).filter(|&line| (line as usize) < n);
    let square = |&[row, column]: &Pair| match (on_board(row), on_board(column)) {
        (Some(row), Some(column)) => Ok(Square { row, column }),
        _ => Err(format!("({row}, {column}) is off a board of size {n}, counted from {base}")),
    };
    pairs.iter().map(square).collect()
}
