//! One row of a grid, with or without separators, brackets and quotes.

use crate::board::MAX_GRID;
use crate::read::syntax::{Value, is_among, is_digits, whole_number};
use crate::read::{Mark, Marks, Refusal, marks, quoted};

#[derive(Default)]
pub struct Row {
    pub width: usize,
    pub queens: Vec<u32>,
    pub blocked: Vec<u32>,
    /// A bit for each ASCII mark that it uses. A blank cell is a space.
    pub used: u128,
}

pub const fn bit(mark: char) -> u128 {
    if mark.is_ascii() { 1 << mark as u32 } else { 0 }
}

impl Row {
    pub fn parse(line: &str, marks: &Marks) -> Result<Row, Refusal> {
        let is_bare = line.chars().all(|mark| marks.meaning(mark).is_some());
        if is_bare { Row::of_characters(line.chars(), marks) } else { Row::of(&Value::parse(line)?, 0, marks) }
    }

    /// In a list of `n` row strings, one ellipsis stands for the dots that fill the row.
    pub fn of(value: &Value, n: usize, marks: &Marks) -> Result<Row, Refusal> {
        match value {
            Value::Quoted(text) if text.matches('…').count() == 1 && text.chars().count() <= n => {
                Row::parse(&text.replace('…', &".".repeat(n + 1 - text.chars().count())), marks)
            }
            Value::Quoted(text) => Row::parse(text, marks),
            Value::Word(word) => Row::of_characters(word.chars(), marks),
            Value::List(items) if items.len() == 1 => Row::of(&items[0], n, marks),
            Value::List(items) => Row::of_cells(items, marks),
            Value::Object(_) => Err("an object is no row of a grid".into()),
        }
    }

    pub fn of_characters(characters: impl Iterator<Item = char>, marks: &Marks) -> Result<Row, Refusal> {
        let mut row = Row::default();
        characters.into_iter().try_for_each(|mark| row.push(mark, marks.meaning(mark))).map(|()| row)
    }

    fn of_cells(items: &[Value], marks: &Marks) -> Result<Row, Refusal> {
        let mut cells = items.iter().take(MAX_GRID + 1).map(cell).collect::<Result<Vec<char>, _>>()?;
        // Where free squares have a mark, blank cells at the ends are a spreadsheet's padding.
        if cells.iter().any(|&mark| mark != ' ' && marks.meaning(mark) == Some(Mark::Free)) {
            while cells.pop_if(|last| *last == ' ').is_some() {}
            cells.drain(..cells.iter().take_while(|&&mark| mark == ' ').count());
        }
        let mut row = Row::default();
        for mark in cells {
            row.push(mark, marks.meaning(mark).or((mark == ' ').then_some(Mark::Free)))?;
        }
        let is_list = row.used & bit('0') != 0 && row.used & bit('_') != 0;
        if is_list { Err("this row has both 0 and an empty place, as a column list does".into()) } else { Ok(row) }
    }

    fn push(&mut self, mark: char, meaning: Option<Mark>) -> Result<(), Refusal> {
        match meaning.ok_or_else(|| marks::unknown(mark))? {
            Mark::Queen => self.queens.push(self.width as u32),
            Mark::Blocked => self.blocked.push(self.width as u32),
            Mark::Free => {}
        }
        self.width += 1;
        self.used |= bit(mark);
        if self.width > MAX_GRID { Err(format!("a grid is over the limit of {MAX_GRID}").into()) } else { Ok(()) }
    }
}

/// The mark that a cell holds or spells out, as `1.0`, `true` and `[ ]` do.
fn cell(value: &Value) -> Result<char, Refusal> {
    let token = if let [only] = value.items() { only.token() } else { value.items().is_empty().then_some("") };
    let token = token.unwrap_or("[...]");
    match (token.parse(), whole_number(token)) {
        (Ok(mark), _) => Ok(mark),
        _ if token.is_empty() => Ok(' '),
        (_, Some(number @ 0..=1)) if !is_digits(token) => Ok(if number == 1 { '1' } else { '0' }),
        _ if is_among(token, "true false") => Ok(if token.len() == 4 { '1' } else { '0' }),
        _ if is_among(token, "null none") => Ok('_'),
        _ => Err(format!("{} is no square", quoted(token)).into()),
    }
}
