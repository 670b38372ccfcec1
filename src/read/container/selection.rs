//! Which fields of a record are read. One that could hold a board, or a part of one, is never left out unasked.

use crate::read::syntax::{Field, Role, Value, has_word, is_digit_list, is_digits, is_opening, title::Contents};
use crate::read::syntax::{is_among, name};
use crate::read::{Context, Refusal, quoted};

/// The names that the manual gives to the parts of a puzzle. One such as `input` may hold anything.
const PARTS: &str = "puzzle init fixed blocks blocked forbidden diags";

pub struct Selected<'a> {
    pub name: &'a str,
    pub role: Role,
    pub value: &'a Value<'a>,
}

/// The fields that must be read as boards, or parts of one. `n` is the size that the record states.
pub fn select<'a>(fields: &'a [Field], n: Option<usize>, context: Context) -> Result<Vec<Selected<'a>>, Refusal> {
    if let Some(lost) = context.fields.into_iter().flatten().find(|&name| fields.iter().all(|field| field.0 != name)) {
        return Err(format!("there is no field called {}", quoted(lost)).into());
    }
    let answer = || fields.iter().find(|field| matches!(Role::of(&field.0), Role::Answer | Role::Board));
    let digits = |text: &str| text.matches(char::is_numeric).count();
    let size = || n.or_else(|| answer().map(|field| field.1.token().map_or(field.1.items().len(), digits)));
    let is_id = |name: &str| name.is_empty() || name.ends_with("id") || is_among(name, "index seed");
    let (mut selected, mut names) = (Vec::new(), Vec::new());
    for (name, value) in fields {
        let Some(role) = role_of(name, value, context) else { continue };
        let is_named = context.fields.contains(&Some(name));
        let is_one_board = matches!(role, Role::Answer | Role::Board) && !name.ends_with('s');
        let is_part = is_among(name, PARTS) || matches!(role, Role::Blocks | Role::Diagonals);
        let is_promised = is_named || is_one_board || is_part;
        let is_board = match value.token().filter(|token| is_figure(token)) {
            Some(digits) if is_promised && (n == Some(1) || is_digits(digits) && digits.len() > 3) => true,
            Some(digits) if is_digit_list(digits) && Some(digits.len()) == size() && !is_id(name) => true,
            Some(figure) if is_named => return Err(format!("{} is no board", quoted(figure)).into()),
            Some(_) if role == Role::Blocks && context.is_puzzle => value.number() > Some(0),
            _ => is_promised && !value.token().is_some_and(is_figure) || may_be_board(name, value),
        };
        selected.extend(is_board.then_some(Selected { name, role, value }));
        names.extend(Some(name).filter(|name| !name.is_empty()));
    }
    names.sort_unstable();
    let twice = names.windows(2).find(|two| two[0] == two[1]);
    twice.map_or(Ok(selected), |two| Err(format!("the field {} comes twice", quoted(two[0])).into()))
}

/// It is `None` for a field that the user has ruled out by naming another.
fn role_of(name: &str, value: &Value, context: Context) -> Option<Role> {
    let [answer, puzzle] = context.fields;
    let is_prose = || value.token().is_some_and(|text| has_word(text) && text.contains(' '));
    match Role::of(name) {
        _ if answer == Some(name) => Some(Role::Answer),
        _ if puzzle == Some(name) => Some(Role::Puzzle),
        role if answer.is_none() && puzzle.is_none() => Some(role),
        role @ (Role::Answer | Role::Board) => (answer.is_none() && !context.is_puzzle).then_some(role),
        // An answer is held to its puzzle even where only the answer is named, but not to a puzzle in words.
        role => (puzzle.is_none() && is_among(name, PARTS) && !is_prose() && may_be_board(name, value)).then_some(role),
    }
}

/// The fields with those of a series, such as `q1` to `q8`, made into one, and likewise a queen's row and column.
pub fn with_spread_board<'a>(fields: &'a [Field]) -> Option<Vec<Field<'a>>> {
    let names: Vec<&str> = fields.iter().map(|field| &*field.0).collect();
    let mut places = name::series(&names).or_else(|| name::row_and_column(&names).map(Vec::from))?;
    let cell = |&at: &usize| fields[at].1.token().map(|token| Value::Word(if token.is_empty() { "_" } else { token }));
    let board = ("columns".into(), Value::List(places.iter().map(cell).collect::<Option<_>>()?));
    places.sort_unstable();
    let others = (0..fields.len()).filter(|at| places.binary_search(at).is_err()).map(|at| fields[at].clone());
    Some([board].into_iter().chain(others).collect())
}

fn is_figure(token: &str) -> bool {
    is_among(token, "true false yes no") || !token.starts_with(char::is_alphabetic) && token.parse::<f64>().is_ok()
}

/// Whether a value is more than an id, a score or a sentence.
pub fn may_be_board(name: &str, value: &Value) -> bool {
    let may_hold = |text: &str| Contents::of(text).may_hold_board(false);
    match (value, value.token().unwrap_or("")) {
        (Value::Object(fields), _) => {
            let is_spread = with_spread_board(fields).is_some() || fields.iter().any(|field| is_digits(&field.0));
            is_spread || fields.iter().any(|(name, value)| may_be_board(name, value))
        }
        (Value::List(items), _) => {
            let tokens: Vec<&str> = items.iter().filter_map(Value::token).collect();
            may_hold(&tokens.join(" ")) || items.iter().any(|item| item.token().is_none() && may_be_board(name, item))
        }
        // An id such as `b4`, or a score such as `0,5`.
        (_, text) if text.len() < 7 && (name.ends_with("id") || is_among(name, "score time seconds ms")) => false,

        (_, text) if text.len() < 16 && is_figure(text) => false,
        (_, text) if text.starts_with(is_opening) => Value::parse(text).map_or(true, |list| may_be_board(name, &list)),
        (_, text) => may_hold(text),
    }
}
