//! The queens by their chess names: `b4 d3 a2 c1`.

use std::io::Read;

use crate::{
    base::Error,
    board::{Board, ChessName, MAX_BOARD},
    read::{
        input::Input,
        item::{Entry, Fault, Item, quoted, syntax},
        marks::Marks,
    },
};

/// `Q0` and `x1` are rows of two squares.
pub fn are_names(values: &[&str], marks: &Marks) -> bool {
    values.first().is_some_and(|first| ChessName::parse(first).is_some())
        && !values.iter().flat_map(|value| value.chars()).all(|character| marks.has(character))
}

pub fn parse(values: &[&str]) -> Result<Item, Fault> {
    let name = |value: &&str| ChessName::parse(value).ok_or_else(|| format!("{} is no square name", quoted(value)));
    Ok(Item::Squares(values.iter().map(name).collect::<Result<_, _>>()?))
}

/// Names may run over several lines. Unless a size is given, there is one for each row.
pub fn read<R: Read>(
    input: &mut Input<R>,
    mut names: Vec<ChessName>,
    line: u64,
    size: Option<usize>,
) -> Result<Board, Error> {
    let reach_of = |names: &[ChessName]| names.iter().map(|name| name.reach()).max().unwrap_or(0);
    let may_grow = size.is_none() && names.len() == 1;
    let mut reach = reach_of(&names);
    while names.len() <= MAX_BOARD && (may_grow || names.len() < size.unwrap_or(reach)) {
        let is_whole = names.len() >= size.unwrap_or(reach);
        let is_more = |next: &Entry| match &next.item {
            Item::Squares(_) if next.name.is_some_and(|name| name.names_blocks()) => false,
            Item::Squares(more) => !is_whole || more.len() == 1 && reach_of(more) > reach,
            _ => false,
        };
        // In bulk, a gap parts one puzzle from the next.
        let ends_at_gap = input.settings.keep_going;
        let next = input.next_if(|next| is_more(next) && !(ends_at_gap && next.after_gap))?;
        let Some(Entry { item: Item::Squares(more), .. }) = next else { break };
        reach = reach.max(reach_of(&more));
        names.extend(more);
    }
    let n = size.unwrap_or(names.len());
    Board::new(n).map_err(|error| syntax(line, error.to_string()))?;
    let advice = match size {
        None => "; if that is not its size, put N on a line above",
        Some(_) => "; that size was given, or stands alone on a line above",
    };
    let off = |name: &ChessName| syntax(line, format!("{name} is off the {n} x {n} board{advice}"));
    let queens = names.iter().map(|name| name.on(n).ok_or_else(|| off(name))).collect::<Result<_, _>>()?;
    Ok(Board::from_squares(n, queens, Vec::new()))
}
