//! Chooses the one notation of a value.

use super::{asp, columns::Columns, dimacs, fen, grid, pairs, row::Row};
use crate::read::syntax::{Value, whole_number};
use crate::read::{Context, InputFormat, Refusal};
use crate::{Board, Setting, board::ChessName};

/// A board as it is written, which may leave its size and its base to the text around it.
pub enum Draft {
    Drawn(Board),
    Columns(Columns),
    Pairs(Vec<pairs::Pair>),
    Squares(Vec<ChessName>),
}

impl Draft {
    /// The notations that are no list of values.
    pub fn of_text(text: &str, context: Context) -> Option<Result<Draft, Refusal>> {
        let (notation, board) = match text.trim() {
            text if asp::starts(text) => (InputFormat::Asp, asp::parse(text, context)),
            text if dimacs::starts(text) => (InputFormat::Dimacs, dimacs::parse(text, context.size)),
            text if fen::starts(text) => (InputFormat::Fen, fen::parse(text, context)),
            _ => return None,
        };
        Some(context.settings.demand(notation).and(board).map(Draft::Drawn))
    }

    /// It is `None` for what holds boards rather than being one: a list of boards, an object with fields, or a string.
    pub fn of(value: &Value, context: Context) -> Result<Option<Draft>, Refusal> {
        let (settings, items) = (context.settings, value.items());
        let Some(first) = items.first() else { return Ok(Some(Draft::Pairs(Vec::new()))) };
        let is_matrix = is_matrix(items, context);
        // Two pairs of 0 and 1 are also a matrix, and `1-1` is also a row.
        let may_be_rows = is_matrix && (first.token().is_some() || items.len() == 2 && context.may_be_size(2));
        let is_demanded = settings.format == InputFormat::Pairs && first.token().is_some();
        let are_pairs = pairs::pair(first).is_some() && !may_be_rows || is_demanded;
        let are_names = first.token().and_then(ChessName::parse).is_some();
        let holds_boards = |item: &Value| !matches!(item, Value::Word(_)) && item.token().is_none_or(|it| it.len() > 3);
        let (notation, draft) = match value {
            Value::Quoted(_) => return Ok(None),
            _ if are_pairs => (InputFormat::Pairs, Draft::Pairs(pairs::parse(items)?)),
            Value::Object(fields) => return Ok(pairs::by_row(fields).map(Draft::Pairs)),
            _ if is_matrix => {
                let rows = items.iter().map(|item| Row::of(item, items.len(), &settings.marks));
                (InputFormat::Grid, Draft::Drawn(grid::board(&rows.collect::<Result<Vec<_>, _>>()?, context)?))
            }
            _ if are_names => (InputFormat::Squares, Draft::Squares(pairs::names(items)?)),
            _ if items.iter().all(holds_boards) => return Ok(None),
            _ => row_or_columns(value, context)?,
        };
        settings.demand(notation).map(|()| Some(draft))
    }

    pub fn board(&self, context: Context) -> Result<Board, Refusal> {
        match self {
            Draft::Drawn(board) => Ok(board.clone()),
            Draft::Columns(columns) => columns.board(columns.base(context)?),
            Draft::Squares(names) => pairs::board_of_names(names, context),
            Draft::Pairs(pairs) => {
                let n = pairs::size(pairs, context)?;
                Ok(Board::from_squares(n, pairs::squares(pairs, n, pairs::base(pairs, n, context)?)?, Vec::new()))
            }
        }
    }
}

/// Whether most items are rows, so that a slip in one is named as such. Five tell enough.
fn is_matrix(items: &[Value], context: Context) -> bool {
    let (n, first) = (items.len(), &items[..items.len().min(5)]);
    let is_cell = |it: &str| it == "-1" || (it.len() != n || n < 4 && it.contains('.')) && whole_number(it).is_some();
    let is_row = |row: Row| row.width > 1 && (row.width == n || grid::side_of_line(row.width, context).is_none());
    let longer = first.iter().filter(|item| !item.token().is_some_and(is_cell));
    let rows = longer.filter(|item| Row::of(item, n, &context.settings.marks).is_ok_and(is_row));
    n > 1 && context.settings.format != InputFormat::Columns && 2 * rows.count() > first.len()
}

/// Values side by side, or a single word: a column list, or all the squares of a board.
fn row_or_columns(value: &Value, context: Context) -> Result<(InputFormat, Draft), Refusal> {
    let settings = context.settings;
    let columns = settings.demand(InputFormat::Columns).and_then(|()| Columns::parse(value.items()));
    // No mark is a number above 1, unless the user says so.
    let is_high = |digit| matches!(digit, '2'..='9');
    let has_column = value.items().iter().filter_map(Value::token).any(|token| token.starts_with(is_high));
    let is_sure = has_column && settings.marks.0.is_empty() && settings.format != InputFormat::Grid;
    if is_sure || settings.format == InputFormat::Columns {
        return Ok((InputFormat::Columns, Draft::Columns(columns?)));
    }
    let row = Row::of(value, 0, &settings.marks);
    let side = row.as_ref().ok().and_then(|row| grid::side_of_line(row.width, context));
    match (side, columns) {
        (Some(_), Ok(columns)) if context.is_puzzle && context.size.is_none() && columns.base(context).is_ok() => {
            Err(Refusal::open("this may be a column list, or all squares of a board", Setting::Format("line")))
        }
        (Some(n), _) => Ok((InputFormat::Line, Draft::Drawn(grid::of_line(&row?, n, context)?))),
        (None, Ok(columns)) => Ok((InputFormat::Columns, Draft::Columns(columns))),
        (None, Err(_)) => Ok((InputFormat::Grid, Draft::Drawn(grid::board(&[row?], context)?))),
    }
}
