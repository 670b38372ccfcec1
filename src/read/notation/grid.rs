//! Grids: a mark for each square, a row at a time.

use std::io::{self, Read};

use super::{
    Context, columns,
    margins::Margins,
    pairs,
    row::{self, Cell, FREE, QUEEN, Row},
};
use crate::{
    base::Error,
    board::{Board, MAX_BOARD, MAX_GRID, Square},
    read::{
        brackets::is_quote,
        input::Input,
        item::{Entry, Fault, Item, quoted, syntax},
        marks::{Mark, Marks},
        settings::InputFormat,
    },
};

const DASHES: [char; 4] = ['-', '_', '–', '—'];
const SPACES: &str = "the free squares here seem to be spaces; write . for them, or give --mark ' =free'";

/// A grid so far.
struct Grid {
    rows: Vec<Row>,
    margins: Margins,
    first_line: u64,
    last_line: u64,
    /// The first row's text.
    top: String,
    /// Its rows end in different places, as they do where spaces stand for squares.
    is_uneven: bool,
    fault: Option<Error>,
}

/// A line of dashes, which may be a free row, a border, or the line between two boards.
pub fn is_rule(text: &str) -> bool {
    let mut marks = text.chars().filter(|character| !character.is_whitespace());
    marks
        .next()
        .is_some_and(|first| DASHES.contains(&first) && marks.clone().count() > 1 && marks.all(|mark| mark == first))
}

/// A grid ends when it is square, so blank lines inside it, or none after it, change nothing.
pub fn read<R: Read>(input: &mut Input<R>, first: Entry, context: &mut Context) -> Result<Option<Board>, Error> {
    let is_demanded = input.settings.format == InputFormat::Grid;
    if !is_demanded && is_heading(input, &first)? {
        input.text_lines += 1;
        return Ok(None);
    } else if is_lone_mark(&first) {
        refuse_spaced_grid(input, &first)?;
    }
    let Entry { item: Item::Row(row), text, line, name, after_gap, .. } = first else { return Ok(None) };
    if let Some(board) = flat_matrix(&row) {
        return Ok(Some(board));
    }
    // Right below a grid, a lone row is one too many for it.
    let follows_grid = context.below_grid == Some(line);
    let mut grid = Grid::new(row, text, line);
    grid.gather(input)?;
    if input.settings.keep_going && (grid.fault.is_some() || after_gap && !follows_grid) {
        grid.take_surplus(input)?;
    }
    context.below_grid = Some(grid.last_line + 1);
    context.was_labelled = grid.margins.is_labelled();
    let cells = grid.rows[0].cells.len();
    let is_blank_row = |next: &Entry| next.row().is_some_and(|row| row.is_blank() && row.cells.len() == cells);
    if grid.rows.iter().any(Row::is_blank) && input.next_if(is_blank_row)?.is_some() {
        let cause = "the grid has more blank rows than it needs, so it is unclear which are empty lines";
        return Err(syntax(grid.last_line, cause));
    }
    match &mut grid.rows[..] {
        [Row { as_columns: Some(columns), .. }] if !follows_grid && !is_demanded && grid.fault.is_none() => {
            context.below_grid = None;
            columns::board(columns, name, &input.settings).map(Some).map_err(|cause| syntax(line, cause))
        }
        rows if rows.iter().all(Row::is_blank) && rows.len() < grid.margins.squares().len() => Ok(None),
        _ => grid.into_board().map(Some),
    }
}

/// `#1`, `1.` and `----` are made of marks, but begin a grid only if a row like them follows.
fn is_heading<R: Read>(input: &mut Input<R>, first: &Entry) -> io::Result<bool> {
    let text = first.text.trim();
    let number = text.strip_prefix('#').or(text.strip_suffix('.')).map(str::trim);
    let is_numbered = number.is_some_and(|number| number.starts_with('1') && number.parse::<u64>().is_ok());
    if !is_numbered && !is_rule(text) {
        return Ok(false);
    }
    let cells = first.row().map(|row| row.cells.len());
    let is_like = |next: &Entry| {
        let is_other_free_mark = |mark: char| ".0·".contains(mark) || DASHES.contains(&mark) && !text.contains(mark);
        next.row().map(|row| row.cells.len()) == cells && (is_numbered || !next.text.contains(is_other_free_mark))
    };
    Ok(!input.peek(0)?.is_some_and(is_like))
}

fn is_lone_mark(entry: &Entry) -> bool {
    // A digit without spaces around it is a column list.
    let is_list = entry.text.contains(|character: char| character.is_ascii_digit()) && !entry.text.contains("  ");
    entry.row().is_some_and(|row| row.cells.len() == 1 && row.fault.is_none())
        && !is_list
        && !entry.text.contains(is_quote)
}

/// A queen among spaces would pass for the solved board of size 1.
fn refuse_spaced_grid<R: Read>(input: &mut Input<R>, first: &Entry) -> Result<(), Error> {
    let is_beside_spaces = |input: &Input<R>| input.line_of_spaces.is_some_and(|line| line.abs_diff(first.line) < 3);
    let mut is_spaced = is_beside_spaces(input);
    is_spaced |= first.text.trim_end_matches(']').ends_with("  ") && input.peek(0)?.is_some();
    let is_more = |next: &Entry| is_lone_mark(next) && (!next.after_gap || next.text != first.text);
    while input.next_if(is_more)?.is_some() {
        is_spaced = true;
    }
    if is_spaced || is_beside_spaces(input) { Err(first.error(SPACES)) } else { Ok(()) }
}

/// All the rows of 0 and 1 on one line. Only a queen in each row tells that from a row of a larger grid.
fn flat_matrix(row: &Row) -> Option<Board> {
    let n = row.cells.len().isqrt();
    if row.as_columns.is_none() || n < 4 || n * n != row.cells.len() {
        return None;
    }
    let queen = |(row, cells): (u32, &[Cell])| {
        let column = cells.iter().position(|&cell| cell == QUEEN)?;
        (!cells[column + 1..].contains(&QUEEN)).then_some(Square { row, column: column as u32 })
    };
    Some(Board::from_squares(n, (0..).zip(row.cells.chunks(n)).map(queen).collect::<Option<_>>()?, Vec::new()))
}

/// How many rows, up to `most`, come next without a gap between them.
fn run_of_rows<R: Read>(input: &mut Input<R>, skipped: usize, most: usize) -> io::Result<usize> {
    let mut run = 0;
    while run < most
        && input.peek(skipped + run)?.is_some_and(|next| next.row().is_some() && (run == 0 || !next.after_gap))
    {
        run += 1;
    }
    Ok(run)
}

/// Passes over the rest of a grid, or of a list of pairs, that starts with something unreadable.
pub fn skip_rows_after<R: Read>(input: &mut Input<R>, damaged: &Entry) -> io::Result<()> {
    if !input.settings.keep_going || !input.is_next_at_hand()? {
        return Ok(());
    }
    let is_pair = |next: &Entry| next.nested && pairs::single(&next.item).is_some();
    while damaged.nested && input.next_if(is_pair)?.is_some() {}
    let width = input.peek(0)?.filter(|next| !next.after_gap).and_then(Entry::row).map_or(0, Row::squares);
    if width > 0 && run_of_rows(input, 0, width)? < width {
        while input.next_if(|next| next.row().is_some() && !next.after_gap)?.is_some() {}
    }
    Ok(())
}

impl Grid {
    fn new(mut first: Row, top: String, line: u64) -> Grid {
        let fault = first.fault.take().map(|cause| syntax(line, cause));
        let margins = Margins::of(&first);
        Grid { rows: vec![first], margins, first_line: line, last_line: line, top, is_uneven: false, fault }
    }

    fn width(&self) -> usize {
        self.margins.squares().len()
    }

    fn gather<R: Read>(&mut self, input: &mut Input<R>) -> io::Result<()> {
        while self.rows.len() < self.width() && (self.fault.is_none() || input.settings.keep_going) {
            let missing = self.width() - self.rows.len();
            let Some(next) = input.peek(0)? else { break };
            let is_row = match &next.item {
                // A short grid must not take its last rows from the grid below it.
                Item::Row(_) if next.after_gap => {
                    !(missing + 1..=self.width()).contains(&run_of_rows(input, 0, self.width() + 1)?)
                }
                Item::Row(_) => true,
                _ if next.after_gap => self.labelled_digits(next).is_some(),
                Item::Columns(columns) => {
                    self.labelled_digits(next).is_some() || self.rows.len() > 1 && columns.len() == self.width()
                }
                Item::Damaged(_) => self.rows.len() > 1 || self.rows[0].as_columns.is_none(),
                Item::Text | Item::Number(_) => {
                    input.settings.keep_going && missing > 1 && run_of_rows(input, 1, missing)? == missing - 1
                }
                _ => false,
            };
            let Some(entry) = input.next_if(|_| is_row)? else { break };
            self.push(entry);
        }
        Ok(())
    }

    /// A line such as `2 0 0 1 0` is a column list by itself, and a labelled row below rows 0 and 1.
    fn labelled_digits(&self, entry: &Entry) -> Option<Row> {
        let Item::Columns(columns) = &entry.item else { return None };
        let (label, squares) = columns.values.split_first()?;
        let label = i64::from((*label)?);
        let is_next = self.rows.last()?.ends[0] == Some(label - 1) && columns.len() == self.rows[0].cells.len();
        let cell = |square: &Option<u32>| Ok(if *square == Some(1) { QUEEN } else { FREE });
        let row = || Row::new([Ok(Cell::Label)].into_iter().chain(squares.iter().map(cell)));
        (is_next && squares.iter().all(|&square| square <= Some(1))).then(|| Row { ends: [Some(label), None], ..row() })
    }

    fn push(&mut self, mut entry: Entry) {
        if let Some(row) = self.labelled_digits(&entry) {
            entry.item = Item::Row(row);
        }
        let Item::Row(mut row) = entry.item else {
            let cause = format!("this is no row of the grid that starts on line {}", self.first_line);
            self.fault.get_or_insert(entry.fault_or(&cause));
            return self.rows.push(Row::default());
        };
        let fits = row.cells.len() == self.rows[0].cells.len();
        let marks_free = |row: &Row| row.cells.contains(&FREE);
        let is_border = !fits && is_rule(&entry.text) && entry.text.trim().chars().count() > self.width() + 1;
        // Where free squares have a mark, or its width is wrong, a blank row is no row.
        if is_border || row.is_blank() && (!fits || self.rows.iter().any(marks_free)) {
            return;
        } else if self.rows.iter().all(Row::is_blank) && (!fits || marks_free(&row)) {
            *self = Grid::new(row, entry.text, entry.line);
            return;
        }
        let cause = row.fault.take().or_else(|| {
            let width = self.width();
            let first = self.first_line;
            (!fits).then(|| format!("this row has {} squares, but that on line {first} has {width}", row.squares()))
        });
        match cause {
            Some(cause) => self.fault = self.fault.take().or(Some(syntax(entry.line, cause))),
            None => self.margins.add(&row),
        }
        // If it is the first row whose width is wrong, the next two say where the grid ends.
        if !fits && self.rows.len() == 2 && self.rows[1].cells.len() == row.cells.len() {
            self.margins = Margins::of(&row);
        }
        self.is_uneven |= entry.text.trim_end().len() != self.top.trim_end().len();
        self.last_line = entry.line;
        self.rows.push(row);
    }

    /// Rows right below a grid, and too few for another, are part of the same malformed grid.
    fn take_surplus<R: Read>(&mut self, input: &mut Input<R>) -> io::Result<()> {
        let is_row =
            |next: &Entry| !next.after_gap && next.row().is_some_and(|row| !row.is_blank() && row.number.is_none());
        if !input.is_next_at_hand()?
            || !input.peek(0)?.is_some_and(|next| is_row(next) && !is_rule(&next.text) && !next.text.starts_with("#1"))
        {
            return Ok(());
        }
        let width = input.peek(0)?.and_then(|next| next.item.size()).unwrap_or(0);
        if run_of_rows(input, 0, width)? < width && (width == self.width() || self.fault.is_some()) {
            while let Some(entry) = input.next_if(is_row)? {
                self.last_line = entry.line;
                self.rows.push(Row::default());
            }
        }
        Ok(())
    }

    fn into_board(self) -> Result<Board, Error> {
        let n = self.width();
        let first = self.first_line;
        let has_free_square =
            self.rows.iter().flat_map(|row| &row.cells).any(|&cell| cell == FREE || cell == Cell::Blank);
        if let Some(fault) = self.fault {
            Err(fault)
        } else if n > MAX_GRID {
            Err(syntax(first, row::too_wide()))
        } else if self.rows.len() != n {
            let height = self.rows.len();
            let cause =
                format!("the grid that starts on line {first} is not square: it has {height} row(s) of {n} squares");
            Err(syntax(self.last_line, cause))
        } else if !self.margins.fit(self.rows.iter()) {
            Err(syntax(first, "the numbers beside this grid do not count its rows"))
        } else if self.is_uneven
            && !has_free_square
            && self.top.trim().contains(' ')
            && self.top.is_ascii()
            && !self.top.contains([',', ';', '|', '['])
        {
            Err(syntax(first, SPACES))
        } else {
            board(self.rows.iter().map(|row| &row.cells[self.margins.squares()])).map_err(|cause| syntax(first, cause))
        }
    }
}

/// From rows that are as many as they are wide.
pub fn board<'a>(rows: impl Iterator<Item = &'a [Cell]> + Clone) -> Result<Board, String> {
    let squares = |wanted: Mark| {
        let marked = (0..).zip(rows.clone()).flat_map(|(row, cells)| {
            let columns = (0..).zip(cells).filter(move |&(_, &cell)| cell == Cell::Marked(wanted));
            columns.map(move |(column, _)| Square { row, column })
        });
        let squares: Vec<Square> = marked.take(MAX_BOARD + 1).collect();
        let too_many = || format!("a grid has more than the limit of {MAX_BOARD} marked squares");
        if squares.len() > MAX_BOARD { Err(too_many()) } else { Ok(squares) }
    };
    Ok(Board::from_squares(rows.clone().count(), squares(Mark::Queen)?, squares(Mark::Blocked)?))
}

/// A list of row strings, which are slices of `text`. Their number says how many dots an ellipsis stands for.
pub fn from_strings(strings: &[&str], text: &str, marks: &Marks) -> Result<Item, Fault> {
    let n = strings.len();
    if n > MAX_GRID {
        return Err(row::too_wide().into());
    }
    let mut rows = Vec::with_capacity(n);
    for string in strings {
        let characters =
            || string.chars().filter(|&character| !character.is_whitespace() || marks.given(character).is_some());
        let ellipsis = characters().position(|character| character == '…');
        let dots = (n + 1).saturating_sub(characters().count()).max(1);
        let filled = characters().enumerate().flat_map(|(at, mark)| match Some(at) == ellipsis {
            true => std::iter::repeat_n('.', dots),
            false => std::iter::repeat_n(mark, 1),
        });
        let Row { cells, fault, .. } = row::of_characters(filled, marks);
        let wrong_width = || format!("row {} has {} squares, but the board has {n} rows", quoted(string), cells.len());
        if let Some(cause) = fault.or_else(|| (cells.len() != n).then(wrong_width)) {
            let offset = string.as_ptr().addr().saturating_sub(text.as_ptr().addr());
            let lines_down = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64;
            return Err(Fault { cause, lines_down });
        }
        rows.push(cells);
    }
    Ok(Item::Board(board(rows.iter().map(Vec::as_slice))?))
}
