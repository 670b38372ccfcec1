//! Column lists: the queen's column in each row, as in `1 3 0 2` and `[_, 4, _, 3]`.

use crate::{
    base::Setting,
    board::{Board, MAX_BOARD, Square},
    read::{
        fault::{Fault, quoted},
        settings::{Context, InputFormat},
        syntax::{
            token::{is_empty_row, is_permutation, whole_number},
            value::Value,
        },
    },
};

const ZERO: &str = "it counts from 1, with 0 for an empty row";

#[derive(Default)]
pub struct Columns {
    /// `None` for an empty row.
    pub values: Vec<Option<u32>>,
    /// Whoever writes -1 for an empty row needs 0 for a column.
    has_minus_one: bool,
}

impl Columns {
    pub fn parse(items: &[Value]) -> Result<Columns, Fault> {
        if items.len() > MAX_BOARD {
            return Err(format!("a board is larger than the limit of {MAX_BOARD}").into());
        }
        let is_filled = |item: &Value| item.token() != Some("");
        let start = items.iter().position(is_filled).unwrap_or(0);
        let filled = &items[start..items.iter().rposition(is_filled).map_or(items.len(), |last| last + 1)];
        let mut columns = Columns { values: Vec::with_capacity(filled.len()), has_minus_one: false };
        for item in filled {
            let token = item.token().ok_or("a list holds both lists and other values")?;
            match whole_number(token) {
                Some(number) => columns.push(number)?,
                None if is_empty_row(token) || matches!(token, "." | "-") => columns.values.push(None),
                None => return Err(no_column(token)),
            }
        }
        // A spreadsheet pads a line with blank cells. Beside less than a whole board, they could be empty rows.
        if filled.len() < items.len() && !(filled.len() > 3 && columns.is_permutation()) {
            return Err(no_column(""));
        }
        Ok(columns)
    }

    pub fn of_numbers(numbers: impl Iterator<Item = i64>) -> Result<Columns, Fault> {
        let mut columns = Columns { values: Vec::with_capacity(numbers.size_hint().0), has_minus_one: false };
        numbers.into_iter().try_for_each(|number| columns.push(number)).map(|()| columns)
    }

    fn push(&mut self, number: i64) -> Result<(), Fault> {
        self.has_minus_one |= number == -1;
        self.values.push(number.try_into().ok());
        if (-1..=u32::MAX.into()).contains(&number) { Ok(()) } else { Err(no_column(&number.to_string())) }
    }

    pub fn is_permutation(&self) -> bool {
        is_permutation(self.values.iter().map(|value| value.unwrap_or(u32::MAX)))
    }

    /// Whether it is no board as it stands, but would be if its first value were its place after `boards_above`.
    pub fn may_be_numbered(&self, boards_above: u64, context: Context) -> bool {
        let [Some(first), rest @ ..] = &self.values[..] else { return false };
        let is_open = context.settings.format != InputFormat::Columns && context.size.is_none();
        let is_place = (boards_above..=boards_above + 1).contains(&u64::from(*first));
        let is_solution = |base| {
            Columns { values: rest.to_vec(), has_minus_one: false }
                .board(base)
                .is_ok_and(|board| board.flaw().is_none())
        };
        is_open && is_place && self.values.len() > 4 && !self.is_permutation() && (is_solution(0) || is_solution(1))
    }

    /// The list shows it by holding 0 or its size, unless it is given.
    pub fn base(&self, context: Context) -> Result<u32, Fault> {
        let n = self.values.len() as u32;
        let zeros = self.values.iter().filter(|&&value| value == Some(0)).count();
        let (holds_n, is_partial) = (self.values.contains(&Some(n)), self.values.contains(&None));
        let open = |cause: String| context.likely_base.ok_or_else(|| Fault::open(cause, Setting::Base));
        match context.settings.base {
            Some(base) => Ok(base),
            None if zeros > 0 && holds_n => {
                open(format!("a list of {n} columns holds both 0 and {n}, so it fits neither base, unless {ZERO}"))
            }
            None if zeros > 1 && context.is_puzzle && !is_partial => {
                open(format!("0 is here more than once, so perhaps {ZERO}"))
            }
            None if zeros > 0 || holds_n => Ok(holds_n.into()),
            // A whole list with neither 0 nor n repeats a column, and so is wrong in either base.
            None if !is_partial || self.has_minus_one || self.values.iter().all(Option::is_none) => Ok(0),
            None => open(format!("this list has empty rows, and neither 0 nor {n} to show what it counts from")),
        }
    }

    pub fn board(&self, base: u32) -> Result<Board, Fault> {
        let n = self.values.len();
        let is_zero_empty = || base == 1 && !self.values.contains(&None) && !self.is_permutation();
        let is_zero_empty = self.values.contains(&Some(0)) && is_zero_empty();
        let mut queens = Vec::with_capacity(n);
        for (row, column) in (0..).zip(&self.values).filter_map(|(row, &value)| Some((row, value?))) {
            match column.checked_sub(base) {
                Some(column) if (column as usize) < n => queens.push(Square { row, column }),
                None if is_zero_empty => {}
                _ => return Err(format!("column {column} is off a board of size {n}, counted from {base}").into()),
            }
        }
        Ok(Board::from_squares(n, queens, Vec::new()))
    }
}

fn no_column(value: &str) -> Fault {
    format!("{} is no column number; for an empty row write -1 or _", quoted(value)).into()
}
