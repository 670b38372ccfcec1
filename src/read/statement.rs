//! A record as a whole: a value, a value after a label, a comment, or text.
//!
//! A label must not hide a board, nor make one of a statistic.

use super::{
    choice,
    fault::Fault,
    item::Item,
    notation::{asp, columns::Columns, data, dimacs, fen, grid, row::Row},
    settings::{InputFormat, Settings},
    syntax::{
        comment,
        label::{self, Language, Name, Role},
        list,
        prose::{self, LEAST_BOARD, holds_board, is_word_letter, words},
        token::{is_digits, is_null, permuted_digits, whole_number},
    },
};

const INNER_BORDERS: [char; 3] = ['│', '┃', '║'];

pub struct Statement {
    pub item: Item,
    pub name: Option<Name>,
    /// How the record starts, if it has a label: `Solution 2:`, `2.` or `queen(`.
    pub label: String,
}

impl From<Item> for Statement {
    fn from(item: Item) -> Statement {
        Statement { item, name: None, label: String::new() }
    }
}

pub fn parse(text: &str, settings: &Settings) -> Statement {
    let (marks, demanded) = (&settings.marks, choice::demanded(settings));
    // Long lists are made of these two, which need no search for labels or comments.
    if let Some(row) = Row::plain(text, marks).filter(|_| demanded.is_none_or(|format| format == InputFormat::Grid)) {
        return Item::Row(row).into();
    } else if demanded.is_none_or(|format| format == InputFormat::Columns)
        && let Some(columns) = Columns::plain(text.as_bytes()).filter(|_| !marks.any_given_in(text))
    {
        return Item::Columns(columns).into();
    } else if text.trim_start().starts_with("//") {
        return Item::Comment.into();
    } else if text.contains(INNER_BORDERS) {
        return parse(&text.replace(INNER_BORDERS, "|"), settings);
    }
    let text = comment::without_trailing(text);
    let trimmed = text.trim();
    let is_double_rule = trimmed.len() > 1 && trimmed.bytes().all(|byte| byte == b'=');
    let has_no_rows = demanded.is_some_and(|format| format != InputFormat::Grid);
    let is_rule = is_double_rule || has_no_rows && grid::is_rule(text) && !trimmed.contains(' ');
    // Tabs alone are a row of blank squares.
    if trimmed.is_empty() && !text.contains('\t') || is_rule {
        return Item::Gap.into();
    } else if is_decoration(trimmed) && !marks.any_given_in(text) {
        return Item::Decoration.into();
    } else if dimacs::is_status(text) {
        return Item::Boundary.into();
    } else if let Some(rest) = label::after_ordinal(text)
        && let Some(item) =
            sound(choice::value(rest, settings)).ok().filter(|item| is_board(item) || is_pair(item, rest))
    {
        return Statement { item, name: None, label: text[..text.len() - rest.len()].into() };
    }
    match choice::value(text, settings) {
        Ok(item @ Item::Facts(_)) => Statement { label: trimmed.split_inclusive('(').take(1).collect(), ..item.into() },
        Ok(Item::Row(row)) if row.fault.is_some() => with_words(text, settings, Item::Row(row)),
        Ok(item) => item.into(),
        Err(fault) if fen::starts(trimmed) || asp::starts(trimmed) => Item::Damaged(fault).into(),
        Err(fault) => with_words(text, settings, Item::Damaged(fault)),
    }
}

/// A row with a fault is no value.
pub fn sound(value: Result<Item, Fault>) -> Result<Item, Fault> {
    match value? {
        Item::Row(Row { fault: Some(fault), .. }) => Err(*fault),
        item => Ok(item),
    }
}

fn is_board(item: &Item) -> bool {
    matches!(item, Item::Facts(_) | Item::Model(_)) || item.size().is_some_and(|size| size >= LEAST_BOARD)
}

/// `0. 1 2` is three numbers, and `0. 1,2` a numbered pair.
fn is_pair(item: &Item, text: &str) -> bool {
    item.pair().is_some() && text.contains(',')
}

/// A border such as `+---+` or `|---|---|`, a code fence, or the labels of the columns.
fn is_decoration(text: &str) -> bool {
    let is_line = |character: char| matches!(character, '+' | '=' | '~' | '\u{2500}'..='\u{257f}');
    let is_of_markdown = text.contains('|') && text.contains("--") && words(text).all(|run| run.len() > 1);
    let is_drawn = text.chars().all(|character| is_line(character) || "-|: ".contains(character));
    let is_border = is_drawn && (text.contains(is_line) || is_of_markdown);
    let counts = |rest: &str| words(rest).zip(1..).all(|(word, number)| whole_number(word) == Some(number));
    let is_numbering = text.strip_prefix("# ").is_some_and(|rest| words(rest).count() > 2 && counts(rest));
    let is_file = |(word, file): (&str, u8)| word.as_bytes().eq_ignore_ascii_case(&[file]);
    let are_files = words(text).zip(b'a'..=b'z').all(is_file) && (2..=26).contains(&words(text).count());
    is_border || is_numbering || are_files || text.starts_with("```")
}

/// A line that is no value by itself. If its words do not explain that, it stays `unread`.
fn with_words(text: &str, settings: &Settings, unread: Item) -> Statement {
    let (trimmed, name) = (text.trim(), Name::of(text, ""));
    let awaits_value = trimmed.ends_with([':', '=']) || trimmed.ends_with(" be");
    let is_word = |word: &&str| word.chars().filter(|&letter| is_word_letter(letter)).count() > 1;
    let first_word = words(text).next().filter(is_word).filter(|_| text.contains(' '));
    match labelled(text, settings) {
        // ASP's `#const n = 8.` only looks like a comment.
        Some(size @ Statement { item: Item::Size { .. }, .. }) if !trimmed.starts_with(['%', '$']) => size,
        _ if comment::is_comment(text) => if comment::is_heading(text) { Item::Text } else { Item::Comment }.into(),
        Some(statement) => statement,
        None if prose::is_text(text) || name.is_some() && trimmed.ends_with('=') && !trimmed.ends_with("==") => {
            Statement { name: name.filter(|_| awaits_value), ..Item::Text.into() }
        }
        None if first_word.is_some_and(|first| words(text).filter(is_word).any(|word| word != first)) => {
            Item::damaged(prose::MAY_HOLD_BOARD).into()
        }
        None => unread.into(),
    }
}

/// `None` if the line has no label, or nothing of a board after it.
fn labelled(line: &str, settings: &Settings) -> Option<Statement> {
    let mut damaged = None;
    for cut in label::cuts(line) {
        let (label, rest) = (line[..cut].trim(), line[cut..].trim());
        if !label.ends_with('=') && holds_board(label) {
            continue;
        }
        let name = Name::of(label, line);
        // Where no sign ends the label, the bracket or tab that does is a part of it.
        let end = cut + usize::from(!label.ends_with([':', '=']));
        let statement = |item| Statement { item, name, label: line[..end].into() };
        match figure(label, name, rest, line, settings).map_or_else(|| after_label(label, name, rest, settings), Ok) {
            Ok(Some(item)) => return Some(statement(item)),
            Ok(None) => {}
            Err(fault) => {
                let is_announced = label.ends_with('=') && label::role(label) != Role::Unknown
                    || label::names_board(label) && holds_board(rest);
                if damaged.is_none() && (is_announced || !prose::is_text(line)) {
                    damaged = Some(statement(Item::Damaged(fault)));
                }
            }
        }
    }
    damaged
}

/// A single number is a size, a time or a total, however much `0.0010` looks like a row. It is `None` for anything
/// else, and holds `None` if the line is text.
fn figure(label: &str, name: Option<Name>, rest: &str, line: &str, settings: &Settings) -> Option<Option<Item>> {
    let figure = rest.trim_end_matches([';', '.', ',']).trim_end();
    let is_group = |group: &str| group.len() == 3 && is_digits(group);
    let has_thousands = figure.len() < 16
        && figure.split_once(',').is_some_and(|(first, groups)| is_digits(first) && groups.split(',').all(is_group));
    let is_of_row = is_digits(&label::bare(label)) || label::bare(label).starts_with("row");
    let is_binary = figure.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    let is_row = is_binary && (is_of_row || grid::side_of(figure.len()).is_some());
    let is_data = line.contains(';') || line.starts_with("letting") || line.starts_with("#const");
    Some(Some(match (whole_number(figure).and_then(|number| number.try_into().ok()), name) {
        (Some(size), _) if label::bare(label) == "n" => Item::Size { size, is_data },
        (Some(count), Some(Name { role: Role::DiagonalCount, .. })) => Item::Number(count),
        _ if has_thousands && !label::names_board(label) => Item::Text,
        _ if figure.parse::<f64>().is_err() || is_row => return None,
        _ if (LEAST_BOARD..=10).contains(&figure.len()) && is_digits(figure) && label::names_board(label) => {
            let unclear = || Item::damaged(format!("{figure} may be a column list; if so, it needs separators"));
            permuted_digits(figure).map_or_else(unclear, |digits| Item::Columns(Columns::new(digits)))
        }
        (_, Some(name)) if name.is_assigned => {
            part(label, figure, name.language == Language::Other, settings).unwrap_or(Item::Figure)
        }
        _ => return Some(None),
    }))
}

/// The value after a label. It is `None` if that is only more text, and a fault if it should have been a board.
fn after_label(label: &str, name: Option<Name>, rest: &str, settings: &Settings) -> Result<Option<Item>, Fault> {
    let (is_list, has_sign) = (list::starts(rest), label.ends_with([':', '=']) || label.ends_with(" be"));
    let is_assigned = name.is_some_and(|name| name.is_assigned);
    let lower = label.to_lowercase();
    let names_a_queen = lower.contains("queen") && !lower.contains("queens");
    match sound(choice::value(rest, settings)) {
        Ok(item @ (Item::Embedded(_) | Item::Fields(_))) if has_sign || holds_board(rest) => Ok(Some(item)),
        Ok(item) if is_board(&item) || is_list && has_sign && item.size().is_some() => Ok(Some(item)),
        Ok(item) if item.is_squares() && names_a_queen => Ok(Some(item)),
        // To pass over a part of a puzzle would change its count.
        Ok(_) if is_list && is_assigned && settings.puzzles => Ok(Some(Item::Damaged(data::malformed(Role::Unknown)))),
        Err(fault) if is_list || holds_board(rest) => Err(fault),
        _ => Ok(part(label, rest, !is_assigned, settings)),
    }
}

/// The value of a field that may name a part of a puzzle, which is then read or refused but never dropped. Where it
/// `may_describe` a board that stands elsewhere, as `blocked: 3` does, only squares make it a part.
pub fn part(key: &str, text: &str, may_describe: bool, settings: &Settings) -> Option<Item> {
    let (role, text) = (label::role(key), text.trim_end_matches(';'));
    let is_nothing = matches!(text, "" | "0" | "false" | "False") || is_null(text);
    let is_sure = settings.puzzles
        && match &label::bare(key)[..] {
            "init" | "blocks" | "blocked" | "diags" => true,
            // A figure or a truth under these names may only describe the puzzle.
            "fixed" | "given" | "forbidden" | "holes" | "obstacles" | "excluded" => {
                text.parse::<f64>().is_err() && !text.eq_ignore_ascii_case("true")
            }
            _ => false,
        };
    match sound(choice::value(text, settings)) {
        _ if role == Role::Unknown || is_nothing => None,
        Ok(item @ (Item::Embedded(_) | Item::Fields(_))) => Some(item),
        // `start: 12:30` is a time.
        Ok(item) if item.is_squares() && (role != Role::Queens || settings.puzzles && !text.contains(':')) => {
            Some(item)
        }
        _ => (is_sure && !may_describe).then(|| Item::Damaged(data::malformed(role))),
    }
}
