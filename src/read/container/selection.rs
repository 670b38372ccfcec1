//! Which fields of a record are read. One that could hold a board, or a part of one, is never left out unasked.

use std::{borrow::Cow, collections::HashSet};

use crate::{
    base::Setting,
    read::{
        fault::{Fault, quoted},
        notation::pairs,
        settings::Context,
        syntax::{
            name::{self, Role},
            title::Contents,
            token::{DIGIT_LISTS, has_word, is_digit_list, is_digits, is_opening, whole_number},
            value::{Field, Value},
        },
    },
};

pub struct Selected<'a> {
    /// With those of the objects around it, as in `output.q`.
    pub name: Cow<'a, str>,
    pub role: Role,
    pub value: Cow<'a, Value<'a>>,
}

#[derive(Default)]
pub struct Selection<'a> {
    pub size: Option<usize>,
    pub boards: Vec<Selected<'a>>,
    /// Numbers and truths.
    pub figures: Vec<Selected<'a>>,
}

impl<'a> Selection<'a> {
    pub fn of(fields: &'a [Field<'a>], context: Context) -> Result<Selection<'a>, Fault> {
        let mut all = Vec::with_capacity(fields.len());
        flatten(fields, "", Role::Other, context, &mut all)?;
        if let Some(lost) =
            context.fields.into_iter().flatten().find(|&name| !all.iter().any(|field| field.name == name))
        {
            return Err(format!("there is no field called {}", quoted(lost)).into());
        }
        let size_under = |is_wanted: fn(&str) -> bool| {
            let sizes = all.iter().filter(|field| field.role == Role::Size && is_wanted(&field.name));
            sizes.into_iter().find_map(|field| whole_number(field.value.token()?)?.try_into().ok())
        };
        let size = size_under(|name| name.eq_ignore_ascii_case("n")).or_else(|| size_under(|_| true));
        let mut selection = Selection { size, ..Selection::default() };
        let has_digit_list =
            all.iter().any(|field| field.role == Role::Answer && field.value.token().is_some_and(is_digit_list));
        for field in all {
            let is_named = context.fields.contains(&Some(&field.name));
            let is_promised = is_named || name::promises_board(&field.name, field.role);
            let figure = field.value.token().filter(|token| is_figure(token));
            let is_board = match figure {
                Some(digits) if is_promised => {
                    size == Some(1) || is_digits(digits) && digits.len() >= *DIGIT_LISTS.start()
                }
                Some(digits) if has_digit_list && is_digit_list(digits) => true,
                _ => is_promised || may_be_board(&field.name, &field.value),
            };
            match figure {
                _ if is_board => selection.boards.push(field),
                Some(figure) if is_named => return Err(format!("{} is no board", quoted(figure)).into()),
                Some(_) => selection.figures.push(field),
                None => {}
            }
        }
        Ok(selection)
    }
}

/// Adds the fields of an object, and of the objects in it, with their roles.
fn flatten<'a>(
    fields: &'a [Field<'a>],
    path: &str,
    outer: Role,
    context: Context,
    all: &mut Vec<Selected<'a>>,
) -> Result<(), Fault> {
    let (places, spread) = spread_board(fields).filter(|_| context.fields[0].is_none()).unzip();
    let places: HashSet<usize> = places.into_iter().flatten().collect();
    let role = if outer == Role::Other { Role::Board } else { outer };
    all.extend(spread.map(|value| Selected { name: format!("{path}columns").into(), role, value: Cow::Owned(value) }));
    let mut keys = Vec::with_capacity(fields.len());
    for (at, (key, value)) in fields.iter().enumerate() {
        let name: Cow<str> = if path.is_empty() { Cow::Borrowed(key) } else { format!("{path}{key}").into() };
        let role = role_of(&name, key, value, outer, context);
        keys.extend(role.map(|_| key).filter(|key| !key.is_empty()));
        match (value, role) {
            _ if places.contains(&at) => {}
            (Value::Object(inner), _)
                if !context.fields.contains(&Some(&name))
                    && pairs::by_row(inner).is_none()
                    && pairs::pair(value).is_none() =>
            {
                flatten(inner, &format!("{name}."), role.unwrap_or(Role::Other), context, all)?
            }
            (_, Some(role)) => all.push(Selected { name, role, value: Cow::Borrowed(value) }),
            (_, None) => {}
        }
    }
    keys.sort_unstable();
    let twice = keys.windows(2).find(|two| two[0] == two[1]);
    twice.map_or(Ok(()), |two| Err(format!("the field {} comes twice", quoted(two[0])).into()))
}

/// It is `None` for a field that the user has ruled out by naming another.
fn role_of(name: &str, key: &str, value: &Value, outer: Role, context: Context) -> Option<Role> {
    let [answer, puzzle] = context.fields;
    let role = match (Role::of(key), outer) {
        (Role::Board, Role::Puzzle | Role::Answer | Role::Blocks) => outer,
        (role, _) => role,
    };
    // An answer is held to its puzzle even where only the answer is named, but not to a puzzle in words.
    let is_plain_part = || {
        let is_prose =
            value.token().is_some_and(|text| text.split_whitespace().filter(|word| has_word(word)).count() > 1);
        name::is_known_part(name) && !is_prose && may_be_board(name, value)
    };
    match role {
        _ if answer == Some(name) => Some(Role::Answer),
        _ if puzzle == Some(name) => Some(Role::Puzzle),
        _ if answer.is_none() && puzzle.is_none() => Some(role),
        Role::Size => (name == key).then_some(role),
        Role::Answer | Role::Board => (answer.is_none() && !context.is_puzzle).then_some(role),
        _ => (puzzle.is_none() && is_plain_part()).then_some(role),
    }
}

/// A board that is spread over fields, one for each row or for a queen's row and column, and their places.
pub fn spread_board<'a>(fields: &'a [Field]) -> Option<(Vec<usize>, Value<'a>)> {
    let names: Vec<&str> = fields.iter().map(|field| &*field.0).collect();
    let cell = |&at: &usize| {
        let token = fields[at].1.token().filter(|token| !token.contains(char::is_whitespace))?;
        Some(Value::Word(if token.is_empty() { "_" } else { token }))
    };
    let place = |is_wanted: fn(&str) -> bool| names.iter().position(|name| is_wanted(name));
    let pair = || place(name::is_row).zip(place(name::is_column)).map(|(row, column)| vec![row, column]);
    let (places, is_pair) = name::series(&names).map(|places| (places, false)).or_else(|| Some((pair()?, true)))?;
    let list = Value::List(places.iter().map(cell).collect::<Option<_>>()?);
    Some((places, if is_pair { Value::List(vec![list]) } else { list }))
}

fn is_figure(token: &str) -> bool {
    let is_truth = ["true", "false", "yes", "no"].iter().any(|word| token.eq_ignore_ascii_case(word));
    is_truth || token.parse::<f64>().is_ok_and(|_| !token.starts_with(char::is_alphabetic))
}

/// Whether a value is more than an id, a score or a sentence.
pub fn may_be_board(name: &str, value: &Value) -> bool {
    let may_hold = |text: &str| Contents::of(text).may_hold_board(false);
    match value {
        Value::Object(fields) => {
            pairs::by_row(fields).is_some()
                || spread_board(fields).is_some()
                || fields.iter().any(|(key, value)| may_be_board(key, value))
        }
        Value::List(items) => {
            let tokens: Vec<&str> = items.iter().filter_map(Value::token).collect();
            may_hold(&tokens.join(" ")) || items.iter().any(|item| item.token().is_none() && may_be_board(name, item))
        }
        _ => match value.token().unwrap_or("") {
            text if text.len() < 16 && is_figure(text) => false,
            text if text.starts_with(is_opening) => {
                Value::parse(text).map_or_else(|_| may_hold(text), |list| may_be_board(name, &list))
            }
            // An id such as `b4` or `8-1` names no square.
            text if text.len() < 7 && name.to_lowercase().ends_with("id") => false,
            text => may_hold(text),
        },
    }
}

pub fn two_fields(first: &Selected, second: &Selected, context: Context) -> Fault {
    let (what, setting) = if context.is_puzzle { ("puzzle", Setting::PuzzleField) } else { ("answer", Setting::Field) };
    Fault::open(
        format!("both {} and {} could hold the {what}, or a part of it", quoted(&first.name), quoted(&second.name)),
        setting,
    )
}
