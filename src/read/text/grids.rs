//! Gathers the rows of a grid, and the names of its ranks and files.

use std::io::Read;

use super::records::{Kind, Record, Records};
use crate::{
    base::{Error, Setting},
    board::Board,
    read::{
        fault::{Fault, syntax},
        notation::{
            grid,
            row::{Row, bit},
        },
        settings::Context,
        syntax::title,
    },
};

type Text<'a> = Records<dyn Read + 'a>;

const FREE: u128 = bit('.') | bit('_') | bit('-') | bit('0') | bit(' ');

/// What the next records have turned out to be.
pub enum Gathered {
    Grid(Result<Board, Error>),
    /// A rule, or the names of files, which have been skipped.
    Decoration,
    /// No grid starts here, though the record may be a board on one line.
    Nothing,
}

#[derive(Default)]
pub struct Grids {
    /// The line and width of the latest rule.
    rule: (u64, usize),
    /// The last line and the size of the latest grid, and whether its rows had names.
    latest: (u64, usize, bool),
}

impl Grids {
    /// `one_line_width` is that of the latest board if it stood on one line, as the next then may.
    pub fn gather(&mut self, records: &mut Text, context: Context, one_line_width: usize) -> Gathered {
        let line = records.ready[0].line;
        if let Some((n, are_letters)) = file_names(&records.ready[0].text) {
            return self.file_names(records, n, are_letters);
        }
        let has_names = take_rank_names(records, 0);
        let (Kind::Row(first) | Kind::Rule(first)) = &records.ready[0].kind else { return Gathered::Nothing };
        let (n, used, queens) = (first.width, first.used, first.queens.len());
        let side = grid::side_of_line(n, context);
        let is_rule = matches!(records.ready[0].kind, Kind::Rule(_));
        let is_line =
            side.is_some() && (side == context.size || !context.is_puzzle && (queens > 2 || one_line_width == n));
        if is_line && !is_rule {
            return Gathered::Nothing;
        }
        let height = match self.with_empty_rows(records, n) {
            true => n,
            false if is_rule => {
                self.rule = (line, n);
                records.skip(1);
                return Gathered::Decoration;
            }
            false => height(records, n, used, side.is_some()),
        };
        let is_heading =
            || width(&records.ready[1]) != Some(n) && title::parse(&records.ready[0].text, false).is_some();
        if height == 1 && n > 1 || height > 1 && is_heading() || height < n && one_line_width == n {
            return Gathered::Nothing;
        }
        self.latest = (records.ready[height - 1].line, n, has_names);
        Gathered::Grid(board(records.ready.drain(..height).collect(), n, context))
    }

    /// Whether the next `n` records, and no more, are rows of a grid in which some look like rules.
    fn with_empty_rows(&self, records: &mut Text, n: usize) -> bool {
        let first = records.ready[0].line;
        let step = if n > 1 { records.peek(1).map_or(1, |second| second.line - first) } else { 1 };
        let height = run(
            records,
            0,
            step,
            n + 1,
            |record| matches!(&record.kind, Kind::Row(row) | Kind::Rule(row) if row.width == n),
        );
        let rows = || records.ready.iter().take(height);
        let free = rows().fold(0, |free, record| free | row(record).map_or(0, |row| row.used & FREE));
        let follows_rule = self.rule.1 == n && self.rule.0 + step >= first;
        height == n
            && !follows_rule
            && free.count_ones() <= 1
            && rows().any(|record| matches!(record.kind, Kind::Rule(_)))
    }

    /// `0 1 2 3` may also be a wrong board, so it needs a grid beside it that has room for it.
    fn file_names(&mut self, records: &mut Text, n: usize, are_letters: bool) -> Gathered {
        let Record { line, ref text, .. } = records.ready[0];
        let (is_indented, has_commas) = (text.starts_with([' ', '\t', '|']), text.contains([',', ';']));
        let is_below = self.latest.1 == n && line <= self.latest.0 + 2 && (are_letters || self.latest.2);
        let mut is_above = || {
            drop_rules(records, 1, |row| row.width != n || row.used == bit('-'));
            let has_names = take_rank_names(records, 1);
            records.peek_up_to(1, line + 2).and_then(row).is_some_and(|row| row.width == n)
                && (are_letters || has_names || is_indented || has_commas)
        };
        if is_below || is_above() {
            self.latest.1 = 0;
            records.skip(1);
            return Gathered::Decoration;
        }
        let heads_more =
            line == 1 && (has_commas || records.ready[0].text.starts_with("  ")) && records.peek_up_to(1, 2).is_some();
        if are_letters || !heads_more {
            return Gathered::Nothing;
        }
        records.skip(1);
        Gathered::Grid(Err(
            Fault::open("this line may be a board, or the header of a table", Setting::Format("csv")).at(line)
        ))
    }
}

fn row(record: &Record) -> Option<&Row> {
    if let Kind::Row(row) | Kind::Rule(row) = &record.kind { Some(row) } else { None }
}

fn width(record: &Record) -> Option<usize> {
    if let Kind::Row(row) = &record.kind { Some(row.width) } else { None }
}

fn drop_rules(records: &mut Text, at: usize, is_border: impl Fn(&Row) -> bool) {
    while records.peek(at).is_some_and(|record| matches!(&record.kind, Kind::Rule(row) if is_border(row))) {
        records.ready.remove(at);
    }
}

/// How many records from the one at `from` on are wanted, and no more than `step` lines apart.
fn run(records: &mut Text, from: usize, step: u64, most: usize, is_wanted: impl Fn(&Record) -> bool) -> usize {
    let mut last_line = u64::MAX;
    let mut takes = |at| {
        records
            .peek_up_to(at, last_line)
            .filter(|record| is_wanted(record))
            .map(|record| last_line = record.line + step)
    };
    (from..from + most).take_while(|&at| takes(at).is_some()).count()
}

/// How many records belong to the grid that starts here. The first two rows show how far apart its rows stand. A wider
/// gap ends it, unless the rows below that gap fit in.
fn height(records: &mut Text, n: usize, used: u128, may_be_lines: bool) -> usize {
    let is_row = |record: &Record| width(record).is_some();
    let is_border = |rule: &Row| rule.width != n || rule.used & FREE != 0 && used & FREE & !rule.used != 0;
    let (mut height, mut step) = (1, 1);
    while height < n {
        drop_rules(records, height, is_border);
        let above = records.ready[height - 1].line;
        let Some(next) = records.peek(height) else { break };
        let gap = next.line - above;
        step = if height == 1 && is_row(next) { gap } else { step };
        let is_slip = gap <= step && matches!(next.kind, Kind::Line) && title::parse(&next.text, false).is_none();
        if is_row(next) && (gap <= step || height + run(records, height, step, n, is_row) <= n) {
            height += 1;
        } else if is_slip && height + 1 + run(records, height + 1, step, n, is_row) == n && (height > 1 || n > 2) {
            return n;
        } else {
            return height;
        }
    }
    // More rows may follow at once only as a whole grid.
    let more = run(records, height - 1, step, n + 1, |record| width(record) == Some(n)).saturating_sub(1);
    if more < n || may_be_lines || n == 1 { height + more } else { height }
}

fn board(records: Vec<Record>, n: usize, context: Context) -> Result<Board, Error> {
    let (first_line, last_line, height) = (records[0].line, records[records.len() - 1].line, records.len());
    if n == 1 && (height > 1 || records[0].text.starts_with(' ')) {
        return Err(Fault::open("the free squares of this grid seem to be spaces", Setting::Mark(' ')).at(first_line));
    }
    let mut rows = Vec::with_capacity(height);
    for Record { line, text, kind } in records {
        let row = if let Kind::Row(row) | Kind::Rule(row) = kind {
            Ok(row)
        } else {
            Row::parse(&text, &context.settings.marks)
        };
        rows.push(
            row.and_then(|row| if row.width == n { Ok(row) } else { Err(grid::ragged(&row, n)) })
                .map_err(|fault| fault.at(line))?,
        );
    }
    if height == n {
        return grid::board(&rows, context).map_err(|fault| fault.at(first_line));
    }
    let cause =
        format!("the grid that starts on line {first_line} is not square: it has {height} row(s) of {n} squares");
    Err(match grid::side_of_line(n, context) {
        Some(_) => Fault::open(cause + ", though each may be a whole board", Setting::Format("line")).at(last_line),
        None => syntax(last_line, cause),
    })
}

/// The number of names in a line such as `a b c d` or `0 1 2 3`, and whether they are letters.
fn file_names(line: &str) -> Option<(usize, bool)> {
    let line = line.trim_start_matches([' ', '\t', '|']);
    let first = line.chars().next().filter(|first| "01aA".contains(*first))?;
    let mut names = line.split([' ', '\t', '|', ',', ';']).filter(|name| !name.is_empty());
    let count =
        names.try_fold(0, |count, name| (number_of(name)? == number_of(&line[..1])? + count).then_some(count + 1));
    let in_one_word =
        || "abcdefghijklmnopqrstuvwxyz".starts_with(&line.trim_end().to_lowercase()).then(|| line.trim_end().len());
    count
        .filter(|&count| count > 2)
        .or_else(in_one_word)
        .filter(|&count| count > 2)
        .map(|count| (count, first.is_alphabetic()))
}

/// Letters count from 1.
fn number_of(name: &str) -> Option<usize> {
    match name.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a') + 1),
        _ => name.parse::<u32>().ok().map(|number| number as usize),
    }
}

/// The name and the row of a line such as `8 . Q . .` or `Row 1: .Q..`, where the name may stand at both ends.
fn named_row(line: &str, is_at_both_ends: bool, records: &Text) -> Option<(usize, Row)> {
    let line = line.trim_start_matches([' ', '\t', '|']);
    let line = ["Row ", "row "].iter().find_map(|word| line.strip_prefix(word)).unwrap_or(line);
    let (name, rest) = line.split_at(line.find([' ', '\t', '|', ':', ',', ';'])?);
    let rest = if is_at_both_ends { rest.trim_end().strip_suffix(name)? } else { rest };
    let number = number_of(name).filter(|_| !rest.contains(|digit| matches!(digit, '2'..='9')))?;
    let rest = rest.strip_prefix([':', ',', ';', '\t', ' ']).unwrap_or(rest);
    Some((number, Row::parse(rest, &records.settings.marks).ok()?))
}

/// Where the records from `from` on are rows with names that count up or down, makes plain rows of them.
fn take_rank_names(records: &mut Text, from: usize) -> bool {
    [true, false].into_iter().any(|is_at_both_ends| {
        let mut rows: Vec<(usize, Row)> = Vec::new();
        while rows.first().is_none_or(|first| rows.len() < first.1.width) {
            let at = from + rows.len();
            drop_rules(records, at, |_| !rows.is_empty());
            let next = records.ready.get(at).and_then(|record| named_row(&record.text, is_at_both_ends, records));
            let follows = |(name, row): &(usize, Row)| match rows.first() {
                None => row.width > 2 && (*name <= 1 || name.abs_diff(row.width) <= 1),
                Some(&(first, _)) => {
                    if first <= 1 {
                        *name == first + rows.len()
                    } else {
                        name + rows.len() == first
                    }
                }
            };
            let Some(next) = next.filter(follows) else { break };
            rows.push(next);
        }
        // No grid has a 2 among its marks, so three names leave no doubt.
        let has_names = rows.len() > 2;
        for (record, (_, row)) in records.ready.iter_mut().skip(from).zip(rows).filter(|_| has_names) {
            record.kind = Kind::Row(row);
        }
        has_names
    })
}
