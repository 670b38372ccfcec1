//! Column lists: the queen's column in each row, as in `1 3 0 2`, `[_, 4, _, 3]` and `2413`.

use crate::read::syntax::{Value, is_among, is_digit_list, is_digits, is_permutation, whole_number};
use crate::read::{Context, Refusal, quoted};
use crate::{Board, Setting, Square, board::MAX_BOARD};

/// With -1 for an empty row.
pub struct Columns {
    pub values: Vec<i64>,
    /// Whoever writes -1 for an empty row needs 0 for a column.
    has_minus_one: bool,
}

impl Columns {
    pub fn new(values: Vec<i64>) -> Columns {
        Columns { has_minus_one: values.contains(&-1), values }
    }

    pub fn of_digits(digits: &str) -> Columns {
        Columns::new(digits.bytes().map(|digit| i64::from(digit) - i64::from(b'0')).collect())
    }

    pub fn parse(mut items: &[Value]) -> Result<Columns, Refusal> {
        match items.first().and_then(Value::token).filter(|token| items.len() == 1 && token.len() > 1) {
            Some(digits) if is_digit_list(digits) => return Ok(Columns::of_digits(digits)),
            Some(digits) if is_digits(digits) => return Err("as a column list, these digits need separators".into()),
            _ if items.len() > MAX_BOARD => return Err(format!("a board is over the limit of {MAX_BOARD}").into()),
            _ => {}
        }
        // A spreadsheet pads a line with blank cells. Beside less than a whole board, they could be empty rows.
        let filled = items.split(|item| item.token() == Some("")).find(|run| !run.is_empty()).unwrap_or(items);
        let is_all = || items.iter().filter(|item| item.token() != Some("")).count() == filled.len();
        let numbers = filled.iter().map(|item| item.number().unwrap_or(u32::MAX));
        if (4..items.len()).contains(&filled.len()) && is_all() && is_permutation(numbers) {
            items = filled;
        }
        let mut columns = Columns::new(Vec::with_capacity(items.len()));
        for item in items {
            let token = item.token().ok_or("a list holds both lists and other values")?;
            let column = whole_number(token).or_else(|| is_among(token, "_ . - <> na nan null none nil").then_some(-1));
            let no_column = || format!("{} is no column number; for an empty row write -1 or _", quoted(token));
            columns.values.push(column.ok_or_else(no_column)?);
            columns.has_minus_one |= token.starts_with("-1");
        }
        Ok(columns)
    }

    /// The list shows it by holding 0 or its size, unless it is given.
    pub fn base(&self, context: Context) -> Result<u32, Refusal> {
        let (n, zeros) = (self.values.len(), self.values.iter().filter(|&&value| value == 0).count());
        let (holds_n, is_partial) = (self.values.contains(&(n as i64)), self.values.contains(&-1));
        let zero = "it counts from 1, with 0 for an empty row";
        let cause = match context.settings.base {
            Some(base) => return Ok(base),
            _ if zeros > 0 && holds_n => format!("this list holds 0 and {n}, so it fits neither base, unless {zero}"),
            _ if zeros > 1 && context.is_puzzle && !is_partial => {
                format!("0 comes twice, so perhaps {zero}")
            }
            _ if zeros > 0 || holds_n => return Ok(holds_n.into()),
            // An answer with neither 0 nor n is wrong in either base.
            _ if !is_partial || !context.is_puzzle || self.has_minus_one => return Ok(0),
            _ if self.values.iter().all(|&value| value == -1) => return Ok(0),
            _ => format!("this list has empty rows, and neither 0 nor {n} to show what it counts from"),
        };
        context.likely_base.ok_or_else(|| Refusal::open(cause, Setting::Base))
    }

    pub fn board(&self, base: u32) -> Result<Board, Refusal> {
        let (n, numbers) = (self.values.len(), self.values.iter().map(|&value| value as u32));
        let is_zero_empty = base == 1 && self.values.iter().min() == Some(&0) && !is_permutation(numbers);
        let mut queens = Vec::with_capacity(n);
        for (row, &value) in (0..).zip(&self.values) {
            match u32::try_from(value).ok().and_then(|value| value.checked_sub(base)) {
                Some(column) if (column as usize) < n => queens.push(Square { row, column }),
                _ if value == -1 || value == 0 && is_zero_empty => {}
                _ => return Err(format!("column {value} is off a board of size {n}, counted from {base}").into()),
            }
        }
        Ok(Board::from_squares(n, queens, Vec::new()))
    }
}
