//! Column lists: the queen's column in each row, as in `1 3 0 2` and `[_, 4, _, 3]`.

use std::io::Read;

use super::{
    Context,
    row::{Cell, Row},
};
use crate::{
    base::Error,
    board::{Board, MAX_BOARD, Square},
    read::{
        brackets::is_opening,
        fields::{is_empty_row, whole_number},
        input::Input,
        item::{Entry, Fault, Item, quoted},
        label::{Language, Name},
        settings::{InputFormat, Settings},
    },
};

#[derive(Default)]
pub struct Columns {
    /// `None` for an empty row.
    pub values: Vec<Option<u32>>,
    /// Whoever writes -1 for an empty row needs 0 for a column.
    has_minus_one: bool,
    /// A wide gap follows the first value, as it does the number of a numbered list.
    is_first_apart: bool,
}

impl Columns {
    pub fn of(fields: &[&str]) -> Result<Columns, Fault> {
        let value = |&field: &&str| match whole_number(field).map(u32::try_from) {
            Some(Ok(column)) => Ok(Some(column)),
            _ if is_empty_row(field) || matches!(field, "." | "-") => Ok(None),
            _ => Err(format!("{} is no column number; for an empty row write -1 or _", quoted(field))),
        };
        Ok(Columns {
            values: fields.iter().map(value).collect::<Result<_, _>>()?,
            has_minus_one: fields.iter().any(|field| whole_number(field) == Some(-1)),
            is_first_apart: false,
        })
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn spaced_as(self, text: &str) -> Columns {
        let mut gaps = text.split(|character| character != ' ').map(str::len).filter(|&gap| gap > 0);
        let first = gaps.next().unwrap_or(0);
        Columns { is_first_apart: gaps.max().is_some_and(|widest| first > widest + 1), ..self }
    }

    /// `0 1 2 3` or `1 2 3 4`.
    fn counts_up(&self) -> bool {
        let counts_from = |first: u32| self.values.iter().copied().eq((first..).map(Some).take(self.len()));
        self.len() > 2 && (counts_from(0) || counts_from(1))
    }
}

pub fn parse(fields: &[&str]) -> Result<Item, Fault> {
    Columns::of(fields).map(Item::Columns)
}

/// A line of numbers with one space between them, which can only be a column list. It needs no list of fields.
pub fn plain(text: &str, settings: &Settings) -> Option<Item> {
    let is_plain = matches!(settings.format, InputFormat::Auto | InputFormat::Columns)
        && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ')
        && text.bytes().any(|byte| byte > b'1')
        && !settings.marks.any_given_in(text);
    if !is_plain {
        return None;
    }
    let numbers = text.split(' ').take(MAX_BOARD + 1).map(|number| number.parse().ok().map(Some));
    let values: Vec<Option<u32>> = numbers.collect::<Option<_>>()?;
    (2..=MAX_BOARD).contains(&values.len()).then(|| Item::Columns(Columns { values, ..Columns::default() }))
}

/// `15863724`. Only a permutation is told from a mere number.
pub fn from_digits(text: &str) -> Option<Columns> {
    let values: Vec<Option<u32>> = text.chars().take(11).map(|digit| digit.to_digit(10)).collect();
    (values.len() > 3 && is_permutation(&values)).then(|| Columns { values, ..Columns::default() })
}

fn is_permutation(values: &[Option<u32>]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    [0, 1].into_iter().any(|base| sorted.iter().copied().eq((base..).map(Some).take(values.len())))
}

pub fn read<R: Read>(input: &mut Input<R>, mut first: Entry, context: &mut Context) -> Result<Option<Board>, Error> {
    let Item::Columns(mut columns) = std::mem::replace(&mut first.item, Item::Gap) else { return Ok(None) };
    if input.settings.format != InputFormat::Columns {
        if columns.counts_up() && labels_a_grid(input, &first, columns.len(), context)? {
            input.text_lines += 1;
            return Ok(None);
        }
        drop_ordinal(&mut columns, &input.settings, context).map_err(|cause| first.error(cause))?;
    }
    board(&columns, first.name, &input.settings).map(Some).map_err(|cause| first.error(cause))
}

/// Whether `0 1 2 3` numbers the columns of the grid below or above it.
fn labels_a_grid<R: Read>(input: &mut Input<R>, entry: &Entry, n: usize, context: &Context) -> Result<bool, Error> {
    let is_below = context.was_labelled && context.below_grid.is_some_and(|line| entry.line <= line + 1);
    if is_below && context.history.last_size == Some(n) {
        return Ok(true);
    }
    // A row's own label may pass for a square. Spaced numbers cannot stand above a row without spaces.
    let fits = |row: &Row, text: &str| {
        let is_spaced = text.chars().count() > row.cells.len() || row.cells.contains(&Cell::Blank);
        is_spaced && row.cells.len() >= n && row.squares() <= n + 2
    };
    let is_row = |next: &Entry| !next.after_gap && next.row().is_some_and(|row| fits(row, &next.text));
    // Two rows, because one row of 0 and 1 may be a column list too.
    for skipped in 0..2 {
        if entry.text.contains(is_opening) || !input.peek(skipped)?.is_some_and(is_row) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Takes the number off a numbered list.
fn drop_ordinal(columns: &mut Columns, settings: &Settings, context: &mut Context) -> Result<(), String> {
    let previous = context.ordinal.take();
    let [Some(number), ref rest @ ..] = columns.values[..] else { return Ok(()) };
    let is_next = previous.is_some_and(|previous| previous.checked_add(1) == Some(number));
    if rest.len() < 4 {
        return Ok(());
    } else if columns.is_first_apart
        && (is_next || !is_permutation(&columns.values) && (number <= 1 || is_permutation(rest)))
    {
        context.ordinal = Some(number);
        columns.values.remove(0);
    } else if (context.history.boards..=context.history.boards + 1).contains(&number.into())
        && context.history.last_size != Some(columns.len())
        && is_permutation(rest)
        && !is_permutation(&columns.values)
        && board(&Columns { values: rest.to_vec(), ..Columns::default() }, None, settings)
            .is_ok_and(|rest| rest.flaw().is_none())
    {
        return Err(format!(
            "{number} may number this list, or be its first column; write \"{number}:\", or give --input-format columns"
        ));
    }
    Ok(())
}

pub fn board(columns: &Columns, name: Option<Name>, settings: &Settings) -> Result<Board, String> {
    let n = columns.len() as u32;
    let zeros = columns.values.iter().filter(|&&value| value == Some(0)).count();
    let holds_n = columns.values.contains(&Some(n));
    let is_partial = columns.values.contains(&None);
    let is_minizinc =
        settings.format == InputFormat::Dzn || name.is_some_and(|name| name.language == Language::MiniZinc);
    let base = match settings.base {
        Some(base) => base,
        None if zeros > 0 && holds_n => {
            let fix = "if 0 is an empty row, give --base 1";
            return Err(format!("a list of {n} columns holds both 0 and {n}, so it fits neither base; {fix}"));
        }
        None if zeros > 1 && settings.puzzles && !is_partial => {
            return Err("0 is here more than once; give --base 1 if it is an empty row, --base 0 if a column".into());
        }
        None if zeros > 0 || holds_n => holds_n.into(),
        // A whole list with neither 0 nor n repeats a column, and so is wrong in either base.
        None if !is_partial || columns.has_minus_one || columns.values.iter().all(Option::is_none) => 0,
        None if is_minizinc => 1,
        None => {
            return Err(format!(
                "this list has empty rows, and neither 0 nor {n}; say what it counts from with --base"
            ));
        }
    };
    let is_zero_empty = base == 1 && zeros > 0 && !is_partial && !is_permutation(&columns.values);
    let filled = (0..).zip(&columns.values).filter_map(|(row, &value)| Some((row, value?)));
    let queen = |(row, column): (u32, u32)| match column.checked_sub(base) {
        Some(column) if column < n => Ok(Square { row, column }),
        _ => Err(format!("column {column} is off a board of size {n}, counted from {base}")),
    };
    let queens = filled.filter(|&(_, column)| column > 0 || !is_zero_empty).map(queen).collect::<Result<_, _>>()?;
    Ok(Board::from_squares(columns.len(), queens, Vec::new()))
}
