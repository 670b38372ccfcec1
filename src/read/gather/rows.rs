//! Which lines are the rows of one grid.
//!
//! A grid ends when it is square, so empty lines inside it, or none after it, change nothing.

use std::io::Read;

use super::context::Context;
use crate::{
    base::Error,
    board::Board,
    read::{
        entries::{Entries, Entry},
        fault::syntax,
        item::Item,
        notation::{
            grid::{self, DASHES, Grid, is_rule},
            row::{Cell, FREE, QUEEN, Row},
        },
        settings::InputFormat,
        syntax::{
            prose::LEAST_BOARD,
            token::{is_digits, is_quote},
        },
    },
};

/// What the lines from a first row on turn out to be.
pub enum Rows {
    Board(Board),
    /// A lone row of 0 and 1, which is a column list.
    Alone(Entry),
    /// A heading, a rule, or empty rows of a spreadsheet.
    Nothing,
}

pub fn read(entries: &mut Entries<impl Read>, first: Entry, context: &mut Context) -> Result<Rows, Error> {
    let is_demanded = entries.settings.format == InputFormat::Grid;
    let Item::Row(row) = &first.item else { return Ok(Rows::Nothing) };
    if !is_demanded && is_heading(entries, &first.text, row) {
        // MiniZinc ends each solution with ten dashes, so even a strict reader takes those.
        match first.text.trim() {
            "----------" => entries.count_text(&first.text, first.line),
            _ => entries.pass_over(&first)?,
        }
        return Ok(Rows::Nothing);
    } else if is_line(entries, &first, row, context) {
        context.this.is_line = true;
        return grid::from_line(row).map(Rows::Board).map_err(|fault| fault.at(first.line));
    } else if is_lone_mark(&first) {
        refuse_spaced_grid(entries, &first)?;
    }
    // Right below a grid, a lone row is one too many for it.
    let follows_grid = context.last.below_grid == Some(first.line);
    let Entry { item: Item::Row(row), text, line, .. } = first else { return Ok(Rows::Nothing) };
    let mut grid = Grid::new(row, text, line);
    gather(entries, &mut grid);
    if grid.rows.len() < grid.width() && grid.fault.is_none() && grid.rows.iter().all(Row::is_blank) {
        return Ok(Rows::Nothing);
    } else if entries.settings.keep_going && !follows_grid && grid.width() > 1 {
        take_surplus(entries, &mut grid);
    }
    let is_blank_row =
        |next: &Entry| next.item.row().is_some_and(|row| row.is_blank() && row.cells.len() == grid.cells());
    if grid.rows.iter().any(Row::is_blank) && entries.next_if(true, is_blank_row).is_some() {
        let cause = "the grid has more blank rows than it needs, so it is unclear which are empty lines";
        return Err(syntax(grid.last_line, cause));
    } else if grid.rows.len() == 1
        && !follows_grid
        && !is_demanded
        && grid.fault.is_none()
        && let Some(columns) = grid.rows[0].as_columns.take()
    {
        return Ok(Rows::Alone(Entry { item: Item::Columns(columns), text: String::new(), ..first }));
    }
    context.this.below_grid = Some(grid.last_line + 1);
    context.this.has_row_labels = grid.has_labels.contains(&true);
    grid.into_board().map(Rows::Board)
}

/// `#1`, `1.` and `----` are made of marks, but begin a grid only if a row like them follows.
fn is_heading(entries: &mut Entries<impl Read>, text: &str, row: &Row) -> bool {
    let text = text.trim();
    let number = text.strip_prefix('#').or(text.strip_suffix('.')).map(str::trim);
    let is_numbered = number.is_some_and(|number| number.starts_with('1') && is_digits(number));
    let is_other_free_mark = |mark: char| ".0·".contains(mark) || DASHES.contains(&mark) && !text.contains(mark);
    let is_like = |next: &Entry| {
        next.item.row().is_some_and(|next| next.cells.len() == row.cells.len())
            && (is_numbered || !next.text.contains(is_other_free_mark))
    };
    (is_numbered || is_rule(text)) && !entries.peek(0).is_some_and(is_like)
}

/// Whether a row is all the squares of a board. One of n x n marks may also be the first row of a far larger grid.
fn is_line(entries: &mut Entries<impl Read>, first: &Entry, row: &Row, context: &Context) -> bool {
    let squares = row.cells.len();
    let is_about = |n: usize| n >= LEAST_BOARD && squares.abs_diff(n.saturating_mul(n)) < n;
    match (entries.settings.format, context.size) {
        (InputFormat::Line, _) => return true,
        _ if row.is_barred() || row.is_blank() => return false,
        (InputFormat::Grid, _) if !is_solved(row) => return false,
        (_, Some(n)) => return is_about(n) || n != squares && is_solved(row),
        _ if context.last.is_line && !first.after_gap && context.last_size.is_some_and(is_about) => return true,
        _ if !is_about(squares.isqrt()) && !is_about(squares.isqrt() + 1) => return false,
        _ => {}
    }
    let Some(next) = entries.peek(0).and_then(|next| next.item.row()) else {
        let is_alone = entries.peek_within(1, false).is_none_or(|next| next.item.row().is_none());
        let is_surplus = context.last.below_grid == Some(first.line);
        return is_solved(row) || grid::side_of(squares).is_some() && is_alone && !is_surplus;
    };
    let has_all_queens = is_solved(row) || is_about(next.count(QUEEN)) && row.count(QUEEN) > 1;
    // Rows that make a square are a grid, though two of their cells may be labels.
    is_solved(row) && is_solved(next)
        || has_all_queens && !(squares - 2..=squares).contains(&(1 + run(entries, 0, u64::MAX, squares)))
}

/// Whether it has n x n marks, with one queen in every n of them.
fn is_solved(row: &Row) -> bool {
    let has_one_queen = |cells: &[Cell]| cells.iter().filter(|&&cell| cell == QUEEN).count() == 1;
    grid::side_of(row.cells.len()).is_some_and(|n| row.cells.chunks(n).all(has_one_queen))
}

fn is_lone_mark(entry: &Entry) -> bool {
    // A digit without spaces around it is a column list.
    let is_list = || entry.text.contains(|character: char| character.is_ascii_digit()) && !entry.text.contains("  ");
    let is_one = entry.item.row().is_some_and(|row| row.cells.len() == 1 && row.fault.is_none());
    is_one && !is_list() && !entry.text.contains(is_quote) && !entry.text.is_empty()
}

/// A queen among spaces would pass for the solved board of size 1.
fn refuse_spaced_grid<R: Read>(entries: &mut Entries<R>, first: &Entry) -> Result<(), Error> {
    let is_beside_spaces =
        |entries: &Entries<R>| entries.line_of_spaces.is_some_and(|line| line.abs_diff(first.line) < 3);
    let mut is_spaced = is_beside_spaces(entries);
    is_spaced |= first.text.trim_end_matches(']').ends_with("  ") && entries.peek(0).is_some();
    while entries.next_if(true, |next| is_lone_mark(next) && (!next.after_gap || next.text != first.text)).is_some() {
        is_spaced = true;
    }
    if is_spaced || is_beside_spaces(entries) { Err(grid::spaces_for_squares().at(first.line)) } else { Ok(()) }
}

/// How many rows of one width, up to `most`, come after the next `skipped` entries and are less than `apart`.
fn run(entries: &mut Entries<impl Read>, skipped: usize, apart: u64, most: usize) -> usize {
    let Some(first) = entries.peek(skipped).and_then(|next| next.item.row()) else { return 0 };
    let (cells, marks_free) = (first.cells.len(), first.cells.contains(&FREE));
    let is_like = |row: &Row| row.cells.len() == cells && !(marks_free && row.is_blank());
    let goes_on = |next: &Entry| next.item.row().is_some_and(is_like) && next.distance < apart;
    1 + (1..most).take_while(|at| entries.peek_within(skipped + at, apart > 1).is_some_and(goes_on)).count()
}

/// Whether a slip may have made this of a row, as it makes a column list of `0 7 0 1`.
fn could_be_row(entry: &Entry) -> bool {
    match &entry.item {
        Item::Columns(columns) => columns.values.iter().filter(|&&value| value > Some(1)).count() <= 1,
        Item::Squares(_) | Item::Number(_) => entry.text.contains('|'),
        item => matches!(item, Item::Damaged(_)),
    }
}

/// Adds rows until the grid is square.
fn gather(entries: &mut Entries<impl Read>, grid: &mut Grid) {
    // The lines since the last row that were only borders.
    let mut borders = 0;
    while grid.rows.len() < grid.width()
        && (grid.fault.is_none() || entries.settings.keep_going)
        && let Some(next) = entries.peek(0)
    {
        let (distance, labelled) = (next.distance + borders, labelled_digits(next, grid));
        if is_border(next, grid) {
            entries.skip(1);
            borders = distance + 1;
            continue;
        } else if labelled.is_none() && !is_next_row(entries, grid, distance) {
            break;
        }
        match (labelled, entries.next().expect("it has been seen")) {
            (Some(row), Entry { text, line, .. }) | (_, Entry { item: Item::Row(row), text, line, .. }) => {
                grid.push(row, &text, line)
            }
            (None, entry) => {
                let cause = format!("this is no row of the grid that starts on line {}", grid.first_line);
                grid.fault.get_or_insert(entry.fault_or(&cause));
                grid.rows.push(Row::default());
            }
        }
        borders = 0;
    }
}

fn labelled_digits(entry: &Entry, grid: &Grid) -> Option<Row> {
    let Item::Columns(columns) = &entry.item else { return None };
    let follows = |row: &Row| row.ends[0].map(|label| label - 1) == grid.rows[grid.rows.len() - 1].ends[0];
    Row::of_labelled_digits(columns).filter(|row| follows(row) && row.cells.len() == grid.cells())
}

/// A rule that is wider than the grid. Or a blank row, if its width is wrong or free squares have a mark.
fn is_border(entry: &Entry, grid: &Grid) -> bool {
    let Item::Row(row) = &entry.item else { return false };
    let fits = row.cells.len() == grid.cells();
    let is_wide_rule = !fits && is_rule(&entry.text) && entry.text.trim().chars().count() > grid.width() + 1;
    is_wide_rule || row.is_blank() && (!fits || grid.rows.iter().any(|row| row.cells.contains(&FREE)))
}

/// Whether the next entry, sound or not, belongs to a grid that is not yet square.
fn is_next_row(entries: &mut Entries<impl Read>, grid: &Grid, distance: u64) -> bool {
    let (width, missing) = (grid.width(), grid.width() - grid.rows.len());
    let is_blank = grid.rows.iter().all(Row::is_blank);
    let Some(next) = entries.peek(0) else { return false };
    let Item::Row(row) = &next.item else {
        // A lone row of 0 and 1 may be a column list, and then what follows it is another board.
        let may_be_list = matches!(grid.rows[..], [Row { as_columns: Some(_), .. }]);
        let is_slip = !next.after_gap && could_be_row(next) && !is_blank;
        return is_slip && (!may_be_list || missing > 1 && run(entries, 1, 1, missing) == missing - 1);
    };
    let fits = row.cells.len() == grid.cells();
    if is_blank && (!fits || row.cells.contains(&FREE)) {
        return false;
    }
    // A short grid must not take its last rows from the grid below it.
    let rows = if distance == 0 { 0 } else { run(entries, 0, distance, width + 1) };
    rows <= missing || fits && rows > width
}

/// How many of the next entries stand together as rows, sound or not, up to `most`.
pub fn together(entries: &mut Entries<impl Read>, most: usize) -> usize {
    let is_row = |next: &Entry| next.distance == 0 && (next.item.row().is_some() || could_be_row(next));
    (0..most).take_while(|&at| entries.peek_within(at, false).is_some_and(is_row)).count()
}

/// Rows right below a grid, and too few for another, make it too high.
fn take_surplus(entries: &mut Entries<impl Read>, grid: &mut Grid) {
    let is_row = |next: &Entry| {
        let is_like = next.item.row().is_some_and(|row| !row.is_blank() && row.cells.len() == grid.cells());
        is_like && !is_rule(&next.text)
    };
    if entries.peek_within(0, false).is_some_and(is_row) {
        let rows = together(entries, grid.width()) % grid.width();
        entries.skip(rows);
        grid.rows.extend(std::iter::repeat_with(Row::default).take(rows));
        grid.last_line += rows as u64;
    }
}
