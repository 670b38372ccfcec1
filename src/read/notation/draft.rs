//! Chooses the one notation of a value.

use super::{
    asp::{self, Facts},
    columns::Columns,
    dimacs::{self, Model},
    fen, grid,
    pairs::{self, Pair},
    row::Row,
    squares,
};
use crate::{
    base::Setting,
    board::{Board, ChessName},
    read::{
        fault::Fault,
        settings::{Context, InputFormat},
        syntax::{
            token::{is_digit_list, is_digits, whole_number},
            value::Value,
        },
    },
};

pub const NO_SEPARATORS: &str = "these digits may be a column list; if so, it needs separators";

/// A board as it is written, which may leave its size and its base to the text around it.
pub enum Draft {
    Drawn(Board),
    Columns(Columns),
    Pairs(Vec<Pair>),
    Squares(Vec<ChessName>),
}

impl Draft {
    /// The notations that are no list of values.
    pub fn of_line(line: &str, context: Context) -> Option<Result<Draft, Fault>> {
        let (line, settings) = (line.trim(), context.settings);
        let board = if asp::starts(line) {
            settings.demand(InputFormat::Asp).and_then(|()| Facts::parse(line)?.board(context))
        } else if fen::starts(line) {
            settings.demand(InputFormat::Fen).and_then(|()| fen::parse(line, context))
        } else {
            return None;
        };
        Some(board.map(Draft::Drawn))
    }

    /// It is `None` for what holds boards rather than being one: a list of boards, an object with fields, or a string.
    pub fn of(value: &Value, context: Context) -> Result<Option<Draft>, Fault> {
        let (settings, items) = (context.settings, value.items());
        let token = items.first().and_then(Value::token);
        let is_two_by_two = items.len() == 2 && context.size.or(context.likely_size).is_none_or(|n| n == 2);
        let is_matrix = is_matrix(items, context);
        let (notation, draft) = match (value, items.first()) {
            (Value::Quoted(_), _) => return Ok(None),
            (Value::Object(fields), _) => match pairs::by_row(fields).or_else(|| Some(vec![pairs::pair(value)?])) {
                Some(pairs) => (InputFormat::Pairs, Draft::Pairs(pairs)),
                None => return Ok(None),
            },
            (_, None) => return Ok(Some(Draft::Pairs(Vec::new()))),
            (_, Some(first))
                if pairs::pair(first).is_some() && !(is_matrix && (is_two_by_two || token.is_some()))
                    || settings.format == InputFormat::Pairs && token.is_some() =>
            {
                (InputFormat::Pairs, Draft::Pairs(pairs::parse(items)?))
            }
            _ if is_matrix => {
                let rows = items.iter().map(|item| Row::of(item, items.len(), &settings.marks));
                (InputFormat::Grid, Draft::Drawn(grid::board(&rows.collect::<Result<Vec<_>, _>>()?, context)?))
            }
            _ if token.is_some_and(|token| ChessName::parse(token).is_some()) => {
                (InputFormat::Squares, Draft::Squares(squares::parse(items)?))
            }
            _ if items.iter().all(holds_boards) => return Ok(None),
            _ if dimacs::starts(items) => {
                let mut model = Model::default();
                model.extend(items)?;
                model.has_ended = true;
                (InputFormat::Dimacs, Draft::Drawn(model.board(context.size)?))
            }
            _ => row_or_columns(value, context)?,
        };
        settings.demand(notation).map(|()| Some(draft))
    }

    /// What its numbers count from, if it has any and that is known.
    pub fn base(&self, context: Context) -> Option<u32> {
        match self {
            Draft::Columns(columns) => columns.base(context).ok(),
            Draft::Pairs(pairs) => pairs::base(pairs, context.size.or(pairs::filled(pairs))?, context).ok(),
            _ => None,
        }
    }

    /// Two numbers alone, which read as a column list, may also be one queen's row and column.
    pub fn one_pair(&self) -> Option<Pair> {
        let Draft::Columns(Columns { values, .. }) = self else { return None };
        values.as_array().and_then(|&[row, column]| Some([row?, column?]))
    }

    /// Whether it is too much for the figures after a label, as in `Time: 1, 2`. What `is_announced` may be small.
    pub fn is_more_than_figures(&self, is_announced: bool, context: Context) -> bool {
        match self {
            Draft::Drawn(board) => is_announced || board.size() > 3,
            Draft::Columns(columns) => columns.values.len() > 3 || is_announced && self.one_pair().is_none(),
            Draft::Pairs(pairs) => pairs.len() > 1 || is_announced && context.is_puzzle,
            Draft::Squares(names) => names.len() > 1 || is_announced,
        }
    }

    pub fn board(self, context: Context) -> Result<Board, Fault> {
        match self {
            Draft::Drawn(board) => Ok(board),
            Draft::Columns(columns) => columns.board(columns.base(context)?),
            Draft::Squares(names) => squares::board(&names, context),
            Draft::Pairs(pairs) => {
                let n = context.size_of_squares(pairs::filled(&pairs)).ok_or_else(pairs::no_size)?;
                Ok(Board::from_squares(n, pairs::squares(&pairs, n, pairs::base(&pairs, n, context)?)?, Vec::new()))
            }
        }
    }
}

/// Whether an item is too much for a column or a square.
fn holds_boards(item: &Value) -> bool {
    match item {
        Value::Word(_) => false,
        Value::Quoted(text) => text.trim().len() > 3 && (whole_number(text).is_none() || is_digits(text)),
        Value::List(_) | Value::Object(_) => true,
    }
}

/// Whether most items are rows, so that a slip in one is named as such.
fn is_matrix(items: &[Value], context: Context) -> bool {
    let n = items.len();
    let is_row = |item: &&Value| {
        let is_cell =
            matches!(item, Value::Word(word) if word.len() != n && (word.len() < 4 || whole_number(word).is_some()));
        let is_line = |row: &Row| row.width != n && grid::side_of_line(row.width, context).is_some();
        !is_cell && Row::of(item, n, &context.settings.marks).is_ok_and(|row| row.width > 1 && !is_line(&row))
    };
    // Five tell enough, and a list may have millions.
    let first = &items[..n.min(5)];
    n > 1 && context.settings.format != InputFormat::Columns && 2 * first.iter().filter(is_row).count() > first.len()
}

/// Values side by side, or a single word: a column list, or all the squares of a board.
fn row_or_columns(value: &Value, context: Context) -> Result<(InputFormat, Draft), Fault> {
    let settings = context.settings;
    let columns = match value.items() {
        [only] if only.token().is_some_and(is_digit_list) => Ok(digit_list(only.token().unwrap_or(""))?),
        [only] if only.token().is_some_and(|token| token.len() > 1 && is_digits(token)) => Err(NO_SEPARATORS.into()),
        items => Columns::parse(items),
    };
    let columns = columns.and_then(|columns| settings.demand(InputFormat::Columns).map(|()| columns));
    // No mark is a number above 1, unless the user says so.
    let is_sure =
        |columns: &Columns| columns.values.iter().any(|&value| value > Some(1)) && settings.marks.0.is_empty();
    if columns.as_ref().is_ok_and(is_sure) || settings.format == InputFormat::Columns {
        return Ok((InputFormat::Columns, Draft::Columns(columns?)));
    }
    let row = Row::of(value, 0, &settings.marks);
    let side = row.as_ref().ok().and_then(|row| grid::side_of_line(row.width, context));
    match (row, side, columns) {
        (_, Some(_), Ok(columns)) if context.is_puzzle && context.size.is_none() && columns.base(context).is_ok() => {
            Err(Fault::open("this may be a column list, or all squares of a board", Setting::Format("line")))
        }
        (Ok(row), Some(n), _) => Ok((InputFormat::Line, Draft::Drawn(grid::of_line(&row, n, context)?))),
        (.., Ok(columns)) => Ok((InputFormat::Columns, Draft::Columns(columns))),
        (Ok(row), ..) => Ok((InputFormat::Grid, Draft::Drawn(grid::board(&[row], context)?))),
        (Err(as_row), _, Err(as_columns)) => {
            let has_column = value.items().iter().any(|item| item.token().and_then(whole_number) > Some(1));
            Err(if has_column && settings.format != InputFormat::Grid { as_columns } else { as_row })
        }
    }
}

/// A column list without separators, as in `2413`.
pub fn digit_list(digits: &str) -> Result<Columns, Fault> {
    Columns::of_numbers(digits.bytes().map(|digit| i64::from(digit) - i64::from(b'0')))
}
