//! Gathers the rows of a grid, and the names of its ranks and files.

use super::records::{Kind, Record, Text};
use crate::read::notation::{Row, bit, grid};
use crate::read::{Context, Fault, Marks, syntax::title};
use crate::{Board, Error, Setting};

const FREE: u128 = bit('.') | bit('_') | bit('-') | bit('0') | bit(' ');

/// How many of the next records are the rows of a grid, which may be damaged. `line_width` is that of the latest board
/// if it stood on one line, as the next then may.
pub fn height(records: &mut Text, context: Context, line_width: usize) -> Option<usize> {
    let first = row(&records.ready[0])?;
    let (n, used, is_rule) = (first.width, first.used, matches!(records.ready[0].kind, Kind::Rule(_)));
    let side = grid::side_of_line(n, context);
    let is_line = side == context.size || !context.is_puzzle && (first.queens.len() > 2 || line_width == n);
    if side.is_some() && is_line {
        return None;
    }
    // The first two rows show how far apart the rows stand.
    let is_border = |rule: &Row| rule.width != n || rule.used & FREE != 0 && used & FREE & !rule.used != 0;
    let (mut height, mut step) = (1, if n > 1 && !is_rule { u64::from(u32::MAX) } else { 1 });
    while height < 2 * n {
        let above = records.ready[height - 1].line;
        let is_inside = height < n && line_width != n && matches!(records.peek_up_to(height, above + 1), Some(_));
        let is_slip = is_inside && (height > 1 || records.peek_up_to(2, above + 2).and_then(row).is_some());
        let Some(next) = records.peek_up_to(height, above + step) else { break };
        match &next.kind {
            Kind::Rule(rule) if is_border(rule) && height < n => drop(records.ready.remove(height)),
            Kind::Rule(rule)
                if is_border(rule)
                    || height >= n && !is_rule && used & bit('#') == 0 && used & FREE & rule.used == 0 =>
            {
                break;
            }
            Kind::Row(row) | Kind::Rule(row)
                if row.width == n || height < n && !is_rule && (height > 1 || used & bit('#') == 0) =>
            {
                step = if height == 1 { next.line - above } else { step };
                height += 1;
            }
            Kind::Line if is_slip && !is_rule && title::parse(&next.text, false).is_none() => {
                (height, step) = (height + 1, 1)
            }
            _ => break,
        }
    }
    // More rows may follow at once only as a whole grid.
    let height = if height == 2 * n && side.is_none() && n > 1 { n } else { height };
    let is_grid = if is_rule || line_width == n { height == n } else { height > 1 || n == 1 };
    is_grid.then_some(height)
}

fn row(record: &Record) -> Option<&Row> {
    if let Kind::Row(row) | Kind::Rule(row) = &record.kind { Some(row) } else { None }
}

pub fn board(records: Vec<Record>, context: Context) -> Result<Board, Error> {
    let (first, last, n) =
        (records[0].line, records[records.len() - 1].line, row(&records[0]).map_or(0, |row| row.width));
    if n == 1 && (records.len() > 1 || records[0].text.starts_with(' ')) {
        return Err(Fault::open("the free squares of this grid seem to be spaces", Setting::Mark(' ')).at(first));
    }
    let mut rows = Vec::with_capacity(n);
    for Record { line, text, kind } in records {
        let marks = &context.settings.marks;
        let row = if let Kind::Row(row) | Kind::Rule(row) = kind { Ok(row) } else { Row::parse(&text, marks) };
        rows.push(row.and_then(|row| grid::demand_width(&row, n).map(|()| row)).map_err(|fault| fault.at(line))?);
    }
    if rows.len() == n {
        return grid::board(&rows, context).map_err(|fault| fault.at(first));
    }
    let cause =
        format!("the grid that starts on line {first} is not square: it has {} row(s) of {n} squares", rows.len());
    Err(match grid::side_of_line(n, context) {
        Some(_) => Fault::open(cause + ", though each may be a whole board", Setting::Format("line")).at(last),
        None => Fault::from(cause).at(last),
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

/// The name and the row of a line such as `8 . Q . .`, `Row 1: .Q..` or `8 |.|Q| 8`.
fn named_row(line: &str, is_at_both_ends: bool, marks: &Marks) -> Option<(usize, Row)> {
    let line = line.trim_start_matches([' ', '\t', '|']).trim_start_matches("Row ");
    let (name, rest) = line.split_at(line.find([' ', '\t', '|', ':'])?);
    let rest = if is_at_both_ends { rest.trim_end().strip_suffix(name)? } else { rest };
    let number = number_of(name).filter(|_| !rest.contains(|digit| matches!(digit, '2'..='9')))?;
    Some((number, Row::parse(rest.strip_prefix([':', '\t', ' ']).unwrap_or(rest), marks).ok()?))
}

/// Where the records from `from` on are rows with names that count up or down, makes plain rows of them.
pub fn take_rank_names(records: &mut Text, from: usize) -> bool {
    let marks = records.settings.marks.clone();
    [true, false].into_iter().any(|is_at_both_ends| {
        let mut rows: Vec<(usize, Row)> = Vec::new();
        while rows.first().is_none_or(|first| rows.len() < first.1.width) {
            let next = records.peek(from + rows.len()).and_then(|next| named_row(&next.text, is_at_both_ends, &marks));
            let wanted = |first: usize| if first <= 1 { first + rows.len() } else { first.wrapping_sub(rows.len()) };
            let Some(next) = next.filter(|next| rows.first().is_none_or(|first| next.0 == wanted(first.0))) else {
                break;
            };
            rows.push(next);
        }
        // No grid has a 2 among its marks, so three names leave no doubt.
        let has_names = rows.len() > 2 && rows.len() == rows[0].1.width;
        for (record, (_, row)) in records.ready.iter_mut().skip(from).zip(rows).filter(|_| has_names) {
            record.kind = Kind::Row(row);
        }
        has_names
    })
}
