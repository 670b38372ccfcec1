//! The queens one by one: as pairs, such as `[(0, 1), (1, 3)]`, `{0: 1, 1: 3}` and `[1/2, 2/4]`, or by chess names.

use crate::read::syntax::{Field, Value, name};
use crate::read::{Context, Refusal, quoted};
use crate::{Board, Setting, Square, board::ChessName};

/// A row and a column as written, before the base is known.
pub type Pair = [u32; 2];

/// `(1, 3)`, `1/3`, `1-3` or `{"row": 1, "col": 3}`.
pub fn pair(value: &Value) -> Option<Pair> {
    let [row, column] = match value {
        Value::List(items) if items.len() == 2 => [items[0].number(), items[1].number()],
        Value::Object(fields) if fields.len() == 2 => {
            name::row_and_column(&[&fields[0].0, &fields[1].0])?.map(|at| fields[at].1.number())
        }
        _ => <[&str; 2]>::from(value.token()?.split_once(['/', '-'])?).map(|number| number.parse().ok()),
    };
    Some([row?, column?])
}

/// Each item is a pair, or else they are rows and columns by turns.
pub fn parse(items: &[Value]) -> Result<Vec<Pair>, Refusal> {
    let by_turns: Option<_> = items.chunks(2).map(|two| Some([two[0].number()?, two.get(1)?.number()?])).collect();
    let pairs = by_turns.or_else(|| items.iter().map(pair).collect());
    Ok(pairs.ok_or("a list of pairs holds something that is no pair of a row and a column")?)
}

/// An object with a key for each row.
pub fn by_row(fields: &[Field]) -> Option<Vec<Pair>> {
    fields.iter().map(|(row, column)| Some([row.parse().ok()?, column.number()?])).collect()
}

/// Unless it is known, the pairs must be one for each row.
pub fn size(pairs: &[Pair], context: Context) -> Result<usize, Refusal> {
    let (n, largest) = (pairs.len(), pairs.as_flattened().iter().max().map_or(0, |&largest| largest as usize));
    let size = context.size_of_squares((n > 1 && (n - 1..=n).contains(&largest)).then_some(n));
    size.ok_or_else(|| Refusal::open("these squares fill no board, and no n = N stands above", Setting::Size))
}

/// Pairs show it by holding 0 or `n`, unless it is given. If an answer holds neither, it is wrong in either base.
pub fn base(pairs: &[Pair], n: usize, context: Context) -> Result<u32, Refusal> {
    let holds = |number: usize| pairs.as_flattened().iter().any(|&held| held as usize == number);
    match (context.settings.base, holds(0), holds(n)) {
        (Some(base), ..) => Ok(base),
        (_, true, true) => Err(format!("these pairs hold both 0 and {n}, so they fit neither base").into()),
        (_, false, false) if context.is_puzzle && !pairs.is_empty() => Err(Refusal::open(
            format!("these pairs hold neither 0 nor {n} to show what they count from"),
            Setting::Base,
        )),
        (.., holds_n) => Ok(holds_n.into()),
    }
}

pub fn squares(pairs: &[Pair], n: usize, base: u32) -> Result<Vec<Square>, Refusal> {
    Board::new(n).map_err(|error| error.to_string())?;
    let on_board = |number: u32| number.checked_sub(base).filter(|&line| (line as usize) < n);
    let square = |&[row, column]: &Pair| match (on_board(row), on_board(column)) {
        (Some(row), Some(column)) => Ok(Square { row, column }),
        _ => Err(format!("({row}, {column}) is off a board of size {n}, counted from {base}").into()),
    };
    pairs.iter().map(square).collect()
}

pub fn names(items: &[Value]) -> Result<Vec<ChessName>, Refusal> {
    let name = |token| ChessName::parse(token).ok_or_else(|| format!("{} is no square name", quoted(token)).into());
    items.iter().map(|item| item.token().unwrap_or("[...]")).filter(|token| !token.is_empty()).map(name).collect()
}

/// Unless a size is known, there is a name for each row.
pub fn board_of_names(names: &[ChessName], context: Context) -> Result<Board, Refusal> {
    let filled = Some(names.len()).filter(|&n| names.iter().all(|name| name.on(n).is_some()));
    let n = context.size_of_squares(filled).unwrap_or(names.len());
    Board::new(n).map_err(|error| error.to_string())?;
    let off = |name| format!("{name} is off the {n} x {n} board; if that is not its size, put N on a line above");
    let queens = names.iter().map(|name| name.on(n).ok_or_else(|| Refusal::open(off(name), Setting::Size)));
    Ok(Board::from_squares(n, queens.collect::<Result<_, _>>()?, Vec::new()))
}
