//! Gathers the rows of a grid, and the names of its ranks and files.

use super::records::{Kind, Record, Text};
use crate::read::notation::{Row, bit, grid};
use crate::read::{Context, Marks, Refusal, syntax::has_word, syntax::title};
use crate::{Board, Error, Setting};

const FREE: u128 = bit('.') | bit('_') | bit('-') | bit('0') | bit(' ');

/// How many of the next records are the rows of a grid, which may be damaged. `line_width` is that of the latest board
/// if it stood on one line, as the next then may.
pub fn height(records: &mut Text, context: Context, line_width: usize) -> Option<usize> {
    let Record { line, ref text, ref kind } = records.ready[0];
    let (n, used) = row(&records.ready[0]).map(|first| (first.width, first.used))?;
    let (is_rule, is_heading) = (matches!(kind, Kind::Rule(_)), title::parse(text, false).is_some());
    let side = grid::side_of_line(n, context);
    let is_line = |row: &Row| side.is_some() && (side == context.size || row.queens.len() > 2);
    // A rule is an empty row only in the marks of the grid.
    let is_border = |it: &Row| it.width != n || it.used & FREE != 0 && used & FREE & !it.used != 0;
    let is_row = |record: &Record| match &record.kind {
        Kind::Rule(rule) => !is_border(rule),
        _ => row(record).is_some_and(|row| row.width == n && !is_line(row)),
    };
    records.ready.front().filter(|first| is_row(first))?;
    let is_title = |record: &Record| has_word(&record.text) && title::parse(&record.text, false).is_some();
    let is_no_title = |record: &Record| is_row(record) || !is_title(record) && !matches!(record.kind, Kind::Rule(_));
    let may_be_list = line_width == n && (side.is_some() || used & bit('.') == 0);
    let is_sure = used & bit('.') != 0 || n > 2 && records.peek_up_to(2, line + 2).is_some_and(is_row);
    // A gap ends the grid unless what follows fits in, or if the rows stand apart, when it is wider than the first.
    let (mut height, mut step) = (1, 1);
    while let Some(above) = records.ready.get(height - 1).map(|record| record.line).filter(|_| height < n) {
        let Some(next) = records.peek(height) else { break };
        let (gap, is_next_row) = (next.line - above, is_row(next));
        let may_slip = gap == 1 && !is_rule && !may_be_list && (height > 1 || is_sure && !is_heading);
        step = if height == 1 { gap } else { step };
        let may_follow = is_next_row && (step == 1 || gap <= step);
        let is_slip = may_slip && is_no_title(next) && row(next).is_none_or(|row| row.queens.len() < 3);
        if !is_rule && !is_next_row && matches!(next.kind, Kind::Rule(_)) {
            records.ready.remove(height);
        } else if is_slip || may_follow && (gap == 1 || height + records.run(height, 1, n, is_no_title) <= n) {
            height += 1;
        } else {
            break;
        }
    }
    // More rows may follow at once only as a whole grid. After a slip, the first row may have been the short one.
    let has_slip = !records.ready.range(..height).all(is_row);
    let goes_on = |record: &Record| is_row(record) || has_slip && row(record).is_some();
    let more = if height == n { records.run(n - 1, 1, n + 1, goes_on).saturating_sub(1) } else { 0 };
    let height = if more == n && side.is_none() && n > 1 { n } else { height + more };
    let shares_mark = |record: &Record| matches!(&record.kind, Kind::Row(row) if row.used & used & FREE != 0);
    let may_be_damaged = height > 1 && !may_be_list && (!is_rule || records.ready.range(..height).any(shares_mark));
    (height == n || may_be_damaged).then_some(height)
}

pub fn row(record: &Record) -> Option<&Row> {
    if let Kind::Row(row) | Kind::Rule(row) = &record.kind { Some(row) } else { None }
}

pub fn board(records: Vec<Record>, context: Context) -> Result<Board, Error> {
    let (first, last, height) = (records[0].line, records[records.len() - 1].line, records.len());
    let n = row(&records[0]).map_or(0, |row| row.width);
    if n == 1 && (height > 1 || records[0].text.starts_with(' ')) {
        return Err(Refusal::open("the free squares of this grid seem to be spaces", Setting::Mark(' ')).at(first));
    }
    let mut rows = Vec::with_capacity(n);
    for Record { line, text, kind } in records {
        let marks = &context.settings.marks;
        let row = if let Kind::Row(row) | Kind::Rule(row) = kind { Ok(row) } else { Row::parse(&text, marks) };
        rows.push(row.and_then(|row| grid::demand_width(&row, n).map(|()| row)).map_err(|refusal| refusal.at(line))?);
    }
    if height == n {
        return grid::board(&rows, context).map_err(|refusal| refusal.at(first));
    }
    let cause = format!("the grid that starts on line {first} is not square: it has {height} row(s) of {n} squares");
    Err(match grid::side_of_line(n, context) {
        Some(_) => Refusal::open(cause + ", though each may be a whole board", Setting::Format("line")).at(last),
        None => Refusal::from(cause).at(last),
    })
}

/// The number of names in a line such as `a b c d` or `0 1 2 3`.
pub fn file_names(line: &str) -> Option<usize> {
    let mut names = line.split([' ', '\t', '|', ',', ';']).filter(|name| !name.is_empty()).map(number_of);
    let first = names.next()?.filter(|&first| first <= 1)?;
    names.try_fold(1, |count, name| (name? == first + count).then_some(count + 1)).filter(|&count| count > 2)
}

/// Letters count from 1.
fn number_of(name: &str) -> Option<usize> {
    match name.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter % 32)),
        _ => name.parse::<u16>().ok().map(usize::from),
    }
}

/// The name and the row of a line such as `8 . Q . .` or `Row 1: .Q..`.
fn named_row(line: &str, marks: &Marks) -> Option<(usize, Row)> {
    let line = line.trim_start_matches([' ', '\t', '|']).trim_start_matches("Row ");
    let (name, rest) = line.split_at(line.find([' ', '\t', '|', ':'])?);
    let number = number_of(name).filter(|_| !rest.contains(|digit| matches!(digit, '2'..='9')))?;
    Some((number, Row::parse(rest.strip_prefix([':', '\t', ' ']).unwrap_or(rest), marks).ok()?))
}

/// Where the records from `from` on are rows with names that count up or down, makes plain rows of them.
pub fn take_rank_names(records: &mut Text, from: usize, marks: &Marks) -> bool {
    let mut rows: Vec<(usize, Row)> = Vec::new();
    while rows.first().is_none_or(|first| rows.len() < first.1.width) {
        let next = records.peek(from + rows.len()).and_then(|next| named_row(&next.text, marks));
        let wanted = |first: usize| if first <= 1 { first + rows.len() } else { first.wrapping_sub(rows.len()) };
        let Some(next) = next.filter(|next| rows.is_empty() || next.0 == wanted(rows[0].0)) else { return false };
        rows.push(next);
    }
    // No grid has a 2 among its marks, so three names leave no doubt.
    let has_names = rows.len() > 2;
    for (record, (_, row)) in records.ready.iter_mut().skip(from).zip(rows).filter(|_| has_names) {
        record.kind = Kind::Row(row);
    }
    has_names
}
