//! Column lists: the queen's column in each row, as in `1 3 0 2` and `[_, 4, _, 3]`.

use crate::{
    base::Setting,
    board::{Board, MAX_BOARD, Square},
    read::{
        fault::{Fault, quoted},
        syntax::{
            run::Run,
            token::{is_empty_row, is_permutation, whole_number},
        },
    },
};

#[derive(Default)]
pub struct Columns {
    /// `None` for an empty row.
    pub values: Vec<Option<u32>>,
    /// Whoever writes -1 for an empty row needs 0 for a column.
    has_minus_one: bool,
    /// A wide gap follows the first value, as it does the number of a numbered list.
    pub is_first_apart: bool,
    /// The blank cells at its ends.
    pub padding: usize,
}

pub fn is_column(value: &str) -> bool {
    whole_number(value).is_some() || is_empty_row(value)
}

impl Columns {
    pub fn new(values: Vec<Option<u32>>) -> Columns {
        Columns { values, ..Columns::default() }
    }

    pub fn parse(run: &Run) -> Result<Columns, Fault> {
        let mut columns = Columns { padding: run.padding, ..Columns::new(Vec::with_capacity(run.values.len())) };
        for &value in &run.values {
            match whole_number(value) {
                Some(number) if columns.push(number.into()) => {}
                None if is_empty_row(value) || matches!(value, "." | "-") => columns.values.push(None),
                _ => return Err(no_column(value)),
            }
        }
        let mut gaps = run.text.trim().split(|character| character != ' ').map(str::len).filter(|&gap| gap > 0);
        let first = gaps.next().filter(|&first| first > 2 && !run.is_closed);
        columns.is_first_apart = first.is_some_and(|first| gaps.max().is_some_and(|widest| first > widest + 1));
        Ok(columns)
    }

    pub fn of_numbers(mut numbers: impl ExactSizeIterator<Item = i128>) -> Result<Columns, Fault> {
        let mut columns = Columns::new(Vec::with_capacity(numbers.len()));
        numbers.find(|&number| !columns.push(number)).map_or(Ok(columns), |number| Err(no_column(&number.to_string())))
    }

    /// Numbers with one space between them, and one above 1, can be nothing but a column list.
    pub fn plain(line: &[u8]) -> Option<Columns> {
        let mut values = Vec::with_capacity(32);
        let mut number: Option<u32> = None;
        for &byte in line {
            match byte {
                b'0'..=b'9' => number = Some(number.unwrap_or(0).checked_mul(10)?.checked_add((byte - b'0').into())?),
                b' ' if values.len() + 1 < MAX_BOARD => values.push(Some(number.take()?)),
                _ => return None,
            }
        }
        values.push(Some(number?));
        (values.len() > 1 && line.iter().any(|&byte| byte > b'1')).then(|| Columns::new(values))
    }

    /// Returns whether the number is a column, or the -1 of an empty row.
    fn push(&mut self, number: i128) -> bool {
        self.has_minus_one |= number == -1;
        self.values.push(number.try_into().ok());
        (-1..=u32::MAX.into()).contains(&number)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_solution(&self, base: Option<u32>) -> bool {
        self.board(base, false, false).is_ok_and(|board| board.flaw().is_none())
    }

    /// Unless the base is given, the list shows it by holding 0 or its size.
    pub fn board(&self, base: Option<u32>, is_minizinc: bool, is_puzzle: bool) -> Result<Board, Fault> {
        let n = self.len() as u32;
        let zeros = self.values.iter().filter(|&&value| value == Some(0)).count();
        let (holds_n, is_partial) = (self.values.contains(&Some(n)), self.values.contains(&None));
        let open = |cause: String| Err(Fault::open(cause, Setting::Base));
        let base = match base {
            Some(base) => base,
            None if zeros > 0 && holds_n => {
                return open(format!(
                    "a list of {n} columns holds both 0 and {n}, so it fits neither base, unless {ZERO}"
                ));
            }
            None if zeros > 1 && is_puzzle && !is_partial => {
                return open(format!("0 is here more than once, so perhaps {ZERO}"));
            }
            None if zeros > 0 || holds_n => holds_n.into(),
            // A whole list with neither 0 nor n repeats a column, and so is wrong in either base.
            None if !is_partial || self.has_minus_one || self.values.iter().all(Option::is_none) => 0,
            None if is_minizinc => 1,
            None => {
                return open(format!("this list has empty rows, and neither 0 nor {n} to show what it counts from"));
            }
        };
        let is_zero_empty = base == 1 && zeros > 0 && !is_partial && !is_permutation(&self.values);
        let mut queens = Vec::with_capacity(self.len());
        for (row, column) in (0..).zip(&self.values).filter_map(|(row, &value)| Some((row, value?))) {
            match column.checked_sub(base) {
                Some(column) if column < n => queens.push(Square { row, column }),
                None if is_zero_empty => {}
                _ => return Err(format!("column {column} is off a board of size {n}, counted from {base}").into()),
            }
        }
        Ok(Board::from_squares(self.len(), queens, Vec::new()))
    }
}

const ZERO: &str = "it counts from 1, with 0 for an empty row";

fn no_column(value: &str) -> Fault {
    format!("{} is no column number; for an empty row write -1 or _", quoted(value)).into()
}
