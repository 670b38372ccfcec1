//! A row and a column for each queen: `[(0, 1), (1, 3)]`, `{0: 1, 1: 3}`, Prolog's `[1/2, 2/4]`, or a pair a line.

use crate::{
    base::Setting,
    board::{Board, Square},
    read::{
        fault::Fault,
        settings::Context,
        syntax::{name, token::whole_number, value::Value},
    },
};

/// As written, before the base is known.
pub type Pair = [u32; 2];

fn number(text: &str) -> Option<u32> {
    whole_number(text)?.try_into().ok()
}

fn pair_of(row: &Value, column: &Value) -> Option<Pair> {
    Some([number(row.token()?)?, number(column.token()?)?])
}

/// `(1, 3)`, `1/3`, `1-3`, `1:3` or `{"row": 1, "col": 3}`.
pub fn pair(value: &Value) -> Option<Pair> {
    match value {
        Value::List(items) => items.as_array().and_then(|[row, column]| pair_of(row, column)),
        Value::Object(fields) => {
            let field = |is_wanted: fn(&str) -> bool| Some(&fields.iter().find(|field| is_wanted(&field.0))?.1);
            pair_of(field(name::is_row)?, field(name::is_column)?).filter(|_| fields.len() == 2)
        }
        _ => value
            .token()?
            .split_once(['/', '-', ':', ','])
            .and_then(|(row, column)| Some([number(row)?, number(column.trim())?])),
    }
}

/// Each item is a pair, or else they are rows and columns by turns.
pub fn parse(items: &[Value]) -> Result<Vec<Pair>, Fault> {
    let by_turns = items.chunks(2).map(|two| pair_of(&two[0], two.get(1)?)).collect::<Option<_>>();
    let pairs: Option<Vec<Pair>> = by_turns.or_else(|| items.iter().map(pair).collect());
    if items.len() > 3 && items.iter().all(|item| item.token().is_some_and(|token| token.ends_with(",0"))) {
        return Err("these may be pairs, or numbers with a decimal comma; write them without one".into());
    }
    Ok(pairs.ok_or("a list of pairs holds something that is no pair of a row and a column")?)
}

/// An object with a key for each row.
pub fn by_row(fields: &[(std::borrow::Cow<str>, Value)]) -> Option<Vec<Pair>> {
    let pairs = fields.iter().map(|(row, column)| Some([number(row)?, number(column.token()?)?]));
    pairs.collect::<Option<_>>().filter(|_| !fields.is_empty())
}

/// Judges' inputs start with the size and the number of pairs, and may end with `0 0`.
pub fn start_with_header(pairs: &[Pair], given_size: Option<usize>) -> bool {
    let [[size, count], rest @ ..] = pairs else { return false };
    let rest = rest.strip_suffix(&[[0, 0]]).filter(|rest| rest.len() == *count as usize).unwrap_or(rest);
    let is_size = given_size.is_none_or(|given| given == *size as usize) && pairs.len() < *size as usize;
    is_size && rest.len() == *count as usize
}

/// The size of the board on which the pairs are one for each row.
pub fn filled(pairs: &[Pair]) -> Option<usize> {
    let (n, largest) = (pairs.len(), *pairs.as_flattened().iter().max()? as usize);
    (n > 1 && (n - 1..=n).contains(&largest)).then_some(n)
}

pub fn no_size() -> Fault {
    Fault::open("these squares fill no board, and no n = N stands above", Setting::Size)
}

/// Pairs show it by holding 0 or `n`, unless it is given. If an answer holds neither, it is wrong in either base.
pub fn base(pairs: &[Pair], n: usize, context: Context) -> Result<u32, Fault> {
    let holds = |number: usize| pairs.as_flattened().iter().any(|&held| held as usize == number);
    let open =
        || Fault::open(format!("these pairs hold neither 0 nor {n} to show what they count from"), Setting::Base);
    match (context.settings.base, holds(0), holds(n)) {
        (Some(base), ..) => Ok(base),
        (_, true, true) => Err(format!("these pairs hold both 0 and {n}, so they fit neither base").into()),
        (_, false, false) if context.is_puzzle && !pairs.is_empty() => context.likely_base.ok_or_else(open),
        (.., holds_n) => Ok(holds_n.into()),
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
