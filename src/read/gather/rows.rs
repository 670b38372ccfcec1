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
        syntax::token::{is_digits, is_quote},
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
    let spacing = gather(entries, &mut grid);
    if grid.rows.len() < grid.width() && grid.rows.iter().all(Row::is_blank) {
        return Ok(Rows::Nothing);
    } else if entries.settings.keep_going && (grid.fault.is_some() || !follows_grid) {
        take_surplus(entries, &mut grid, spacing);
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
    let goes_on = |n: usize| context.last.is_line && !first.after_gap && squares.abs_diff(n * n) < n;
    let is_crowded = |next: &Entry| next.item.row().is_some_and(|row| row.count(QUEEN) > 1);
    let is_solved = |row: &Row| {
        let has_one = |cells: &[Cell]| cells.iter().filter(|&&cell| cell == QUEEN).count() == 1;
        grid::side_of(row.cells.len()).is_some_and(|n| row.cells.chunks(n).all(has_one))
    };
    let is_as_wide = |next: &Entry| next.item.row().is_some_and(|row| row.cells.len().abs_diff(squares) < 3);
    match (entries.settings.format, context.size) {
        (InputFormat::Line, _) => true,
        (_, Some(size)) if size == squares => false,
        _ if is_solved(row) => true,
        (InputFormat::Grid, _) => false,
        (_, Some(n)) if squares > n + 4 && squares.abs_diff(n.saturating_mul(n)) < n => true,
        _ if context.last_size.is_some_and(goes_on) => true,
        _ if squares < 12 || row.is_blank() || row.has_bars || context.last.below_grid == Some(first.line) => false,
        // It is a damaged one if a sound one follows.
        _ if entries
            .peek_within(0, false)
            .is_some_and(|next| is_as_wide(next) && next.item.row().is_some_and(is_solved)) =>
        {
            true
        }
        _ if grid::side_of(squares).is_none() => false,
        // A grid has as many rows as it is wide, and no sensible one has several queens in most of them.
        _ if is_crowded(first) && entries.peek(0).is_some_and(is_crowded) => {
            let below = run(entries, 0, u64::MAX, squares);
            below + 1 != squares
                && 2 * (0..below).filter(|&at| entries.peek(at).is_some_and(is_crowded)).count() > below
        }
        _ => !entries.peek(0).is_some_and(is_as_wide) && !entries.peek_within(1, false).is_some_and(is_as_wide),
    }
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
fn could_be_row(entry: &Entry, cells: usize) -> bool {
    match &entry.item {
        Item::Columns(columns) => {
            columns.len().abs_diff(cells) <= 1 && columns.values.iter().filter(|&&value| value > Some(1)).count() <= 1
        }
        Item::Squares(names) => names.len() == 1,
        item => matches!(item, Item::Damaged(_) | Item::Number(_)),
    }
}

/// Adds rows until the grid is square. Returns the widest distance between two of them.
fn gather(entries: &mut Entries<impl Read>, grid: &mut Grid) -> u64 {
    // The lines since the last row that were only borders.
    let (mut spacing, mut borders) = (0, 0);
    while grid.rows.len() < grid.width()
        && (grid.fault.is_none() || entries.settings.keep_going)
        && let Some(next) = entries.peek(0)
    {
        let (distance, labelled) = (next.distance + borders, labelled_digits(next, grid));
        if is_border(next, grid) {
            entries.skip(1);
            borders = distance + 1;
            continue;
        } else if labelled.is_none() && !is_next_row(entries, grid, distance, spacing) {
            break;
        }
        let entry = entries.next().expect("it has been seen");
        match (labelled, entry) {
            (Some(row), Entry { text, line, .. }) | (_, Entry { item: Item::Row(row), text, line, .. }) => {
                grid.push(row, &text, line)
            }
            (None, entry) => {
                let cause = format!("this is no row of the grid that starts on line {}", grid.first_line);
                grid.fault.get_or_insert(entry.fault_or(&cause));
                grid.rows.push(Row::default());
            }
        }
        (spacing, borders) = (spacing.max(distance), 0);
    }
    spacing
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
    !fits && is_rule(&entry.text) && entry.text.trim().chars().count() > grid.width() + 1
        || row.is_blank() && (!fits || grid.rows.iter().any(|row| row.cells.contains(&FREE)))
}

/// Whether the next entry, sound or not, belongs to a grid that is not yet square.
fn is_next_row(entries: &mut Entries<impl Read>, grid: &Grid, distance: u64, spacing: u64) -> bool {
    let (width, missing, is_second) = (grid.width(), grid.width() - grid.rows.len(), grid.rows.len() == 1);
    let is_near = distance <= spacing || is_second;
    let Some(next) = entries.peek(0) else { return false };
    let Item::Row(row) = &next.item else {
        // A lone row of 0 and 1 may be a column list, and then what follows it is another board.
        let is_sure = could_be_row(next, grid.cells()) && !(is_second && grid.rows[0].as_columns.is_some());
        let is_whole = next.item.size().is_some_and(|size| size > 2) && !could_be_row(next, grid.cells());
        let is_line = !is_whole && !matches!(next.item, Item::Open | Item::Close | Item::Boundary | Item::Size { .. });
        return is_sure && (distance <= spacing || is_second && !next.after_gap)
            || is_near && is_line && missing > 1 && run(entries, 1, distance.max(spacing) + 1, missing) == missing - 1;
    };
    let (fits, own) = (row.cells.len() == grid.cells(), row.squares());
    if grid.rows.iter().all(Row::is_blank) && (!fits || row.cells.contains(&FREE)) {
        return false;
    } else if distance == 0 && (fits || is_second || own == 1) {
        return true;
    }
    // A short grid must not take its last rows from the grid below it.
    let rows = run(entries, 0, distance.max(1), width + 1);
    match fits {
        true => rows <= missing || if distance <= spacing { rows != width } else { spacing == 0 && rows > width },
        false => is_near && rows < own.min(width + 1) && own < 2 * width,
    }
}

/// Rows that are as near to a grid as its own, and too few for another, are part of the same malformed grid.
fn take_surplus(entries: &mut Entries<impl Read>, grid: &mut Grid, spacing: u64) {
    let (cells, first_label) = (grid.cells(), grid.rows[0].ends[0].filter(|_| grid.has_labels[0]));
    let is_row = |next: &Entry| {
        let is_heading = |row: &Row| row.cells.len() != cells && (row.number.is_some() || next.text.starts_with("#1"));
        let starts_anew = |row: &Row| first_label.is_some() && row.ends[0] == first_label;
        let is_row = next.item.row().is_some_and(|row| !row.is_blank() && !is_heading(row) && !starts_anew(row));
        is_row && next.distance <= spacing && !is_rule(&next.text)
    };
    let height = match entries.peek_within(0, spacing > 0).filter(|next| is_row(next)).and_then(|next| next.item.row())
    {
        Some(row) if row.cells.len() == cells => grid.width(),
        Some(row) if grid.fault.is_some() => row.squares(),
        _ => return,
    };
    // Where grids are no further apart than their rows, the next may be the damaged one.
    let rows = (0..height)
        .take_while(|&at| {
            entries.peek_within(at, spacing > 0).is_some_and(|next| {
                next.distance <= spacing && (next.item.row().is_some() || could_be_row(next, cells))
            })
        })
        .count();
    while let Some(entry) = entries.next_if(spacing > 0, |next| rows < height && is_row(next)) {
        grid.last_line = entry.line;
        grid.rows.push(Row::default());
    }
}

/// Whether an entry is the damaged first row of the grid below it, which is then passed over.
pub fn skip_grid_below(entries: &mut Entries<impl Read>, first: &Entry) -> bool {
    let is_likely = !matches!(first.item.size(), Some(2)) && could_be_row(first, first.item.size().unwrap_or(0));
    let Some(next) = is_likely.then(|| entries.peek(0)).flatten() else { return false };
    let Item::Row(row) = &next.item else { return false };
    let (is_row, width, distance) = (could_be_row(first, row.cells.len()), row.squares(), next.distance);
    let is_damaged = matches!(first.item, Item::Damaged(_)) && !next.after_gap;
    // Above a grid that stands apart, it is a board of its own.
    let rows = run(entries, 0, distance + 1, width);
    let is_short = rows < width
        && (is_row && rows + 1 == width || is_damaged)
        && (distance == 0 || run(entries, 0, distance, 2) == 1);
    entries.skip(if is_short { rows } else { 0 });
    is_short
}
